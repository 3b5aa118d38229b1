package tree

import (
	"context"
	"io/fs"
	"time"
)

// Attr is what stat shows.
type Attr struct {
	Size    int64
	ModTime time.Time
	IsDir   bool
	// Subdirs counts a directory's folders, or is -1 where that takes work.
	Subdirs int
}

// Stat returns a node's attributes, opening a generated file if need be.
func (t *Tree) Stat(ctx context.Context, n Node) (Attr, error) {
	if attr, known := t.KnownStat(n); known {
		return attr, nil
	}
	content, err := t.Open(ctx, n)
	if err != nil {
		return Attr{}, err
	}
	return content.Attr(), nil
}

// KnownStat is Stat where that takes no work.
func (t *Tree) KnownStat(n Node) (Attr, bool) {
	if space := n.space(); space >= firstLayerSpace && n == spaceRoot(space) {
		return Attr{ModTime: t.merged.layers[space-firstLayerSpace].Source.ModTime(), IsDir: true, Subdirs: -1}, true
	}
	s, err := t.Stored(n)
	switch {
	case err != nil || t.IsVolatile(n):
		return Attr{}, false
	case n.space() == metaSpace || n == packagesFolder:
		return Attr{ModTime: t.merged.Root().ModTime(), IsDir: true, Subdirs: -1}, true
	case s.IsDir():
		return Attr{ModTime: s.ModTime(), IsDir: true, Subdirs: t.subdirs(s)}, true
	case !n.IsGenerated():
		return Attr{Size: s.Size(), ModTime: s.ModTime()}, true
	}
	file := t.decode(n, s)
	if t.isFolder(file) {
		return Attr{ModTime: s.ModTime(), IsDir: true}, true
	}
	return t.generator.KnownAttr(file)
}

func (t *Tree) isFolder(g Generated) bool {
	return t.outputs[g.Output].IsFolder && g.Member == NoMember
}

func (t *Tree) subdirs(dir Stored) int {
	if len(t.folders) > 0 {
		return -1
	}
	return int(dir.directory().subdirs)
}

// Open returns a file's content. ctx has no bearing on later reads of it.
func (t *Tree) Open(ctx context.Context, n Node) (Content, error) {
	s, err := t.Stored(n)
	switch {
	case err != nil:
		return Content{}, err
	case t.IsVolatile(n):
		return t.meta.snapshot(), nil
	case s.IsDir(), n.IsGenerated() && t.isFolder(t.decode(n, s)):
		return Content{}, fs.ErrInvalid
	case n.IsGenerated():
		return t.generator.Open(ctx, t.decode(n, s))
	}
	return Content{Data: s.Reader(), ModTime: s.ModTime()}, nil
}

// ReadAt reads from a file that is not volatile, with no need to open it.
func (t *Tree) ReadAt(ctx context.Context, n Node, p []byte, off int64) (read int, err error) {
	defer Recover(&err)
	s, err := t.Stored(n)
	if err != nil {
		return 0, err
	}
	if n.IsGenerated() {
		return t.generator.ReadAt(ctx, t.decode(n, s), p, off)
	}
	return s.ReadAt(p, off)
}
