package container_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/oodle"
)

// bothFormats writes files as an IoStore container and as a pak, in that order.
func bothFormats(t testing.TB, method string, files ...pack.File) []string {
	return []string{
		writeStore(t, pack.IoStore{Method: method, BlockSize: testBlock}, files...),
		writePak(t, pack.Pak{Method: method, BlockSize: testBlock}, files...),
	}
}

// dataOf returns the file that holds a container's data.
func dataOf(path string) string {
	if strings.HasSuffix(path, ".utoc") {
		return dataFile(path, "")
	}
	return path
}

// wantReadsToFail requires every way of reading a file to give the error.
func wantReadsToFail(t testing.TB, c *container.Container, file int, kind error, words ...string) {
	t.Helper()
	_, err := readFile(c, file)
	wantError(t, err, kind, words...)
	_, err = c.ReadOnce(file, make([]byte, c.Size(file)), 0)
	wantError(t, err, kind, words...)
	_, err = c.Stream(file, io.Discard)
	wantError(t, err, kind, words...)
}

func TestMethodNames(t *testing.T) {
	for _, method := range []string{"oodle", "ZLIB", "gzip", "lz4", "ZStd"} {
		for _, path := range bothFormats(t, method, sampleFiles()...) {
			wantFiles(t, mustOpen(t, path), sampleFiles())
		}
	}
	for _, path := range bothFormats(t, "Squeeze", sampleFiles()[0]) {
		wantReadsToFail(t, mustOpen(t, path), 0, container.ErrUnsupported, dataOf(path), `"Squeeze"`)
	}
}

func TestOldOodleCodecsNeedTheUsersLibrary(t *testing.T) {
	content := prose(1, 100)
	lzna := append([]byte{0x8C, 5}, content...)
	for _, path := range bothFormats(t, "Oodle", pack.File{Path: "Old", Blocks: []pack.Block{{Data: content, Compressed: lzna}}}) {
		wantReadsToFail(t, mustOpen(t, path), 0, oodle.ErrUnsupported, "LZNA", "--oodle-lib")
		r := container.Open([]string{path}, container.Options{Oodle: func(dst, src []byte) error { copy(dst, src[2:]); return nil }})[0]
		wantContent(t, r.Container, 0, content)
		must(t, r.Container.Close())
	}
}

type folders []string

func (f *folders) File(dir string, name []byte, _ int) { *f = append(*f, dir+string(name)) }
func (*folders) Deleted(string, []byte)                {}

// Package tree keeps these paths inside the tree; here they must come out whole.
func TestOddMountPoints(t *testing.T) {
	for mountPoint, want := range map[string]string{
		"D:/build/Data/": "D:/build/Data/A/b", "/": "/A/b", "": "A/b", "../mount/": "../mount/A/b", "../../..": "../../../A/b", "Größe/": "Größe/A/b",
	} {
		file := pack.File{Path: "A/b"}
		for _, path := range []string{
			writeStore(t, pack.IoStore{MountPoint: mountPoint, NoMountPoint: mountPoint == "", Key: keyA}, file),
			writePak(t, pack.Pak{MountPoint: mountPoint, NoMountPoint: mountPoint == "", Key: keyA}, file),
			writePak(t, pack.Pak{Version: 3, MountPoint: mountPoint, NoMountPoint: mountPoint == ""}, file),
		} {
			var got folders
			if must(t, mustOpen(t, path, hexOf(keyA)).List(&got)); len(got) != 1 || got[0] != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestNamesBeyondASCII(t *testing.T) {
	var files []pack.File
	for i, name := range []string{"ひらがな.uasset", "odd", "Geschäft/Geschäft", "Привет", "𝄞/🎮"} {
		files = append(files, pack.File{Path: name, Data: []byte{byte(i)}})
	}
	for _, path := range []string{
		writeStore(t, pack.IoStore{}, files...),
		writePak(t, pack.Pak{Version: 5}, files...), writePak(t, pack.Pak{Version: 9, Frozen: true}, files...),
		writePak(t, pack.Pak{}, files...), writePak(t, pack.Pak{Version: 12}, files...), writePak(t, pack.Pak{Version: 13, Flat: true}, files...),
	} {
		wantFiles(t, mustOpen(t, path), files)
	}
	for _, path := range bothFormats(t, "", pack.File{Path: "Gesch\xE4ft"}) {
		wantFiles(t, mustOpen(t, path), []pack.File{{Path: "Geschäft"}})
	}
}

func TestMixedVersionsAndOddFlagsOpenTogether(t *testing.T) {
	var paths []string
	for _, store := range []pack.IoStore{{Version: 2}, {Version: 3}, {Signed: true}, {Flags: 0xE0}} {
		paths = append(paths, writeStore(t, store, sampleFiles()...))
	}
	results, _ := openAll(t, append(paths, paths[0]+".missing.pak"))
	for _, r := range results[:len(paths)] {
		must(t, r.Err)
		wantFiles(t, r.Container, sampleFiles())
	}
	wantError(t, results[len(paths)].Err, os.ErrNotExist, ".missing.pak")
}

func TestIncompleteDataFailsOnlyItsOwnFiles(t *testing.T) {
	var files []pack.File
	for i := range byte(3) { // one to a partition
		files = append(files, pack.File{Path: fmt.Sprint(i), Data: noise(i, 3000)})
	}
	for _, suffix := range []string{"", "_s1"} {
		for words, damage := range map[string]func(string) error{
			"is missing":   os.Remove,
			"cut short":    func(path string) error { return os.Truncate(path, 2999) },
			"git lfs pull": func(path string) error { return os.WriteFile(path, []byte(lfsPointer), 0o644) },
		} {
			path := writeStore(t, pack.IoStore{PartitionSize: 4000, Key: keyA}, files...)
			must(t, damage(dataFile(path, suffix)))
			r, warnings := open(t, path, hexOf(keyA))
			must(t, r.Err)
			if len(list(t, r.Container).files) != 3 || len(warnings) != 1 || !strings.Contains(warnings[0], words) {
				t.Errorf("%s: warnings %q", words, warnings)
			}
			bad := min(len(suffix), 1)
			wantReadsToFail(t, r.Container, bad, container.ErrDamaged, dataFile(path, suffix), words)
			wantContent(t, r.Container, 1-bad, files[1-bad].Data)
			wantContent(t, r.Container, 2, files[2].Data)
			for file := range files {
				if _, vouched := r.Container.Digest(file); vouched == (file == bad) {
					t.Errorf("%s: file %d has a digest: %v", words, file, vouched)
				}
			}
		}
	}
}

// A pointer has about 130 bytes, which must not pass for a small file's.
func TestGitLFSPointerIsNeverServedAsData(t *testing.T) {
	path := writeStore(t, pack.IoStore{}, pack.File{Path: "Small", Data: prose(1, 20)}, pack.File{Path: "Next", Data: prose(2, 500)})
	must(t, os.WriteFile(dataFile(path, ""), []byte(lfsPointer), 0o644))
	r, _ := open(t, path)
	wantReadsToFail(t, r.Container, 0, container.ErrDamaged, "Test.ucas", "git lfs pull")
}

func TestRealIndexWithoutItsData(t *testing.T) {
	r, _ := open(t, fixture.Path(t, "wild/ue5.0-index-only/ConwaysGameOfLife-Windows.utoc"))
	wantReadsToFail(t, r.Container, 0, container.ErrDamaged, "ConwaysGameOfLife-Windows.ucas", "missing")
}

func TestContainerHeaderIsNotNeeded(t *testing.T) {
	store := pack.IoStore{Version: 3}
	for _, header := range [][]pack.File{nil, {store.HeaderChunk("Test.utoc", []byte{1, 2})}} {
		c := mustOpen(t, writeStore(t, store, append(sampleFiles(), header...)...))
		wantFiles(t, c, sampleFiles())
		if chunk, _ := c.Chunk(1); chunk.Kind != container.ChunkPackage || chunk.ID != pack.NameID("/Game/Empty") {
			t.Errorf("%+v", chunk)
		}
	}
}

func allocatedBy(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestEndOfAHugeFile(t *testing.T) {
	const zeros = 5 << 30
	file := pack.File{Path: "Huge", Zeros: zeros, Data: prose(1, 4000)}
	for _, path := range []string{
		writeStore(t, pack.IoStore{BlockSize: 1 << 20}, file),
		writeStore(t, pack.IoStore{Method: "Zstd", Key: keyA}, file),
		writePak(t, pack.Pak{}, file),
		writePak(t, pack.Pak{Method: "Zstd", Key: keyA}, file), // too many blocks for the packed form
		writePak(t, pack.Pak{Method: "Zstd", BlockSize: 128 << 10}, file),
		writePak(t, pack.Pak{Version: 4, Method: "Zlib", BlockSize: 1 << 20}, file),
	} {
		c, got := mustOpen(t, path, hexOf(keyA)), make([]byte, 4096)
		allocated := allocatedBy(func() {
			_, err := c.ReadAt(0, got, c.Size(0)-4096)
			must(t, err)
		})
		if c.Size(0) != zeros+4000 || !bytes.Equal(got, append(make([]byte, 96), file.Data...)) || allocated > 4<<20 {
			t.Errorf("%s: the end is wrong, or took %d bytes of memory", path, allocated)
		}
	}
}

func TestPakEntriesPast4GiB(t *testing.T) {
	files := sampleFiles()
	files[2].Gap = 5 << 30
	for _, p := range []pack.Pak{{Version: 3, Method: "Zlib"}, {Version: 12, Method: "Zlib", Key: keyA}} {
		wantFiles(t, mustOpen(t, writePak(t, p, files...), hexOf(keyA)), files)
	}
}

func TestABadBlockFailsOnlyTheReadsThatTouchIt(t *testing.T) {
	data := prose(1, 3*testBlock)
	blocks := []pack.Block{{Data: data[:testBlock]}, {Data: data[testBlock : 2*testBlock], Compressed: noise(1, 99)}, {Data: data[2*testBlock:]}}
	for _, method := range []string{"Oodle", "Zlib", "Gzip", "LZ4", "Zstd"} {
		for _, path := range bothFormats(t, method, pack.File{Path: "File", Blocks: blocks}) {
			c, got := mustOpen(t, path), make([]byte, testBlock)
			wantReadsToFail(t, c, 0, container.ErrDamaged, dataOf(path), method+" block at offset")
			for _, off := range []int{0, 2 * testBlock} {
				if _, err := c.ReadAt(0, got, int64(off)); err != nil || !bytes.Equal(got, data[off:off+testBlock]) {
					t.Errorf("%s at %d: %v", method, off, err)
				}
			}
		}
	}
}

func TestBlocksOfAnotherLengthThanTheIndexSaysAreErrors(t *testing.T) {
	for _, method := range []string{"Oodle", "Zlib", "Gzip", "LZ4", "Zstd"} {
		for _, change := range []int{-1, 1} {
			path := writeStore(t, pack.IoStore{Method: method}, pack.File{Path: "File", Data: prose(1, 200)})
			edit(t, path, func(toc []byte) []byte {
				const chunkSize, blockSize = 144 + 12 + 9, 144 + 12 + 10 + 8 // their low bytes
				toc[chunkSize], toc[blockSize] = byte(200+change), byte(200+change)
				return toc
			})
			wantReadsToFail(t, mustOpen(t, path), 0, container.ErrDamaged, "does not decode")
		}
	}
}

func TestBlocksFarLongerThanTheirContentAreRefused(t *testing.T) {
	for _, path := range bothFormats(t, "Zlib", pack.File{Path: "File", Blocks: []pack.Block{{Data: []byte{1}, Compressed: noise(1, 2000)}}}) {
		wantReadsToFail(t, mustOpen(t, path), 0, container.ErrDamaged, "takes 2000 bytes to store 1")
	}
}

func TestStreamFindsAChangedByte(t *testing.T) {
	files := []pack.File{{Path: "Good", Data: prose(1, 100)}, {Path: "Bad", Data: prose(2, 3<<20)}}
	for _, path := range []string{
		writeStore(t, pack.IoStore{}, files...), writeStore(t, pack.IoStore{Version: 3, Method: "Oodle", Key: keyA}, files...),
		writePak(t, pack.Pak{}, files...), writePak(t, pack.Pak{Version: 7, Method: "Oodle", Key: keyA}, files...),
	} {
		wantHashesToMatch(t, path, mustOpen(t, path, hexOf(keyA)))
		edit(t, dataOf(path), func(data []byte) []byte { data[len(data)-20000]++; return data })
		c := mustOpen(t, path, hexOf(keyA))
		wantContent(t, c, 0, files[0].Data)
		_, err := c.Stream(1, io.Discard)
		wantError(t, err, container.ErrDamaged, "Test.", "stored hash")
	}
}

func TestWipedPakEntryIsNotTakenAsUnhashed(t *testing.T) {
	for _, version := range []int{8, 11} {
		path := writePak(t, pack.Pak{Version: version}, sampleFiles()...)
		edit(t, path, func(data []byte) []byte { clear(data[:1000]); return data })
		_, err := mustOpen(t, path).Stream(0, io.Discard)
		wantError(t, err, container.ErrDamaged, "Test.pak")
	}
}

func TestEqualStoredBytesPackedOtherwiseHaveOtherDigests(t *testing.T) {
	digests := map[tree.Digest]bool{}
	for i, method := range []string{"Zlib", "Gzip", "Zlib"} {
		file := pack.File{Path: "File", Blocks: []pack.Block{{Data: make([]byte, 10+i/2), Compressed: []byte("the same")}}}
		digest, _ := mustOpen(t, writePak(t, pack.Pak{Method: method}, file)).Digest(0)
		digests[digest] = true
	}
	if len(digests) != 3 {
		t.Errorf("%d distinct digests of 3", len(digests))
	}
}

func TestFilesWithoutHashesAreUnchecked(t *testing.T) {
	c := mustOpen(t, writeStore(t, pack.IoStore{NoHashes: true}, sampleFiles()...))
	checked, err := c.Stream(0, io.Discard)
	if _, vouched := c.Digest(0); checked || vouched || err != nil {
		t.Errorf("checked %v, vouched for %v, %v", checked, vouched, err)
	}
}

func TestUnreadableTOCsAreRefusedQuickly(t *testing.T) {
	set := func(at int, value uint32) func([]byte) []byte {
		return func(toc []byte) []byte { binary.LittleEndian.PutUint32(toc[at:], value); return toc }
	}
	for words, c := range map[string]struct {
		edit func([]byte) []byte
		kind error
	}{
		"TOC version 11":                {set(16, 11), container.ErrUnsupported},
		"cipher 3":                      {set(80, 0x0308), container.ErrUnsupported},
		"does not start as":             {set(0, 0), container.ErrDamaged},
		"number of chunks":              {set(24, 1<<32-1), container.ErrDamaged},
		"its header describes":          {set(28, 1<<32-1), container.ErrDamaged},
		"number of compression methods": {set(36, 256), container.ErrDamaged},
		"block size is 0":               {set(44, 0), container.ErrDamaged},
		"the block size is 2147483648":  {set(44, 1<<31), container.ErrDamaged},
		"number of partitions":          {set(52, 5000), container.ErrDamaged},
		"inside its header":             {func(toc []byte) []byte { return toc[:100] }, container.ErrDamaged},
		"cut short: it has":             {func(toc []byte) []byte { return toc[:len(toc)-1] }, container.ErrDamaged},
		"git lfs pull":                  {func([]byte) []byte { return []byte(lfsPointer) }, container.ErrDamaged},
	} {
		path := writeStore(t, pack.IoStore{Version: 10}, sampleFiles()...)
		edit(t, path, c.edit)
		var r container.Result
		if allocated := allocatedBy(func() { r, _ = open(t, path) }); allocated > 1<<20 {
			t.Errorf("%s: %d bytes were allocated", words, allocated)
		}
		wantError(t, r.Err, c.kind, "Test.utoc", words)
	}
}

func TestChunksThatShareBlocksCannotUnfoldWithoutEnd(t *testing.T) {
	const chunks, size = 100, 1 << 30
	files := []pack.File{{Path: "Zeros", Zeros: size}}
	for i := range chunks - 1 {
		files = append(files, pack.File{Path: fmt.Sprint(i)})
	}
	path := writeStore(t, pack.IoStore{Method: "Zstd", BlockSize: 1 << 20}, files...)
	edit(t, path, func(toc []byte) []byte {
		ranges := toc[144+12*chunks:]
		copy(ranges, bytes.Repeat(ranges[:10], chunks))
		return toc
	})
	r, _ := open(t, path)
	wantError(t, r.Err, container.ErrDamaged, "Test.utoc", "total size of its files")
}

func TestDataFilesAreFoundInAnyLetterCase(t *testing.T) {
	files := []pack.File{{Path: "A", Data: noise(1, 3000)}, {Path: "B", Data: noise(2, 3000)}}
	folder := t.TempDir()
	must(t, pack.IoStore{PartitionSize: 4000}.Write(folder+"/Mod_P.utoc", files...))
	must(t, os.Rename(folder+"/Mod_P.ucas", folder+"/Mod_p.ucas"))
	must(t, os.Rename(folder+"/Mod_P_s1.ucas", folder+"/MOD_P_S1.Ucas"))
	wantFiles(t, mustOpen(t, folder+"/Mod_P.utoc"), files)

	must(t, os.WriteFile(folder+"/Mod_p.utoc", nil, 0o644)) // now the data is that container's
	r, _ := open(t, folder+"/Mod_P.utoc")
	wantReadsToFail(t, r.Container, 0, container.ErrDamaged, "Mod_P.ucas", "missing")
}
