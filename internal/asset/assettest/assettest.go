// Package assettest gives tests a game to resolve references in, made of fixture
// containers or of bytes.
package assettest

import (
	"bytes"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/tree"
)

// A Game is an asset.Resolver. What is added later wins.
type Game struct {
	// Packages lists every copy, in the order added.
	Packages []asset.File
	byID     map[uint64]asset.File
	global   map[uint8]asset.File
	headers  []asset.File
	// sideFiles are by path, in lower case.
	sideFiles map[string]asset.File
}

var lastKey atomic.Uint64

// File returns bytes as a file with a key of its own.
func File(path string, data []byte) asset.File {
	return asset.File{Key: lastKey.Add(1), Path: path, Main: Section(data), ModTime: time.Unix(1, 0)}
}

// Section returns a reader of data.
func Section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

// Bytes returns all that a reader holds.
func Bytes(t testing.TB, r *io.SectionReader) []byte {
	t.Helper()
	data, err := io.ReadAll(io.NewSectionReader(r, 0, r.Size()))
	if err != nil || int64(len(data)) != r.Size() {
		t.Fatalf("read %d of %d bytes: %v", len(data), r.Size(), err)
	}
	return data
}

// Loose returns a fixture as a file.
func Loose(t testing.TB, rel string) asset.File {
	t.Helper()
	return File(rel, fixture.Read(t, rel))
}

// New returns a game that holds the given packages.
func New(packages ...asset.File) *Game {
	g := &Game{byID: map[uint64]asset.File{}, global: map[uint8]asset.File{}, sideFiles: map[string]asset.File{}}
	for _, f := range packages {
		g.Add(f)
	}
	return g
}

// Add makes a package findable by its own name, if it parses.
func (g *Game) Add(f asset.File) {
	g.Packages = append(g.Packages, f)
	if p, err := asset.Parse(f, 0); err == nil {
		g.byID[asset.PackageID(p.Name)] = f
	}
}

// AddSideFile adds a .ubulk or the like, for the package whose path has its stem.
func (g *Game) AddSideFile(f asset.File) { g.sideFiles[strings.ToLower(f.Path)] = f }

// Put makes a file the package of a name, whatever it holds.
func (g *Game) Put(name string, f asset.File) { g.byID[asset.PackageID(name)] = f }

// SetGlobal sets a chunk of the global container.
func (g *Game) SetGlobal(chunkType uint8, f asset.File) { g.global[chunkType] = f }

// AddHeader adds a container header.
func (g *Game) AddHeader(f asset.File) { g.headers = slices.Insert(g.headers, 0, f) }

// WithoutPackages returns the game with only its global tables and headers.
func (g *Game) WithoutPackages() *Game {
	return &Game{byID: map[uint64]asset.File{}, global: g.global, headers: g.headers}
}

// Find returns the winning package whose file has a name, less its extension.
func (g *Game) Find(t testing.TB, stem string) asset.File {
	t.Helper()
	for _, f := range slices.Backward(g.Packages) {
		if strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)) == stem {
			return f
		}
	}
	t.Fatalf("no package %s", stem)
	return asset.File{}
}

// Open returns a game of the fixture containers that the patterns match.
func Open(t testing.TB, patterns ...string) *Game {
	t.Helper()
	var keys container.Keys
	for _, folder := range []string{"ue5.8", "mk1-shaped"} {
		if err := keys.Add(fixture.Key(t, folder)); err != nil {
			t.Fatal(err)
		}
	}
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(fixture.Path(t, pattern))
		if err != nil || len(matches) == 0 {
			t.Fatalf("no fixture matches %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	g := New()
	for i, result := range container.Open(paths, container.Options{Keys: &keys}) {
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		t.Cleanup(func() { result.Container.Close() })
		g.addContainer(t, result.Container, i+1)
	}
	return g
}

type listing map[string]int

func (l listing) File(dir string, name []byte, file int) {
	l[strings.TrimLeft(path.Join(dir, string(name)), "./")] = file
}

func (listing) Deleted(string, []byte) {}

func (g *Game) addContainer(t testing.TB, c *container.Container, origin int) {
	file := func(path string, number int) asset.File {
		return asset.File{Key: lastKey.Add(1), Origin: origin, Path: path, Main: tree.Reader(c, number), ModTime: time.Unix(int64(origin), 0)}
	}
	paths, numbers := map[int]string{}, listing{}
	if err := c.List(numbers); err != nil {
		t.Fatal(err)
	}
	for path, number := range numbers {
		paths[number] = path
	}
	for number := range c.Len() {
		f := file(paths[number], number)
		chunk, _ := c.Chunk(number)
		switch extension := path.Ext(f.Path); {
		case chunk.Kind == container.ChunkGlobal:
			g.SetGlobal(chunk.Type, f)
		case chunk.Kind == container.ChunkContainerHeader:
			g.AddHeader(f)
		case extension == ".uasset" || extension == ".umap":
			if exports, found := numbers[strings.TrimSuffix(f.Path, extension)+".uexp"]; found {
				f.Exports = tree.Reader(c, exports)
			}
			g.Add(f)
		case isSideFile(f.Path):
			g.AddSideFile(f)
		}
	}
}

func isSideFile(name string) bool { return path.Ext(name) == ".ubulk" || path.Ext(name) == ".uptnl" }

// SideFile implements asset.SideFiles.
func (g *Game) SideFile(of asset.File, ending string) (asset.File, bool) {
	f, found := g.sideFiles[strings.ToLower(strings.TrimSuffix(of.Path, path.Ext(of.Path))+ending)]
	return f, found
}

// PackageByID implements asset.Resolver.
func (g *Game) PackageByID(id uint64) (asset.File, bool) {
	f, found := g.byID[id]
	return f, found
}

// PackageByName implements asset.Resolver.
func (g *Game) PackageByName(name string) (asset.File, bool) {
	return g.PackageByID(asset.PackageID(name))
}

// GlobalChunk implements asset.Resolver.
func (g *Game) GlobalChunk(chunkType uint8) (asset.File, bool) {
	f, found := g.global[chunkType]
	return f, found
}

// ContainerHeaders implements asset.Resolver.
func (g *Game) ContainerHeaders() []asset.File { return g.headers }

// Translations implements asset.Resolver.
func (g *Game) Translations(string) []asset.File { return nil }
