package wire

import (
	"errors"
	"testing"
)

func TestCompactIntegers(t *testing.T) {
	for stored, want := range map[string]int{
		"\x7E\x37": 3582, "\x42\x01": 66, "\x82": -2, "\x40\x00": 0, "\x3F": 63, "\xC0\x01": -64, "\x7F\xFF\xFF\xFF\x0F": 1<<31 - 1,
	} {
		if got, width := Compact([]byte(stored + "\xFF")); got != want || width != len(stored) {
			t.Errorf("% x gives %d in %d bytes, want %d", stored, got, width, want)
		}
		if _, width := Compact([]byte(stored[:len(stored)-1])); width != 0 {
			t.Errorf("% x reads without its last byte", stored)
		}
	}
}

func TestStrings(t *testing.T) {
	for stored, want := range map[string]string{"\x00": "", "\x04\xC9t\xE9\x00": "Été", "\x83\x14\x04a\x00\x00\x00": "Дa"} {
		c := Cursor{Data: []byte(stored)}
		if got := c.Text(); got != want || c.Err != nil || c.At != len(stored) {
			t.Errorf("% x gives %q, %v", stored, got, c.Err)
		}
	}
	for stored, want := range map[string]error{"\x02ab": ErrMalformed, "\x05ab": ErrShort, "\x7F\xFF\x01": ErrMalformed} {
		c := Cursor{Data: []byte(stored)}
		if c.Text(); !errors.Is(c.Err, want) {
			t.Errorf("% x gives %v, want %v", stored, c.Err, want)
		}
	}
}
