package container_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
)

// pakVariants returns every layout of every version, by name.
func pakVariants() map[string]pack.Pak {
	variants := map[string]pack.Pak{}
	for version := 1; version <= 15; version++ {
		add := func(name string, allowed bool, p pack.Pak) {
			if allowed {
				p.Version, p.BlockSize = version, testBlock
				variants[fmt.Sprint(version, " ", name)] = p
			}
		}
		add("plain", true, pack.Pak{})
		add("Zlib", true, pack.Pak{Method: "Zlib"})
		add("hashed as mod tools do", version == 3 || version == 11, pack.Pak{Method: "Gzip", HashContent: true})
		add("encrypted data", version >= 3, pack.Pak{Key: keyA, PlainIndex: true})
		add("encrypted blocks", version >= 3, pack.Pak{Method: "Oodle", Key: keyA, PlainIndex: true})
		add("encrypted index", version >= 4, pack.Pak{Key: keyA, PlainData: true})
		add("all encrypted", version >= 4, pack.Pak{Method: "Gzip", Key: keyA})
		add("UE4.22", version == 8, pack.Pak{UE422: true, Method: "LZ4", Key: keyA})
		add("frozen", version == 9, pack.Pak{Frozen: true, Method: "Zlib"})
		add("frozen and encrypted", version == 9, pack.Pak{Frozen: true, Key: keyA})
		add("full records", version >= 10, pack.Pak{FullRecords: true, Method: "Zstd", Key: keyA})
		add("flat", version >= 13, pack.Pak{Flat: true, Method: "LZ4"})
		add("CTR", version >= 15, pack.Pak{CTR: true, Key: keyA, Method: "Zlib", Flat: true})
		add("CTR, stored", version >= 15, pack.Pak{CTR: true, Key: keyA, PlainIndex: true})
		add("CTR, full records", version >= 15, pack.Pak{CTR: true, Key: keyA, Method: "LZ4", FullRecords: true})
	}
	return variants
}

func TestEveryPakVersion(t *testing.T) {
	for name, p := range pakVariants() {
		t.Run(name, func(t *testing.T) {
			files, deleted := sampleFiles(), []string(nil)
			entries := slices.Clone(files)
			if p.Version >= 6 {
				deleted = []string{"Game/Content/Gone.uasset"}
				entries = slices.Insert(entries, 1, pack.File{Path: deleted[0], Deleted: true})
			}
			c := mustOpen(t, writePak(t, p, entries...), hexOf(keyB), hexOf(keyA))
			wantFiles(t, c, files)
			l := list(t, c)
			for _, file := range files {
				wantContent(t, c, l.files[file.Path], file.Data)
			}
			if !slices.Equal(l.deleted, deleted) || c.Len() != len(files) {
				t.Errorf("%d files, and delete records %q", c.Len(), l.deleted)
			}
		})
	}
}

func TestEmptyPaksOpen(t *testing.T) {
	for name, p := range pakVariants() {
		if c := mustOpen(t, writePak(t, p), hexOf(keyA)); len(list(t, c).files) != 0 {
			t.Errorf("%s has files", name)
		}
	}
}

func TestLargeStoredPakEntriesDecryptAnywhere(t *testing.T) {
	data := prose(1, 1<<20+5)
	for _, p := range []pack.Pak{{Key: keyA}, {Version: 15, Key: keyA, CTR: true}} {
		wantContent(t, mustOpen(t, writePak(t, p, pack.File{Path: "Movie.bk2", Data: data}), hexOf(keyA)), 0, data)
	}
}

// The hashes of an old pak are read from its encrypted index, a page at a time.
func TestHashesThroughoutALongIndex(t *testing.T) {
	var files []pack.File
	for i := range 1500 {
		files = append(files, pack.File{Path: fmt.Sprint("Folder/", i), Data: fmt.Append(nil, i)})
	}
	wantHashesToMatch(t, "pak", mustOpen(t, writePak(t, pack.Pak{Version: 7, Key: keyA}, files...), hexOf(keyA)))
	wantHashesToMatch(t, "utoc", mustOpen(t, writeStore(t, pack.IoStore{Version: 3}, files...)))
}

func TestPakWithoutDirectoryIndexShowsFilesByHash(t *testing.T) {
	files := sampleFiles()
	r, warnings := open(t, writePak(t, pack.Pak{NoDirectory: true, Key: keyA}, files...), hexOf(keyA))
	must(t, r.Err)
	if len(warnings) != 1 || !strings.Contains(warnings[0], "without the names of 5 files") {
		t.Errorf("warnings %q", warnings)
	}
	if named := list(t, r.Container).files; !maps.Equal(named, map[string]int{"Game/Config/Exact.ini": 3}) {
		t.Errorf("named files %v", named)
	}
	labels := map[string]bool{}
	for number, file := range files {
		wantContent(t, r.Container, number, file.Data)
		labels[r.Container.Label(number)] = true
	}
	if len(labels) != len(files) || labels[""] {
		t.Errorf("labels %v", labels)
	}
}

func TestUnreadablePaksAreRefusedByName(t *testing.T) {
	const fromEnd = 204 // of the magic
	for name, c := range map[string]struct {
		edit  func(data []byte) []byte
		kind  error
		words string
	}{
		"newer":            {func(d []byte) []byte { d[len(d)-fromEnd+4] = 16; return d }, container.ErrUnsupported, "pak version 16"},
		"newer and longer": {func(d []byte) []byte { d[len(d)-fromEnd+4] = 17; return append(d, make([]byte, 90)...) }, container.ErrUnsupported, "pak version 17"},
		"footer cut":       {func(d []byte) []byte { return d[:len(d)-9] }, container.ErrUnsupported, "cut short"},
		"cut in half":      {func(d []byte) []byte { return d[:len(d)/2] }, container.ErrUnknownFormat, "cut short"},
		"empty":            {func([]byte) []byte { return nil }, container.ErrUnknownFormat, "not a standard Unreal pak"},
		"start lost":       {func(d []byte) []byte { return d[1000:] }, container.ErrDamaged, "outside the file"},
		"index changed":    {func(d []byte) []byte { d[len(d)-fromEnd-30]++; return d }, container.ErrDamaged, "stored hash"},
		"name changed":     {func(d []byte) []byte { return bytes.Replace(d, []byte("Top.txt"), []byte("Tip.txt"), 1) }, container.ErrDamaged, "stored hash"},
		"Git LFS pointer":  {func([]byte) []byte { return []byte(lfsPointer) }, container.ErrDamaged, "git lfs pull"},
	} {
		t.Run(name, func(t *testing.T) {
			path := writePak(t, pack.Pak{}, sampleFiles()...)
			edit(t, path, c.edit)
			r, _ := open(t, path)
			wantError(t, r.Err, c.kind, "Test.pak", c.words)
		})
	}
}
