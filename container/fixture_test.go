package container_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/fixture"
)

func glob(t *testing.T, pattern string, want int) []string {
	t.Helper()
	paths, err := filepath.Glob(fixture.Path(t, pattern))
	if err != nil || len(paths) != want {
		t.Fatalf("%s matches %d files (%v), want %d", pattern, len(paths), err, want)
	}
	return paths
}

func digests(files map[string][]byte) map[string]string {
	sums := map[string]string{}
	for name, data := range files {
		sums[name] = fmt.Sprintf("%x", sha256.Sum256(data))
	}
	return sums
}

func expectedDigests(t *testing.T, listing string) map[string]string {
	sums := map[string]string{}
	for line := range strings.Lines(string(fixture.Read(t, listing))) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		sums[name] = sum
	}
	return sums
}

func TestEngineMadeContainersMatchTheirListings(t *testing.T) {
	for _, c := range []struct {
		pattern, listing string
		count            int
	}{
		{"IoStore/Tagged/*/*.utoc", "iostore-tagged", 5},
		{"IoStore/Unversioned/*/*.utoc", "iostore-unversioned", 5},
	} {
		want := expectedDigests(t, "ue5.8/expected/"+c.listing+".sha256")
		for _, path := range glob(t, "ue5.8/"+c.pattern, c.count) {
			opened := mustOpen(t, path, fixture.Key(t, "ue5.8"))
			if diff := cmp.Diff(want, digests(contents(t, opened))); diff != "" {
				t.Errorf("%s:\n%s", path, diff)
			}
			for file := range opened.Len() {
				if checked, err := opened.Stream(file, io.Discard); !checked || err != nil {
					t.Errorf("%s, file %d: checked %v, %v", path, file, checked, err)
				}
			}
		}
	}
}
