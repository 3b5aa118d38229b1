package facts

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func always() bool { return true }

// store saves a section whose second word is the number of a name.
func store(dir, name string) string {
	c := &Cache{dir: dir}
	w := c.Entry("container").Words("classes", "variant", 3)
	w.Set(1, w.Number(name))
	c.Save(always)
	return w.path
}

func stored(c *Cache, stamp, variant string) string {
	w := c.Entry(stamp).Words("classes", variant, 3)
	return w.Name(w.At(1))
}

func TestOnlyAnIntactSectionOfTheSameKeyIsRead(t *testing.T) {
	dir := t.TempDir()
	path := store(dir, "Texture2D")
	if got := stored(&Cache{dir: dir}, "container", "variant"); got != "Texture2D" {
		t.Fatalf("loaded %q", got)
	}
	if got := stored(&Cache{dir: dir}, "other", "variant") + stored(&Cache{dir: dir}, "container", "other") +
		stored(&Cache{dir: dir, program: "other"}, "container", "variant"); got != "" {
		t.Errorf("another key gives %q", got)
	}
	whole, _ := os.ReadFile(path)
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(path, damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if stored(&Cache{dir: dir}, "container", "variant") != "" {
				t.Fatalf("damage at byte %d goes unnoticed", i)
			}
		}
	}
}

func TestWritersAtOnceLeaveOneWholeSection(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for n := range 8 {
		writers.Go(func() {
			for range 20 {
				store(dir, fmt.Sprint("Class", n))
				if got := stored(&Cache{dir: dir}, "container", "variant"); !strings.HasPrefix(got, "Class") {
					t.Errorf("loaded %q", got)
				}
			}
		})
	}
	writers.Wait()
}

func TestSizesLastUntilOneProvesWrong(t *testing.T) {
	dir := t.TempDir()
	open := func() (*Cache, *Sizes) {
		c := &Cache{dir: dir}
		return c, c.Entry("container").Sizes("json", "")
	}
	c, sizes := open()
	sizes.Set(7, Size{Bytes: 3, UnixNano: 9})
	c.Save(always)
	c, sizes = open()
	if got, _ := sizes.Get(7); got != (Size{3, 9}) {
		t.Fatalf("loaded %v", got)
	}
	sizes.Discard()
	c.Save(always)
	_, sizes = open()
	if _, known := sizes.Get(7); known {
		t.Error("a discarded section is read")
	}
}

func TestFolderIsBounded(t *testing.T) {
	dir := t.TempDir()
	old := filepath.Join(dir, "old")
	longAgo := time.Unix(1, 0)
	if err := errors.Join(os.WriteFile(old, nil, 0o600), os.Truncate(old, maxBytes), os.Chtimes(old, longAgo, longAgo)); err != nil {
		t.Fatal(err)
	}
	path := store(dir, "Texture2D")
	if kept, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(kept, []string{path}) {
		t.Errorf("kept %q", kept)
	}
}
