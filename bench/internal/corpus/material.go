// Package corpus builds games of any size for the benchmarks, out of the
// packages and Kraken blocks of a container that the engine made.
package corpus

import (
	"bytes"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/oodle"
)

const (
	blockSize = 64 << 10
	cook      = "ue5.8/IoStore/Tagged"
	original  = "Oodle/CUE4ParseFixtures-Minimal-Oodle-Windows"
	content   = "CUE4ParseFixtures/Content"
	// Table is the path of one engine-made table in every game.
	Table = content + "/Fixtures/DataTables/DT_AllProperties.json"
)

// Material is what games are made of. Each block is as the engine compressed it.
type Material struct {
	// Typical packages have 6 to 24 KiB, and Tiny ones up to 1.5 KiB.
	Typical, Tiny, Tables []pack.Block
	// full are the blocks that decode to 64 KiB.
	full []pack.Block
	dir  string
}

// Load takes the material from the folder of fixtures.
func Load(fixtures string) (*Material, error) {
	m := &Material{dir: filepath.Join(fixtures, cook)}
	recorder := blockRecorder{streams: map[string][]byte{}}
	opened := container.Open([]string{filepath.Join(m.dir, original+".utoc")}, container.Options{Oodle: recorder.decode})[0]
	if opened.Err != nil {
		return nil, opened.Err
	}
	defer opened.Container.Close()
	index, _, err := tree.Merge([]tree.Layer{{Source: opened.Container}})
	if err != nil {
		return nil, err
	}
	for position := range index.Len() {
		if file := index.At(position); !file.IsDir() {
			data, err := io.ReadAll(file.Reader())
			if err != nil {
				return nil, err
			}
			m.sort(file, recorder.blocksOf(data))
		}
	}
	if min(len(m.Typical), len(m.Tiny), len(m.Tables), len(m.full)) == 0 {
		return nil, fmt.Errorf("%s: lacks some kind of package that the corpus needs", m.dir)
	}
	return m, nil
}

func (m *Material) sort(file tree.Stored, blocks []pack.Block) {
	for _, b := range blocks {
		switch size := file.Size(); {
		case len(b.Data) == blockSize:
			m.full = append(m.full, b)
		case size > 24<<10 || path.Ext(file.Name()) == ".ubulk":
		case file.Parent().Name() == "DataTables":
			m.Tables = append(m.Tables, b)
		case size >= 6<<10:
			m.Typical = append(m.Typical, b)
		case size <= 1536 && file.Parent().Name() != "Curves" && file.Parent().Name() != "StringTables":
			m.Tiny = append(m.Tiny, b)
		}
	}
}

// A blockRecorder stands in for the decoder, to learn each block's stream.
type blockRecorder struct {
	mu      sync.Mutex
	streams map[string][]byte
}

func (r *blockRecorder) decode(dst, src []byte) error {
	err := oodle.Decompress(dst, src)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.streams[string(dst)] = bytes.Clone(src)
	return err
}

// blocksOf leaves out the blocks that the engine did not compress.
func (r *blockRecorder) blocksOf(data []byte) (blocks []pack.Block) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for part := range slices.Chunk(data, blockSize) {
		if stream := r.streams[string(part)]; stream != nil {
			blocks = append(blocks, pack.Block{Data: part, Compressed: stream})
		}
	}
	return blocks
}

// String describes the material, for the method.
func (m *Material) String() string {
	describe := func(what string, blocks []pack.Block) string {
		var size, stored int
		for _, b := range blocks {
			size, stored = size+len(b.Data), stored+len(b.Compressed)
		}
		return fmt.Sprintf("%d %s (%.1f KiB, %.1f:1)", len(blocks), what, float64(size)/float64(len(blocks))/1024, float64(size)/float64(stored))
	}
	return describe("full blocks", m.full) + ", " + describe("typical packages", m.Typical) + ", " +
		describe("tiny ones", m.Tiny) + ", " + describe("tables", m.Tables)
}
