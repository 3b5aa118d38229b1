//go:build linux && !static && (amd64 || arm64)

package main

import (
	"path/filepath"
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func TestTheUsersOodleLibraryDecodesAnOldCodec(t *testing.T) {
	u := newUser(t)
	u.needs("cc")
	source, err := filepath.Abs("../../internal/oodlelib/testdata/fake.c")
	must(t, err)
	u.shell(`cc -shared -fPIC -o libfake.so "$1"`, source).exits(0)
	// The stand-in's LZNA is two header bytes and then the content.
	const content = "from before Kraken"
	block := pack.Block{Data: []byte(content), Compressed: []byte("\x8C\x05" + content)}
	u.ioStore("Paks/old.utoc", pack.IoStore{Method: "Oodle"}, pack.File{Path: "Old.txt", Blocks: []pack.Block{block}})

	u.uefs("cat", "Paks", "Old.txt").exits(1).prints().saysInOneLine("old.ucas", "LZNA", "--oodle-lib")
	u.uefs("cat", "--oodle-lib", "libfake.so", "Paks", "Old.txt").exits(0).prints(content)
	// The daemon leaves the working directory, and must still find the library.
	mount := u.mount("--oodle-lib", "libfake.so", "Paks")
	equal(t, "the mounted file", readFile(t, filepath.Join(mount, "Old.txt")), content)
}
