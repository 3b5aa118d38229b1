package mesh

import (
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/asset"
)

const plainDeltaSize = 28

var errMorph = errors.New("they fit no known layout")

// morphReleases are those that changed a morph target's export, newest first.
var morphReleases = [...]asset.Release{507, 505, 500, 420, 419}

// A morphLOD is what a morph target's export holds for one LOD.
type morphLOD struct {
	// stripped means that the deltas are in the LOD's buffers instead.
	stripped bool
	deltas   *io.SectionReader
}

// addMorphs fails only if bytes cannot be read: a mesh is of use without its morphs.
// The mesh's properties end at propertiesEnd.
func (s *source) addMorphs(m *Mesh, propertiesEnd int64, lod skeletalChoice) error {
	if s.onlyProves {
		return nil
	}
	morphs, err := s.morphs(propertiesEnd, lod)
	if asset.IsReadError(err) {
		return err
	}
	deltas := 0
	for _, morph := range morphs {
		deltas += morph.Count
	}
	if deltas > MaxAllDeltas {
		err = fmt.Errorf("their deltas are past the limit of %d", MaxAllDeltas)
	}
	if err != nil {
		m.Omissions = append(m.Omissions, "its morph targets are left out, as "+err.Error())
		return nil
	}
	m.Morphs = morphs
	return nil
}

func (s *source) morphs(propertiesEnd int64, lod skeletalChoice) ([]Morph, error) {
	var exports []int
	for export := range s.pkg.Exports {
		if int(s.pkg.Exports[export].Outer) == s.export+1 && morphTargets.Has(s.pkg, export) {
			exports = append(exports, export)
		}
	}
	if len(exports) > MaxMorphs {
		return nil, fmt.Errorf("there are more than the limit of %d", MaxMorphs)
	}
	var morphs []Morph
	for _, export := range exports {
		stored, err := s.morphLOD(export, lod.lod)
		if err != nil {
			return nil, err
		}
		if stored.stripped {
			return s.packedMorphs(exports, propertiesEnd, lod)
		}
		morphs = append(morphs, plainMorph(s.pkg.Exports[export].Name, stored.deltas))
	}
	return morphs, nil
}

func plainMorph(name string, stored *io.SectionReader) Morph {
	count := int(stored.Size() / plainDeltaSize)
	stream := streamOf(column{records: stored, stride: plainDeltaSize}, oneByOne(func(b []byte) Delta {
		return Delta{Vertex: le.Uint32(b[24:]), Move: Vector{floatAt(b), floatAt(b[4:]), floatAt(b[8:])}}
	}))
	return Morph{Name: name, Count: count, Read: func() ([]Delta, error) {
		const step = 16 << 10
		deltas := make([]Delta, count)
		for first := 0; first < count; first += step {
			if err := stream(first, deltas[first:min(first+step, count)]); err != nil {
				return nil, err
			}
		}
		return deltas, nil
	}}
}

// morphLOD accepts only a layout that ends where the export does.
func (s *source) morphLOD(export, lod int) (morphLOD, error) {
	r := s.pkg.ReadExport(export)
	for start := range starts(s.pkg, r, maxMorphSearch) {
		for _, release := range morphReleases {
			t := s.newTrial(r, start, layout{release: release})
			stored := t.morphTarget(lod)
			if t.ok() {
				return stored, nil
			}
			if err := s.judge(t); err != nil {
				return morphLOD{}, err
			}
		}
	}
	if asset.IsReadError(r.Err()) {
		return morphLOD{}, r.Err()
	}
	return morphLOD{}, errMorph
}

func (t *trial) morphTarget(wanted int) morphLOD {
	t.strip()
	mayHavePackedCopy := t.release >= 507 && t.Bool32()
	found := morphLOD{deltas: t.Section(0)}
	for lod := range t.records(12, maxLODs) {
		stored := morphLOD{stripped: t.release >= 500 && t.Bool32()}
		if stored.stripped {
			t.number()
		} else {
			stored.deltas = t.array(plainDeltaSize)
			t.require(stored.deltas.Size() <= MaxDeltas*plainDeltaSize, errLimit)
		}
		t.Skip(4)      // vertices of the mesh
		t.skipArray(4) // sections
		if t.release >= 420 {
			t.Bool32() // was generated
		}
		if t.release >= 505 {
			t.FString() // source file
		}
		if lod == wanted {
			found = stored
		}
	}
	// A packed copy has a layout of its own, and the LOD's buffers hold the same.
	if mayHavePackedCopy && t.Bool32() {
		return morphLOD{stripped: true}
	}
	t.require(t.Len() == 0, errMorph)
	return found
}
