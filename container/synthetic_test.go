package container_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
)

// testBlock is small, so that small files have many blocks.
const testBlock = 4096

var (
	keyA = []byte("The first key, of 32 characters.")
	keyB = noise(2, 32)
	keyC = noise(3, 32)
)

func hexOf(key []byte) string { return hex.EncodeToString(key) }

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// prose compresses, and yet no two places in it are alike.
func prose(seed byte, size int) []byte {
	return []byte(hex.EncodeToString(noise(seed, size/2+1)))[:size]
}

// sampleFiles have sizes on either side of a cipher block and of a block.
func sampleFiles() []pack.File {
	return []pack.File{
		{Path: "Game/Content/Large.ubulk", Data: prose(1, 5*testBlock+17)},
		{Path: "Game/Content/Empty.uasset"},
		{Path: "Game/Content/Maps/One.umap", Data: []byte{1}},
		{Path: "Game/Config/Exact.ini", Data: prose(2, 2*testBlock)},
		{Path: "Game/Content/Noise.uasset", Data: noise(3, testBlock+1)},
		{Path: "Top.txt", Data: prose(4, 100)},
	}
}

func writeStore(t testing.TB, store pack.IoStore, files ...pack.File) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Test.utoc")
	must(t, store.Write(path, files...))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantContent checks a file's stored hash, and ranges of it in every way of reading.
func wantContent(t testing.TB, c *container.Container, file int, want []byte) {
	t.Helper()
	var streamed bytes.Buffer
	if checked, err := c.Stream(file, &streamed); !checked || err != nil || !bytes.Equal(streamed.Bytes(), want) {
		t.Fatalf("file %d streams as %d bytes, want %d others: checked %v, %v", file, streamed.Len(), len(want), checked, err)
	}
	random := rand.New(rand.NewPCG(1, uint64(file)))
	for i := range 12 {
		read := c.ReadAt
		if i%2 == 0 {
			read = c.ReadOnce
		}
		off, got := random.IntN(len(want)+1), make([]byte, 1+random.IntN(len(want)+1)>>(i%4*3))
		n, err := read(file, got, int64(off))
		part := want[off:min(off+len(got), len(want))]
		if !bytes.Equal(got[:n], part) || n < len(got) && !errors.Is(err, io.EOF) || n == len(got) && err != nil {
			t.Fatalf("file %d: %d bytes at %d give %d wrong ones, %v", file, len(got), off, n, err)
		}
	}
}

// wantFiles requires exactly these paths and contents.
func wantFiles(t testing.TB, c *container.Container, files []pack.File) {
	t.Helper()
	want := map[string][]byte{}
	for _, file := range files {
		want[file.Path] = file.Data
	}
	if diff := cmp.Diff(digests(want), digests(contents(t, c))); diff != "" {
		t.Fatal(diff)
	}
}

func writePak(t testing.TB, p pack.Pak, files ...pack.File) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "Test.pak")
	must(t, p.Write(path, files...))
	return path
}

// edit rewrites a file in place.
func edit(t testing.TB, path string, change func(data []byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, change(data), 0o644))
}

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 12345\n"
