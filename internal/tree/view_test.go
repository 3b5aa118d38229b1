package tree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var jsonOfAll = View{
	Extensions: []string{".uasset", ".umap"},
	Suffix:     ".json",
	Applies:    func(Stored) (bool, error) { return true, nil },
	Open: func(s Stored) (Content, error) {
		data, err := io.ReadAll(s.Reader())
		return BytesContent(append([]byte("json "), data...), s.ModTime()), err
	},
}

func TestGeneratedNamesYieldToStoredOnes(t *testing.T) {
	tree, _ := merge(t, []View{jsonOfAll}, memory{"A.uasset=a", "B.uasset=b", "b.JSON=own", "C.uasset=c", "C.umap=map", "D.uasset=d", "D.json/x=1", "D.uasset.json=own"})
	want := []string{
		"A.json=json a", "A.uasset=a", "B.uasset=b", "B.uasset.json=json b",
		"C.json=json c", "C.uasset=c", "C.umap=map", "C.umap.json=json map",
		"D.json/x=1", "D.uasset=d", "D.uasset#2.json=json d", "D.uasset.json=own", "b.JSON=own",
	}
	if difference := cmp.Diff(want, dump(t, tree)); difference != "" {
		t.Error(difference)
	}
}

func TestListingResumesAtEveryCursorAndGeneratesNothing(t *testing.T) {
	view := jsonOfAll
	view.Open = func(Stored) (Content, error) { panic("generated") }
	tree, _ := merge(t, []View{view}, memory{"a.uasset=", "b=", "c.uasset=", "d/e="})
	var names []string
	for cursor, more := Cursor(0), true; more; {
		more = false
		_ = tree.List(Root, cursor, func(e Entry, next Cursor) bool {
			names, cursor, more = append(names, e.Name), next, true
			return false
		})
	}
	if want := []string{"a.uasset", "a.json", "b", "c.uasset", "c.json", "d"}; !slices.Equal(names, want) {
		t.Errorf("got %q", names)
	}
	entry, _ := tree.Find("a.json")
	if _, err := tree.Stat(entry.Node); err == nil {
		t.Error("a converter's panic is not an error")
	}
}

func TestWalkAsksOnlyAboutWhatItWants(t *testing.T) {
	var asked sync.Map
	view := jsonOfAll
	view.Applies = func(s Stored) (bool, error) {
		asked.Store(s.Path(), true)
		return true, nil
	}
	tree, _ := merge(t, []View{view}, memory{"G/a.uasset=", "G/b.uasset=", "H/a.uasset="})
	filter, _ := NewFilter([]string{"g/A.json", "H/*.uasset"})
	var paths []string
	tree.Walk(filter, func(f File) { paths = append(paths, f.Path) })
	if !slices.Equal(paths, []string{"G/a.json", "H/a.uasset"}) {
		t.Errorf("got %q", paths)
	}
	for path := range asked.Range {
		if path != "G/a.uasset" {
			t.Errorf("%s was read", path)
		}
	}
}

func TestReadersShareOneConversionWithinABudget(t *testing.T) {
	const files, size = 40, generatedBudget / 8
	var conversions atomic.Int64
	view := jsonOfAll
	view.Open = func(s Stored) (Content, error) {
		conversions.Add(1)
		content := BytesContent([]byte("json"), s.ModTime())
		content.Held = size
		return content, nil
	}
	var source memory
	for i := range files {
		source = append(source, fmt.Sprint(i, ".uasset="))
	}
	tree, _ := merge(t, []View{view}, source)
	for i := range files {
		entry, _ := tree.Find(fmt.Sprint(i, ".json"))
		var readers sync.WaitGroup
		for range 8 {
			readers.Go(func() { _, _ = tree.ReadAt(entry.Node, make([]byte, 4), 0) })
		}
		readers.Wait()
	}
	if conversions.Load() != files || tree.generated.held > generatedBudget || len(tree.Sizes()) != files {
		t.Errorf("%d conversions, %d bytes held, %d sizes", conversions.Load(), tree.generated.held, len(tree.Sizes()))
	}
}

func TestWrongRememberedSizeIsAnErrorNotACutFile(t *testing.T) {
	tree, _ := merge(t, []View{jsonOfAll}, memory{"a.uasset=content"})
	entry, _ := tree.Find("a.json")
	tree.RestoreSizes(map[Node]Size{entry.Node: {Bytes: 3}})
	if _, err := tree.ReadAt(entry.Node, make([]byte, 3), 0); !errors.Is(err, ErrStaleSize) {
		t.Errorf("got %v", err)
	}
	if _, sound := tree.SizesKnown(); sound {
		t.Error("the sizes would be saved again")
	}
}
