#!/bin/sh
# Fills dist/ with an archive for each platform, a .deb for each Linux one, and
# their checksums. `make dist` sets VERSION, PLATFORMS and LDFLAGS.
set -eu
umask 022
nfpm=github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.48.0

rm -rf dist
GOBIN=$PWD/dist/tools go install "$nfpm"

# The licences of the code that is linked in must travel with it.
notices() {
	{
		echo "Go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/uefs | sort -u
	} | while read -r name dir; do
		printf '\n==== %s ====\n\n' "$name"
		find "$dir/" -maxdepth 1 -type f \( -iname '*licen[sc]e*' -o -iname 'copying*' -o -iname 'notice*' \) -exec cat {} +
	done
	if [ "$GOOS" = windows ]; then
		printf '\n==== %s ====\n\n%s\n' "WinFsp - Windows File System Proxy, Copyright (C) Bill Zissimopoulos" \
			"uefs mounts through it, and does not include it: https://github.com/winfsp/winfsp"
	fi
}

for platform in $PLATFORMS; do
	export CGO_ENABLED=0 GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name=uefs_${VERSION}_${GOOS}_$GOARCH
	echo "building $name"
	mkdir dist/stage
	go build -trimpath -ldflags "$LDFLAGS" -o dist/stage/ ./cmd/uefs
	cp -R LICENSE README.md docs dist/stage
	notices >dist/stage/NOTICES
	if [ "$GOOS" != windows ]; then
		cp -R bin/share dist/stage
		gzip -9n dist/stage/share/man/man1/*
	fi
	if [ "$GOOS" = linux ]; then
		dist/tools/nfpm package -f packaging/nfpm.yaml -p deb -t dist/ >/dev/null
	fi
	mv dist/stage "dist/$name"
	if [ "$GOOS" = windows ]; then
		(cd dist && zip -qr "$name.zip" "$name")
	else
		tar -C dist -czf "dist/$name.tar.gz" "$name"
	fi
	rm -r "dist/$name"
done
rm -r dist/tools
(cd dist && sha256sum uefs_* >SHA256SUMS)
