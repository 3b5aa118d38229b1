// Package container reads Unreal Engine's containers, IoStore (.utoc with .ucas)
// and .pak, as numbered files with random access. A read decrypts and
// decompresses only the blocks that it touches.
package container

import (
	"io"
	"time"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/container/internal/iostore"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// Errors of Open and of reads wrap these, where one applies.
var (
	// ErrNoKey means that something is encrypted and no key was given.
	ErrNoKey = fault.ErrNoKey
	// ErrWrongKey means that none of the keys given is known to fit.
	ErrWrongKey = fault.ErrWrongKey
	// ErrUnknownFormat means that a file is not an Unreal container at all.
	ErrUnknownFormat = fault.ErrUnknownFormat
	// ErrUnsupported means a version, cipher or method that is not implemented.
	ErrUnsupported = fault.ErrUnsupported
	// ErrDamaged means data that is missing, inconsistent or past a limit.
	ErrDamaged = fault.ErrDamaged
)

// A Container is an open container, whose files are numbered from 0 to Len()-1.
// It is safe for concurrent use.
type Container struct {
	archive format.Archive
	reader  *block.Reader
	files   diskfile.Set // on disk, the .utoc or .pak first
	// keyState is set if the same files on disk could read otherwise with other keys.
	keyState string
}

var _ interface {
	tree.Source
	tree.Labeller
	tree.Streamer
	tree.Digester
} = (*Container)(nil)

// named makes sure that an error names a file on disk.
func (c *Container) named(err error) error { return fault.In(c.files[0].Name(), err) }

// Len counts the files, named or not.
func (c *Container) Len() int { return c.archive.Len() }

// List reports each path and delete record. It reads the index from disk.
func (c *Container) List(l tree.Lister) error { return c.named(c.archive.List(l)) }

// Label names a file that has no path, as "ID.TYPE".
func (c *Container) Label(file int) string { return c.archive.Label(file) }

// Size returns a file's length once decoded.
func (c *Container) Size(file int) int64 { return c.archive.Size(file) }

// ReadAt follows the contract of io.ReaderAt for one file. It checks no stored
// hash, as those cover whole files.
func (c *Container) ReadAt(file int, p []byte, off int64) (n int, err error) {
	x, err := c.checkedExtent(file)
	if err == nil {
		n, err = c.reader.ReadAt(x, p, off)
	}
	return n, c.named(err)
}

func (c *Container) checkedExtent(file int) (block.Extent, error) {
	x, err := c.archive.Extent(file)
	if err != nil {
		return x, err
	}
	return x, c.archive.CheckHeader(file)
}

// ReadOnce is a ReadAt for a look at the start of many files. It adds nothing to
// the cache and may stop decoding where p ends, so it is the faster the less it
// is asked for. It can miss damage that ReadAt reports: do not pass its bytes on.
func (c *Container) ReadOnce(file int, p []byte, off int64) (n int, err error) {
	x, err := c.archive.Extent(file)
	if err == nil {
		n, err = c.reader.ReadUncached(x, p, off)
	}
	return n, c.named(err)
}

// Stream writes a whole file to w in bounded memory, and reports whether there
// was a stored hash to check it against. A mismatch is an error that comes after
// the last byte has been written.
func (c *Container) Stream(file int, w io.Writer) (checked bool, err error) {
	checked, err = c.archive.Stream(file, w)
	return checked, c.named(err)
}

// DiskOrder sorts files by where their data lies.
func (c *Container) DiskOrder(file int) uint64 { return c.archive.DiskOrder(file) }

// Digest returns a value that is equal only for files of equal content, without
// reading the file's data. There is none for a file that is known to be unreadable.
func (c *Container) Digest(file int) (tree.Digest, bool) { return c.archive.Digest(file) }

// ModTime returns the time of the newest of the container's files on disk.
func (c *Container) ModTime() (newest time.Time) { return c.files.ModTime() }

// Stamp identifies this state of the container's files on disk.
func (c *Container) Stamp() string {
	if c.keyState != "" {
		return c.files.Stamp() + "+" + c.keyState
	}
	return c.files.Stamp()
}

// Changed returns an error once any of the container's files on disk has changed.
func (c *Container) Changed() error { return c.files.Changed() }

// Close releases the container's descriptors.
func (c *Container) Close() error { return c.files.Close() }

// A ChunkKind is what a chunk holds. UE4 and UE5 number their types differently;
// the kind is the same for both.
type ChunkKind uint8

// The kinds of chunk.
const (
	ChunkOther           = ChunkKind(iostore.Other)
	ChunkPackage         = ChunkKind(iostore.Package)
	ChunkBulk            = ChunkKind(iostore.Bulk)
	ChunkOptionalBulk    = ChunkKind(iostore.OptionalBulk)
	ChunkMappedBulk      = ChunkKind(iostore.MappedBulk)
	ChunkContainerHeader = ChunkKind(iostore.ContainerHeader)
	// ChunkGlobal is one of the tables of global.utoc; Type tells which.
	ChunkGlobal = ChunkKind(iostore.Global)
)

// A Chunk is the id by which the engine knows a file of an IoStore container.
type Chunk struct {
	ID          uint64 // the package id, for packages and their bulk data
	Index       uint16
	Group, Type uint8
	Kind        ChunkKind
}

// Chunk returns a file's chunk id. Files of a pak have none.
func (c *Container) Chunk(file int) (Chunk, bool) {
	toc, ok := c.archive.(*iostore.Archive)
	if !ok {
		return Chunk{}, false
	}
	id := toc.Chunk(file)
	return Chunk{ID: id.ID, Index: id.Index, Group: id.Group, Type: id.Type, Kind: ChunkKind(id.Kind)}, true
}
