//go:build linux || darwin

package fsnode

import (
	"bytes"
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/synth/pack"
)

func TestOnlyLargeRepliesAreLent(t *testing.T) {
	data := make([]byte, 700_000)
	random := rand.New(rand.NewPCG(1, 1))
	for i := range data {
		data[i] = byte(random.IntN(4))
	}
	g, node := openNumbered(t, pack.IoStore{Method: "Zlib"}, filepath.Join(t.TempDir(), "a.utoc"), []pack.File{{Path: "G/a", Data: data}})
	files := newFileSystem(g.Tree, Options{Counters: &Counters{}, Log: func(err error) { t.Error(err) }})
	for _, c := range []struct {
		off, size int
		lent      bool
	}{{0, 4096, false}, {4096, 256 << 10, true}, {512 << 10, 1 << 20, true}, {680 << 10, 1 << 20, false}, {1 << 20, 1 << 20, false}} {
		in := &fuse.ReadIn{InHeader: fuse.InHeader{NodeId: uint64(node(0))}, Offset: uint64(c.off), Size: uint32(c.size)}
		result, status := files.Read(nil, in, make([]byte, c.size))
		if !status.Ok() {
			t.Fatal(status)
		}
		got, _ := result.Bytes(nil)
		want := data[min(c.off, len(data)):min(c.off+c.size, len(data))]
		if _, lent := result.(lentResult); lent != c.lent || result.Size() != len(want) || !bytes.Equal(got, want) {
			t.Errorf("%d bytes at %d: got %d, lent: %v", c.size, c.off, result.Size(), lent)
		}
		result.Done()
	}
}
