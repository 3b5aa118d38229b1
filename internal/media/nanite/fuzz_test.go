package nanite_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/media/nanite"
)

// A sample is a real mesh's first pages, all moved among the root pages.
type sample struct {
	record mesh.Nanite
	pages  []byte
}

func sampleOf(t testing.TB, game *assettest.Game, name string) sample {
	const mostPages = 2
	job := asset.NewLibrary(game, asset.Options{}).NewJob()
	p, err := job.Open(game.Find(t, name))
	if err != nil {
		t.Fatal(err)
	}
	export, _ := p.FindExport(name)
	m, err := mesh.Read(job, p, export, nil)
	if err != nil {
		t.Fatal(err)
	}
	streamed, err := job.OpenBulk(p, m.Nanite.Streamed)
	if err != nil {
		t.Fatal(err)
	}
	s := sample{record: *m.Nanite}
	s.record.Pages = s.record.Pages[:min(len(s.record.Pages), mostPages)]
	for i, page := range s.record.Pages {
		holder := streamed
		if i < s.record.RootPages {
			holder = s.record.Root
		}
		s.record.Pages[i].Offset = int64(len(s.pages))
		s.pages = append(s.pages, assettest.Bytes(t, io.NewSectionReader(holder, page.Offset, page.Size))...)
	}
	s.record.RootPages = len(s.record.Pages)
	s.record.Streamed = asset.Bulk{}
	return s
}

func (s sample) open(pages []byte) (*mesh.Geometry, error) {
	s.record.Root = assettest.Section(pages)
	return nanite.Open(nil, nil, &s.record)
}

func TestOlderPagesAndAssembliesAreRefused(t *testing.T) {
	whole := sampleOf(t, assettest.Folder(t, "meshes/5.6"), "Amanita")
	if _, err := whole.open(whole.pages); err != nil {
		t.Fatal(err)
	}
	old, assembly, miscounted := whole, whole, whole
	old.record.Release = 503
	assembly.record.IsAssembly = true
	miscounted.record.Triangles = 356
	for reason, s := range map[string]sample{"before Unreal 5.4": old, "Nanite assembly": assembly, "hold 352 triangles and should hold 356": miscounted} {
		if _, err := s.open(s.pages); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got the error %v, want one with %q", err, reason)
		}
	}
}

func FuzzPages(f *testing.F) {
	samples := []sample{
		sampleOf(f, assettest.Folder(f, "meshes/5.6"), "Amanita"),
		sampleOf(f, assettest.OpenSet(f, "5.8 tagged"), "SM_Nanite"),
	}
	for number, s := range samples {
		f.Add(uint8(number), s.pages)
	}
	f.Fuzz(func(t *testing.T, number uint8, pages []byte) {
		g, err := samples[int(number)%len(samples)].open(pages)
		if err != nil || g.Positions(0, make([]mesh.Vector, g.Vertices)) != nil {
			return
		}
		for _, uvs := range g.UVs {
			if err := uvs(0, make([][2]float32, g.Vertices)); err != nil {
				t.Fatalf("the pages gave positions, and then %v", err)
			}
		}
		for _, section := range g.Sections {
			indices := make([]uint32, 3*section.Triangles)
			if err := section.Indices(0, indices); err != nil || int(slices.Max(indices)) >= g.Vertices {
				t.Fatalf("the indices go up to %d, of %d vertices: %v", slices.Max(indices), g.Vertices, err)
			}
		}
	})
}
