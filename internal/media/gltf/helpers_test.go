package gltf_test

import (
	"math"
	"path"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/media/mesh"
)

// A subject is a mesh in its game.
type subject struct {
	job    *asset.Job
	pkg    *asset.Package
	export int
}

func subjectIn(t testing.TB, game asset.Resolver, f asset.File) subject {
	t.Helper()
	job := asset.NewLibrary(game, asset.Options{}).NewJob()
	p, err := job.Open(f)
	if err != nil {
		t.Fatal(err)
	}
	for export := range p.Exports {
		if mesh.IsMesh(p, export) {
			return subject{job, p, export}
		}
	}
	t.Fatalf("%s holds no mesh", f.Path)
	return subject{}
}

// fixtureGame opens a folder of the fixtures.
func fixtureGame(t testing.TB, source string) *assettest.Game {
	t.Helper()
	switch {
	case strings.HasPrefix(source, "ue5.8/"):
		return assettest.Open(t, path.Dir(source)+"/global.utoc", source+"/*.utoc")
	case strings.Contains(source, "-pak-"):
		return assettest.Open(t, source+"/*.pak")
	case strings.HasPrefix(source, "wild/"):
		return assettest.Open(t, source+"/*.utoc")
	}
	// A loose package is named after its place in the folder.
	game := assettest.Folder(t, source)
	for _, f := range game.Packages {
		if _, below, found := strings.Cut(f.Path, "/Content/"); found {
			game.Put("/Game/"+strings.TrimSuffix(below, ".uasset"), f)
		}
	}
	return game
}

func fixtureMesh(t testing.TB, source, name string) subject {
	t.Helper()
	game := fixtureGame(t, source)
	return subjectIn(t, game, game.Find(t, name))
}

func (s subject) open(options gltf.Options) (gltf.File, error) {
	return gltf.Open(s.job, s.pkg, s.export, options)
}

func (s subject) bytes(t testing.TB, options gltf.Options) []byte {
	t.Helper()
	file, err := s.open(options)
	if err != nil {
		t.Fatal(err)
	}
	return assettest.Bytes(t, file.SectionReader)
}

func (s subject) model(t testing.TB, options gltf.Options) *gltftest.Model {
	t.Helper()
	return gltftest.Parse(t, s.bytes(t, options))
}

func near(a, b []float64, tolerance float64) bool {
	for i := range min(len(a), len(b)) {
		if !(math.Abs(a[i]-b[i]) <= tolerance) {
			return false
		}
	}
	return len(a) == len(b)
}

func wantError(t testing.TB, err error, reason string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		t.Errorf("got the error %v, want one with %q", err, reason)
	}
}
