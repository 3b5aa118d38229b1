package convert

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// These follow other readers' account of some games, not their files.

func TestBytesAfterUnversionedRowsNeedProof(t *testing.T) {
	p := table(row("A", field("N", assets.Int(1))))
	p.Exports[0].Tail = []assets.Value{assets.Str("DT"), assets.Int(1), assets.Str("A"), assets.Int(1), assets.Name("Note"), assets.Str("x")}
	c, file := cook(t, unversionedFormat, Options{}, p)
	data := decoded(t, c, file)
	wantJSON(t, at(t, data, "RowStruct"), `{"A": {"N": 1}}`)
	wantParts(t, string(at(t, data, "$warning")), "35 bytes follow the rows")

	p.Exports[0].Native = []byte{1}
	c, file = cook(t, unversionedFormat, Options{}, p)
	wantParts(t, problemOf(t, c, file), "36 bytes are left over")
}

func TestStringTablesWithMoreInEachEntry(t *testing.T) {
	strs := func(texts ...assets.Str) []assets.Value { return assets.ArrayOf(texts...).Items }
	for _, extra := range [][]assets.Value{strs("comment"), strs("speaker", "2", "first", "second")} {
		p := assets.Asset("/Game/ST", "/Script/Engine.StringTable", nil, nil)
		p.Exports[0].Tail = []assets.Value{assets.Str("N"), assets.Int(1), assets.Str("K"), assets.Str("One"), native("", extra...), assets.Int(0)}
		c, file := cook(t, mk1Format, Options{}, p)
		wantJSON(t, decoded(t, c, file), `{"$namespace": "N", "$strings": {"K": "One"}}`)
	}
}

func TestNarrowVectorsNeedAnExactEnd(t *testing.T) {
	format := assets.Format{Release: 502, Zen: true, Unversioned: true}
	where := assets.Fields{field("Where", core("Rotator", floats(1, 2, 3)...))}
	c, file := cook(t, format, Options{}, assets.Asset("/Game/A", "Place", where, nil))
	wantJSON(t, at(t, decoded(t, c, file), "$exports", "A", "$properties"), `{"Where": {"Pitch": 1, "Yaw": 2, "Roll": 3}}`)
	c, file = cook(t, format, Options{}, assets.Asset("/Game/A", "Place", where, []byte{1}))
	wantParts(t, problemOf(t, c, file), "do not fit")
}
