package locres

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

func u32(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }

func text(s string) []byte { return slices.Concat(u32(len(s)+1), []byte(s), []byte{0}) }

// encode writes the keys K0, K1 and so on, with the strings S0 to S2. Each index
// lies between the given bytes.
func encode(version byte, before, after string, indexes ...int) []byte {
	entries := slices.Concat(u32(len(indexes)), u32(1), u32(0), text("NS"), u32(len(indexes)))
	for i, index := range indexes {
		entries = slices.Concat(entries, u32(0), text(fmt.Sprint("K", i)), u32(0), []byte(before), u32(index), []byte(after))
	}
	offset := len(magic) + 1 + 8 + len(entries)
	return slices.Concat(magic, []byte{version}, u32(offset), u32(0), entries, u32(3), text("S0"), u32(1), text("S1"), u32(1), text("S2"), u32(1))
}

func wantEntries(t *testing.T, got []Namespace, want ...Entry) {
	t.Helper()
	if !reflect.DeepEqual(got, []Namespace{{"NS", want}}) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEntriesOfAnotherSize(t *testing.T) {
	const zero, one = "\x00\x00\x00\x00", "\x01\x00\x00\x00"
	for _, version := range []byte{3, 4, 9} {
		for _, around := range [][2]string{{}, {"", zero}, {"", one}, {zero, ""}, {one, zero}, {"", "\x01"}, {"ab", "cd"}} {
			got, err := Parse(encode(version, around[0], around[1], 2, 0, 1))
			if err != nil {
				t.Fatalf("version %d, %q: %v", version, around, err)
			}
			wantEntries(t, got, Entry{"K0", "S2"}, Entry{"K1", "S0"}, Entry{"K2", "S1"})
		}
	}
}

func TestANewerVersionNeedsAnExactEnd(t *testing.T) {
	got, err := Parse(encode(4, "", strings.Repeat("x", maxExtra+1), 0))
	if got != nil || err == nil || !strings.Contains(err.Error(), "version 4") {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestBadIndexesCostOnlyTheirEntries(t *testing.T) {
	got, err := Parse(encode(3, "", "", 1, 3, -1, 2))
	wantEntries(t, got, Entry{"K0", "S1"}, Entry{"K3", "S2"})
	if !errors.Is(err, ErrIncomplete) || !strings.Contains(err.Error(), `2 in all, the first being "K1"`) {
		t.Errorf("got %v", err)
	}
}

func TestFieldFiles(t *testing.T) {
	pak := fixture.Read(t, "field/locres/p.pak")
	for culture, c := range map[string]struct {
		start, size int // in the pak, which is not compressed
		err         error
	}{"de": {1005, 84, nil}, "ko": {1279, 88, nil}, "fr": {1420, 112, ErrIncomplete}} {
		got, err := Parse(pak[c.start:][:c.size])
		wantEntries(t, got, Entry{"K", "Hallo"})
		if !errors.Is(err, c.err) {
			t.Errorf("%s: %v", culture, err)
		}
	}
}

func FuzzLocres(f *testing.F) {
	f.Add(encode(3, "", "", 0, 7))
	f.Add(encode(4, "", "abcd", 0, 1, 2))
	f.Add(slices.Concat(u32(1), text("NS"), u32(1), text("K"), u32(0), text("S")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := Parse(data); err != nil && (got != nil) != errors.Is(err, ErrIncomplete) {
			t.Errorf("got %v with %v", got, err)
		}
	})
}
