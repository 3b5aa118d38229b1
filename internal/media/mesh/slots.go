package mesh

import (
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/props"
)

// The sizes of a static mesh's slot, before and from 5.6.
const (
	slotSize        = 36
	overlaySlotSize = 40
)

func (t *trial) slot(skeletal bool) Slot {
	s := Slot{Material: t.reference(), Name: t.FName()}
	if skeletal && t.release >= 422 && t.Bool32() {
		t.FName() // its name when it was imported
	}
	t.skipBools(2)
	t.Skip(4 * 4) // UV densities
	if t.release >= 506 {
		t.reference() // overlay material
	}
	return s
}

// staticSlots reads the slots backwards from the export's end, since what lies
// before them is what games change most.
func (s *source) staticSlots(r *asset.ExportReader, m *Mesh) ([]Slot, error) {
	forms := [...]struct {
		release asset.Release
		size    int64
	}{{505, slotSize}, {506, overlaySlotSize}}
	for _, form := range forms {
		var slots []Slot
		for start := r.Size() - form.size; len(slots) < MaxSections; start -= form.size {
			t := s.newTrial(r, start-4, layout{release: form.release})
			count := int(t.I32())
			slots = append(slots, t.slot(false))
			if asset.IsReadError(t.Err()) {
				return nil, t.Err()
			}
			if !t.ok() {
				break
			}
			if count == len(slots) {
				slices.Reverse(slots)
				return slots, nil
			}
		}
	}
	return s.slotsFromProperties(m)
}

// slotsFromProperties falls back on nameless slots, which keep the sections apart.
func (s *source) slotsFromProperties(m *Mesh) ([]Slot, error) {
	properties, err := props.Read(s.job, s.pkg, s.export, s.mappings)
	var slots []Slot
	for _, stored := range properties.Field("StaticMaterials").Items() {
		if len(slots) < MaxSections {
			slots = append(slots, Slot{Name: stored.Field("MaterialSlotName").Text(), Material: stored.Field("MaterialInterface").Reference()})
		}
	}
	if len(slots) > 0 || m.Geometry == nil {
		return slots, err
	}
	for _, section := range m.Geometry.Sections {
		for len(slots) <= section.Slot && section.Slot < MaxSections {
			slots = append(slots, Slot{})
		}
	}
	return slots, err
}

// remapSlots applies a skeletal LOD's own choice of slots, if the properties decode.
func (s *source) remapSlots(lod int, sections []storedSection) error {
	const name = "LODMaterialMap"
	if !s.pkg.Unversioned() && !slices.Contains(s.pkg.Names, name) {
		return nil
	}
	properties, err := props.Read(s.job, s.pkg, s.export, s.mappings)
	for _, list := range [...]string{"LODInfo", "SourceModels"} {
		infos := properties.Field(list).Items()
		if lod >= len(infos) {
			continue
		}
		for i, slot := range infos[lod].Field(name).Items() {
			if i < len(sections) && slot.Int() >= 0 {
				sections[i].slot = slot.Int()
			}
		}
	}
	return err
}
