package mesh

import (
	"errors"
	"io"

	"github.com/uefs/uefs/internal/asset"
)

// MaxNanitePages bounds the pages of one mesh.
const MaxNanitePages = 1 << 16

var errPages = errors.New("its Nanite pages do not add up")

// Nanite is where a mesh's full detail lies.
type Nanite struct {
	// Release is one that lays the pages out as this mesh has them.
	Release asset.Release
	// Triangles is the count at full detail.
	Triangles int
	// The first RootPages of Pages lie in Root, and the rest in Streamed.
	Pages     []NanitePage
	RootPages int
	Root      *io.SectionReader
	Streamed  asset.Bulk
	// Dependencies holds page numbers. Each page has a run of them.
	Dependencies []uint32
	// IsAssembly is set for a mesh that is made of repeated parts.
	IsAssembly bool
}

// A NanitePage is a range of bytes that holds clusters of triangles.
type NanitePage struct {
	Offset, Size                  int64
	FirstDependency, Dependencies int
}

func (s *source) mayHaveNanite() bool { return s.pkg.Releases[0] >= 500 }

// nanite returns nil if the record is empty. The flags are those of the mesh.
func (t *trial) nanite(flags strip) *Nanite {
	if !t.strip().hasGeometry() {
		return nil
	}
	t.Skip(4) // flags
	n := &Nanite{Release: t.release, Streamed: t.Bulk(), Root: t.array(1), Pages: t.nanitePages()}
	if len(n.Pages) == 0 {
		t.require(n.Root.Size() == 0, errPages)
		return nil
	}
	// 5.3 writes this record as 5.4 does, but not the pages. Only 5.4 has the flag.
	if t.release == 503 || t.release == 504 {
		n.Release = 503
		if flags.global&cookOnlyDataGone != 0 {
			n.Release = 504
		}
	}
	t.skipNaniteHierarchy()
	n.Dependencies = t.naniteDependencies()
	if t.release >= 506 {
		n.IsAssembly = t.array(48).Size() > 0
		if t.release >= 507 {
			t.skipArray(4)
			t.skipArray(4)
		}
		if t.release >= 508 {
			t.skipArray(4)
		}
		t.Skip(28) // bounds
	}
	if t.release < 508 {
		t.skipArray(2) // imposter
	}
	n.RootPages = t.number()
	t.Skip(4) // precision of positions
	t.skipFrom(502, 4)
	n.Triangles = t.number()
	t.require(n.Triangles > 0 && n.pagesAddUp(), errPages)
	if !t.ok() {
		return nil
	}
	return n
}

func (t *trial) nanitePages() []NanitePage {
	pages := make([]NanitePage, t.records(20, MaxNanitePages))
	for i := range pages {
		page := NanitePage{Offset: int64(t.U32()), Size: int64(t.U32())}
		t.Skip(4) // size in memory
		page.FirstDependency = t.number()
		if t.release >= 503 {
			page.Dependencies = int(t.U16())
			t.Skip(2)
		} else {
			page.Dependencies = t.number()
			t.Skip(4)
		}
		pages[i] = page
	}
	return pages
}

func (t *trial) skipNaniteHierarchy() {
	switch {
	case t.release >= 508:
		t.skipArray(240)
	case t.release == 507:
		t.skipArray(224)
	default:
		t.skipArray(208)
	}
	t.skipArray(4) // its roots
}

func (t *trial) naniteDependencies() []uint32 {
	pages := make([]uint32, t.records(2, 16*MaxNanitePages))
	for i := range pages {
		if t.release >= 507 {
			pages[i] = uint32(t.U16())
		} else {
			pages[i] = t.U32()
		}
	}
	return pages
}

// pagesAddUp proves the layout: the root pages fill their data, and no others overlap.
func (n *Nanite) pagesAddUp() bool {
	if n.RootPages < 1 || n.RootPages > len(n.Pages) {
		return false
	}
	for _, page := range n.Pages {
		if page.FirstDependency+page.Dependencies > len(n.Dependencies) {
			return false
		}
	}
	rootEnd, rootInOrder := endOf(n.Pages[:n.RootPages])
	_, streamedInOrder := endOf(n.Pages[n.RootPages:])
	return rootInOrder && streamedInOrder && rootEnd == n.Root.Size()
}

func endOf(pages []NanitePage) (end int64, inOrder bool) {
	for _, page := range pages {
		if page.Offset < end {
			return 0, false
		}
		end = page.Offset + page.Size
	}
	return end, true
}
