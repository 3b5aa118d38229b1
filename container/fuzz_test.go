package container_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
)

const fuzzBlock = 128

// fuzzFiles are small, so that most mutations hit a table.
func fuzzFiles() []pack.File {
	return []pack.File{
		{Path: "G/Content/A.uasset", Data: bytes.Repeat([]byte("\x00\x00\x00abc"), 50)},
		{Path: "G/Content/ü.ini", Data: []byte("[b]")},
		{Path: "C"},
	}
}

func mustRead(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func dataFile(toc, suffix string) string { return strings.TrimSuffix(toc, ".utoc") + suffix + ".ucas" }

func FuzzTOC(f *testing.F) {
	for _, store := range []pack.IoStore{
		{Version: 1}, {Version: 2, Method: "Gzip"}, {Version: 3, Method: "Oodle", Key: keyA, Signed: true},
		{Version: 5, Method: "LZ4", PerfectHash: true, PartitionSize: 200}, {Version: 6, Flags: 0x10},
		{Method: "Zlib"}, {Key: keyA, NoIndex: true}, {Version: 10, Method: "Zstd", Key: keyA, CTR: true},
	} {
		store.BlockSize = fuzzBlock
		path := writeStore(f, store, fuzzFiles()...)
		f.Add(mustRead(f, path), mustRead(f, dataFile(path, "")))
	}
	path := filepath.Join(f.TempDir(), "Fuzz.utoc")
	f.Fuzz(func(t *testing.T, toc, data []byte) {
		must(t, os.WriteFile(path, toc, 0o644))
		must(t, os.WriteFile(dataFile(path, ""), data, 0o644))
		exercise(t, path)
	})
}

func FuzzPak(f *testing.F) {
	variants := pakVariants()
	variants["no directory"] = pack.Pak{Version: 11, NoDirectory: true}
	variants["full and plain"] = pack.Pak{Version: 15, FullRecords: true, Method: "LZ4"}
	for _, name := range slices.Sorted(maps.Keys(variants)) {
		p, files := variants[name], fuzzFiles()
		if p.BlockSize, p.NoIndexHash = fuzzBlock, true; p.Version >= 6 {
			files = append(files, pack.File{Path: "G/D", Deleted: true})
		}
		f.Add(mustRead(f, writePak(f, p, files...)))
	}
	variantSeeds(f)
	path := filepath.Join(f.TempDir(), "Fuzz.pak")
	f.Fuzz(func(t *testing.T, data []byte) {
		must(t, os.WriteFile(path, data, 0o644))
		exercise(t, path)
	})
}

// exercise uses all of a container that may be hostile. Every error must name the
// file on one line, and the ways of reading must agree.
func exercise(t *testing.T, path string) {
	explained := func(err error) {
		if err != nil && (!strings.Contains(err.Error(), "Fuzz") || strings.ContainsAny(err.Error(), "\n\x1b")) {
			t.Fatalf("%q is not one line that names the file", err)
		}
	}
	r := container.Open([]string{path}, container.Options{Keys: keysOf(t, hexOf(keyB), hexOf(keyA)), Warn: explained})[0]
	if explained(r.Err); r.Err != nil {
		return
	}
	c := r.Container
	defer c.Close()
	for range 2 { // from memory, then from disk
		for name, file := range list(t, c).files {
			if file < 0 || file >= c.Len() {
				t.Fatalf("%q is file %d of %d", name, file, c.Len())
			}
		}
	}
	const mostFiles, longest = 16, 1 << 16
	for file := range min(c.Len(), mostFiles) {
		c.Label(file)
		c.Chunk(file)
		c.Digest(file)
		c.DiskOrder(file)
		size := c.Size(file)
		if size > longest {
			_, err := c.ReadAt(file, make([]byte, 100), size-100)
			explained(err)
			continue
		}
		data, readErr := readFile(c, file)
		var streamed bytes.Buffer
		_, streamErr := c.Stream(file, &streamed)
		explained(readErr)
		explained(streamErr)
		if streamErr == nil && (readErr != nil || int64(len(data)) != size || !bytes.Equal(data, streamed.Bytes())) {
			t.Fatalf("file %d of %d bytes streams as %d and reads as %d: %v", file, size, streamed.Len(), len(data), readErr)
		}
	}
}
