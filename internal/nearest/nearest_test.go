package nearest

import (
	"slices"
	"strings"
	"testing"
)

func TestNearestComeFirst(t *testing.T) {
	names := []string{"T_Icons_Large", "Icon", "Items", "Icons", "Icons2", "Bacons", strings.Repeat("Icons", 100)}
	for wanted, want := range map[string][]string{
		"ICONS":   {"Icons", "Icon", "Icons2"},
		"Itmes":   {"Items"},
		"s_large": {"T_Icons_Large"},
		"Keeper":  nil,
		"":        nil,
	} {
		search := To[string](wanted)
		for _, name := range names {
			search.Offer(name, name)
		}
		if got := search.Found(); !slices.Equal(got, want) {
			t.Errorf("near %q: got %q, want %q", wanted, got, want)
		}
	}
}
