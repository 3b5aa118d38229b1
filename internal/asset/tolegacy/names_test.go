package tolegacy

import (
	"fmt"
	"hash/crc32"
	"testing"

	"github.com/uefs/uefs/internal/asset"
)

func TestNameHashes(t *testing.T) {
	for name, want := range map[string][2]uint16{"None": {0x03F4, 0x0DC5}, "Package": {0x4773, 0x1588}, "Set_日本語": {0x0C36, 0x45E7}} {
		if caseless, cased := nameHashes(encode(nil, name)); [2]uint16{caseless, cased} != want {
			t.Errorf("%s: %04X %04X, want %04X", name, caseless, cased, want)
		}
	}
	if got := sourceHash("/Game/SM_Cube"); got != 0xDE3AABCE {
		t.Errorf("source: %08X", got)
	}
}

func TestNameHashesFoldOnlyLettersAtEveryPlace(t *testing.T) {
	for c := range 256 {
		for place := range 6 {
			name, folded, widened := []byte("abcdef"), []byte("ABCDEF"), []byte(nil)
			name[place], folded[place] = byte(c), byte(upper(uint32(c)))
			want := uint32(0)
			for i, b := range folded {
				want, widened = want>>8^caselessTables[0][byte(want)^b], le.AppendUint32(widened, uint32(name[i]))
			}
			if caseless, cased := nameHashes(asset.RawText{Data: name}); caseless != uint16(want) || cased != uint16(crc32.ChecksumIEEE(widened)) {
				t.Errorf("%q: %04X %04X", name, caseless, cased)
			}
		}
	}
}

func TestNameLookup(t *testing.T) {
	for _, earlierLookups := range []int{0, 1000} { // by scanning, and by map
		table := newNameTable([]string{"mesh", "Mesh", "Mesh_04", "ITEM"}, nil)
		for i := range earlierLookups {
			table.find(fmt.Sprint(i))
		}
		for _, c := range []struct {
			name string
			want fname
		}{
			{"Mesh", fname{1, 0}}, {"MESH", fname{0, 0}}, {"Mesh_0", fname{1, 1}}, {"Item_12", fname{3, 13}}, {"Mesh_04", fname{2, 0}},
			{"Mesh_2147483646", fname{1, 1<<31 - 1}}, {"Mesh_2147483647", fname{4, 0}}, {"Mesh_", fname{5, 0}}, {"New_1", fname{6, 2}}, {"new", fname{6, 0}},
		} {
			if got := table.ref(c.name); got != c.want {
				t.Errorf("%s: %v, want %v", c.name, got, c.want)
			}
		}
	}
}
