package diff

import (
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// The classes whose packages are reported with their bulk data, as one entry.
var (
	textureClasses = []string{
		"Texture2D", "TextureCube", "TextureCubeArray", "Texture2DArray", "VolumeTexture", "TextureLightProfile",
		"LightMapTexture2D", "ShadowMapTexture2D", "LightMapVirtualTexture2D", "VirtualTexture2D", "CurveLinearColorAtlas",
	}
	mediaClasses = slices.Concat(textureClasses, []string{"SoundWave", "AkMediaAsset", "StaticMesh", "SkeletalMesh"})
)

// hasClass reports whether a file is, on either side, a package of one of some classes.
func (r *run) hasClass(p pair, classes []string) bool {
	return slices.ContainsFunc(sides[:], func(side Side) bool {
		if !p.has(side) || !layout.IsPackage(r.stored(p, side)) {
			return false
		}
		catalog := r.games[side].Catalog
		class, err := catalog.Class(r.stored(p, side))
		return err == nil && catalog.IsA(class, classes...)
	})
}

// isConversion reports whether a generated entry is a picture, a sound or the like
// that stands for its whole origin.
func (c *comparison) isConversion(e *entry) bool {
	inFolder := strings.Count(e.path, "/") > strings.Count(c.path(c.head), "/")
	return !inFolder && !isBlueprintText(e.path) && !tree.HasSuffix(e.path, views.JSONSuffix)
}

func isBulk(e *entry) bool {
	_, ending, isSideFile := layout.SplitSideFile(e.path)
	return isSideFile && !tree.HasSuffix(ending, layout.ExportsEnding)
}

// take removes the entries that match from a list, and returns them.
func take(entries *[]*entry, matches func(*entry) bool) (taken []*entry) {
	for _, e := range *entries {
		if matches(e) {
			taken = append(taken, e)
		}
	}
	*entries = slices.DeleteFunc(*entries, matches)
	return taken
}

// compareAll reports a task's files, as few entries as show all that changed.
func (c *comparison) compareAll() {
	hasBytes := c.head.has(Old) && c.head.has(New) && c.scope.covers(c.name(c.head))
	c.isMedia = hasBytes && (slices.ContainsFunc(c.generated, c.isConversion) || c.hasClass(c.head, mediaClasses))
	if !c.isMedia {
		c.compareFiles(take(&c.own, isBulk))
	}
	var parts []string
	var err error
	if hasBytes && (c.isMedia || len(c.generated) > 0) {
		parts, err = c.differing(c.own)
		if err == nil && len(parts) == 0 && !c.reconvert {
			return // nothing that is made from equal bytes can differ
		}
	}
	switch {
	case c.document != nil:
		reported := c.compareAsset()
		if reported && len(parts) > 0 {
			take(&c.generated, c.isConversion)
		}
	case len(parts) > 0 && c.isMedia && c.scope.selects(c.path(c.head)):
		f := File{Path: c.path(c.head), Status: Changed, Parts: parts}
		f.noteParts()
		c.add(f)
		take(&c.generated, c.isConversion)
	case len(parts) > 0 && c.compareBlueprint(parts):
	default:
		c.compareFiles(c.own)
	}
	c.compareFiles(c.generated)
}

// compareBlueprint reports a Blueprint's text in place of its stored files, if
// that has changed, and returns whether it did.
func (c *comparison) compareBlueprint(parts []string) bool {
	for _, e := range take(&c.generated, func(e *entry) bool { return isBlueprintText(e.path) && e.inBoth() }) {
		if !c.scope.selects(e.path) {
			continue
		}
		if f, differs := c.compareFile(e); differs {
			f.Parts = parts
			c.add(f)
			return true
		}
	}
	return false
}

// noteParts names the stored files that differ, unless that is only the file itself.
func (f *File) noteParts() {
	names := make([]string, len(f.Parts))
	for i, part := range f.Parts {
		names[i] = path.Base(part)
	}
	slices.Sort(names)
	f.note(len(names) > 0 && !slices.Equal(f.Parts, []string{f.Path}), "stored files that differ: "+strings.Join(names, ", "))
}
