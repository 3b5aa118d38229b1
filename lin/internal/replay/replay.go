package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/upk"
	"github.com/uefs/uefs/lin/internal/wire"
)

// Limits on one replay. The retail menu opens 111 packages.
const (
	maxPackages = 4096
	maxExports  = 1 << 21
	// maxLengths bounds the rebuilt files, which are mostly holes.
	maxLengths = 4 << 30
	maxNotes   = 20
	// MaxDepth bounds objects, values and expressions inside one another.
	MaxDepth = 10_000
)

// ErrTooDeep is a replay past MaxDepth.
var ErrTooDeep = fmt.Errorf("objects or values nest past the limit of %d", MaxDepth)

// A Package is one whose header has been read.
type Package struct {
	*upk.Header
	File *reel.File
	// Name is the file's stem.
	Name string
	// Number is its place in the order of opening.
	Number int
	// HeaderEnd is the offset past its header, in the stream that InMap says.
	HeaderEnd int
	InMap     bool
}

// FullName is an export's path, after its package's name.
func (p *Package) FullName(export int) string { return p.Name + "." + p.Path(export) }

// A Replay is one attempt on a Pair.
type Replay struct {
	*Pair
	// Data[At:] is what the game would read next.
	Data []byte
	At   int

	Packages []*Package
	// Copies are in the order in which exports finished. One may come twice.
	Copies    []Copy
	SideFiles []SideFile
	Failure   *Failure
	// Notes are for the user, about matters that do not stop the replay.
	Notes []string

	// base is the address of Data[0].
	base     int
	switched bool
	// commonUsed is where the cursor was at the switch.
	commonUsed int
	pieces     []Piece
	exports    int
	lengths    int64
}

// New starts a replay, past the file table.
func New(p *Pair) *Replay {
	return &Replay{Pair: p, Data: p.Common.Data[:p.Split.CommonEnd], At: p.Table.End}
}

// NewJoined starts a replay in which the map's stream takes over wherever
// common.lin ends, even inside an export.
func NewJoined(p *Pair) *Replay {
	r := New(p)
	r.Data = slices.Concat(r.Data, p.mapBytes())
	return r
}

// Address is that of the cursor.
func (r *Replay) Address() int { return r.base + r.At }

// InMap reports whether the cursor has left common.lin.
func (r *Replay) InMap() bool { return r.switched || r.At > r.Split.CommonEnd }

// Switch moves to the map's stream, for good. It reports whether there is one.
func (r *Replay) Switch() bool {
	if r.Map != nil && !r.InMap() {
		r.commonUsed, r.switched = r.At, true
		r.Data, r.At, r.base = r.mapBytes(), 0, r.Split.CommonEnd
	}
	return r.Map != nil
}

// SwitchIfSpent moves on from a common.lin that has no byte left. The declared
// size cannot decide this, as a tiny export may lie past it.
func (r *Replay) SwitchIfSpent() {
	if r.At == r.Split.CommonEnd && r.Common.Damage == nil {
		r.Switch()
	}
}

// Used gives how far each stream has been read.
func (r *Replay) Used() (common, level int) {
	if !r.InMap() {
		return r.At, r.Split.MapStart
	}
	_, level = r.Split.Locate(r.Address())
	if r.switched {
		return r.commonUsed, level
	}
	return r.Split.CommonEnd, level
}

// Here returns the stream that the cursor is in, and its offset there.
func (r *Replay) Here() (*Stream, int) {
	common, level := r.Used()
	if r.InMap() {
		return r.Map, level
	}
	return r.Common, common
}

// Consumed reports whether the current stream is read to its declared size.
func (r *Replay) Consumed() bool {
	stream, offset := r.Here()
	return offset >= stream.Declared()
}

// Fail records the first failure, at the cursor.
func (r *Replay) Fail(export string, cause error) {
	stream, offset := r.Here()
	r.failAt(stream, offset, export, cause)
}

// FailAt is Fail for a place that the cursor has passed.
func (r *Replay) FailAt(address int, export string, cause error) {
	stream := r.Common
	inMap, offset := r.Split.Locate(address)
	if inMap && r.InMap() {
		stream = r.Map
	} else {
		offset = address
	}
	r.failAt(stream, offset, export, cause)
}

func (r *Replay) failAt(stream *Stream, offset int, export string, cause error) {
	if r.Failure != nil {
		return
	}
	r.Failure = &Failure{Stream: stream, Offset: offset, Export: export, Cause: cause}
	if errors.Is(cause, ErrEnd) && stream.Damage != nil {
		r.Failure.Cause, r.Failure.Damaged = stream.Damage, true
	}
}

// Finish fails a replay that ended well, yet left some of a stream unread.
func (r *Replay) Finish(guessing bool) {
	common, level := r.Used()
	check := func(stream *Stream, used int) {
		switch {
		case r.Failure != nil || stream == nil:
		case stream.Damage != nil && used >= stream.End():
			if stream == r.Map || !r.InMap() {
				r.failAt(stream, used, "", ErrEnd)
			}
		case used < stream.Declared():
			r.failAt(stream, used, "", fmt.Errorf("nothing more is loaded, and %d bytes are left", stream.End()-used))
			r.Failure.Guessing = guessing && stream == r.Map
		}
	}
	check(r.Common, common)
	check(r.Map, level)
}

// Note adds to Notes.
func (r *Replay) Note(text string) {
	if len(r.Notes) < maxNotes && !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// AtHeader reports whether the bytes at the cursor start as a package does.
func (r *Replay) AtHeader() bool { return upk.HasMagic(r.Data[r.At:]) }

// Peek parses the header at the cursor, without moving it.
func (r *Replay) Peek() (*upk.Header, error) {
	h, err := r.shelf.Parse(r.Data[r.At:])
	if errors.Is(err, wire.ErrShort) {
		err = ErrEnd
	}
	return h, err
}

// Open reads the header at the cursor, which must be that of one of some files
// of the same name.
func (r *Replay) Open(candidates []*reel.File) (*Package, error) {
	file := candidates[0]
	h, err := r.Peek()
	if err != nil {
		return nil, fmt.Errorf("the header of %s is due, but %w", file.Path, err)
	}
	// A header does not hold its package's name, but the length nearly gives it.
	if i := slices.IndexFunc(candidates, func(f *reel.File) bool { return int(f.Length) == h.Length() }); i >= 0 {
		file = candidates[i]
	} else if other := r.Table.PackageOfLength(h.Length()); other != nil {
		return nil, fmt.Errorf("the header of %s is due, but this one fits %s", file.Path, other.Path)
	} else {
		r.Note(fmt.Sprintf("%s has %d bytes by its header, but %d by the file table", file.Path, h.Length(), file.Length))
	}
	r.exports, r.lengths = r.exports+len(h.Exports), r.lengths+int64(h.Extent())
	if len(r.Packages) == maxPackages || r.exports > maxExports || r.lengths > maxLengths {
		return nil, fmt.Errorf("%s passes the limit of %d packages, %d exports or %d GiB in all", file.Path, maxPackages, maxExports, maxLengths>>30)
	}
	r.At += len(h.Stored)
	p := &Package{Header: h, File: file, Name: reel.Stem(file.Path), Number: len(r.Packages), InMap: r.InMap()}
	_, p.HeaderEnd = r.Here()
	r.Packages = append(r.Packages, p)
	return p, nil
}
