//go:build linux

package main

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// Each parser's own tests go through its limits. Here the whole program meets
// the dearest inputs, and the kernel ends it if it takes too much.
func TestHostileInputIsRefusedUnderCaps(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// The race detector alone would break the cap, so this is a build without it.
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", u.path("plain"), ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	capped := func(args ...string) result {
		t.Helper()
		return u.shell(`ulimit -d 524288 -t 20; GOMAXPROCS=2 exec ./plain "$@"`, args...)
	}
	overwrite := func(path string, offset int, value uint32) {
		data := []byte(readFile(t, path))
		binary.LittleEndian.PutUint32(data[(len(data)+offset)%len(data):], value)
		writeFile(t, path, string(data))
	}

	const entryCount, blockCount, indexSize = 24, 28, 48
	for _, field := range []int{entryCount, blockCount, indexSize} {
		overwrite(u.ioStore("counts.utoc", pack.IoStore{}, text("G/a", "a")), field, 1<<31-1)
		capped("ls", "counts.utoc").exits(1).saysInOneLine("counts.utoc")
	}

	const pakIndexSize = -188
	must(t, pack.Pak{}.Write(u.path("index.pak"), text("G/a", "a")))
	overwrite(u.path("index.pak"), pakIndexSize, 1<<31-1)
	capped("ls", "index.pak").exits(1).saysInOneLine("index.pak")

	var bomb bytes.Buffer
	deflater := zlib.NewWriter(&bomb)
	_, err := deflater.Write(make([]byte, 32<<20))
	must(t, err)
	must(t, deflater.Close())
	swollen := pack.Block{Data: make([]byte, 64<<10), Compressed: bomb.Bytes()}
	u.ioStore("bomb.utoc", pack.IoStore{Method: "Zlib"}, pack.File{Path: "G/a", Blocks: slices.Repeat([]pack.Block{swollen}, 200)})
	capped("cat", "bomb.utoc", "G/a").exits(1).saysInOneLine("bomb.ucas", "does not decode")

	u.ioStore("deep.utoc", pack.IoStore{}, text(strings.Repeat("d/", 2000)+"a", "a"), text("G/b", "b"))
	capped("ls", "deep.utoc").exits(3).prints("G/b").says("deep.utoc")
	u.ioStore("deeper.utoc", pack.IoStore{}, text(strings.Repeat("d/", 15_000)+"a", "a"))
	capped("ls", "deeper.utoc").exits(1).saysInOneLine("deeper.utoc", "past the limit")

	// These 1.3 MB would be 5 GB of JSON.
	cell := assets.Fields{{Name: "T", Value: assets.TableText{Table: "/Game/ST.ST", Key: "K"}}}
	var files []pack.File
	for _, p := range []assets.Package{
		assets.StringTable("/Game/ST", "", []assets.Entry{{Key: "K", Text: strings.Repeat("x", 1<<20)}}),
		assets.DataTable("/Game/DT", "Row", slices.Repeat([]assets.Row{{Name: "A", Fields: cell}}, 5000)),
	} {
		files = append(files, pack.File{Path: p.Path("G") + ".uasset", Data: p.Write(assets.Format{Release: 503, Zen: true}).Main})
	}
	u.ioStore("table.utoc", pack.IoStore{}, files...)
	contains(t, capped("cat", "table.utoc", "DT.json").exits(1).stdout, `"$error"`, "MiB")

	capped("ls", "--keys", "/dev/zero", "table.utoc").exits(1).saysInOneLine("/dev/zero")

	u.ioStore("Paks/a.utoc", pack.IoStore{}, text("G/a", "a"))
	must(t, os.Symlink("..", u.path("Paks/up")))
	must(t, os.Symlink(".", u.path("Paks/self")))
	capped("ls", "Paks").exits(0).prints("G/a")
}
