package replay

import (
	"fmt"
	"slices"

	"github.com/uefs/uefs/lin/internal/reel"
)

// A Piece says that some bytes of a file are those at an address.
type Piece struct{ Position, Address, Size uint32 }

// End is the position past the piece.
func (p Piece) End() uint32 { return p.Position + p.Size }

// Extend adds a read to an export's pieces, which are pieces[first:]. It drops
// what they already cover, since a look-ahead is stored twice.
func Extend(pieces []Piece, first int, read Piece) []Piece {
	if n := len(pieces); n > first {
		last := &pieces[n-1]
		if read.Position < last.End() {
			covered := min(last.End()-read.Position, read.Size)
			read = Piece{read.Position + covered, read.Address + covered, read.Size - covered}
		}
		if read.Position == last.End() && read.Address == last.Address+last.Size {
			last.Size += read.Size
			return pieces
		}
	}
	if read.Size == 0 {
		return pieces
	}
	return append(pieces, read)
}

// A Copy is an export that was read to its end.
type Copy struct {
	Package *Package
	Export  int
	// Pieces ascend. They leave out only what the game skips.
	Pieces []Piece
	// Guessed is set if the bytes could be another export's of the same size.
	Guessed bool
}

// A SideFile is one that a sound read whole.
type SideFile struct {
	File    *reel.File
	Address int
	Guessed bool
}

// Complete records an export. It keeps a copy of the pieces.
func (r *Replay) Complete(p *Package, export int, pieces []Piece, guessed bool) {
	if cap(r.pieces)-len(r.pieces) < len(pieces) {
		r.pieces = make([]Piece, 0, max(len(pieces), min(2*cap(r.pieces)+64, 4096)))
	}
	if len(r.Copies) == cap(r.Copies) {
		r.Copies = slices.Grow(r.Copies, len(r.Copies)) // append alone would grow by a quarter
	}
	first := len(r.pieces)
	r.pieces = append(r.pieces, pieces...)
	r.Copies = append(r.Copies, Copy{p, export, r.pieces[first:len(r.pieces):len(r.pieces)], guessed})
}

// AddSideFile records a file that lies whole at an address.
func (r *Replay) AddSideFile(file *reel.File, address int) {
	r.SideFiles = append(r.SideFiles, SideFile{File: file, Address: address})
}

// DoubtPast marks as guessed all that has a byte at or past an address.
func (r *Replay) DoubtPast(address int) {
	for i := range r.Copies {
		c := &r.Copies[i]
		if n := len(c.Pieces); n > 0 && int(c.Pieces[n-1].Address+c.Pieces[n-1].Size) > address {
			c.Guessed = true
		}
	}
	for i := range r.SideFiles {
		r.SideFiles[i].Guessed = r.SideFiles[i].Guessed || r.SideFiles[i].Address >= address
	}
}

// MayEndShort reports whether an export is of the one class that the game is
// known to leave unfinished.
func (p *Package) MayEndShort(export int) bool { return p.ClassOf(export).Key == "skeletalmesh" }

// NoteShort warns of an export whose end was never read, and reports whether it
// may be kept.
func (r *Replay) NoteShort(p *Package, export, position int) (keep bool) {
	e, outcome := &p.Exports[export], "it is left out"
	if keep = p.MayEndShort(export); keep {
		outcome = "the rest is zeros"
	}
	r.Note(fmt.Sprintf("the game reads only %d of the %d bytes of %s; %s", position-int(e.Offset), e.Size, p.FullName(export), outcome))
	return keep
}

// Guesses counts the copies that are guessed.
func (r *Replay) Guesses() (n int) {
	for _, c := range r.Copies {
		if c.Guessed {
			n++
		}
	}
	return n
}

// IsFinal reports whether no other way could do better.
func (r *Replay) IsFinal() bool { return (r.Failure == nil || r.Failure.Damaged) && r.Guesses() == 0 }

// Outdoes reports whether r is a better result than another on the same pair.
func (r *Replay) Outdoes(other *Replay) bool {
	if failed := r.Failure != nil; failed != (other.Failure != nil) {
		return !failed
	}
	return len(r.Copies)-r.Guesses() > len(other.Copies)-other.Guesses()
}
