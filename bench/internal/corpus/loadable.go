package corpus

import (
	"fmt"
	"path/filepath"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
)

// Release is the engine's release that cooked the material.
const Release = "5.8"

// WriteLoadable makes a game of one container of typical packages, with the
// container header that other readers insist on. That header is the engine's
// own, which serves because each copy keeps the name of its original.
func (m *Material) WriteLoadable(dir string) error {
	header, err := m.containerHeader()
	if err != nil {
		return err
	}
	store := pack.IoStore{Method: "Oodle", Key: []byte(Key)}
	toc := filepath.Join(dir, "pakchunk1-Windows.utoc")
	err = store.WriteSeq(toc, func(yield func(pack.File) bool) {
		if yield(store.HeaderChunk(toc, header)) {
			Game{Material: m, From: m.Typical}.Files(0)(yield)
		}
	})
	if err != nil {
		return err
	}
	// A plan with no containers writes only the engine's own.
	return Game{Material: m}.Write(dir)
}

func (m *Material) containerHeader() ([]byte, error) {
	toc := filepath.Join(m.dir, original+".utoc")
	opened := container.Open([]string{toc}, container.Options{})[0]
	if opened.Err != nil {
		return nil, opened.Err
	}
	source := opened.Container
	defer source.Close()
	for file := range source.Len() {
		if chunk, _ := source.Chunk(file); chunk.Kind == container.ChunkContainerHeader {
			header := make([]byte, source.Size(file))
			_, err := source.ReadAt(file, header, 0)
			return header, err
		}
	}
	return nil, fmt.Errorf("%s: has no container header", toc)
}
