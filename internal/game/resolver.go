package game

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

// resolver lets a package reach the rest of the merged tree.
type resolver struct {
	game    *Game
	global  *Container
	layout  *layout
	headers func() []asset.File
	// translations gives the .locres files of each folded culture.
	translations func() map[string][]tree.Stored
}

func (r *resolver) attach(index *tree.Index) {
	r.layout = newLayout(index, r.game.layers)
	r.headers = sync.OnceValue(r.findHeaders)
	r.translations = sync.OnceValue(r.findTranslations)
}

// The parts of an asset.File's Key, above the file's number.
const (
	keyLayerShift   = 31
	keyExportsShift = 46
	keyReadOnce     = 1 << 61
	keyGlobal       = 1 << 62
	keyMappings     = 1 << 63
)

func fileKey(layer, number int) uint64 { return uint64(layer)<<keyLayerShift | uint64(number) }

// exportsOf finds a legacy package's .uexp, which a patch may hold alone.
func (r *resolver) exportsOf(s tree.Stored) (tree.Stored, bool) {
	if _, isChunk := chunkOf(r.game.layers, s); isChunk || !isPackage(s) {
		return tree.Stored{}, false
	}
	exports, found := s.Sibling(".uexp")
	if !found {
		if merged, ok := r.layout.index.Root().Find(s.Path()); ok && merged != s && !merged.IsDir() {
			return merged.Sibling(".uexp") // s is in its container's own tree
		}
	}
	return exports, found
}

// file joins a stored asset to its .uexp.
func (r *resolver) file(s tree.Stored) asset.File {
	f := asset.File{Key: fileKey(s.Layer(), s.Number()), Origin: s.Layer() + 1, Path: s.Path(), Main: s.Reader(), ModTime: s.ModTime()}
	if exports, found := r.exportsOf(s); found {
		f.Key |= uint64(exports.Layer()+1) << keyExportsShift
		if f.Exports = exports.Reader(); exports.ModTime().After(f.ModTime) {
			f.ModTime = exports.ModTime()
		}
	}
	return f
}

// glance is file for a look at the header that is not worth caching blocks for.
func (r *resolver) glance(s tree.Stored) asset.File {
	f := r.file(s)
	if c := r.game.layers[s.Layer()].chunks; c != nil {
		f.Key |= keyReadOnce
		f.Main = io.NewSectionReader(readOnce{c, s.Number()}, 0, f.Main.Size())
	}
	return f
}

type readOnce struct {
	container *container.Container
	number    int
}

func (r readOnce) ReadAt(p []byte, off int64) (int, error) {
	return r.container.ReadOnce(r.number, p, off)
}

func (r *resolver) byID(id uint64) (tree.Stored, bool) {
	s, found := r.layout.byChunkID(id)
	if loose, ok := r.layout.looseIDs()[id]; ok && (!found || loose.Layer() > s.Layer()) {
		return loose, true
	}
	return s, found
}

func (r *resolver) PackageByID(id uint64) (asset.File, bool) {
	if s, found := r.byID(id); found {
		return r.file(s), true
	}
	return asset.File{}, false
}

func (r *resolver) PackageByName(name string) (asset.File, bool) {
	// The path is quick and nearly always right; the id also finds a plugin whose
	// folder has another name, and a loose package laid over the game.
	s, found := r.layout.byPath(name)
	if !found {
		s, found = r.byID(asset.PackageID(name))
	}
	if !found {
		s, found = r.layout.byTail(name)
	}
	if !found {
		return asset.File{}, false
	}
	return r.file(s), true
}

func chunkFile(c *Container, key uint64, origin, number int) asset.File {
	return asset.File{Key: key, Origin: origin, Path: c.Path, Main: tree.Reader(c.Source, number), ModTime: c.Source.ModTime()}
}

func (r *resolver) GlobalChunk(chunkType uint8) (asset.File, bool) {
	if r.global != nil {
		for number := range r.global.chunks.Len() {
			if chunk, ok := r.global.chunks.Chunk(number); ok && chunk.Type == chunkType && chunk.ID == 0 {
				return chunkFile(r.global, keyGlobal|uint64(number), 0, number), true
			}
		}
	}
	return asset.File{}, false
}

func (r *resolver) ContainerHeaders() []asset.File { return r.headers() }

func (r *resolver) findHeaders() (headers []asset.File) {
	for layer, c := range slices.Backward(r.game.layers) {
		if c.chunks == nil {
			continue
		}
		for number := range c.chunks.Len() {
			chunk, ok := c.chunks.Chunk(number)
			if !ok {
				break
			}
			if chunk.Kind == container.ChunkContainerHeader {
				headers = append(headers, chunkFile(c, fileKey(layer, number), layer+1, number))
			}
		}
	}
	return headers
}

func foldCulture(code string) string { return strings.ReplaceAll(tree.Fold(code), "_", "-") }

// findTranslations puts the game's own files before the engine's.
func (r *resolver) findTranslations() map[string][]tree.Stored {
	byCulture, index := map[string][]tree.Stored{}, r.layout.index
	for _, ofEngine := range []bool{false, true} {
		for position := range index.Len() {
			s := index.At(position)
			if !s.IsDir() && tree.HasSuffix(s.Name(), ".locres") && strings.HasPrefix(tree.Fold(s.Path()), "engine/") == ofEngine {
				culture := foldCulture(s.Parent().Name())
				byCulture[culture] = append(byCulture[culture], s)
			}
		}
	}
	return byCulture
}

// Translations falls back as the engine does: de-AT, then de. A bare language
// that the game has only for regions takes those.
func (r *resolver) Translations(lang string) (files []asset.File) {
	var found []tree.Stored
	for code := foldCulture(lang); code != ""; code = code[:max(strings.LastIndexByte(code, '-'), 0)] {
		found = append(found, r.translations()[code]...)
	}
	if len(found) == 0 {
		for _, culture := range slices.Sorted(maps.Keys(r.translations())) {
			if strings.HasPrefix(culture, foldCulture(lang)+"-") {
				found = append(found, r.translations()[culture]...)
			}
		}
	}
	for _, s := range found {
		files = append(files, r.file(s))
	}
	return files
}

// checkLanguage warns where source text would otherwise pass for a translation.
func (r *resolver) checkLanguage(lang string) {
	if lang == "" || len(r.Translations(lang)) > 0 {
		return
	}
	remedy := "the sources hold no .locres file; add the game's .pak files"
	if cultures := slices.Sorted(maps.Keys(r.translations())); len(cultures) > 0 {
		remedy = "choose from " + strings.Join(cultures, ", ")
	}
	r.game.warn(fmt.Errorf("--lang %s: no such translation, so text stays as written; %s", lang, remedy))
}
