package uefs

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/uefs/uefs/internal/tree"
)

var (
	_ fs.StatFS    = (*FS)(nil)
	_ fs.ReadDirFS = (*FS)(nil)

	errIsDir  = errors.New("is a directory")
	errNotDir = errors.New("not a directory")
)

func pathError(op, name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func (f *FS) find(op, name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, pathError(op, name, fs.ErrInvalid)
	}
	found, err := f.game.Tree.Find(name)
	return entry{f.game.Tree, found}, pathError(op, name, err)
}

// Open opens a file or a directory. A generated file is made at this point.
func (f *FS) Open(name string) (fs.File, error) {
	e, err := f.find("open", name)
	if err != nil {
		return nil, err
	}
	if e.IsDir() {
		return &directory{entry: e, path: name}, nil
	}
	content, err := e.tree.Open(e.found.Node)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	// Content is shared, so each file needs a position of its own.
	return &file{io.NewSectionReader(content.Data, 0, content.Data.Size()), fileInfo{e.Name(), content.Attr()}}, nil
}

// Stat gives a file's true size, which for a generated file means making it.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	e, err := f.find("stat", name)
	if err != nil {
		return nil, err
	}
	return e.Info()
}

// ReadDir lists a directory, sorted by name. It generates no file.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	e, err := f.find("readdir", name)
	if err != nil {
		return nil, err
	}
	entries, err := e.children()
	return entries, pathError("readdir", name, err)
}

type entry struct {
	tree  *tree.Tree
	found tree.Entry
}

func (e entry) Name() string      { return e.found.Name }
func (e entry) IsDir() bool       { return e.found.IsDir }
func (e entry) Type() fs.FileMode { return modeOf(e.IsDir()).Type() }
func (e entry) String() string    { return fs.FormatDirEntry(e) }

func (e entry) Info() (fs.FileInfo, error) {
	attr, err := e.tree.Stat(e.found.Node)
	if err != nil {
		return nil, pathError("stat", e.tree.Path(e.found.Node), err)
	}
	return fileInfo{e.Name(), attr}, nil
}

func (e entry) children() ([]fs.DirEntry, error) {
	if !e.IsDir() {
		return nil, errNotDir
	}
	found, err := e.tree.Entries(e.found.Node)
	slices.SortFunc(found, func(a, b tree.Entry) int { return strings.Compare(a.Name, b.Name) })
	entries := make([]fs.DirEntry, len(found))
	for i := range found {
		entries[i] = entry{e.tree, found[i]}
	}
	return entries, err
}

func modeOf(isDir bool) fs.FileMode {
	if isDir {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type fileInfo struct {
	name string
	attr tree.Attr
}

func (i fileInfo) Name() string       { return i.name }
func (i fileInfo) Size() int64        { return i.attr.Size }
func (i fileInfo) Mode() fs.FileMode  { return modeOf(i.attr.IsDir) }
func (i fileInfo) ModTime() time.Time { return i.attr.ModTime }
func (i fileInfo) IsDir() bool        { return i.attr.IsDir }
func (i fileInfo) Sys() any           { return nil }
func (i fileInfo) String() string     { return fs.FormatFileInfo(i) }

type file struct {
	*io.SectionReader
	info fileInfo
}

func (f *file) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *file) Close() error               { return nil }

type directory struct {
	entry  entry
	path   string
	listed bool
	unread []fs.DirEntry
}

func (d *directory) Stat() (fs.FileInfo, error) { return d.entry.Info() }
func (d *directory) Close() error               { return nil }
func (d *directory) Read([]byte) (int, error)   { return 0, pathError("read", d.path, errIsDir) }

func (d *directory) ReadDir(n int) (entries []fs.DirEntry, err error) {
	if !d.listed {
		if d.unread, err = d.entry.children(); err != nil {
			return nil, pathError("readdir", d.path, err)
		}
		d.listed = true
	}
	if n > 0 && len(d.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.unread) {
		n = len(d.unread)
	}
	entries, d.unread = d.unread[:n:n], d.unread[n:]
	return entries, nil
}
