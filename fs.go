package uefs

import (
	"cmp"
	"context"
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

func (f *FS) find(op, name string) (entry, error) {
	if !fs.ValidPath(name) {
		return entry{}, pathError(op, name, fs.ErrInvalid)
	}
	if f.ctx.Err() != nil {
		return entry{}, pathError(op, name, context.Cause(f.ctx))
	}
	found, err := f.game.Tree.Find(name)
	return entry{f, found}, pathError(op, name, err)
}

// Open opens a file or a directory. A generated file is made at this point, or
// range by range as it is read.
func (f *FS) Open(name string) (fs.File, error) {
	defer f.warnings.deliver()
	e, err := f.find("open", name)
	if err != nil {
		return nil, err
	}
	if e.IsDir() {
		return &directory{entry: e, path: name}, nil
	}
	content, err := f.game.Tree.Open(f.ctx, e.found.Node)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	data := contentReader{f, name, content.Data}
	return &file{io.NewSectionReader(data, 0, content.Data.Size()), fileInfo{e, content.Attr()}}, nil
}

// Stat gives a file's true size, which for some generated files means making them.
// The result's Sys method returns a *[FileDetails].
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	defer f.warnings.deliver()
	e, err := f.find("stat", name)
	if err != nil {
		return nil, err
	}
	return e.Info()
}

// ReadDir lists a directory, sorted by name. It generates no file.
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	defer f.warnings.deliver()
	e, err := f.find("readdir", name)
	if err != nil {
		return nil, err
	}
	entries, err := e.children()
	return entries, pathError("readdir", name, err)
}

type entry struct {
	fs    *FS
	found tree.Entry
}

func (e entry) Name() string      { return e.found.Name }
func (e entry) IsDir() bool       { return e.found.IsDir }
func (e entry) Type() fs.FileMode { return modeOf(e.IsDir()).Type() }
func (e entry) String() string    { return fs.FormatDirEntry(e) }

func (e entry) Info() (fs.FileInfo, error) {
	defer e.fs.warnings.deliver()
	attr, err := e.fs.game.Tree.Stat(e.fs.ctx, e.found.Node)
	if err != nil {
		return nil, pathError("stat", e.fs.game.Tree.Path(e.found.Node), err)
	}
	return fileInfo{e, attr}, nil
}

func (e entry) children() ([]fs.DirEntry, error) {
	if !e.IsDir() {
		return nil, errNotDir
	}
	defer e.fs.warnings.deliver()
	found, err := e.fs.game.Tree.Entries(e.found.Node)
	slices.SortFunc(found, func(a, b tree.Entry) int { return strings.Compare(a.Name, b.Name) })
	entries := make([]fs.DirEntry, len(found))
	for i := range found {
		entries[i] = entry{e.fs, found[i]}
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
	entry entry
	attr  tree.Attr
}

func (i fileInfo) Name() string       { return i.entry.Name() }
func (i fileInfo) Size() int64        { return i.attr.Size }
func (i fileInfo) Mode() fs.FileMode  { return modeOf(i.attr.IsDir) }
func (i fileInfo) ModTime() time.Time { return i.attr.ModTime }
func (i fileInfo) IsDir() bool        { return i.attr.IsDir }
func (i fileInfo) Sys() any           { return i.entry.details() }
func (i fileInfo) String() string     { return fs.FormatFileInfo(i) }

// FileDetails is what the Sys method of a file's [fs.FileInfo] returns a pointer to.
// That call may read the package's header, and make a generated file.
type FileDetails struct {
	// Container names the container that serves the file, or its origin.
	Container string
	// Class is that of the package's main export, such as "DataTable". It is also set
	// for the package's side files and generated files, and is empty for others.
	Class string
	// Generated is set for a file that uefs makes, as opposed to a stored one.
	Generated bool
	// Problem is set if a generated file only explains why an asset does not decode,
	// or cannot be made at all.
	Problem error
}

func (e entry) details() *FileDetails {
	defer e.fs.warnings.deliver()
	t, node := e.fs.game.Tree, e.found.Node
	details := &FileDetails{Class: t.Class(node), Generated: node.IsGenerated()}
	details.Container, _ = t.Container(node)
	if details.Generated && !e.IsDir() {
		content, err := t.Open(e.fs.ctx, node)
		details.Problem = withSentinel(cmp.Or(err, content.Problem))
	}
	return details
}

// A contentReader reads a file until the context of its FS ends.
type contentReader struct {
	fs   *FS
	path string
	data io.ReaderAt
}

func (r contentReader) ReadAt(p []byte, off int64) (n int, err error) {
	defer tree.Recover(&err)
	if r.fs.ctx.Err() != nil {
		return 0, pathError("read", r.path, context.Cause(r.fs.ctx))
	}
	n, err = r.data.ReadAt(p, off)
	if err == io.EOF { // unwrapped, as callers compare it
		return n, err
	}
	return n, pathError("read", r.path, err)
}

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
		d.unread, err = d.entry.children()
		if err != nil {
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
