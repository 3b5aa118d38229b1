// Package rebuild turns replays into files. Every byte keeps the offset that it
// had in the original, so a file is a list of extents and no class needs a writer.
package rebuild

import (
	"cmp"
	"io"
	"slices"
	"sort"
	"sync"

	"github.com/uefs/uefs/lin/internal/upk"
)

// An Image is one rebuilt file: a package, or a lip-sync file. It is safe for
// concurrent use.
type Image struct {
	Path string
	// Header is nil for a lip-sync file, whose one part is all of it.
	Header *upk.Header
	Size   int64
	// Parts are in order of position, and do not overlap.
	Parts []Part

	exportTable func() []byte
}

// A Part is a complete export, and the replay that has its bytes.
type Part struct {
	Export           int32
	Position, Length uint32
	Guessed          bool
	pieces           []piece
	tape             *Tape
	// sum is a hash of the bytes, if Collect was asked for them.
	sum uint64
}

func (p *Part) end() uint32 { return p.Position + p.Length }

// newPackage makes an image of some exports.
func newPackage(path string, h *upk.Header, copies []Part) *Image {
	image, kept := &Image{Path: path, Header: h}, make([]bool, len(h.Exports))
	slices.SortFunc(copies, func(a, b Part) int {
		return cmp.Or(cmp.Compare(a.Position, b.Position), cmp.Compare(a.Export, b.Export))
	})
	var reached uint32
	// Of two things that claim the same bytes, the file could show only one.
	image.Parts = slices.DeleteFunc(copies, func(p Part) bool {
		if p.Position < reached || h.Overlaps(int(p.Position), int(p.end())) {
			return true
		}
		reached, kept[p.Export] = p.end(), true
		return false
	})
	image.exportTable = sync.OnceValue(func() []byte { return h.RewriteExports(kept) })
	image.Size = int64(max(int(reached), h.ExportTable.Offset+h.RewrittenSize(kept)))
	for _, part := range h.Parts[:upk.ExportsPart] {
		if len(part.Data) > 0 {
			image.Size = max(image.Size, int64(part.Position+len(part.Data)))
		}
	}
	return image
}

// ReadAt implements io.ReaderAt. What the game never read is zeros.
func (image *Image) ReadAt(p []byte, off int64) (n int, err error) {
	if off < 0 || off >= image.Size {
		return 0, io.EOF
	}
	if int64(len(p)) > image.Size-off {
		p, err = p[:image.Size-off], io.EOF
	}
	clear(p)
	start, end := int(off), int(off)+len(p)
	if h := image.Header; h != nil {
		for i, part := range h.Parts {
			if part.Position < end && i == upk.ExportsPart {
				part.Data = image.exportTable()
			}
			if part.Position < end && start < part.Position+len(part.Data) {
				copy(p[max(0, part.Position-start):], part.Data[max(0, start-part.Position):])
			}
		}
	}
	if failure := image.readParts(p, start); failure != nil {
		return 0, failure
	}
	return len(p), err
}

// readParts goes in the order of the stream, so that it inflates no block twice.
func (image *Image) readParts(p []byte, start int) error {
	type read struct {
		tape    *Tape
		address int
		into    []byte
	}
	var reads []read
	end := start + len(p)
	first := sort.Search(len(image.Parts), func(i int) bool { return int(image.Parts[i].end()) > start })
	for i := first; i < len(image.Parts) && int(image.Parts[i].Position) < end; i++ {
		for _, piece := range image.Parts[i].pieces {
			if from, to := max(start, int(piece.Position)), min(end, int(piece.End())); from < to {
				reads = append(reads, read{image.Parts[i].tape, int(piece.Address) + from - int(piece.Position), p[from-start : to-start]})
			}
		}
	}
	slices.SortFunc(reads, func(a, b read) int { return cmp.Compare(a.address, b.address) })
	var last window
	for _, r := range reads {
		if err := r.tape.read(r.into, r.address, &last); err != nil {
			return err
		}
	}
	return nil
}
