package gltf_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/synth/assets"
)

func TestConcurrentReadsOfAnyRange(t *testing.T) {
	for _, name := range [][2]string{{"4.27-worm", "SK_Worm"}, {"4.25", "Darkness_Knife"}, {"5.4", "SM_Note_book"}, {"4.24", "SK_Heavy_01"}} {
		s := fixtureMesh(t, "meshes/"+name[0], name[1])
		whole := s.bytes(t, gltf.Options{Nanite: true})
		file, err := s.open(gltf.Options{Nanite: true})
		if err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for seed := range uint64(4) {
			readers.Go(func() {
				random := rand.New(rand.NewPCG(seed, 0))
				for range 100 {
					start := random.IntN(len(whole))
					part := make([]byte, min(1+random.IntN(1<<random.IntN(15)), len(whole)-start))
					if _, err := file.ReadAt(part, int64(start)); err != nil || !bytes.Equal(part, whole[start:][:len(part)]) {
						t.Errorf("%v: %d bytes at %d differ from the whole file's: %v", name, len(part), start, err)
						return
					}
				}
			})
		}
		readers.Wait()
	}
}

// A meter counts the bytes read through it, and fails while it is broken.
type meter struct {
	io.ReaderAt
	read   atomic.Int64
	broken atomic.Bool
}

var errDisk = errors.New("the disk is gone")

func (m *meter) ReadAt(p []byte, off int64) (int, error) {
	if m.broken.Load() {
		return 0, errDisk
	}
	m.read.Add(int64(len(p)))
	return m.ReaderAt.ReadAt(p, off)
}

func metered(t *testing.T, written assets.Mesh) (subject, *meter) {
	cooked := written.Package().Write(assets.Format{Release: 503, Unversioned: true})
	m := &meter{ReaderAt: bytes.NewReader(cooked.Exports)}
	f := assettest.File("Sample/Content/Vase.uasset", cooked.Main)
	f.Exports = io.NewSectionReader(m, 0, int64(len(cooked.Exports)))
	return subjectIn(t, assettest.New(f), f), m
}

func TestSizeFollowsFromCountsAndAReadConvertsItsRange(t *testing.T) {
	l := vase(10_000)
	for _, written := range []assets.Mesh{staticMesh(l), skeletalMesh(l)} {
		s, source := metered(t, written)
		file, err := s.open(gltf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if read := source.read.Swap(0); read > 64<<10 {
			t.Errorf("the size of %d bytes took reading %d", file.Size(), read)
		}
		for start := int64(16 << 10); start < file.Size()-1000; start += 100_001 {
			if _, err := file.ReadAt(make([]byte, 1000), start); err != nil {
				t.Fatal(err)
			}
			if read := source.read.Swap(0); read > 4000 {
				t.Errorf("1,000 bytes at %d took reading %d", start, read)
			}
		}
	}
}

func TestAFailureToReadIsNoVerdict(t *testing.T) {
	for _, written := range []assets.Mesh{staticMesh(vase(5)), skeletalMesh(vase(5))} {
		s, source := metered(t, written)
		want := s.bytes(t, gltf.Options{})
		file, err := s.open(gltf.Options{})
		if err != nil {
			t.Fatal(err)
		}
		source.broken.Store(true)
		if _, err := s.open(gltf.Options{}); !asset.IsReadError(err) {
			t.Errorf("opening gives %v", err)
		}
		if _, err := file.ReadAt(make([]byte, 100), 0); !errors.Is(err, errDisk) {
			t.Errorf("reading gives %v", err)
		}
		source.broken.Store(false)
		if !bytes.Equal(assettest.Bytes(t, file.SectionReader), want) {
			t.Error("the file is wrong after a read has failed")
		}
	}
}
