// Package place replays a pair from the reads that a trace recorded. It knows no
// class's layout, so it also suits builds whose layouts differ.
package place

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
	"github.com/uefs/uefs/lin/internal/upk"
	"github.com/uefs/uefs/lin/internal/wire"
)

const (
	// maxTwins bounds the exports that are tried for one event.
	maxTwins = 256
	// maxFalseHeaders bounds the work spent on data that starts as a package does.
	maxFalseHeaders = 32
)

// An export is one of an open package.
type export struct {
	pkg   *replay.Package
	index int
}

func (e export) row() *upk.Export { return &e.pkg.Exports[e.index] }
func (e export) name() string     { return e.pkg.FullName(e.index) }
func (e export) isSound() bool    { return e.pkg.ClassOf(e.index).Key == "sound" }

// A placer is what placement from records and from operations share.
type placer struct {
	*replay.Replay
	trace *trace.Trace
	// byOffset lists the exports that start at a position, in order of opening.
	byOffset map[uint32][]export
	// reads counts how often each export of each package was read to its end.
	reads [][]int32
	// vouched is the last address at which the stream was seen to be aligned.
	vouched      int
	falseHeaders int
}

func newPlacer(pair *replay.Pair, t *trace.Trace) *placer {
	p := &placer{Replay: replay.New(pair), trace: t, byOffset: map[uint32][]export{}}
	if pair.ContinuesInMap() {
		p.Replay = replay.NewJoined(pair)
	}
	return p
}

func (p *placer) timesRead(e export) *int32 { return &p.reads[e.pkg.Number][e.index] }

// openNext reads the header of the next package in the trace's order.
func (p *placer) openNext() error {
	path := p.trace.Files[len(p.Packages)]
	files := slices.Clone(p.Table.Packages(reel.Stem(path)))
	if len(files) == 0 {
		return fmt.Errorf("the trace opens %q, which is not in the file table", path)
	}
	if i := slices.IndexFunc(files, func(f *reel.File) bool { return strings.EqualFold(f.Path, reel.CleanPath(path)) }); i > 0 {
		files[0], files[i] = files[i], files[0]
	}
	start := p.Address()
	pkg, err := p.Open(files)
	if err != nil {
		return err
	}
	p.vouched, p.reads = start, append(p.reads, make([]int32, len(pkg.Exports)))
	for i := range pkg.Exports {
		if row := &pkg.Exports[i]; row.Size > 0 && len(p.byOffset[uint32(row.Offset)]) < maxTwins {
			p.byOffset[uint32(row.Offset)] = append(p.byOffset[uint32(row.Offset)], export{pkg, i})
		}
	}
	return nil
}

// openFound reads any headers at the cursor, for a trace that does not say when
// they come. Data that merely starts with the magic is left alone.
func (p *placer) openFound() error {
	for len(p.Packages) < len(p.trace.Files) && p.AtHeader() {
		if _, err := p.Peek(); err != nil {
			p.falseHeaders++
			if stream, _ := p.Here(); errors.Is(err, replay.ErrEnd) && stream.Damage != nil || p.falseHeaders > maxFalseHeaders {
				return err
			}
			return nil
		}
		if err := p.openNext(); err != nil {
			return err
		}
	}
	return nil
}

// take moves the cursor past a read, and returns where its bytes are.
func (p *placer) take(length uint32) (address int, err error) {
	if int64(length) > int64(len(p.Data)-p.At) {
		return 0, replay.ErrEnd
	}
	address = p.Address()
	p.At += int(length)
	return address, nil
}

// lipSyncOf returns the file that the game reads right after a sound, or nil. A
// trace does not name it, but the sound ends with a flag and the path.
func (p *placer) lipSyncOf(pieces []replay.Piece) *reel.File {
	if len(pieces) == 0 {
		return nil
	}
	last := pieces[len(pieces)-1]
	tail := p.Bytes(int(last.Address), int(last.Size))
	for at := len(tail) - 2; at >= max(4, len(tail)-2*wire.MaxText); at-- {
		c := wire.Cursor{Data: tail, At: at}
		if n, width := wire.Compact(tail[at:]); at+width+wire.TextSize(n) != len(tail) || binary.LittleEndian.Uint32(tail[at-4:]) == 0 {
			continue
		}
		if file := p.Table.Ending(c.Text()); file != nil {
			return file
		}
	}
	return nil
}

// addLipSync records bytes that were read past the end of a sound.
func (p *placer) addLipSync(e export, pieces []replay.Piece, address int, length uint32) {
	if file := p.lipSyncOf(pieces); file != nil && file.Length == length {
		p.AddSideFile(file, address)
	} else {
		p.Note(fmt.Sprintf("%d bytes follow %s, but the file table has no lip-sync file for them", length, e.name()))
	}
}

func (p *placer) noteTwins(one, other export) {
	p.Note(fmt.Sprintf("the trace cannot tell exports of %s from those of %s, so they are guessed", one.pkg.File.Path, other.pkg.File.Path))
}

// finish passes judgement on the whole. Placement never looks at the bytes, so
// only a header where one is due, or a stream that ends on time, shows that the
// trace fits. What came after the last such sign is doubtful.
func (p *placer) finish() *replay.Replay {
	p.Finish(false)
	if p.Failure == nil && len(p.Packages) < len(p.trace.Files) && p.Map != nil {
		p.Fail("", fmt.Errorf("the trace opens %q, whose header never comes", p.trace.Files[len(p.Packages)]))
	}
	if p.Failure != nil && !p.Failure.Damaged {
		p.DoubtPast(p.vouched)
	}
	return p.Replay
}
