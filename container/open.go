package container

import (
	"path/filepath"
	"strings"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/container/internal/iostore"
	"github.com/uefs/uefs/container/internal/pak"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/parallel"
)

// formats registers each format under its extension.
var formats = map[string]format.Opener{
	".utoc": iostore.Open,
	".pak":  pak.Open,
}

// Options are the settings of Open. The zero value opens plain containers.
type Options struct {
	Keys *Keys
	// Oodle replaces the built-in decoder. It must be safe for concurrent use.
	Oodle func(dst, src []byte) error
	// Warn is told what is amiss with containers that open all the same. It is
	// called before Open returns, in the order of the paths.
	Warn func(error)
}

// A Result is the outcome of opening one container.
type Result struct {
	Container *Container // nil if Err is not
	Info      Info
	Err       error
}

// Info describes a container, as far as that is known even if it does not open.
type Info struct {
	Format  string // "iostore" or "pak"
	Version int
	// Files counts the paths, and Chunks all files, named or not.
	Files, Chunks, Partitions int
	// Size totals the files once decoded, and StoredSize as they lie on disk.
	Size, StoredSize int64
	Methods          []string
	// MountPoint is as stored. KeyGUID has 32 hex digits, zeros for the main key.
	MountPoint, KeyGUID        string
	Encrypted, Signed, Indexed bool
	// NeedsKey is set if a key is missing, for the container or some of its files.
	NeedsKey bool
}

// Open opens .utoc and .pak files in parallel, giving one result for each path.
// They share a block cache, and a key proven on one serves others that
// hold nothing to test it on.
func Open(paths []string, o Options) []Result {
	reader := block.NewReader(o.Oodle)

	openings := make([]opening, len(paths))
	workers := 2 * parallel.Cores() // on a cold disk, half of them wait
	parallel.Workers(workers, len(paths), func(_, i int) {
		openings[i] = opening{path: paths[i], keys: o.Keys}
		openings[i].err = openings[i].start(reader)
	})

	proven := provenKeys(openings)
	results := make([]Result, len(paths))
	for i := range openings {
		results[i] = openings[i].finish(reader, proven)
		for _, warning := range openings[i].warnings {
			if o.Warn != nil && results[i].Err == nil {
				o.Warn(fault.In(paths[i], warning))
			}
		}
	}
	return results
}

// An opening is a container on its way to a Result.
type opening struct {
	path     string
	keys     *Keys
	archive  format.Archive
	err      error
	warnings []error

	proven   *block.Key   // by this container
	possible []*block.Key // the keys that it could neither prove nor rule out
	needsKey bool
	keyState string // as in Container
}

func (o *opening) start(reader *block.Reader) error {
	open := formats[strings.ToLower(filepath.Ext(o.path))]
	if open == nil {
		return fault.New(ErrUnknownFormat, "not a container; name a .utoc or a .pak")
	}
	file, err := diskfile.Open(o.path)
	if err != nil {
		return err
	}
	o.archive, err = open(file, reader)
	if err != nil {
		return err
	}
	return o.unlock()
}

func (o *opening) finish(reader *block.Reader, proven map[string][]*block.Key) Result {
	if o.archive == nil {
		return Result{Err: fault.In(o.path, o.err)}
	}
	if len(o.possible) > 0 {
		o.chooseKey(proven[o.guid()])
	}
	if o.err == nil {
		o.archive.IdentifyMethods()
	}
	s := o.archive.Summary()
	result := Result{Err: fault.In(o.path, o.err), Info: Info{
		Format: s.Format, Version: s.Version, Files: s.Files, Chunks: s.Chunks, Partitions: s.Partitions,
		Size: s.Size, StoredSize: s.StoredSize, Methods: s.Methods, MountPoint: s.MountPoint, KeyGUID: s.KeyGUID,
		Encrypted: s.Encrypted, Signed: s.Signed, Indexed: s.Indexed, NeedsKey: o.needsKey,
	}}
	if o.err != nil {
		_ = o.archive.Files().Close() // the first error is the one to tell
		return result
	}
	o.warnings = append(o.warnings, o.archive.Warnings()...)
	result.Container = &Container{archive: o.archive, reader: reader, files: o.archive.Files(), keyState: o.keyState}
	return result
}
