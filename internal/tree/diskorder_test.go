package tree

import (
	"fmt"
	"testing"
)

// A prefetchCounter counts how often each of its files is prefetched.
type prefetchCounter struct {
	memory
	Shortcuts
	times map[int]int
}

func (p prefetchCounter) PrefetchStarts(files []int) {
	for _, file := range files {
		p.times[file]++
	}
}

func TestEachUnreadFileIsPrefetchedOnceBeforeItsTurn(t *testing.T) {
	var layers []Layer
	for layer, count := range []int{3*prefetchBatch() + 5, 1, prefetchBatch()} {
		source := prefetchCounter{times: map[int]int{}}
		for i := range count {
			source.memory = append(source.memory, fmt.Sprintf("%d-%d=", i, layer))
		}
		layers = append(layers, Layer{Source: source, Shortcuts: source})
	}
	index, _, err := Merge(layers)
	if err != nil {
		t.Fatal(err)
	}
	var files []Stored
	for s := range index.Root().Children() {
		files = append(files, s)
	}
	SortByDiskOrder(files)
	timesOf := func(s Stored) int { return s.Source().(prefetchCounter).times[s.Number()] }
	isUnread := func(s Stored) bool { return s.Number()%3 != 1 }
	for i, s := range files {
		PrefetchAhead(files, i, isUnread)
		if (timesOf(s) > 0) != isUnread(s) {
			t.Fatalf("%s was prefetched %d times by its turn", s.Name(), timesOf(s))
		}
		if far := i + 2*prefetchBatch(); far < len(files) && timesOf(files[far]) > 0 {
			t.Fatalf("file %d was prefetched at the turn of %d", far, i)
		}
	}
	for _, s := range files {
		if timesOf(s) > 1 {
			t.Errorf("%s was prefetched %d times", s.Name(), timesOf(s))
		}
	}
}
