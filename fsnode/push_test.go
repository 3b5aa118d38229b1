//go:build linux || darwin

package fsnode

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
)

func TestPushesFollowOnlyALoneReaderInOrder(t *testing.T) {
	const large = 30
	files := make([]pack.File, 40)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprintf("G/%02d", i), Data: []byte(strconv.Itoa(i))}
	}
	files[large].Data = make([]byte, smallFile+1)
	path := filepath.Join(t.TempDir(), "a.utoc")
	if err := (pack.IoStore{}).Write(path, files...); err != nil {
		t.Fatal(err)
	}
	g, err := game.Open(t.Context(), []string{path}, game.Options{NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	node := func(i int) tree.Node {
		entry, _ := g.Tree.Find(files[i].Path)
		return entry.Node
	}
	alone := func(*pusher, int) uint32 { return 7 }
	for name, c := range map[string]struct {
		reads []int
		// thread says who makes a read, and may set the scene for it.
		thread func(p *pusher, file int) uint32
		want   []int
	}{
		"in order":           {[]int{0, 1, 2}, alone, []int{3, 4, 5, 6}},
		"up to a large file": {[]int{26, 27, 28}, alone, []int{29}},
		"up to the end":      {[]int{36, 37, 38}, alone, []int{39}},
		"every other file":   {[]int{0, 2, 4, 6}, alone, nil},
		"two threads":        {[]int{0, 1, 2, 3}, func(_ *pusher, file int) uint32 { return uint32(1 + file%2) }, nil},
		"an unknown thread":  {[]int{0, 1, 2}, func(*pusher, int) uint32 { return 0 }, nil},
		"another read":       {[]int{0, 1, 2}, func(p *pusher, _ int) uint32 { p.reading.Store(2); return 7 }, nil},
		"while unmounting":   {[]int{0, 1, 2}, func(p *pusher, _ int) uint32 { p.stop(); return 7 }, nil},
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
		if slices.Sort(pushed); !slices.Equal(pushed, c.want) {
			t.Errorf("%s: pushed %v, want %v", name, pushed, c.want)
		}
	}
}
