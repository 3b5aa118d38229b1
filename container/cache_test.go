package container_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/oodle"
)

// openCounting opens one file of Oodle blocks, and counts how many are decoded.
func openCounting(t *testing.T, file pack.File) (*container.Container, *atomic.Int64) {
	t.Helper()
	file.Path = "File"
	decoded := new(atomic.Int64)
	r := container.Open([]string{writeStore(t, pack.IoStore{Method: "Oodle", NoHashes: true}, file)}, container.Options{
		Oodle: func(dst, src []byte) error {
			decoded.Add(1)
			return oodle.Decompress(dst, src)
		},
	})[0]
	must(t, r.Err)
	t.Cleanup(func() { r.Container.Close() })
	return r.Container, decoded
}

func readRange(t *testing.T, c *container.Container, want []byte, off, size int) {
	got := make([]byte, size)
	if n, err := c.ReadAt(0, got, int64(off)); err != nil && !errors.Is(err, io.EOF) || !bytes.Equal(got[:n], want[off:min(off+size, len(want))]) {
		t.Errorf("%d bytes at %d are wrong: %v", size, off, err)
	}
}

// lend returns a copy of a loan, or nil if there is none.
func lend(c *container.Container, off, size int) ([]byte, error) {
	loan, err := tree.ShortcutsOf(c).Lend(0, int64(off), size)
	if loan == nil {
		return nil, err
	}
	defer loan.Return()
	return bytes.Join(loan.Parts(), nil), nil
}

// lendRange is readRange as a mount does it.
func lendRange(t *testing.T, c *container.Container, want []byte, off, size int) {
	got, err := lend(c, off, size)
	if got == nil && err == nil {
		readRange(t, c, want, off, size)
	} else if !bytes.Equal(got, want[off:min(off+size, len(want))]) {
		t.Errorf("a loan of %d bytes at %d is wrong: %v", size, off, err)
	}
}

type rangeReader func(t *testing.T, c *container.Container, want []byte, off, size int)

func eachWayToRead(t *testing.T, test func(t *testing.T, readRange rangeReader)) {
	t.Run("copied", func(t *testing.T) { test(t, readRange) })
	t.Run("lent", func(t *testing.T) { test(t, lendRange) })
}

func useCores(t *testing.T, cores int) {
	before := runtime.GOMAXPROCS(cores)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestOnlyTouchedBlocksAreDecodedAndOnlyOnce(t *testing.T) {
	data := noise(1, 20*engineBlock)
	c, decoded := openCounting(t, pack.File{Data: data})
	if list(t, c); decoded.Load() != 0 {
		t.Fatal("opening decodes data")
	}
	var readers sync.WaitGroup
	for i := range 16 {
		readers.Go(func() { readRange(t, c, data, 7*engineBlock-i-1, 100) })
	}
	if readers.Wait(); decoded.Load() != 2 {
		t.Errorf("%d blocks were decoded for reads that touch 2", decoded.Load())
	}
}

func TestReadOnceKeepsNothing(t *testing.T) {
	c, decoded := openCounting(t, pack.File{Data: noise(1, 5000)})
	for range 2 {
		_, err := c.ReadOnce(0, make([]byte, 100), 0)
		must(t, err)
	}
	if decoded.Load() != 2 {
		t.Errorf("%d decodes, want 2", decoded.Load())
	}
}

func TestReadOnceOfRealBlocksLeavesLaterReadsRight(t *testing.T) {
	for _, b := range krakenBlocks(t, 1, engineBlock) {
		c := mustOpen(t, writeStore(t, pack.IoStore{Method: "Oodle"}, pack.File{Path: "File", Blocks: []pack.Block{b}}))
		wantContent(t, c, 0, b.Data) // which mixes the two
	}
}

func TestPrefetchedNeighboursShareOneRead(t *testing.T) {
	t.Run("ReadOnce", func(t *testing.T) { testSharingOneRead(t, (*container.Container).ReadOnce) })
	t.Run("ReadAt", func(t *testing.T) { testSharingOneRead(t, (*container.Container).ReadAt) })
}

func testSharingOneRead(t *testing.T, read func(*container.Container, int, []byte, int64) (int, error)) {
	var files []pack.File
	var numbers []int
	for i, b := range slices.Repeat(krakenBlocks(t, 1, 16<<10), 6)[:6] {
		files = append(files, pack.File{Path: fmt.Sprint(i), Blocks: []pack.Block{b}})
		numbers = append(numbers, i)
	}
	path := writeStore(t, pack.IoStore{Method: "Oodle", Key: keyA}, files...)
	c := mustOpen(t, path, string(keyA))
	readWhole := func(file int) error {
		data := make([]byte, c.Size(file))
		_, err := read(c, file, data, 0)
		if err == nil && !bytes.Equal(data, files[file].Blocks[0].Data) {
			t.Errorf("file %d has the wrong bytes", file)
		}
		return err
	}
	tree.ShortcutsOf(c).PrefetchStarts(numbers[:3])
	tree.ShortcutsOf(c).PrefetchStarts(numbers[3:])
	must(t, readWhole(1))
	must(t, os.Truncate(strings.TrimSuffix(path, ".utoc")+".ucas", 0))
	must(t, readWhole(0))
	must(t, readWhole(2))
	for _, file := range []int{1, 3, 4} { // one has had its turn, and the others' read comes too late
		wantError(t, readWhole(file), tree.ErrChanged)
	}
}

func TestSequentialReadersAreDecodedAhead(t *testing.T) { eachWayToRead(t, testDecodingAhead) }

func testDecodingAhead(t *testing.T, readRange rangeReader) {
	useCores(t, 4)
	const blocks = 64
	data := noise(1, blocks*engineBlock)
	for _, size := range []int{20_000, 128 << 10, 200_000, 1 << 20} {
		c, decoded := openCounting(t, pack.File{Data: data})
		off := 0
		for ; off < len(data)/2; off += size {
			readRange(t, c, data, off, size)
		}
		for deadline := time.Now().Add(time.Minute); decoded.Load() <= int64(off/engineBlock)+1; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("reads of %d: nothing is decoded ahead", size)
			}
		}
		for ; off < len(data); off += size {
			readRange(t, c, data, off, size)
		}
		if decoded.Load() != blocks {
			t.Errorf("reads of %d: %d decodes of %d blocks", size, decoded.Load(), blocks)
		}
	}
}

func TestManyReadersGetRightBytes(t *testing.T) { eachWayToRead(t, testManyReaders) }

func testManyReaders(t *testing.T, readRange rangeReader) {
	useCores(t, 4)
	blocks := krakenBlocks(t, engineBlock, engineBlock)
	c, _ := openCounting(t, pack.File{Blocks: blocks})
	var data []byte
	for _, b := range blocks {
		data = append(data, b.Data...)
	}
	var readers sync.WaitGroup
	for reader := range uint64(24) {
		readers.Go(func() {
			random := rand.New(rand.NewPCG(reader, 0))
			for range 2 {
				size := 4096 << random.IntN(8)
				for off, left := random.IntN(len(data))&^4095, 4; off < len(data) && left > 0; off, left = off+size, left-1 {
					readRange(t, c, data, off, size)
				}
			}
		})
	}
	readers.Wait()
}

func TestTheCacheIsBounded(t *testing.T) {
	const blocks, budget = 2000, 64 << 20
	fill := pack.Block{Data: make([]byte, engineBlock), Compressed: []byte{0x8C, 0x06, 0x07, 0xFF, 0xFF, 0}}
	c, _ := openCounting(t, pack.File{Blocks: slices.Repeat([]pack.Block{fill}, blocks)})
	before := liveHeap()
	for block := range int64(blocks) {
		_, err := c.ReadAt(0, make([]byte, 1), block*engineBlock)
		must(t, err)
	}
	if kept := liveHeap() - before; kept < budget/2 || kept > budget+budget/16 {
		t.Errorf("%d MiB are kept", kept>>20)
	}
	runtime.KeepAlive(c)
}

func TestALoanOutlastsItsBlocksInTheCache(t *testing.T) {
	const lent, others = 3 * engineBlock, 1100 // more than the cache holds
	fill := func(value byte) pack.Block {
		return pack.Block{Data: bytes.Repeat([]byte{value}, engineBlock), Compressed: []byte{0x8C, 0x06, 0x07, 0xFF, 0xFF, value}}
	}
	c, _ := openCounting(t, pack.File{Blocks: slices.Concat(slices.Repeat([]pack.Block{fill(7)}, 4), slices.Repeat([]pack.Block{fill(9)}, others))})
	loan, err := tree.ShortcutsOf(c).Lend(0, 100, lent)
	if loan == nil {
		t.Fatal("no loan:", err)
	}
	defer loan.Return()
	for block := range int64(4 + others) {
		_, err := c.ReadAt(0, make([]byte, 1), block*engineBlock)
		must(t, err)
	}
	if !bytes.Equal(bytes.Join(loan.Parts(), nil), bytes.Repeat([]byte{7}, lent)) {
		t.Error("the loan's memory was used again")
	}
}

func TestHeapForEachFile(t *testing.T) {
	const files, most = 8000, 45
	all := slices.Collect(manyFiles(files))
	for _, path := range []string{
		writeStore(t, pack.IoStore{Key: keyA}, all...),
		writePak(t, pack.Pak{Key: keyA, Method: "Oodle"}, all...), writePak(t, pack.Pak{Version: 5}, all...),
	} {
		before := liveHeap()
		results := openAndList(t, []string{path})
		if each := (liveHeap() - before) / files; each > most {
			t.Errorf("%s: %d bytes for each file", path, each)
		}
		runtime.KeepAlive(results)
	}
	runtime.KeepAlive(all)
}

func TestADecoderThatPanicsFailsOnlyThatRead(t *testing.T) {
	useCores(t, 4)
	data := noise(1, 20*engineBlock)
	var broken atomic.Bool
	r := container.Open([]string{writeStore(t, pack.IoStore{Method: "Oodle"}, pack.File{Path: "File", Data: data})}, container.Options{
		Oodle: func(dst, src []byte) error {
			if broken.Load() {
				panic("a fault")
			}
			return oodle.Decompress(dst, src)
		},
	})[0]
	must(t, r.Err)
	defer r.Container.Close()
	broken.Store(true)
	wantReadsToFail(t, r.Container, 0, container.ErrDamaged, "Test.ucas", "panicked: a fault")
	for off := int64(0); off < 10*engineBlock; off += 40_000 { // in part, twice over, and ahead
		_, err := r.Container.ReadAt(0, make([]byte, 40_000), off)
		wantError(t, err, container.ErrDamaged, "panicked")
	}
	_, err := lend(r.Container, 12*engineBlock, 4*engineBlock)
	wantError(t, err, container.ErrDamaged, "Test.ucas", "panicked")
	broken.Store(false)
	readRange(t, r.Container, data, 5, 100)
}
