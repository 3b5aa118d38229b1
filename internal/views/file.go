package views

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/tree"
)

// A Game is what the views of one tree share.
type Game struct {
	Catalog *catalog.Catalog
	// Options are normalised.
	Options Options
	// Views are those that are on.
	Views []*View
	// Warn takes a message of the form "PATH: cause".
	Warn func(error)
}

// A File is an origin, for the length of one call of a view. It notes what the view
// draws on, so that the result gets its time and is cached for as long as it holds.
// It is not safe for concurrent use, and Content must not keep it.
type File struct {
	*Game
	Stored tree.Stored

	job      *asset.Job
	modTime  time.Time
	readGame bool
	warned   bool
	unread   error
}

// Asset returns the origin, joined to its .uexp.
func (f *File) Asset() asset.File { return f.Catalog.File(f.Stored) }

// Job reaches bulk data and other packages.
func (f *File) Job() *asset.Job {
	if f.job == nil {
		f.job = f.Catalog.Library.NewJob()
	}
	return f.job
}

// Package returns the origin's header, which all views share one parse of.
func (f *File) Package() (*asset.Package, error) { return f.Job().Open(f.Asset()) }

// Properties returns a decoder of a package's properties, with the user's mappings
// if there are any. limit bounds what it may decode, in bytes.
func (f *File) Properties(p *asset.Package, limit int) *property.Reader {
	if mappings := f.Catalog.Install.Mappings; mappings != nil {
		f.Touch(mappings.ModTime())
	}
	return property.NewReader(f.Job(), p, limit, property.Options{Mappings: f.Mappings, Warn: f.noteUnread})
}

// Mappings returns the user's mappings, or nil if there are none that can be used.
func (f *File) Mappings() *schema.Mappings {
	if file := f.Catalog.Install.Mappings; file != nil {
		f.Touch(file.ModTime())
		f.noteUnread(f.Catalog.MappingsErr())
	}
	return f.Catalog.Mappings()
}

func (f *File) noteUnread(err error) {
	if f.unread == nil && asset.IsReadError(err) {
		f.unread = err
	}
}

// Touch notes the time of an input that the Job does not know of.
func (f *File) Touch(t time.Time) {
	if t.After(f.modTime) {
		f.modTime = t
	}
}

// Warnf tells of something amiss with the origin that does not stop its sibling.
// What Examine found is then not cached, so that every run says it.
func (f *File) Warnf(format string, args ...any) {
	f.warned = true
	f.Warn(fmt.Errorf("%s: %w", f.Stored.Path(), fmt.Errorf(format, args...)))
}

// OpenSibling returns what another view makes of a stored file, whether or not that
// view is on. The work is done as part of the caller's, so it cannot wait for a worker.
func (f *File) OpenSibling(ctx context.Context, v *View, origin tree.Stored, suffix string) (tree.Content, error) {
	other := &File{Game: f.Game, Stored: origin}
	content, err := v.OpenFile(ctx, other, suffix)
	f.Touch(content.ModTime)
	f.Touch(other.ModTime())
	f.readGame = f.readGame || v.ReadsGame || origin != f.Stored || other.ReadGame()
	return content, err
}

// ModTime returns the time of the newest input so far.
func (f *File) ModTime() time.Time {
	f.Touch(f.Stored.ModTime())
	if f.job != nil {
		f.Touch(f.job.ModTime())
	}
	return f.modTime
}

// ReadGame reports whether more than the origin's own files has been drawn on.
func (f *File) ReadGame() bool { return f.readGame || f.job != nil && f.job.SearchedGame() }

// Warned reports whether Warnf has been called.
func (f *File) Warned() bool { return f.warned }

// Err returns the first read that failed and left a reference unresolved. The
// result would then differ from the right one.
func (f *File) Err() error {
	if f.job == nil {
		return f.unread
	}
	return cmp.Or(f.unread, f.job.Err())
}
