package container_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/tree"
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
		{"LegacyPak/Tagged/*/*.pak", "legacypak-tagged", 4},
		{"LegacyPak/Unversioned/*/*.pak", "legacypak-unversioned", 4},
		{"Pak/*/*.pak", "pak", 2},
	} {
		want := expectedDigests(t, "ue5.8/expected/"+c.listing+".sha256")
		for _, path := range glob(t, "ue5.8/"+c.pattern, c.count) {
			opened := mustOpen(t, path, fixture.Key(t, "ue5.8"))
			if diff := cmp.Diff(want, digests(contents(t, opened))); diff != "" {
				t.Errorf("%s:\n%s", path, diff)
			}
		}
	}
}

func wantHashesToMatch(t *testing.T, path string, c *container.Container) {
	t.Helper()
	for file := range c.Len() {
		if checked, err := c.Stream(file, io.Discard); !checked || err != nil {
			t.Errorf("%s, file %d: checked %v, %v", path, file, checked, err)
		}
	}
}

func TestEveryStoredHashOfTheFixturesMatches(t *testing.T) {
	indexOnly := []string{"ConwaysGameOfLife-Windows.utoc", "IoStoreTesting-Windows.utoc"}
	keys := []string{fixture.Key(t, "ue5.8"), fixture.Key(t, "mk1-shaped"), fixture.Key(t, "pak-versions")}
	for folder, want := range map[string]int{"ue5.8": 27, "wild": 34, "mk1-shaped": 5, "pak-versions": 48} {
		found := 0
		must(t, filepath.WalkDir(fixture.Path(t, folder), func(path string, _ fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); extension != ".pak" && extension != ".utoc" {
				return err
			}
			if found++; !slices.Contains(indexOnly, filepath.Base(path)) {
				wantHashesToMatch(t, path, mustOpen(t, path, keys...))
			}
			return nil
		}))
		if found != want {
			t.Errorf("%s has %d containers, want %d", folder, found, want)
		}
	}
}

func TestPaksOfSixVersionsHoldTheirSources(t *testing.T) {
	want := map[string][]byte{}
	for _, name := range []string{"test.txt", "test.png", "zeros.bin", "directory/nested.txt"} {
		want["mount/point/root/"+name] = fixture.Read(t, "pak-versions/source/"+name)
	}
	for _, path := range glob(t, "pak-versions/packs/*.pak", 48) {
		opened := mustOpen(t, path, hexOf(keyB), fixture.Key(t, "pak-versions"))
		if diff := cmp.Diff(digests(want), digests(contents(t, opened))); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

// Even the paks with a plain index and uncompressed data must tell a wrong key.
func TestEncryptedPaksNeverServeNoise(t *testing.T) {
	for _, path := range glob(t, "pak-versions/packs/*encrypt*.pak", 36) {
		for kind, keys := range map[error][]string{container.ErrNoKey: nil, container.ErrWrongKey: {hexOf(keyB)}} {
			r, _ := open(t, path, keys...)
			err := r.Err
			if !strings.Contains(path, "encryptindex") {
				must(t, err)
				_, err = readFile(r.Container, list(t, r.Container).files["mount/point/root/test.txt"])
			}
			wantError(t, err, kind, filepath.Base(path), "--key")
			if !r.Info.NeedsKey || !r.Info.Encrypted {
				t.Errorf("%s: %+v", path, r.Info)
			}
		}
	}
}

func TestContainersFromTheWildAreDescribed(t *testing.T) {
	type facts struct {
		Version, Chunks, Files int
		Methods                string
	}
	for name, want := range map[string]facts{
		"ue4.27-iostore-tables/pakchunk70-WindowsNoEditor.utoc": {3, 20, 19, ""},
		"ue4.27-iostore-tables/pakchunk70-WindowsNoEditor.pak":  {11, 0, 0, ""},
		"ue4.27-pak-zlib-table/sandboxutilities_P.pak":          {11, 262, 262, "Zlib"},
		"ue4.27-pak-oodle/new/pakchunk1000-Android_ASTC.pak":    {11, 15, 15, "Oodle"},
		"ue5.0-index-only/ConwaysGameOfLife-Windows.utoc":       {5, 841, 371, "Oodle"},
		"ue5.0-index-only/global.utoc":                          {5, 1, 0, ""},
		"ue5.1-empty-toc/pakchunk1001-Windows_0_P.utoc":         {5, 0, 0, ""},
		"ue5.2-index-only/IoStoreTesting-Windows.utoc":          {5, 1208, 337, "Zlib"},
		"toc6-chunk/pakchunk5001-Windows.utoc":                  {6, 6, 5, "Oodle"},
		"toc8-chunk/pakchunk1001-Windows.utoc":                  {8, 9, 8, "Oodle"},
		"pak10/outdated_pak_version.pak":                        {10, 1, 1, ""},
	} {
		r, _ := open(t, fixture.Path(t, "wild/"+name))
		must(t, r.Err)
		got := facts{r.Info.Version, r.Info.Chunks, r.Info.Files, strings.Join(r.Info.Methods, " ")}
		if listed := len(list(t, r.Container).files); got != want || listed != want.Files {
			t.Errorf("%s: got %+v and %d paths, want %+v", name, got, listed, want)
		}
	}
}

func TestPatchesHoldTheChangedFiles(t *testing.T) {
	for name, want := range map[string]string{
		"IoStore/CUE4ParseFixtures-PatchBase.utoc":     "1ad4fca46657e010",
		"IoStore/CUE4ParseFixtures-PatchBase_0_P.utoc": "f0ac86e1301672bd",
		"Pak/CUE4ParseFixtures-PatchBase.pak":          "86622581081d7b3d",
		"Pak/CUE4ParseFixtures-PatchBase_0_P.pak":      "e4f2a7b68bc49558",
	} {
		sums := digests(contents(t, mustOpen(t, fixture.Path(t, "ue5.8/Patch/"+name))))
		if got := sums["CUE4ParseFixtures/Content/PatchFixtures/DA_PatchTarget.uasset"]; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestSignedAndEncryptedGameMatchesItsListing(t *testing.T) {
	got := map[string]string{}
	for _, path := range glob(t, "mk1-shaped/MK1/MK12/Content/Paks/*.utoc", 3) { // the patch sorts last
		maps.Copy(got, digests(contents(t, mustOpen(t, path, fixture.Key(t, "mk1-shaped")))))
	}
	if diff := cmp.Diff(expectedDigests(t, "mk1-shaped/expected/files.sha256"), got); diff != "" {
		t.Error(diff)
	}
}

func TestChunkKindsAreTheSameInBothEngines(t *testing.T) {
	type kinds = map[container.ChunkKind]int
	for pattern, want := range map[string]kinds{
		"wild/ue4.27-iostore-tables/pakchunk71*.utoc":  {container.ChunkPackage: 1, container.ChunkContainerHeader: 1},
		"wild/ue5.0-index-only/global.utoc":            {container.ChunkGlobal: 1},
		"mk1-shaped/MK1/MK12/Content/Paks/global.utoc": {container.ChunkGlobal: 3},
		"ue5.8/IoStore/Tagged/Zlib/*.utoc":             {container.ChunkPackage: 97, container.ChunkBulk: 14, container.ChunkContainerHeader: 1},
	} {
		c, got := mustOpen(t, glob(t, pattern, 1)[0]), kinds{}
		for file := range c.Len() {
			chunk, _ := c.Chunk(file)
			got[chunk.Kind]++
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", pattern, diff)
		}
	}
}

func TestEqualDigestsMeanEqualContent(t *testing.T) {
	paths := slices.Concat(glob(t, "pak-versions/packs/*.pak", 48), glob(t, "wild/ue4.27-pak-oodle/*/*.pak", 6),
		glob(t, "ue5.8/LegacyPak/*/*/*.pak", 8), glob(t, "ue5.8/Patch/*/*.utoc", 2), glob(t, "wild/ue5.1-patch/pak*.utoc", 3))
	seen, repeats := map[tree.Digest][]byte{}, 0
	for _, path := range paths {
		c := mustOpen(t, path, fixture.Key(t, "pak-versions"), fixture.Key(t, "ue5.8"))
		for file := range c.Len() {
			digest, ok := c.Digest(file)
			data, err := readFile(c, file)
			earlier, repeated := seen[digest]
			if !ok || err != nil || repeated && !bytes.Equal(earlier, data) {
				t.Fatalf("%s, file %d: digest %x (%v) is absent or another file's; %v", path, file, digest, ok, err)
			}
			if seen[digest] = data; repeated {
				repeats++
			}
		}
	}
	if repeats < 150 {
		t.Errorf("only %d digests came again, so they would save no reading", repeats)
	}
}
