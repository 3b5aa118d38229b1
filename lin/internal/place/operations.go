package place

import (
	"errors"
	"fmt"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
)

type operationPlacer struct {
	*placer
	// addresses are those of each step's reads, for the steps that the streams cover.
	addresses []uint32
	// openedAt is the step before which each package opens.
	openedAt []int
	// isCut is set if the last of those steps has its seek, but not its bytes.
	isCut bool
}

// Operations replays the trace's raw_io_ops, which name neither package nor
// export. Where a step's bytes lie does not depend on whose they are, so it
// finds the first for all steps, then the second, and then places them.
func Operations(pair *replay.Pair, t *trace.Trace) *replay.Replay {
	p := &operationPlacer{placer: newPlacer(pair, t)}
	streamErr := p.walkStreams()
	moves := explain(p, streamErr == nil)
	inProgress := p.apply(moves)
	switch at := len(moves); {
	case at < len(p.addresses):
		step := t.Steps[at]
		p.FailAt(int(p.addresses[at]), inProgress, fmt.Errorf(
			"the trace's operation %d, a seek from %#x to %#x with %d bytes read after it, fits no export", step.Op, step.From, step.To, step.Length))
	case streamErr != nil:
		p.Fail(inProgress, streamErr)
	case inProgress != "":
		p.Fail(inProgress, errors.New("the trace ends"))
	}
	return p.finish()
}

// walkStreams opens the packages, and finds each step's address.
func (p *operationPlacer) walkStreams() error {
	p.addresses = make([]uint32, 0, len(p.trace.Steps))
	for i, step := range p.trace.Steps {
		if err := p.openBefore(step); err != nil {
			return err
		}
		if p.leavesCommon(i) {
			if !p.Consumed() || !p.Switch() {
				return nil // finish reports what is left
			}
			if err := p.openBefore(step); err != nil {
				return err
			}
		}
		p.addresses = append(p.addresses, uint32(p.Address()))
		if _, err := p.take(step.Length); err != nil {
			p.isCut = true
			return err
		}
	}
	const afterAll = 1<<32 - 1
	if err := p.openBefore(trace.Step{Op: afterAll}); err != nil || p.InMap() || !p.Consumed() || !p.Switch() {
		return err
	}
	return p.openBefore(trace.Step{Op: afterAll})
}

// leavesCommon reports whether a step is the first in the map's stream.
func (p *operationPlacer) leavesCommon(i int) bool {
	step := p.trace.Steps[i]
	switch {
	case p.InMap():
		return false
	case p.trace.MapStep >= 0:
		return i == p.trace.MapStep
	case p.isDue(step):
		return true // only the map's package is left due
	}
	// A few bytes past the declared size may be a last export, or padding.
	return p.Consumed() && int64(step.Length) > int64(len(p.Data)-p.At)
}

func (p *operationPlacer) isTimed() bool { return len(p.trace.FileOps) == len(p.trace.Files) }

func (p *operationPlacer) isDue(step trace.Step) bool {
	next := len(p.Packages)
	return p.isTimed() && next < len(p.trace.Files) && p.trace.FileOps[next] <= step.Op
}

func (p *operationPlacer) openBefore(step trace.Step) (err error) {
	if !p.isTimed() {
		err = p.openFound()
	}
	for err == nil && p.isDue(step) {
		if isMap := reel.IsMap(p.trace.Files[len(p.Packages)]); isMap && !p.InMap() && !p.AtHeader() {
			break
		}
		err = p.openNext()
	}
	for len(p.openedAt) < len(p.Packages) {
		p.openedAt = append(p.openedAt, len(p.addresses))
	}
	return err
}

// apply places the bytes of each step, and names the export left in progress.
func (p *operationPlacer) apply(moves []move) (inProgress string) {
	type begun struct {
		move
		firstPiece int
		position   uint32
		// guessed also covers what is read inside a twin, as that may be the other's.
		guessed bool
	}
	var stack []begun
	var pieces []replay.Piece
	for i, m := range moves {
		step := p.trace.Steps[i]
		switch m.kind {
		case moveBegin:
			stack = append(stack, begun{m, len(pieces), step.To, m.twin > 0 || len(stack) > 0 && stack[len(stack)-1].guessed})
		case moveWithin:
			stack[len(stack)-1].position = step.To
		case moveReturn:
			top := stack[len(stack)-1]
			if e := p.exportOf(top.move); int(top.position) == e.row().End() || p.NoteShort(e.pkg, e.index, int(top.position)) {
				p.Complete(e.pkg, e.index, pieces[top.firstPiece:], top.guessed)
				if top.twin > 0 {
					p.noteTwins(e, export{pkg: p.Packages[top.twin-1]})
				}
			}
			stack, pieces = stack[:len(stack)-1], pieces[:top.firstPiece]
		}
		if step.Length == 0 || p.isCut && i == len(p.addresses)-1 {
			continue
		}
		top := &stack[len(stack)-1]
		e := p.exportOf(top.move)
		read := replay.Piece{Position: top.position, Address: p.addresses[i], Size: min(step.Length, uint32(e.row().End())-top.position)}
		pieces, top.position = replay.Extend(pieces, top.firstPiece, read), read.End()
		if read.Size < step.Length {
			p.addLipSync(e, pieces[top.firstPiece:], int(read.Address+read.Size), step.Length-read.Size)
		}
	}
	if len(stack) == 0 {
		return ""
	}
	return p.exportOf(stack[len(stack)-1].move).name()
}

func (p *operationPlacer) exportOf(m move) export { return export{p.Packages[m.pkg], int(m.export)} }
