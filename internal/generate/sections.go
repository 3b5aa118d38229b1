package generate

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/uefs/uefs/internal/facts"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// ErrStaleSize means that a file's content disagrees with the size already
// reported for it. Serving it would cut it short or pad it.
var ErrStaleSize = errors.New("its remembered size is out of date; remount, or run the command again")

// sections are one view's facts about one layer. Each is read on first use.
type sections struct {
	// siblings has the suffixSet of each origin.
	siblings func() *facts.Words
	// ownSizes hold for as long as an origin's own files are the same, and gameSizes
	// for as long as all the containers are.
	ownSizes, gameSizes func() *facts.Sizes
}

func (g *Generator) sectionsOf(v *view) []sections {
	catalog := g.game.Catalog
	variant := sync.OnceValue(func() string {
		flags := v.Flags
		if v.Members != nil {
			flags = views.Flags() // other views add members
		}
		return catalog.SharedStamp() + catalog.ReleaseStamp() + g.game.Options.Stamp(flags)
	})
	all := make([]sections, len(catalog.Install.Layers))
	for layer := range all {
		all[layer] = sections{
			siblings: sync.OnceValue(func() *facts.Words {
				return catalog.Facts(layer).Words(v.Name, variant(), catalog.Install.Layers[layer].Source.Len())
			}),
			ownSizes: sync.OnceValue(func() *facts.Sizes { return catalog.Facts(layer).Sizes(v.Name+"-sizes", variant()) }),
			gameSizes: sync.OnceValue(func() *facts.Sizes {
				return catalog.Facts(layer).Sizes(v.Name+"-game-sizes", fmt.Sprint(variant(), g.gameHash()))
			}),
		}
	}
	return all
}

// sizeKey identifies a sibling by its suffix, or a member by its name. The path
// counts, since some packages take their name from it.
func (g *Generator) sizeKey(origin tree.Stored, part string) facts.Hash {
	key := g.game.Catalog.Fingerprint(origin).Text(part)
	for s := origin; s.Position() != 0; s = s.Parent() {
		key = key.Text(s.Name())
	}
	return key
}

// findSize returns a size with the section that holds it, or a nil section.
func (v *view) findSize(layer int, key facts.Hash) (facts.Size, *facts.Sizes) {
	if !v.ReadsGame {
		if size, known := v.layers[layer].ownSizes().Get(key); known {
			return size, v.layers[layer].ownSizes()
		}
	}
	if size, known := v.layers[layer].gameSizes().Get(key); known {
		return size, v.layers[layer].gameSizes()
	}
	return facts.Size{}, nil
}

// recordSize returns the size that stands: the first that was reported.
func (g *Generator) recordSize(v *view, f *views.File, part string, size facts.Size) (facts.Size, error) {
	layer := f.Stored.Layer()
	key := g.sizeKey(f.Stored, part)
	reported, section := v.findSize(layer, key)
	switch {
	case section != nil && reported.Bytes != size.Bytes:
		section.Discard()
		return size, ErrStaleSize
	case section != nil:
		return reported, nil
	case v.ReadsGame || v.Inputs != nil || f.ReadGame():
		v.layers[layer].gameSizes().Set(key, size)
	default:
		v.layers[layer].ownSizes().Set(key, size)
	}
	return size, nil
}

// KnownAttr implements tree.Generator.
func (g *Generator) KnownAttr(file tree.Generated) (tree.Attr, bool) {
	if h, found := g.held.Get(uint64(file.Node)); found {
		return h.content.Attr(), true
	}
	target, err := g.targetOf(file)
	if err != nil {
		return tree.Attr{}, false
	}
	if target.size > 0 {
		return tree.Attr{Size: target.size, ModTime: newest(time.Time{}, g.Inputs(file))}, true
	}
	size, section := target.view.findSize(file.Origin.Layer(), g.sizeKey(file.Origin, target.part))
	return tree.Attr{Size: size.Bytes, ModTime: time.Unix(0, size.UnixNano)}, section != nil
}
