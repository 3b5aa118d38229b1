package asset

import (
	"encoding/binary"
	"errors"
	"strconv"

	"github.com/uefs/uefs/internal/wire"
)

var le = binary.LittleEndian

// The ways in which a Cursor fails.
var (
	errShort  = wire.ErrShort
	errCount  = wire.ErrCount
	errBool   = wire.ErrBool
	errString = errors.New("a string lacks its final NUL")
	errName   = errors.New("a name index is out of range")
)

// A Cursor is a wire.Cursor that also reads the strings and names of a package.
// A copy of it is a bookmark: assigning it back also undoes a failure.
type Cursor struct {
	wire.Cursor
	names []string
}

// NewCursor starts at the first byte of data. FName looks in names.
func NewCursor(data []byte, names []string) Cursor { return Cursor{wire.NewCursor(data), names} }

// Sub consumes n bytes and returns a cursor over them alone. A later failure
// of that cursor does not affect c.
func (c *Cursor) Sub(n int) Cursor { return Cursor{c.Cursor.Sub(n), c.names} }

// FString reads a Latin-1 or UTF-16 string and returns it as UTF-8.
func (c *Cursor) FString() string { return c.rawString().String() }

func (c *Cursor) rawString() RawText {
	stored, wide := c.StoredString()
	if len(stored) == 0 {
		return RawText{}
	}
	end := len(stored) - 1
	if wide {
		end--
	}
	if stored[end] != 0 || stored[len(stored)-1] != 0 {
		c.Fail(errString)
		return RawText{}
	}
	return RawText{stored[:end], wide}
}

// FName reads a name index and a number, and returns the name with its suffix.
func (c *Cursor) FName() string {
	index, number := c.U32(), c.U32()
	if c.Err() != nil || uint64(index) >= uint64(len(c.names)) {
		c.Fail(errName)
		return ""
	}
	return numbered(c.names[index], number)
}

// NameBatch reads a table of names in the form that UE5 gave it.
func (c *Cursor) NameBatch() []string {
	list := readNameBatch(c)
	names, err := list.decode()
	if err != nil {
		c.Fail(err)
	}
	return names
}

// Numbered returns a name with the suffix that its stored number stands for.
func Numbered(name string, number uint32) string { return numbered(name, number) }

func numbered(name string, number uint32) string {
	if number == 0 {
		return name
	}
	return name + "_" + strconv.FormatUint(uint64(number-1), 10)
}
