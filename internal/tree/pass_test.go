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
	batch := newPass(nil, nil).batch
	var layers []Layer
	for layer, count := range []int{3*batch + 5, 1, batch} {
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
	timesOf := func(s Stored) int { return s.Source().(prefetchCounter).times[s.Number()] }
	isUnread := func(s Stored) bool { return s.Number()%3 != 1 }
	turns := 0
	for i := range newPass(files, isUnread).turns {
		if i != turns {
			t.Fatalf("turn %d went to file %d", turns, i)
		}
		turns++
		s := files[i]
		if (timesOf(s) > 0) != isUnread(s) {
			t.Fatalf("%s was prefetched %d times by its turn", s.Name(), timesOf(s))
		}
		if far := i + 2*batch; far < len(files) && timesOf(files[far]) > 0 {
			t.Fatalf("file %d was prefetched at the turn of %d", far, i)
		}
	}
	if turns != len(files) {
		t.Errorf("%d of %d files had a turn", turns, len(files))
	}
	for _, s := range files {
		if timesOf(s) > 1 {
			t.Errorf("%s was prefetched %d times", s.Name(), timesOf(s))
		}
	}
}
