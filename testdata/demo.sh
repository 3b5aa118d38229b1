#!/bin/sh
# Mounts the sample game with the uefs named by $1, shows a table and some media,
# and unmounts.
set -eu
uefs=${1:-uefs}
sample=$(dirname "$0")/sample
mount=$(mktemp -d)
trap '"$uefs" unmount "$mount" 2>/dev/null || true; rmdir "$mount"' EXIT

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

show "$uefs" mount --media --keys "$sample/keys.txt" "$sample/Lantern" "$mount"
show find "$mount" -type f
show head -n 32 "$mount/Lantern/Content/Data/Items.json"
show grep -r --include='*.json' 'Storm Lantern' "$mount"
show ls -l "$mount/Lantern/Content/UI"
show "$uefs" unmount "$mount"
