package wire

import (
	"errors"
	"testing"
)

func TestACopyUndoesAFailure(t *testing.T) {
	c := NewCursor([]byte{1, 2, 0, 3, 0, 0, 0})
	first := c.U8()
	bookmark := c
	if c.U64() != 0 || c.U8() != 0 || c.Len() != 0 || !errors.Is(c.Err(), ErrShort) {
		t.Errorf("after a read past the end: %+v", c)
	}
	c = bookmark
	if first != 1 || c.U16() != 2 || c.I32() != 3 || c.Err() != nil {
		t.Errorf("after going back: %+v", c)
	}
}

func TestLengthsMustFitTheBytesLeft(t *testing.T) {
	for _, data := range []string{"\x03\x00\x00\x00ab", "\xfe\xff\xff\xffab", "\x00\x00\x00\x80ab"} {
		array, text := NewCursor([]byte(data)), NewCursor([]byte(data))
		stored, _ := text.StoredString()
		if array.Count(1) != 0 || !errors.Is(array.Err(), ErrCount) || stored != nil || !errors.Is(text.Err(), ErrShort) {
			t.Errorf("%q: %+v, %+v", data, array, text)
		}
	}
}
