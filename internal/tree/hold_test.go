package tree

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/uefs/uefs/internal/parallel"
)

var errFailsItsHash = errors.New("fails its hash")

// A hashedSource counts how it is read. A file whose content starts with "bad" fails its hash.
type hashedSource struct {
	memory
	reads, streams atomic.Int32
}

func (h *hashedSource) ReadAt(file int, p []byte, off int64) (int, error) {
	h.reads.Add(1)
	return h.memory.ReadAt(file, p, off)
}

func (h *hashedSource) Stream(file int, w io.Writer) (bool, error) {
	h.streams.Add(1)
	_, err := io.WriteString(w, h.data(file))
	if strings.HasPrefix(h.data(file), "bad") {
		err = errFailsItsHash
	}
	return true, err
}

func (*hashedSource) DiskOrder(file int) uint64 { return uint64(file) }

// A madeFromOrigin has two outputs, whose input is their origin.
type madeFromOrigin struct{ *fakeGenerator }

func (madeFromOrigin) Inputs(file Generated) []Stored { return []Stored{file.Origin} }

func hashedTree(t *testing.T, files ...string) (*Tree, *hashedSource) {
	source := &hashedSource{memory: files}
	index, _, err := Merge([]Layer{{Source: source}})
	if err != nil {
		t.Fatal(err)
	}
	generator := jsonOfAll()
	generator.outputs = append(generator.outputs, Output{Suffix: ".csv", Extensions: []string{".uasset"}})
	return New(index, madeFromOrigin{generator}, nil), source
}

func copyWith(t *testing.T, hold *Hold, tree *Tree, path string) (string, error) {
	entry, err := tree.Find(path)
	if err != nil {
		return "", err
	}
	hold.Take(tree, entry.Node)
	var content strings.Builder
	_, err = tree.Copy(t.Context(), entry.Node, &content)
	return content.String(), err
}

func TestAHeldInputIsReadOnceForItsCheckAndAllItsOutputs(t *testing.T) {
	large := strings.Repeat("x", maxHold+1)
	tree, source := hashedTree(t, "A.uasset=first", "B.uasset=2nd", "Large.uasset="+large)
	var hold Hold
	for _, step := range []struct {
		path, want string
		streams    int32
		isHeld     bool
	}{
		{"A.json", "json first", 1, true},
		{"A.csv", "csv first", 0, true},
		{"B.json", "json 2nd", 1, true},
		{"A.json", "json first", 0, false},
		{"Large.json", "json " + large, 1, false},
	} {
		got, err := copyWith(t, &hold, tree, step.path)
		if got != step.want || err != nil {
			t.Errorf("%s: got %.20q, %v", step.path, got, err)
		}
		if streams, reads := source.streams.Swap(0), source.reads.Swap(0); streams != step.streams || (reads == 0) != step.isHeld {
			t.Errorf("%s: %d streams and %d reads", step.path, streams, reads)
		}
	}
}

func TestAHoldHidesNoFault(t *testing.T) {
	tree, _ := hashedTree(t, "A.uasset=bad")
	if got, err := copyWith(t, new(Hold), tree, "A.json"); got != "" || !errors.Is(err, errFailsItsHash) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestHoldsOfSeveralWorkersGiveRightBytes(t *testing.T) {
	const workers = 4
	var files []string
	content := func(i int) string { return strings.Repeat(fmt.Sprint(i), 500) }
	for i := range 500 {
		files = append(files, fmt.Sprintf("%d.uasset=%s", i, content(i)))
	}
	tree, _ := hashedTree(t, files...)
	holds := make([]Hold, workers)
	parallel.Workers(workers, 2*len(files), func(worker, i int) {
		kind := []string{"json", "csv"}[i%2]
		got, err := copyWith(t, &holds[worker], tree, fmt.Sprintf("%d.%s", i/2, kind))
		if got != kind+" "+content(i/2) || err != nil {
			t.Errorf("the %s of %d: got %.20q, %v", kind, i/2, got, err)
		}
	})
}
