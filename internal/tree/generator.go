package tree

import (
	"bytes"
	"context"
	"io"
	"time"
)

// A Generator makes a tree's generated files. It is called concurrently, and must
// give the same bytes every time, since sizes outlive content.
type Generator interface {
	// Outputs is called once. No two have the same suffix.
	Outputs() []Output
	// Examine reads what Makes will need to know of a file, for all outputs at once.
	Examine(origin Stored)
	// IsExamined reports, without reading, whether Examine has likely nothing to do.
	IsExamined(origin Stored) bool
	// Makes reports whether a file with one of an output's extensions has that
	// output. An error means that it would, or might, but for that cause.
	Makes(origin Stored, output int) (bool, error)
	// Members lists a folder.
	Members(folder Generated) (*Members, error)
	// KnownAttr returns a file's attributes where that takes no work.
	KnownAttr(file Generated) (Attr, bool)
	Open(ctx context.Context, file Generated) (Content, error)
	ReadAt(ctx context.Context, file Generated, p []byte, off int64) (int, error)
	// Release drops content that will not be wanted again.
	Release(file Generated)
	// Inputs returns the stored files that a file is made from, with its origin first.
	Inputs(file Generated) []Stored
	// Class names the class of the package that a stored file belongs to, or gives "".
	Class(file Stored) string
}

// Generated identifies a generated file or folder.
type Generated struct {
	Node   Node
	Origin Stored
	// Output indexes the Generator's Outputs, and Member the folder's Members,
	// unless it is NoMember.
	Output, Member int
}

// Content is the bytes of a file, with its attributes.
type Content struct {
	// Data may make each range as it is read. Read it only with ReadAt.
	Data    *io.SectionReader
	ModTime time.Time
	// Held is about how much memory Data keeps alive.
	Held int64
	// Problem is set when Data only explains why the file could not be made.
	Problem error
	// Compact, if set, writes a smaller form of the file whose size is not known in
	// advance, such as a compressed PNG. Copy prefers it.
	Compact func(context.Context, io.Writer) error
}

// Attr returns the content's attributes.
func (c *Content) Attr() Attr { return Attr{Size: c.Data.Size(), ModTime: c.ModTime} }

// BytesContent makes Content of bytes in memory.
func BytesContent(data []byte, modTime time.Time) Content {
	return Content{
		Data:    io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))),
		ModTime: modTime,
		Held:    int64(cap(data)),
	}
}
