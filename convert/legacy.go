package convert

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/tolegacy"
	"github.com/uefs/uefs/internal/recent"
)

// ErrNotZen means that a package is in the legacy form already.
var ErrNotZen = errors.New("not a zen package")

// A Pair is a zen package in the form that editors open. Read its halves only
// with ReadAt, since they may be shared.
type Pair struct {
	// Header is the .uasset or .umap, and Exports the .uexp.
	Header, Exports *io.SectionReader
	// ModTime is the newest time among all the files that it is made from.
	ModTime time.Time
}

// An EngineRelease says which engine a package is from, as text such as "5.6".
type EngineRelease struct {
	Name string
	// Editor is the version to pick in an editor for the package's legacy form.
	Editor string
	// Alternatives are the releases that nothing tells from Name.
	Alternatives []string
}

// pairCacheSize is small: it only lets the two halves share one conversion.
const pairCacheSize = 4 << 20

type legacyWriter struct {
	// out is zero for each package's own release.
	out   asset.Release
	pairs *recent.Cache[Pair]
	// assumed has a bit for each release whose assumption has been told.
	assumed atomic.Uint64
}

func newLegacyWriter(version string) (*legacyWriter, error) {
	out, err := asset.ParseRelease(version)
	if err == nil && out != 0 && out < tolegacy.FirstZen {
		err = fmt.Errorf("IoStore came with %v, so no older release can hold its packages", tolegacy.FirstZen)
	}
	if err != nil {
		return nil, fmt.Errorf("--legacy-version: %w", err)
	}
	return &legacyWriter{out: out, pairs: recent.New[Pair](pairCacheSize)}, nil
}

func (c *Converter) openZen(f File) (*asset.Package, error) {
	p, err := c.library.OpenOnce(c.keyless.keyed(f))
	if err == nil && p.Zen != nil {
		c.tellAssumptions(p)
		return p, nil
	}
	if err == nil || !asset.IsReadError(err) && asset.IsLegacy(f.Main) {
		return nil, ErrNotZen
	}
	return nil, err
}

// Convertible returns the error that Legacy would, and mostly costs less.
func (c *Converter) Convertible(f File) error {
	p, err := c.openZen(f)
	switch {
	case err != nil:
	case tolegacy.MayNotFit(p):
		_, err = c.pairOf(p)
	default:
		err = tolegacy.Check(p, c.legacy.out)
	}
	return err
}

// Legacy converts a zen package. Both sizes are exact, though the header may be
// built only when it is read.
func (c *Converter) Legacy(f File) (Pair, error) {
	f = c.keyless.keyed(f)
	if pair, found := c.legacy.pairs.Get(f.Key); found {
		return pair, nil
	}
	p, err := c.openZen(f)
	if err != nil {
		return Pair{}, err
	}
	return c.pairOf(p)
}

func (c *Converter) pairOf(p *asset.Package) (Pair, error) {
	converted, err := tolegacy.Convert(c.library, p, c.legacy.out)
	if err != nil {
		return Pair{}, err
	}
	if converted.Placeholders > 0 {
		c.warn(fmt.Errorf("%s: %d import(s) cannot be named and get placeholders: it opens, but a mod saved from it loses them; "+
			"add the game's global.utoc and the containers that it refers to", p.File.Path, converted.Placeholders))
	}
	pair := Pair{Header: converted.Header, Exports: converted.Exports, ModTime: converted.ModTime}
	c.legacy.pairs.Put(p.File.Key, pair, converted.Weight)
	return pair, nil
}

// tellAssumptions speaks once for each release.
func (c *Converter) tellAssumptions(p *asset.Package) {
	own, out := tolegacy.Assume(p), c.legacy.out
	if bit := uint64(1) << (own % 64); c.legacy.assumed.Or(bit)&bit != 0 {
		return
	}
	if doubts := tolegacy.Doubts(p); len(doubts) > 0 && out == 0 {
		slices.Sort(doubts)
		c.warn(fmt.Errorf("nothing tells whether the packages are from Unreal Engine %v or %s, so %v is assumed; --engine changes that",
			own, strings.Join(releaseNames(doubts), " or "), own))
	}
	if out != 0 && !tolegacy.SameData(own, out) {
		c.warn(fmt.Errorf("--legacy-version changes only headers: an editor set to %v may misread exports from %v", out, own))
	}
}

func releaseNames(releases []asset.Release) (names []string) {
	for _, r := range releases {
		names = append(names, r.String())
	}
	return names
}

// Release infers the engine of a zen or legacy package.
func (c *Converter) Release(f File) (EngineRelease, error) {
	p, err := c.library.NewJob().Open(c.keyless.keyed(f))
	if err != nil {
		return EngineRelease{}, err
	}
	own := p.Releases[0]
	editor := own
	if p.Zen != nil {
		own = tolegacy.Assume(p)
		editor = cmp.Or(c.legacy.out, own)
	}
	others := slices.DeleteFunc(slices.Clone(p.Releases[:p.Likeliest]), func(r asset.Release) bool { return r == own })
	slices.Sort(others)
	return EngineRelease{Name: own.String(), Editor: editor.String(), Alternatives: releaseNames(others)}, nil
}
