#!/bin/sh
# Installs uefs in each way that is offered, and runs the demo with it outside
# the checkout. It needs root and `make dist`, and installs and removes the .deb.
set -eu
checkout=$PWD
arch=$(dpkg --print-architecture)
if dpkg -s uefs >/dev/null 2>&1; then
	echo "uefs is installed here already; run this on a machine without it" >&2
	exit 1
fi
work=$(mktemp -d)
trap 'dpkg -P uefs >/dev/null 2>&1; rm -rf "$work"' EXIT
cp -R testdata "$work"
cd "$work"
GOCACHE=$(go env GOCACHE) # or the new cache folder would make Go compile everything again
export GOCACHE XDG_CACHE_HOME="$work/cache" XDG_STATE_HOME="$work/state"

check() {
	testdata/demo.sh "$1" >demo.txt
	grep -q '"Price": 160' demo.txt
	"$1" version | grep -q '^uefs [0-9]'
	echo "works: $2"
}

dpkg -i "$checkout"/dist/uefs_*_"$arch".deb >/dev/null
check /usr/bin/uefs "the .deb"
# Small images tell dpkg to leave manuals out, so ask what the package holds.
dpkg -c "$checkout"/dist/uefs_*_"$arch".deb | grep 'man1/uefs-mount.1.gz' >/dev/null
test -s /usr/share/bash-completion/completions/uefs

tar -xzf "$checkout"/dist/uefs_*_linux_"$arch".tar.gz
check "$work"/uefs_*/uefs "the archive"

git -c advice.detachedHead=false clone -q "file://$checkout" clone
make -s -C clone install PREFIX="$work/prefix"
rm -rf clone
check "$work/prefix/bin/uefs" "make install from a clone"
man -M "$work/prefix/share/man" uefs-ls | grep -qF "'*.json'"
