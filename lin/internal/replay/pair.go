// Package replay holds what every way of replaying shares: the cursor in the two
// streams, the packages met so far, and where each export's bytes lie.
package replay

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/upk"
)

// A Stream is one file of a Pair.
type Stream struct {
	*reel.Reel
	Path   string
	Prefix reel.Prefix
}

// NewStream reads a reel's prefix.
func NewStream(path string, r *reel.Reel) (*Stream, error) {
	prefix, err := reel.ParsePrefix(r.Data)
	if err != nil {
		return nil, unusable(path, r, err)
	}
	return &Stream{r, path, prefix}, nil
}

// unusable blames damage to the blocks, where there is some, over its effect.
func unusable(path string, r *reel.Reel, err error) error {
	if r.Damage != nil {
		err = r.Damage
	}
	return fmt.Errorf("%s: %w; copy it from the disc again", path, err)
}

// IsCommon tells common.lin from a map, whatever the file's name.
func (s *Stream) IsCommon() bool { return s.Prefix.Map == "" }

// A Pair is what one boot of the game reads.
type Pair struct {
	Common *Stream
	// Map is nil if common.lin is replayed alone.
	Map   *Stream
	Table *reel.Table
	Split Split
	shelf *upk.Shelf
}

// A Split defines addresses, which number the bytes of both streams: all of
// common.lin's, then those of the map after its prefix.
type Split struct{ CommonEnd, MapStart int }

// Locate turns an address into an offset in one of the streams.
func (s Split) Locate(address int) (inMap bool, offset int) {
	if address < s.CommonEnd {
		return false, address
	}
	return true, address - s.CommonEnd + s.MapStart
}

// NewPair reads the file table, and checks that the two files belong together.
func NewPair(common, level *Stream, shelf *upk.Shelf) (*Pair, error) {
	if !common.IsCommon() {
		return nil, fmt.Errorf("%s: it holds the map %q, and no file table; put the disc's common.lin in its place", common.Path, common.Prefix.Map)
	}
	table, err := reel.ParseTable(common.Data[:common.End()], common.Prefix.Size)
	if err != nil {
		return nil, unusable(common.Path, common.Reel, err)
	}
	p := &Pair{Common: common, Map: level, Table: table, Split: Split{CommonEnd: common.End()}, shelf: shelf}
	if level != nil {
		if len(table.Packages(p.MapName())) == 0 {
			return nil, fmt.Errorf("%s: its map, %q, is not in the file table of %s; use the common.lin from the map's own folder on the disc",
				level.Path, p.MapName(), common.Path)
		}
		p.Split.MapStart = min(level.Prefix.Size, level.End())
	}
	return p, nil
}

// MapName is the name of the map's package, or empty.
func (p *Pair) MapName() string {
	switch {
	case p.Map == nil:
		return ""
	case reel.IsMap(p.Map.Prefix.Map):
		return reel.Stem(p.Map.Prefix.Map)
	}
	return p.Map.Prefix.Map
}

func (p *Pair) mapBytes() []byte {
	if p.Map == nil {
		return nil
	}
	return p.Map.Data[p.Split.MapStart:p.Map.End()]
}

// ContinuesInMap reports whether the map's stream starts with something other
// than the map, and so with the rest of a common.lin that ends early.
func (p *Pair) ContinuesInMap() bool { return len(p.mapBytes()) >= 4 && !upk.HasMagic(p.mapBytes()) }

// Size counts the addresses.
func (p *Pair) Size() int { return p.Split.CommonEnd + len(p.mapBytes()) }

// Bytes returns those at some addresses.
func (p *Pair) Bytes(address, size int) []byte {
	switch end := p.Split.CommonEnd; {
	case address+size <= end:
		return p.Common.Data[address : address+size]
	case address >= end:
		return p.mapBytes()[address-end:][:size]
	default:
		return append(p.Common.Data[address:end:end], p.mapBytes()[:address+size-end]...)
	}
}

// ErrEnd is a read past the end of the stream.
var ErrEnd = errors.New("the stream ends")

// A Failure is where a replay stopped.
type Failure struct {
	Stream *Stream
	Offset int
	// Export is the full name of the export being read, if any.
	Export string
	Cause  error
	// Damaged is set if the file itself is at fault, so that no way can get further.
	Damaged bool
	// Guessing is set if only guesswork had led this far, and so had to end somewhere.
	Guessing bool
}
