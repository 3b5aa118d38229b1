package reel

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/lin/internal/wire"
)

func TestTheRetailSizeBlocks(t *testing.T) {
	head := fixture.Read(t, "lin/common-lin-head.bin")
	r, err := Read(bytes.NewReader(head), int64(len(head)))
	if err != nil {
		t.Fatal(err)
	}
	if want := []uint32{0x648EEE, 0x1B0000, 0x6740, 0xD38}; !slices.Equal(r.Sizes, want) {
		t.Errorf("sizes are %#x, want %#x", r.Sizes, want)
	}
	if !errors.Is(r.Damage, ErrDamaged) {
		t.Errorf("80 bytes pass for the whole file: %v", r.Damage)
	}
}

func TestTheRetailPrefixAndTable(t *testing.T) {
	stream := fixture.Read(t, "lin/common-stream-000000.bin")
	prefix, err := ParsePrefix(stream)
	if want := (Prefix{ArchiveSize: 0x139E585C, Size: 5}); prefix != want || err != nil {
		t.Fatalf("prefix: %+v, %v", prefix, err)
	}
	table, err := ParseTable(stream, prefix.Size)
	if !errors.Is(err, wire.ErrShort) || table.Count != 3582 || table.Offset != 0x139B92B4 {
		t.Fatalf("%d files, at %#x: %v", table.Count, table.Offset, err)
	}
	if difference := cmp.Diff([]File{
		{"Maps/menu/menu.unr", 0, 0xDEEE, 0},
		{"Maps/1_1_0Tbilisi.unr", 0xDEF0, 0x17C96D, 1},
		{"Maps/1_1_1Tbilisi.unr", 0x18A860, 0x213498, 2},
		{"Maps/1_1_2Tbilisi.unr", 0x39DD00, 0x196389, 3},
		{"Maps/0_0_2_Training.unr", 0x534090, 0xC9F0F, 4},
		{"Maps/0_0_3_Training.unr", 0x5FDFA0, 0x118648, 5},
	}, table.Files); difference != "" {
		t.Error(difference)
	}
}

// tableOf parses a table of some paths.
func tableOf(t *testing.T, paths ...string) *Table {
	t.Helper()
	stream := append([]byte{0xA3, 0xC5, 0xE3, 0x9F, 19: 0}, 0x40|byte(len(paths)&0x3F), byte(len(paths)>>6))
	for _, path := range paths {
		stream = append(fmt.Appendf(append(stream, byte(len(path)+1)), "%s\x00", path), make([]byte, 12)...)
	}
	table, err := ParseTable(stream, 0)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestEveryPackageOfTheRetailMenuIsFoundByItsName(t *testing.T) {
	paths := strings.Fields(string(fixture.Read(t, "lin/menu-file-load-order.txt")))
	table := tableOf(t, paths...)
	if len(paths) != 111 {
		t.Fatalf("%d paths", len(paths))
	}
	for _, path := range paths {
		want := strings.ReplaceAll(strings.TrimPrefix(path, `..\`), `\`, "/")
		if found := table.Packages(strings.ToUpper(Stem(path))); len(found) != 1 || found[0].Path != want {
			t.Errorf("%s is found as %v", path, found)
		}
	}
}

func TestALipSyncFileIsTheFirstThatEndsWithItsPath(t *testing.T) {
	table := tableOf(t, `Lipsynch\int\XVoice\a.bin`, `Lipsynch\int\Voice\a.bin`, `Lipsynch\fra\Voice\a.bin`)
	if found := table.Ending(`\voice\A.bin`); found == nil || found.Number != 1 {
		t.Errorf("found %v", found)
	}
	for _, path := range []string{"", `\Voice\b.bin`} {
		if found := table.Ending(path); found != nil {
			t.Errorf("%q finds %v", path, found)
		}
	}
}
