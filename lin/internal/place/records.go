package place

import (
	"fmt"
	"slices"

	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
)

// A partial is an export whose records have begun.
type partial struct {
	export
	pieces []replay.Piece
	// passedOver is the last read that the game went back over. A look-ahead is
	// read again, but a texture's mip is not.
	passedOver replay.Piece
	guessed    bool
}

func (e *partial) reached() uint32 {
	if len(e.pieces) == 0 {
		return uint32(e.row().Offset)
	}
	return e.pieces[len(e.pieces)-1].End()
}

type recordPlacer struct {
	*placer
	// begun is a stack, as exports interrupt one another.
	begun []partial
}

// Records replays the trace's file_reads, each of which names its export.
func Records(pair *replay.Pair, t *trace.Trace) *replay.Replay {
	p := &recordPlacer{placer: newPlacer(pair, t)}
	if err := p.placeStreams(); err != nil {
		name := ""
		if n := len(p.begun); n > 0 {
			name = p.begun[n-1].name()
		}
		p.Fail(name, err)
	}
	return p.finish()
}

func (p *recordPlacer) placeStreams() error {
	if len(p.trace.Records) > 2 {
		return fmt.Errorf("the trace has records of %d files, and only two are .lin", len(p.trace.Records))
	}
	for stream := range 2 {
		if stream > 0 && (p.Map == nil || !p.Consumed() && !p.InMap()) {
			return nil // finish reports what is left
		}
		if stream > 0 {
			p.Switch()
		}
		for records := p.recordsOf(stream); len(records) > 0; {
			used, err := p.place(records)
			if err != nil {
				return err
			}
			records = records[used:]
		}
		if err := p.openFound(); err != nil {
			return err
		}
	}
	p.unwind(0)
	return nil
}

func (p *recordPlacer) recordsOf(stream int) []trace.Record {
	if stream >= len(p.trace.Records) {
		return nil
	}
	return p.trace.Records[stream]
}

// place takes the first record, and with it any for a lip-sync file.
func (p *recordPlacer) place(records []trace.Record) (used int, err error) {
	record := records[0]
	if err := p.openFound(); err != nil || record.Length == 0 {
		return 1, err
	}
	e, err := p.turnTo(record)
	if err != nil {
		return 0, err
	}
	end := uint32(e.row().End())
	if record.Position < record.Offset || record.Position >= end || record.Length > end-record.Position && !e.isSound() {
		return 0, fmt.Errorf("the trace reads %d bytes at position %#x, outside the export", record.Length, record.Position)
	}
	address, err := p.take(record.Length)
	if err != nil {
		return 0, err
	}
	read := replay.Piece{Position: record.Position, Address: uint32(address), Size: min(record.Length, end-record.Position)}
	if record.Ignore {
		e.passedOver = read
		return 1, nil
	}
	if e.passedOver.Size > 0 && e.passedOver.End() <= read.Position {
		e.pieces = replay.Extend(e.pieces, 0, e.passedOver)
	}
	if e.pieces = replay.Extend(e.pieces, 0, read); read.End() < end {
		return 1, nil
	}
	if used = 1; e.isSound() {
		if used, err = p.placeLipSync(e, records, record.Length-read.Size); err != nil {
			return 0, err
		}
	}
	p.complete(e)
	p.begun = p.begun[:len(p.begun)-1]
	return used, nil
}

// placeLipSync allows for a file that is part of the sound's last record, one
// with a record of its own, and one with none. taken is the first kind's length.
func (p *recordPlacer) placeLipSync(e *partial, records []trace.Record, taken uint32) (used int, err error) {
	var more uint32
	switch used = 1; {
	case taken > 0:
	case len(records) > 1 && records[1].Row == records[0].Row && records[1].Position == e.reached():
		used, more = 2, records[1].Length
	default:
		if file := p.lipSyncOf(e.pieces); file != nil {
			more = file.Length
		}
	}
	address, err := p.take(more)
	if err == nil && taken+more > 0 {
		p.addLipSync(e.export, e.pieces, address-int(taken), taken+more)
	}
	return used, err
}

func (p *recordPlacer) complete(e *partial) {
	*p.timesRead(e.export)++
	p.Complete(e.pkg, e.index, e.pieces, e.guessed)
}

// turnTo puts a record's export on top of those begun.
func (p *recordPlacer) turnTo(record trace.Record) (*partial, error) {
	for i := len(p.begun) - 1; i >= max(0, len(p.begun)-maxTwins); i-- {
		if e := &p.begun[i]; rowOf(e.export) == record.Row && (record.Position != record.Offset || len(e.pieces) == 0) {
			p.unwind(i + 1)
			return e, nil
		}
	}
	var fits []export
	for _, e := range slices.Backward(p.byOffset[record.Offset]) {
		if rowOf(e) == record.Row {
			fits = append(fits, e)
		}
	}
	switch {
	case len(fits) == 0 || record.Position != record.Offset:
		return nil, fmt.Errorf("the trace reads at position %#x of an export of %d bytes at %#x, which no open package has begun",
			record.Position, record.Size, record.Offset)
	case len(p.begun) == replay.MaxDepth:
		return nil, replay.ErrTooDeep
	case len(fits) > 1:
		p.noteTwins(fits[1], fits[0])
	}
	missing := max(0, slices.IndexFunc(fits, func(e export) bool { return *p.timesRead(e) == 0 }))
	p.begun = append(p.begun, partial{export: fits[missing], guessed: len(fits) > 1})
	return &p.begun[len(p.begun)-1], nil
}

// unwind ends the exports that the game left unfinished, down to a depth.
func (p *recordPlacer) unwind(depth int) {
	for i := depth; i < len(p.begun); i++ {
		if e := &p.begun[i]; p.NoteShort(e.pkg, e.index, int(e.reached())) {
			p.complete(e)
		}
	}
	p.begun = p.begun[:depth]
}

func rowOf(e export) trace.Row {
	r := e.row()
	return trace.Row{
		Class: uint32(r.Class), Super: uint32(r.Super), Outer: uint32(r.Outer),
		Flags: r.Flags, Size: uint32(r.Size), Offset: uint32(r.Offset),
	}
}
