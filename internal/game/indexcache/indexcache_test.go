package indexcache

import (
	"bytes"
	"os"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/tree"
)

func factsOf(n byte) Facts {
	return Facts{bytes.Repeat([]byte{n}, 5), map[tree.Node]tree.Size{7: {Bytes: int64(n), UnixNano: 9}}}
}

func TestAnyDamageIsIgnored(t *testing.T) {
	e := Entry{t.TempDir(), Key{1}}
	if err := e.Save(factsOf(3)); err != nil {
		t.Fatal(err)
	}
	if got, _ := e.Load(5); !cmp.Equal(got, factsOf(3)) {
		t.Fatalf("loaded %v", got)
	}
	sameFile := Entry{e.dir, Key{0: 1, 31: 1}}
	if _, found := sameFile.Load(5); found {
		t.Error("another key's entry is used")
	}
	whole, _ := os.ReadFile(e.path())
	for i := range whole {
		flipped := bytes.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{flipped, whole[:i]} {
			if err := os.WriteFile(e.path(), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			if _, found := e.Load(5); found {
				t.Fatalf("damage at byte %d goes unnoticed", i)
			}
		}
	}
}

func TestWritersAtOnceLeaveOneWholeEntry(t *testing.T) {
	e := Entry{t.TempDir(), Key{1}}
	var writers sync.WaitGroup
	for n := range byte(8) {
		writers.Go(func() {
			for range 20 {
				err := e.Save(factsOf(n))
				if got, found := e.Load(5); err != nil || !found || !cmp.Equal(got, factsOf(got.Verdicts[0])) {
					t.Errorf("saved with %v, loaded %v", err, got)
				}
			}
		})
	}
	writers.Wait()
}

func TestFolderIsBounded(t *testing.T) {
	dir := t.TempDir()
	for n := range byte(maxEntries + 10) {
		if err := (Entry{dir, Key{n}}).Save(factsOf(n)); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadDir(dir); len(kept) != maxEntries {
		t.Errorf("%d entries are kept", len(kept))
	}
}
