package texture

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/internal/asset"
)

// A shape says what a texture's slices are.
type shape uint8

const (
	// unknownShape is that of a class which is not one of the engine's textures.
	unknownShape shape = iota
	// flat is one image, or an array of them.
	flat
	// cube is also that of an array of cubes.
	cube
	volume
)

const (
	facesOfCube  = 6
	engineModule = "/Script/Engine"
	formatPrefix = "PF_"
	// maxSearchedExports bounds the exports of unknown classes that are searched
	// in one package.
	maxSearchedExports = 64
)

var shapesByClass = map[string]shape{
	"Texture2D": flat, "LightMapTexture2D": flat, "ShadowMapTexture2D": flat, "TextureLightProfile": flat,
	"CurveLinearColorAtlas": flat, "LightMapVirtualTexture2D": flat, "VirtualTexture2D": flat,
	"TextureCube": cube, "TextureCubeArray": cube, "Texture2DArray": flat, "VolumeTexture": volume,
}

// shapesByID lets a zen package be read without the game's global container.
var shapesByID = sync.OnceValue(func() map[asset.ObjectID]shape {
	shapes := map[asset.ObjectID]shape{}
	for class, shape := range shapesByClass {
		shapes[asset.ScriptID(engineModule, class)] = shape
	}
	return shapes
})

// classImport returns the class of an export that is no class's defaults, or nil.
func classImport(p *asset.Package, export int) *asset.Import {
	e := &p.Exports[export]
	if e.Class >= 0 || !p.InRange(e.Class) || e.Flags&asset.ObjectClassDefault != 0 {
		return nil
	}
	return &p.Imports[-1-e.Class]
}

func shapeOf(p *asset.Package, export int) shape {
	switch class := classImport(p, export); {
	case class == nil:
		return unknownShape
	case p.Zen != nil:
		return shapesByID()[class.ID]
	default:
		return shapesByClass[class.Name]
	}
}

func isFormatName(name string) bool { return strings.HasPrefix(name, formatPrefix) }

// Exports lists the textures of a package: those of the engine's classes, and
// top-level exports of other classes that prove to hold an entry. The error is
// an asset.ReadError.
func Exports(p *asset.Package) (exports []int, err error) {
	searchesLeft := 0
	if slices.ContainsFunc(p.Names, isFormatName) {
		searchesLeft = maxSearchedExports
	}
	for export := range p.Exports {
		if shapeOf(p, export) != unknownShape {
			exports = append(exports, export)
			continue
		}
		if searchesLeft == 0 || !p.Exports[export].TopLevel() {
			continue
		}
		searchesLeft--
		_, err := Read(p, export)
		if asset.IsReadError(err) {
			return nil, err
		}
		if !errors.Is(err, ErrNotTexture) {
			exports = append(exports, export)
		}
	}
	return exports, nil
}
