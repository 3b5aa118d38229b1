package usmap_test

import (
	"encoding/binary"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/usmap"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

func parse(t *testing.T, data []byte) *schema.Mappings {
	t.Helper()
	m, err := usmap.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMappingsOfTheEngine(t *testing.T) {
	m := parse(t, fixture.Read(t, "ue5.8/Mappings/CUE4ParseFixtures-Uncompressed.usmap"))
	if len(m.Enums) != 1833 || len(m.Layouts) != 8991 {
		t.Errorf("%d enums and %d structs, want 1833 and 8991", len(m.Enums), len(m.Layouts))
	}
	if got := m.Enum("efixtureenum")[42]; got != "EFixtureEnum::Beta" {
		t.Errorf("42 is %q", got)
	}
	if diff := cmp.Diff([]string{"CompositeDataTable", "DataTable", "Object"}, m.Ancestry("CompositeDataTable")); diff != "" {
		t.Error(diff)
	}
}

func TestRealDumps(t *testing.T) {
	for name, want := range map[string]struct {
		structs int
		pointer schema.Kind
	}{
		"5.0-draconia": {6427, schema.SoftOrWeak}, "5.1-lords-of-the-fallen": {8918, schema.SoftOrWeak}, "5.1-palworld": {9142, schema.SoftOrWeak},
		"5.5-motor-town": {10762, schema.SoftObject}, "enum-count-wraps": {6655, schema.SoftOrWeak},
	} {
		m := parse(t, fixture.Read(t, "field/mappings/"+name+".usmap"))
		structs := 0
		for _, twins := range m.Layouts {
			structs += len(twins)
		}
		streaming := m.Candidates(schema.Type{Name: "LevelStreaming"})[0].Fields
		world := streaming[slices.IndexFunc(streaming, func(f schema.Field) bool { return f.Name == "WorldAsset" })]
		if structs != want.structs || world.Type.Kind != want.pointer {
			t.Errorf("%s has %d structs and a soft pointer is a %v, want %v", name, structs, world.Type.Kind, want)
		}
	}
}

func TestAnEnumWhoseCountWraps(t *testing.T) {
	members := parse(t, fixture.Read(t, "field/mappings/enum-count-wraps.usmap")).Enum("EDialogueTriggerType")
	if len(members) != 875 || members[873] != "EDialogueTriggerType::COUNT" {
		t.Errorf("it has %d members, and 873 is %q", len(members), members[873])
	}
}

func TestTheExtensionsOfARealDump(t *testing.T) {
	m := parse(t, fixture.Read(t, "field/mappings/5.5-motor-town.usmap"))
	for name, hasSerialiser := range map[string]bool{"RichCurveKey": true, "RichCurve": false, "Actor": false} {
		if l := m.Candidates(schema.Type{Name: name})[0]; l.Package != "/Script/Engine" || l.HasSerialiser != hasSerialiser {
			t.Errorf("%s is in %q, and has a serialiser: %v", name, l.Package, l.HasSerialiser)
		}
	}
}

// small has the names EKind, First and Second first, in that order.
func small(version uint8, method assets.Compression) []byte {
	members := assets.ArrayOf(assets.Enum{Type: "EKind", Member: "First"}, assets.Enum{Type: "EKind", Member: "Second", Number: 1})
	return assets.MappingsOf(assets.Asset("/Game/A", "A", assets.Fields{{Name: "Kinds", Value: members}}, nil)).Write(version, method)
}

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

func TestTheExtensionWithTrueEnumValues(t *testing.T) {
	values := append([]byte{0}, words(1, 2, 1, 7, 0, 2, 42, 0)...)
	m := parse(t, slices.Concat(small(3, assets.Stored), []byte("CEXT\x00"), words(2),
		[]byte("PPTH"), words(3), []byte("abc"), []byte("ENVP"), words(uint32(len(values))), values))
	if diff := cmp.Diff(schema.Members{7: "EKind::First", 42: "EKind::Second"}, m.Enum("EKind")); diff != "" {
		t.Error(diff)
	}
}

// The places of fields in a version 0 file.
const methodAt, storedSizeAt, sizeAt = 3, 4, 8

func TestStoredMappingsMayMisstateTheirSize(t *testing.T) {
	data := append(small(0, assets.Stored), "trailing"...)
	copy(data[storedSizeAt:], words(1<<30, 1<<30))
	if got := parse(t, data).Enum("EKind")[1]; got != "EKind::Second" {
		t.Errorf("1 is %q", got)
	}
}

func TestRefusals(t *testing.T) {
	want := func(data []byte, cause error) {
		t.Helper()
		if _, err := usmap.Parse(data); !errors.Is(err, cause) {
			t.Errorf("%q gives %v, want %v", data, err, cause)
		}
	}
	for _, method := range []assets.Compression{assets.Stored, assets.Zstandard} {
		whole := small(4, method)
		for size := range len(whole) - 4 { // a checksum may end it
			want(whole[:size], usmap.ErrDamaged)
		}
	}
	data := small(0, assets.Brotli)
	copy(data[sizeAt:], words(usmap.MaxSize+1))
	want(data, usmap.ErrDamaged)
	data[methodAt] = 4
	want(data, usmap.ErrNewer)
}
