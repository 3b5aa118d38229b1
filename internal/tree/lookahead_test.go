package tree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// An orderRecorder notes the numbers of the files as they are first examined, which
// for a source in memory is their order on disk.
type orderRecorder struct {
	*fakeGenerator
	mu      sync.Mutex
	numbers []int
}

func (r *orderRecorder) Examine(s Stored) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.numbers = append(r.numbers, s.Number())
}

// scattered is a tree whose folders have their files all over the disk.
func scattered(t *testing.T, files int) (*Tree, *orderRecorder) {
	var source memory
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(files) {
		source = append(source, fmt.Sprintf("%c/%02d/%02d/%d.uasset=", 'A'+2*i/files, i/200%50, i/10%20, i))
	}
	index, _, err := Merge([]Layer{{Source: source}})
	if err != nil {
		t.Fatal(err)
	}
	recorder := &orderRecorder{fakeGenerator: jsonOfAll()}
	return New(index, recorder, nil), recorder
}

func listBelow(t *testing.T, tree *Tree, path string) {
	dir, _ := tree.Find(path)
	entries, err := tree.Entries(dir.Node)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range entries {
		if e.IsDir {
			listBelow(t, tree, path+"/"+e.Name)
		}
	}
}

func TestAWalkCrossesTheDiskOnlyAFewTimesAndStaysInItsFolder(t *testing.T) {
	const files = 20_000
	tree, recorder := scattered(t, files)
	listBelow(t, tree, "A")
	tree.Close()
	// Workers overtake each other, so a return counts only if what follows stays there.
	returns, position := 0, 0
	for window := range slices.Chunk(recorder.numbers, 64) {
		median := slices.Sorted(slices.Values(window))[len(window)/2]
		if median < position {
			returns++
		}
		position = median
	}
	if returns > 12 || len(recorder.numbers) != files/2 {
		t.Errorf("%d files were examined, going back %d times; want %d", len(recorder.numbers), returns, files/2)
	}
}

func TestListingAFewFoldersExaminesNoOther(t *testing.T) {
	tree, recorder := scattered(t, 2000)
	listBelow(t, tree, "A/00/03")
	listBelow(t, tree, "A/00/04")
	tree.Close()
	if len(recorder.numbers) != 20 {
		t.Errorf("%d files were examined, want 20", len(recorder.numbers))
	}
}
