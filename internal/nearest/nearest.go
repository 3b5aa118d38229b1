// Package nearest finds the names that a mistyped one may have meant.
package nearest

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// maxNames is how many names are worth suggesting.
	maxNames = 3
	// maxLength bounds the work of comparing two names.
	maxLength = 255
)

// A Search keeps the items whose names are nearest to one name, ignoring case.
type Search[Item any] struct {
	wanted string
	best   []match[Item]
	row    [maxLength + 1]int
}

type match[Item any] struct {
	item     Item
	distance int
}

// To starts a search.
func To[Item any](wanted string) *Search[Item] { return &Search[Item]{wanted: strings.ToLower(wanted)} }

// Offer considers an item. Of equally near ones, the earliest are kept.
func (s *Search[Item]) Offer(name string, item Item) {
	distance, isNear := s.distanceTo(name)
	if !isNear {
		return
	}
	s.best = append(s.best, match[Item]{item, distance})
	slices.SortStableFunc(s.best, func(a, b match[Item]) int { return cmp.Compare(a.distance, b.distance) })
	s.best = s.best[:min(len(s.best), maxNames)]
}

// Found returns the nearest items, best first. There may be none.
func (s *Search[Item]) Found() (items []Item) {
	for _, m := range s.best {
		items = append(items, m.item)
	}
	return items
}

// distanceTo counts edits. A name that merely holds the wanted one comes after all
// that are few edits away.
func (s *Search[Item]) distanceTo(name string) (distance int, isNear bool) {
	const shortestPart = 3
	if len(name) > maxLength || len(s.wanted) > maxLength {
		return 0, false
	}
	allowed := (len(s.wanted) + 2) / 3
	if len(s.best) == maxNames {
		allowed = min(allowed, s.best[maxNames-1].distance-1)
	}
	name = strings.ToLower(name)
	if edits := s.edits(name, allowed); edits <= allowed {
		return edits, true
	}
	return maxLength + len(name), len(s.wanted) >= shortestPart && strings.Contains(name, s.wanted)
}

// edits is the Levenshtein distance, or some number above limit.
func (s *Search[Item]) edits(name string, limit int) int {
	if max(len(name)-len(s.wanted), len(s.wanted)-len(name)) > limit {
		return limit + 1
	}
	row := s.row[:len(name)+1]
	for j := range row {
		row[j] = j
	}
	for i := range len(s.wanted) {
		diagonal := row[0]
		row[0] = i + 1
		least := row[0]
		for j := range len(name) {
			if name[j] != s.wanted[i] {
				diagonal++
			}
			cost := min(diagonal, row[j]+1, row[j+1]+1)
			diagonal = row[j+1]
			row[j+1] = cost
			least = min(least, cost)
		}
		if least > limit {
			return least
		}
	}
	return row[len(name)]
}
