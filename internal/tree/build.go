package tree

import (
	"fmt"
	"strings"

	"github.com/uefs/uefs/internal/parallel"
)

// A Report holds what merging found wrong or doubtful.
type Report struct {
	Gaps     []Gap
	Warnings []error
}

// Merge lays layers over each other; later ones win. It fails only when they
// exceed the limits of an index.
func Merge(layers []Layer) (*Index, Report, error) {
	if len(layers) > maxLayers {
		return nil, Report{}, fmt.Errorf("%d containers are more than the %d that one tree can hold; name a smaller folder", len(layers), maxLayers)
	}
	listings := make([]*listing, len(layers))
	errs := make([]error, len(layers))
	parallel.For(len(layers), func(i int) {
		if !layers[i].Unmerged {
			listings[i] = newListing(layers[i].Source.Len())
			errs[i] = layers[i].Source.List(listings[i])
		}
	})
	var report Report
	for i, l := range listings {
		switch {
		case errs[i] != nil:
			listings[i] = nil
			report.Gaps = append(report.Gaps, Gap{Container: layers[i].Name, Err: errs[i]})
		case l != nil && l.refused > 0:
			report.Gaps = append(report.Gaps, Gap{Container: layers[i].Name, Err: fmt.Errorf(
				"%s: left out %d unsafe or unusable path(s), such as %w; get an intact copy from its author",
				layers[i].Name, l.refused, l.firstRefusal)})
		}
	}
	b := builder{layers: layers, listings: listings}
	index, err := b.build()
	report.Warnings = b.warnings()
	return index, report, err
}

// alone indexes one of the layers by itself, with its unnamed files.
func alone(layers []Layer, which int) (*Index, error) {
	source := layers[which].Source
	l := newListing(source.Len())
	if err := source.List(l); err != nil {
		return nil, err
	}
	l.addUnnamed(source)
	b := builder{layers: layers, listings: make([]*listing, len(layers))}
	b.listings[which] = l
	return b.build()
}

type builder struct {
	layers   []Layer
	listings []*listing
	drafts   []draft
	byName   map[draftKey]uint32
}

// A draft is a directory while the index is being built.
type draft struct {
	name    string
	parent  uint32
	subdirs []uint32
	// children are first every claim to a file name, then the winners.
	children []claim
	clashes  clashes
}

type draftKey struct {
	parent uint32
	folded string
}

// A claim is one layer's file, delete record or directory under some name.
type claim struct {
	name  string
	ref   int32
	layer uint16
	isDir bool
}

func (b *builder) build() (*Index, error) {
	if err := b.gather(); err != nil {
		return nil, err
	}
	parallel.For(len(b.drafts), func(i int) { b.chooseWinners(&b.drafts[i]) })
	// Drafts follow their parents, so going backwards completes subdirectories first.
	for i := len(b.drafts) - 1; i >= 0; i-- {
		b.addSubdirs(&b.drafts[i])
	}
	return b.flatten()
}

var errTooManyFiles = fmt.Errorf("the sources hold more than %d files and folders, or 4 GiB of names; open fewer at once", maxEntries)

// gather deals every listed file to its directory's draft.
func (b *builder) gather() error {
	b.drafts, b.byName = []draft{{}}, map[draftKey]uint32{}
	draftOf := make([][]uint32, len(b.listings))
	total := 0
	for layer, l := range b.listings {
		if l == nil {
			continue
		}
		for _, dir := range l.dirs {
			draftOf[layer] = append(draftOf[layer], b.draftFor(dir))
			if len(b.drafts) > maxDirs {
				return fmt.Errorf("%s: brings the tree past %d folders; leave it out", b.layers[layer].Name, maxDirs)
			}
		}
		total += len(l.files)
	}
	if total+len(b.drafts) > maxEntries {
		return errTooManyFiles
	}
	counts := make([]int, len(b.drafts))
	b.eachFile(func(layer int, f listedFile) { counts[draftOf[layer][f.dir]]++ })
	claims := make([]claim, total)
	for i, count := range counts {
		b.drafts[i].children = claims[:0:count]
		claims = claims[count:]
	}
	b.eachFile(func(layer int, f listedFile) {
		d := &b.drafts[draftOf[layer][f.dir]]
		d.children = append(d.children, claim{name: b.listings[layer].name(f), ref: f.number, layer: uint16(layer)})
	})
	return nil
}

func (b *builder) eachFile(visit func(layer int, f listedFile)) {
	for layer, l := range b.listings {
		if l != nil {
			for _, f := range l.files {
				visit(layer, f)
			}
		}
	}
}

func (b *builder) draftFor(dir string) uint32 {
	var at uint32
	if dir == "" {
		return at
	}
	for name := range strings.SplitSeq(dir, "/") {
		key := draftKey{at, Fold(name)}
		child, known := b.byName[key]
		if !known {
			child = uint32(len(b.drafts))
			b.byName[key] = child
			b.drafts[at].subdirs = append(b.drafts[at].subdirs, child)
			b.drafts = append(b.drafts, draft{name: name, parent: at})
		}
		at = child
	}
	return at
}

// flatten lays the drafts out breadth first, which keeps siblings adjacent.
func (b *builder) flatten() (*Index, error) {
	entries, dirs, nameBytes := 1, 1, int64(0)
	for i := range b.drafts {
		for _, c := range b.drafts[i].children {
			entries++
			nameBytes += int64(len(c.name))
			if c.isDir {
				dirs++
			}
		}
	}
	if nameBytes >= 1<<32 {
		return nil, errTooManyFiles
	}
	x := &Index{layers: b.layers, entries: make([]entry, 1, entries), dirs: make([]directory, dirs)}
	x.entries[0] = entry{isDir: true, layer: b.newestLayer(b.drafts[0].children)}
	names := make([]byte, 0, nameBytes)
	type queued struct{ draft, at uint32 }
	queue := append(make([]queued, 0, dirs), queued{})
	for i := 0; i < len(queue); i++ {
		children := b.drafts[queue[i].draft].children
		x.dirs[i].first, x.dirs[i].count = uint32(len(x.entries)), uint32(len(children))
		for _, c := range children {
			e := entry{uint32(len(names)), queue[i].at, uint32(c.ref), c.layer, uint8(len(c.name)), c.isDir}
			if c.isDir {
				e.ref = uint32(len(queue))
				queue = append(queue, queued{uint32(c.ref), uint32(len(x.entries))})
				x.dirs[i].subdirs++
			}
			x.entries = append(x.entries, e)
			names = append(names, c.name...)
		}
	}
	x.names = asString(names)
	return x, nil
}

func (b *builder) newestLayer(claims []claim) uint16 {
	var newest uint16
	for i, c := range claims {
		if i == 0 || c.layer != newest && b.layers[c.layer].Source.ModTime().After(b.layers[newest].Source.ModTime()) {
			newest = c.layer
		}
	}
	return newest
}

func (b *builder) pathOf(d *draft, name string) string {
	for ; d != &b.drafts[0]; d = &b.drafts[d.parent] {
		name = d.name + "/" + name
	}
	return name
}
