// Package tolegacy presents a zen package as the .uasset and .uexp that editors
// open. Only the header is rebuilt: export data is neither decoded nor changed,
// so every name, import, export and bulk entry keeps its index.
package tolegacy

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/uefs/uefs/internal/asset"
)

// MaxHeaderSize bounds a converted header, in bytes.
const MaxHeaderSize = 2 * asset.MaxHeaderSize

// A Pair is a converted package.
type Pair struct {
	Header, Exports *io.SectionReader
	// ModTime is the newest among the package and all that it draws on.
	ModTime time.Time
	// Placeholders counts the imports that could not be named.
	Placeholders int
	// Weight is roughly the bytes of memory that the pair keeps in use.
	Weight int
}

// Check returns the error that Convert would, unless MayNotFit, and reads
// nothing more.
func Check(p *asset.Package, out asset.Release) error {
	_, err := newSource(p, out)
	return err
}

// MayNotFit reports whether a package's header must have its original length,
// which it is known to reach only once its imports are resolved.
func MayNotFit(p *asset.Package) bool { return Assume(p) < firstBulkMap }

// A source is a package that has passed the checks.
type source struct {
	*asset.Package
	format
	dependencies []asset.Dependency
}

func newSource(p *asset.Package, out asset.Release) (*source, error) {
	const optionalSegment = ".o.u"
	switch name := p.File.Path[strings.LastIndexByte(p.File.Path, '/')+1:]; {
	case p.Zen.HasCells():
		return nil, errors.New("it holds Verse cells, whose paths a zen header does not keep")
	case strings.Contains(name, optionalSegment):
		return nil, errors.New("it is an optional segment, which holds only editor data")
	case p.Zen.BulkUnknown:
		return nil, errors.New("its bulk-data map fits no known release")
	}
	var total int64
	for i := range p.Exports {
		if err := p.CheckData(i); err != nil {
			return nil, err
		}
		if total += p.Exports[i].Size; total > p.File.Main.Size() {
			return nil, fmt.Errorf("%w: its exports overlap", asset.ErrMalformed)
		}
	}
	f, err := formatFor(p, out)
	if err != nil {
		return nil, err
	}
	dependencies, err := p.Dependencies()
	return &source{p, f, dependencies}, err
}

// Convert gives the pair of a zen package in a release's layout, or if out is
// zero in its own.
//
// The header is padded to the length that the engine gave it. Where a draft made
// from the package alone names every import and fits that length, the size is
// known without reading any other package, and the header is built at its
// first read.
func Convert(library *asset.Library, p *asset.Package, out asset.Release) (*Pair, error) {
	s, err := newSource(p, out)
	if err != nil {
		return nil, err
	}
	job := library.NewIsolatedJob()
	job.TouchImports(p)
	pair, size := &Pair{Exports: s.exportData(), Weight: 3 * p.Weight()}, s.originalSize()
	draft := newPlan(s, job)
	pair.ModTime = job.ModTime()

	final := func() *plan { return draft }
	switch {
	case !draft.needsOthers:
	case draft.placeholders == 0 && draft.size(withoutLoadOrder) <= size:
		final = func() *plan {
			if full := draft.withClassesFrom(library.NewJob()); full == draft || full.size(leastDetail) <= size {
				return full
			}
			return draft
		}
		return pair.withHeader(final, size), nil
	default:
		job = library.NewJob()
		job.Touch(pair.ModTime)
		draft = newPlan(s, job)
		pair.ModTime = job.ModTime()
	}
	pair.Placeholders = draft.placeholders
	if size, err = draft.settleSize(size, pair.Exports); err != nil {
		return nil, err
	}
	return pair.withHeader(final, size), nil
}

// settleSize keeps the original size if it can. Up to 5.1, data inside exports
// may count on it, so there some detail is given up first.
func (p *plan) settleSize(original int64, exports *io.SectionReader) (int64, error) {
	needed := p.size(withoutLoadOrder)
	switch {
	case needed > MaxHeaderSize:
		return 0, fmt.Errorf("%w: its legacy header would be past the limit of %d bytes", asset.ErrUnsupported, MaxHeaderSize)
	case needed <= original || p.release >= firstBulkMap:
		return max(needed, original), nil
	case p.size(leastDetail) <= original:
		return original, nil
	}
	switch fixed, err := p.holdsFileOffsets(exports); {
	case err != nil:
		return 0, err
	case fixed:
		return 0, fmt.Errorf("its data holds offsets that count on a header of %d bytes, and this one needs %d; "+
			"add the game's own containers, or the mod was made by a tool that left that size stale", original, p.size(leastDetail))
	}
	return needed, nil
}

func (p *Pair) withHeader(final func() *plan, size int64) *Pair {
	p.Header = io.NewSectionReader(&header{final: final, size: size}, 0, size)
	return p
}

// A header is built at its first read. Its padding takes no memory.
type header struct {
	once  sync.Once
	final func() *plan
	size  int64
	data  []byte
}

func (h *header) ReadAt(p []byte, off int64) (int, error) {
	h.once.Do(func() { h.data, h.final = h.final().write(h.size), nil })
	if h.data == nil {
		return 0, errors.New("its legacy header could not be built")
	}
	n := copy(p, h.data[min(off, int64(len(h.data))):])
	clear(p[n:])
	return len(p), nil
}
