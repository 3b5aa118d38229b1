package upk

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/lin/internal/wire"
)

func retailEngine(t *testing.T) []byte { return fixture.Read(t, "lin/common-stream-02c580.bin")[0x2D:] }

func TestTheRetailSummaryAndNames(t *testing.T) {
	c := &wire.Cursor{Data: retailEngine(t)}
	want := Summary{Version: 100, Licensee: 17, NameTable: Table{0xE10, 0x88}, ExportTable: Table{0xFFA, 0x117AF3}, ImportTable: Table{0x4E, 0x11783E}}
	if got := ReadSummary(c); got != want || c.At != want.NameTable.Offset {
		t.Fatalf("%+v, ending at %#x", got, c.At)
	}
	names := []Name{{"None", "none"}, {"Color", "color"}, {"InternalTime", "internaltime"}, {"Engine", "engine"}, {"Core", "core"}, {"System", "system"}}
	if got := ReadNames(c, len(names)); !slices.Equal(got, names) {
		t.Errorf("%q, %v", got, c.Err)
	}
	if _, err := Parse(c.Data); !errors.Is(err, wire.ErrShort) {
		t.Errorf("a cut header gives %v", err)
	}
}

func TestCountsAndOffsetsAreBounded(t *testing.T) {
	for at := 12; at < 36; at += 4 {
		summary := slices.Clone(retailEngine(t))
		binary.LittleEndian.PutUint32(summary[at:], 0xFFFFFFFF)
		if _, err := Parse(summary); err == nil || err.Error() != "it passes the limit of 1048576 rows or 256 MiB" {
			t.Errorf("field at %d: %v", at, err)
		}
	}
}

func TestNamesThatAreNotPlain(t *testing.T) {
	c := &wire.Cursor{Data: []byte("\x04\xC9t\xE9\x00...." + "\x00...." + "\x82\x14\x04\x00\x00...." + "\x04A\x00B\x00....")}
	if got, want := ReadNames(c, 4), []Name{{"Été", "été"}, {}, {"Д", "д"}, {"A", "a"}}; !slices.Equal(got, want) {
		t.Errorf("%q, %v", got, c.Err)
	}
}

func TestAPathThatGoesRoundIsCut(t *testing.T) {
	h := &Header{Names: []Name{{Text: "Ouroboros"}}, Exports: []Export{{Outer: 1}}}
	if got, want := h.Path(0), strings.Repeat(".Ouroboros", 20); got != want {
		t.Errorf("%q", got)
	}
}
