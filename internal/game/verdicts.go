package game

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/tree"
)

// A verdict is what a look at one file's header has shown. Its zero parts mean
// "not looked at yet".
type verdict uint8

const (
	kindMask       verdict = 0x0F // convert.Kind plus 1
	convertible    verdict = 0x10
	notConvertible verdict = 0x20
	// unreadable holds for this run only: a data file may yet be put back.
	unreadable verdict = 0x80
)

// verdicts has a byte for every file of every layer, four to a word.
type verdicts struct {
	firstOfLayer []int
	files        int
	words        []atomic.Uint32
	learnt       atomic.Int64
	// causes holds, by layer, why its first unreadable package was so.
	causes sync.Map
}

func (v *verdicts) allocate(layers []*Container) {
	for _, c := range layers {
		v.firstOfLayer = append(v.firstOfLayer, v.files)
		v.files += c.Source.Len()
	}
	v.words = make([]atomic.Uint32, (v.files+3)/4)
}

func (v *verdicts) at(i int) verdict { return verdict(v.words[i/4].Load() >> (i % 4 * 8)) }

func (v *verdicts) addAt(i int, more verdict) { v.words[i/4].Or(uint32(more) << (i % 4 * 8)) }

func (v *verdicts) of(s tree.Stored) verdict { return v.at(v.firstOfLayer[s.Layer()] + s.Number()) }

func (v *verdicts) add(s tree.Stored, more verdict) {
	v.addAt(v.firstOfLayer[s.Layer()]+s.Number(), more)
	v.learnt.Add(1)
}

// lasting returns the verdicts that hold for another run. A package that stays
// zen is left out, so that every run says why.
func (v *verdicts) lasting() []byte {
	saved := make([]byte, v.files)
	for i := range saved {
		saved[i] = byte(v.at(i) & (kindMask | convertible))
	}
	return saved
}

func (v *verdicts) restore(saved []byte) {
	for i, b := range saved {
		if b != 0 {
			v.addAt(i, verdict(b))
		}
	}
}

// markUnreadable warns once for each container, since a missing data file
// makes every package in it unreadable.
func (g *Game) markUnreadable(s tree.Stored, err error) error {
	if _, met := g.verdicts.causes.LoadOrStore(s.Layer(), err); !met {
		g.warn(fmt.Errorf("%s: cannot be read, so it and any like it get no generated files: %w", s.Path(), err))
	}
	g.verdicts.add(s, unreadable)
	return err
}

var errUnreadable = errors.New("its package cannot be read")

func (g *Game) whyUnreadable(s tree.Stored) error {
	if _, err := s.ReadAt(make([]byte, 1), 0); err != nil {
		return err
	}
	cause, _ := g.verdicts.causes.Load(s.Layer())
	return fmt.Errorf("%w, like this one of the same container: %w", errUnreadable, cause.(error))
}

// kind tells tables from other assets, reading each header at most once.
func (g *Game) kind(s tree.Stored) (convert.Kind, error) {
	switch known := g.verdicts.of(s); {
	case known&kindMask != 0:
		return convert.Kind(known&kindMask - 1), nil
	case known&unreadable != 0:
		return convert.KindOther, g.whyUnreadable(s)
	}
	kind, err := g.classify(s)
	if err != nil {
		return convert.KindOther, g.markUnreadable(s, err)
	}
	g.verdicts.add(s, verdict(kind)+1)
	return kind, nil
}

func (g *Game) classify(s tree.Stored) (kind convert.Kind, err error) {
	defer tree.Recover(&err)
	return g.converter.Classify(g.resolver.glance(s))
}
