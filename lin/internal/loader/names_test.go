package loader

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/fixture"
)

func TestTheLoadsAreThePublishedOnes(t *testing.T) {
	var published []string
	for line := range strings.Lines(string(fixture.Read(t, "../formats/lin-startup-objects.txt"))) {
		if !strings.HasPrefix(line, "#") {
			published = append(published, strings.Fields(line)...)
		}
	}
	if difference := cmp.Diff(published, slices.Concat(startUp, []string{levelName}, afterMap)); difference != "" {
		t.Error(difference)
	}
}
