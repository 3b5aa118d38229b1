package diff

import (
	"path"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

// A scope says which files are compared: those that the patterns select, of the
// kinds that an extracted folder holds.
type scope struct {
	// kinds is nil for all.
	kinds  []string
	mu     sync.Mutex
	filter *tree.Filter
}

func (s *scope) init(games [2]*Build, filter *tree.Filter) {
	s.filter = filter
	before, after := games[Old].Extracted, games[New].Extracted
	switch {
	case before != nil && after != nil && before.Packages == after.Packages:
		// Two folders of one sort: a kind that one lacks has come or gone.
	case before != nil && (after == nil || after.Packages):
		s.kinds = before.Kinds
	case after != nil:
		s.kinds = after.Kinds
	}
}

func (s *scope) isEverything() bool { return s.kinds == nil && s.filter == nil }

func (s *scope) covers(name string) bool {
	return s.kinds == nil || slices.Contains(s.kinds, kindOf(path.Base(name)))
}

// selects is for a file that exists, and counts its patterns as used.
func (s *scope) selects(path string) bool {
	if s.filter == nil {
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.filter.Selects(path)
}

// wouldSelect is for a file that may not exist.
func (s *scope) wouldSelect(path string) bool { return s.filter.WouldSelect(path) }

// markUsed looks among the unchanged files for the patterns that have selected
// nothing so far, so that only mistaken ones are left.
func (s *scope) markUsed(games [2]*Build) {
	for _, side := range []Side{New, Old} {
		t := games[side].Tree
		rest, position := s.filter.Rest(), 0
		for ; rest != nil && position < t.Merged().Len(); position++ {
			if path, found := findSelected(t, t.Merged().At(position), rest); found {
				s.filter.Selects(path)
				rest = s.filter.Rest()
				position-- // another pattern may want a sibling
			}
		}
	}
}

// findSelected tries a stored file, and then what is generated from it.
func findSelected(t *tree.Tree, s tree.Stored, filter *tree.Filter) (path string, found bool) {
	if path = s.Path(); path == "" || s.IsDir() {
		return "", false
	}
	if filter.WouldSelect(path) {
		return path, true
	}
	dir := path[:len(path)-len(s.Name())]
	if !slices.ContainsFunc(t.Candidates(s), func(e tree.Entry) bool { return e.IsDir || filter.WouldSelect(dir+e.Name) }) {
		return "", false
	}
	files, _ := generatedFiles(t, s) // a file that cannot be read selects nothing
	for _, file := range files {
		if filter.WouldSelect(dir + file.Name) {
			return dir + file.Name, true
		}
	}
	return "", false
}

// generatedFiles lists a generated folder's files too, as "X.exports/NAME".
func generatedFiles(t *tree.Tree, s tree.Stored) (files []tree.Entry, err error) {
	entries, gaps := t.GeneratedFrom(s)
	for _, gap := range gaps {
		if asset.IsReadError(gap.Err) { // one that only does not convert is compared by its bytes
			return nil, gap.Err
		}
	}
	for _, e := range entries {
		if !e.IsDir {
			files = append(files, e)
			continue
		}
		members, err := t.Entries(e.Node)
		if err != nil {
			return nil, err
		}
		for _, member := range members {
			files = append(files, tree.Entry{Name: e.Name + "/" + member.Name, Node: member.Node})
		}
	}
	return files, nil
}
