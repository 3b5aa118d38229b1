package tree

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// A fakeGenerator gives every package every output, and notes what it is asked.
type fakeGenerator struct {
	Generator
	outputs []Output
	members []string
	asked   sync.Map
}

func jsonOfAll() *fakeGenerator {
	return &fakeGenerator{outputs: []Output{{Suffix: ".json", Extensions: []string{".uasset", ".umap"}}}}
}

func (g *fakeGenerator) Outputs() []Output         { return g.outputs }
func (g *fakeGenerator) Examine(s Stored)          { g.asked.Store(s.Path(), true) }
func (g *fakeGenerator) IsExamined(Stored) bool    { return false }
func (g *fakeGenerator) Release(Generated)         {}
func (g *fakeGenerator) Inputs(Generated) []Stored { return nil }

func (g *fakeGenerator) Makes(s Stored, _ int) (bool, error) {
	g.Examine(s)
	return true, nil
}

func (g *fakeGenerator) Members(Generated) (*Members, error) {
	return NewMembers(slices.Clone(g.members), nil), nil
}

func (g *fakeGenerator) Open(_ context.Context, file Generated) (Content, error) {
	data, err := io.ReadAll(file.Origin.Reader())
	return BytesContent(fmt.Appendf(nil, "%s %s", g.outputs[file.Output].Suffix[1:], data), time.Time{}), err
}

func TestGeneratedNamesYieldToStoredOnes(t *testing.T) {
	tree, _ := merge(t, jsonOfAll(), memory{"A.uasset=a", "B.uasset=b", "b.JSON=own", "C.uasset=c", "C.umap=map", "D.uasset=d", "D.json/x=1", "D.uasset.json=own"})
	want := []string{
		"A.json=json a", "A.uasset=a", "B.uasset=b", "B.uasset.json=json b",
		"C.json=json c", "C.uasset=c", "C.umap=map", "C.umap.json=json map",
		"D.json/x=1", "D.uasset=d", "D.uasset#2.json=json d", "D.uasset.json=own", "b.JSON=own",
	}
	if difference := cmp.Diff(want, dump(t, tree)); difference != "" {
		t.Error(difference)
	}
}

func TestListingResumesAtEveryCursor(t *testing.T) {
	tree, _ := merge(t, jsonOfAll(), memory{"a.uasset=", "b=", "c.uasset=", "d/e="})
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
}

func TestWalkAsksOnlyAboutWhatItWants(t *testing.T) {
	generator := jsonOfAll()
	tree, _ := merge(t, generator, memory{"G/a.uasset=", "G/b.uasset=", "H/a.uasset="})
	filter, _ := NewFilter([]string{"g/A.json", "H/*.uasset"})
	var paths []string
	tree.Walk(t.Context(), filter, func(f File) { paths = append(paths, f.Path) })
	if !slices.Equal(paths, []string{"G/a.json", "H/a.uasset"}) {
		t.Errorf("got %q", paths)
	}
	for path := range generator.asked.Range {
		if path != "G/a.uasset" {
			t.Errorf("%s was read", path)
		}
	}
}

func TestHundredsOfOutputsAndTheirMembersHaveNodesOfTheirOwn(t *testing.T) {
	generator := &fakeGenerator{members: []string{"a", "b"}}
	for i := range 300 {
		generator.outputs = append(generator.outputs, Output{Suffix: fmt.Sprint(".v", i), Extensions: []string{".uasset"}, IsFolder: i%100 == 0})
	}
	tree, _ := merge(t, generator, memory{"X.uasset=x"})
	files := dump(t, tree)
	if len(files) != 1+297+3*2 || !slices.Contains(files, "X.v299=v299 x") || !slices.Contains(files, "X.v200/b=v200 x") {
		t.Errorf("got %q", files)
	}
}

func TestMembersCannotLeaveTheirFolderOrHideEachOther(t *testing.T) {
	names := []string{"../Items.json", `..\Items.json`, "..", ".", "", "a/b", "Same", "SAME"}
	generator := &fakeGenerator{members: names, outputs: []Output{{Suffix: ".exports", Extensions: []string{".uasset"}, IsFolder: true}}}
	tree, _ := merge(t, generator, memory{"X.uasset=x"})
	files := dump(t, tree)
	for _, file := range files[:len(files)-1] {
		name, _, _ := strings.Cut(strings.TrimPrefix(file, "X.exports/"), "=")
		if strings.ContainsAny(name, `/\`) || strings.Trim(name, ".") == "" {
			t.Errorf("a member is named %q", name)
		}
	}
	if len(files) != len(names)+1 {
		t.Errorf("got %q", files)
	}
}
