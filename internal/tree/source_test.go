package tree

import (
	"bytes"
	"cmp"
	"path"
	"strings"
	"testing"
	"time"
)

// memory is a source written as "path=content", or "-path" for a delete record.
type memory []string

func (m memory) data(file int) string {
	_, content, _ := strings.Cut(m[file], "=")
	return content
}

func (m memory) List(l Lister) error {
	for i, record := range m {
		whole, _, _ := strings.Cut(record, "=")
		whole, deleted := strings.CutPrefix(whole, "-")
		if dir, name := path.Split(whole); deleted {
			l.Deleted(dir, []byte(name))
		} else {
			l.File(dir, []byte(name), i)
		}
	}
	return nil
}

func (m memory) ReadAt(file int, p []byte, off int64) (int, error) {
	return strings.NewReader(m.data(file)).ReadAt(p, off)
}

func (m memory) Len() int            { return len(m) }
func (m memory) Size(file int) int64 { return int64(len(m.data(file))) }
func (memory) ModTime() time.Time    { return time.Unix(1, 0) }
func (memory) Stamp() string         { return "" }
func (memory) Changed() error        { return nil }
func (memory) Close() error          { return nil }

// merge lays sources over each other, each with a rank of its own.
func merge(t testing.TB, generator *fakeGenerator, sources ...memory) (*Tree, Report) {
	t.Helper()
	var layers []Layer
	for i, source := range sources {
		layers = append(layers, Layer{Name: string(rune('a' + i)), Source: source, Rank: int64(i)})
	}
	index, report, err := Merge(layers)
	if err != nil {
		t.Fatal(err)
	}
	tree := New(index, cmp.Or(generator, &fakeGenerator{}), func() []byte { return nil })
	t.Cleanup(tree.Close)
	return tree, report
}

// dump returns every file as "path=content", checking that each is found again
// under its name in another case.
func dump(t testing.TB, tree *Tree) (files []string) {
	t.Helper()
	tree.Walk(t.Context(), nil, func(f File) {
		var content bytes.Buffer
		if _, err := tree.Copy(t.Context(), f.Node, &content); err != nil {
			t.Errorf("%q: %v", f.Path, err)
		}
		if found, err := tree.Find(Fold(f.Path)); err != nil || found.Node != f.Node || tree.Path(f.Node) != f.Path {
			t.Errorf("%q is listed, but a lookup gives %+v, %v", f.Path, found, err)
		}
		files = append(files, f.Path+"="+content.String())
	})
	return files
}
