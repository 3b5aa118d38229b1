package texture

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/value"
)

const (
	spriteModule = "/Script/Paper2D"
	spriteClass  = "PaperSprite"
	// propertiesBudget bounds the decoded properties of a sprite, and of its sheet.
	propertiesBudget = 16 << 20
)

var spriteID = asset.ScriptID(spriteModule, spriteClass)

var (
	errNoSheet     = errors.New("it names no texture")
	errSheetAbsent = errors.New("its texture is in none of the sources, or cannot be read")
)

// IsSprite reports whether an export is a Paper2D sprite.
func IsSprite(p *asset.Package, export int) bool {
	class := classImport(p, export)
	return class != nil && (class.ID == spriteID || class.Name == spriteClass)
}

// A NewReader returns a decoder of a package's properties that decodes at most limit bytes.
type NewReader func(p *asset.Package, limit int) *property.Reader

// Sprite returns the rectangle that a sprite cuts from its sheet. A sprite is all
// properties, so an unversioned one needs a reader that has mappings.
func Sprite(job *asset.Job, p *asset.Package, export int, newReader NewReader) (Level, error) {
	properties, err := newReader.properties(p, export)
	if err != nil {
		return Level{}, err
	}
	reference := spriteField(properties, "SourceTexture")
	if reference == nil || reference[0].Kind == value.Null {
		return Level{}, errNoSheet
	}
	home, sheetExport, found := job.Locate(p, int32(reference[0].Bits))
	if err := job.Err(); err != nil {
		return Level{}, err
	}
	if !found || reference[0].Kind != value.Object {
		return Level{}, errSheetAbsent
	}
	sheet, err := Read(home, sheetExport)
	var level Level
	if err == nil {
		level, err = sheet.Largest(job)
	}
	if err != nil {
		return Level{}, fmt.Errorf("its texture, %s: %w", home.Name, err)
	}

	// The rectangle is in pixels of the sheet as it was imported, before any limit on its size.
	imported := pair{float64(sheet.fullWidth), float64(sheet.fullHeight)}
	sheetProperties, err := newReader.properties(home, sheetExport)
	if asset.IsReadError(err) {
		return Level{}, err
	}
	if err == nil {
		stated := pairIn(sheetProperties.Field("ImportedSize"))
		imported = pair{max(imported.x, stated.x), max(imported.y, stated.y)}
	}
	corner := pairIn(spriteField(properties, "SourceUV"))
	size := pairIn(spriteField(properties, "SourceDimension"))
	left, right := scaleSpan(corner.x, size.x, imported.x, level.Width)
	top, bottom := scaleSpan(corner.y, size.y, imported.y, level.Height)
	if left >= right || top >= bottom {
		return Level{}, fmt.Errorf("its rectangle, %g × %g at %g, %g, is not on its texture", size.x, size.y, corner.x, corner.y)
	}
	level.Picture = level.Crop(image.Rect(left, top, right, bottom))
	return level, nil
}

func (newReader NewReader) properties(p *asset.Package, export int) (value.Value, error) {
	decoded, err := newReader(p, propertiesBudget).Export(export, asset.NoTable)
	if err != nil {
		return nil, err
	}
	return decoded.Properties, decoded.Stopped
}

// spriteField also finds the names of older releases, which lack "Baked".
func spriteField(properties value.Value, name string) value.Value {
	if baked := properties.Field("Baked" + name); baked != nil {
		return baked
	}
	return properties.Field(name)
}

type pair struct{ x, y float64 }

// pairIn reads a struct of X and Y. An absent one is 0, 0.
func pairIn(v value.Value) pair {
	if v == nil {
		return pair{}
	}
	return pair{numberIn(v.Field("X")), numberIn(v.Field("Y"))}
}

func numberIn(v value.Value) float64 {
	switch {
	case v == nil:
		return 0
	case v[0].Kind == value.Float32 || v[0].Kind == value.Float64:
		return v[0].Float()
	}
	return float64(int64(v[0].Bits))
}

// scaleSpan returns the pixels of a picture that a span of the imported sheet
// touches. They are none if it misses the sheet.
func scaleSpan(start, length, imported float64, shown int) (from, to int) {
	if overlaps := length > 0 && imported > 0 && start < imported && start+length > 0; !overlaps {
		return 0, 0
	}
	scale := float64(shown) / imported
	return int(max(0, math.Floor(start*scale))), int(min(float64(shown), math.Ceil((start+length)*scale)))
}
