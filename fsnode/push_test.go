//go:build linux || darwin

package fsnode

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
)

// openNumbered opens a container of files, and returns the node of each by its number.
func openNumbered(t *testing.T, store pack.IoStore, path string, files []pack.File) (*game.Game, func(int) tree.Node) {
	if err := store.Write(path, files...); err != nil {
		t.Fatal(err)
	}
	g, err := game.Open(t.Context(), []string{path}, game.Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	return g, func(i int) tree.Node {
		entry, _ := g.Tree.Find(files[i].Path)
		return entry.Node
	}
}

func TestPushesFollowOnlyALoneReaderInOrder(t *testing.T) {
	const large, inFirstFolder = 30, 40
	files := make([]pack.File, 44)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprintf("G/%02d", i), Data: []byte(strconv.Itoa(i))}
		if i >= inFirstFolder {
			files[i].Path = fmt.Sprintf("H/OnlyFolders/I/%02d", i)
		}
	}
	files[large].Data = make([]byte, smallFile+1)
	g, node := openNumbered(t, pack.IoStore{}, filepath.Join(t.TempDir(), "a.utoc"), files)
	alone := func(*pusher, int) uint32 { return 7 }
	for name, c := range map[string]struct {
		reads []int
		// thread says who makes a read, and may set the scene for it.
		thread func(p *pusher, file int) uint32
		want   []int
	}{
		"in order":             {[]int{0, 1, 2}, alone, []int{3, 4, 5, 6}},
		"up to a large file":   {[]int{26, 27, 28}, alone, []int{29}},
		"up to the end":        {[]int{36, 37, 38}, alone, []int{39}},
		"into the next folder": {[]int{36, 37, 38, 40}, alone, []int{39, 41, 42, 43}},
		"every other file":     {[]int{0, 2, 4, 6}, alone, nil},
		"two threads":          {[]int{0, 1, 2, 3}, func(_ *pusher, file int) uint32 { return uint32(1 + file%2) }, nil},
		"an unknown thread":    {[]int{0, 1, 2}, func(*pusher, int) uint32 { return 0 }, nil},
		"another read":         {[]int{0, 1, 2}, func(p *pusher, _ int) uint32 { p.reading.Store(2); return 7 }, nil},
		"while unmounting":     {[]int{0, 1, 2}, func(p *pusher, _ int) uint32 { p.stop(); return 7 }, nil},
	} {
		var mu sync.Mutex
		var pushed []int
		p := &pusher{tree: g.Tree, store: func(id uint64, _ int64, data []byte) fuse.Status {
			file, _ := strconv.Atoi(string(data))
			if tree.Node(id) != node(file) {
				t.Errorf("%s: %s got the bytes %.20q", name, g.Tree.Path(tree.Node(id)), data)
			}
			mu.Lock()
			defer mu.Unlock()
			pushed = append(pushed, file)
			return fuse.OK
		}}
		for _, file := range c.reads {
			p.notice(c.thread(p, file), node(file))
		}
		p.stop()
		if slices.Sort(pushed); !slices.Equal(pushed, c.want) {
			t.Errorf("%s: pushed %v, want %v", name, pushed, c.want)
		}
	}
}

func TestTheNextPushIsDecodedBeforeItIsWanted(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	files := make([]pack.File, 40)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprintf("G/%02d", i), Data: bytes.Repeat([]byte{byte(i)}, 1000)}
	}
	dir := t.TempDir()
	g, node := openNumbered(t, pack.IoStore{Method: "Zlib"}, filepath.Join(dir, "a.utoc"), files)
	p := &pusher{tree: g.Tree, store: func(uint64, int64, []byte) fuse.Status { return fuse.OK }}
	for file := range 3 { // the third pushes 3 to 6, and a read of 7 would push 8 to 23
		p.notice(7, node(file))
	}
	p.preload.wait()
	if err := os.Truncate(filepath.Join(dir, "a.ucas"), 0); err != nil {
		t.Fatal(err)
	}
	for i, file := range files {
		data := make([]byte, len(file.Data))
		_, err := g.Tree.ReadAt(t.Context(), node(i), data, 0)
		if held := err == nil && bytes.Equal(data, file.Data); held != (7 <= i && i <= 23) {
			t.Errorf("file %d is in memory: %v", i, held)
		}
	}
}
