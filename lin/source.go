package lin

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin/internal/rebuild"
	"github.com/uefs/uefs/lin/internal/reel"
)

// A Source holds the rebuilt packages and lip-sync files of a replay, numbered
// from 0. It is safe for concurrent use.
type Source struct {
	name     string
	images   []*rebuild.Image
	files    diskfile.Set
	coverage Coverage
	failure  error
}

var _ tree.Source = (*Source)(nil)

// Merge unites sources of one call to Open into the most complete packages. Where
// they disagree an earlier one wins, and a warning says so.
func Merge(sources []*Source) (merged *Source, warnings []error) {
	merged = &Source{}
	replays := make([][]*rebuild.Image, len(sources))
	for i, s := range sources {
		replays[i] = s.images
		for _, file := range s.files {
			if !slices.Contains(merged.files, file) {
				merged.files = append(merged.files, file)
			}
		}
	}
	var conflicts []rebuild.Conflict
	merged.images, conflicts = rebuild.Merge(replays)
	merged.coverage = Coverage{Method: methodMerged, Streams: []StreamCoverage{}, Packages: coverPackages(merged.images), Notes: []string{}}
	for _, c := range conflicts {
		subject := c.Path
		if c.Export != "" {
			subject = c.Export + " in " + c.Path
		}
		merged.coverage.Notes = append(merged.coverage.Notes,
			fmt.Sprintf("%s and %s disagree on %s; the first is shown", sources[c.Shown].name, sources[c.Hidden].name, subject))
	}
	if len(conflicts) > 0 {
		warnings = append(warnings, fmt.Errorf("%s (%d file(s) differ between maps); each map's own copy is under .uefs/containers/",
			merged.coverage.Notes[0], len(conflicts)))
	}
	return merged, warnings
}

// Coverage reports what the replay accounts for.
func (s *Source) Coverage() Coverage { return s.coverage }

// Err says why the replay stopped early, if it did. What it has is still right.
func (s *Source) Err() error { return s.failure }

// DiskPaths returns the .lin files that the source reads.
func (s *Source) DiskPaths() (paths []string) {
	for _, file := range s.files {
		paths = append(paths, file.Name())
	}
	return paths
}

// StoredSize totals those files.
func (s *Source) StoredSize() (size int64) {
	for _, file := range s.files {
		size += file.Size()
	}
	return size
}

// Len counts the files.
func (s *Source) Len() int { return len(s.images) }

// List reports every file's path.
func (s *Source) List(to tree.Lister) error {
	for file, image := range s.images {
		dir, name := path.Split(image.Path)
		to.File(dir, []byte(name), file)
	}
	return nil
}

// Size is a file's length.
func (s *Source) Size(file int) int64 { return s.images[file].Size }

// ReadAt follows the contract of io.ReaderAt for one file.
func (s *Source) ReadAt(file int, p []byte, off int64) (int, error) {
	return s.images[file].ReadAt(p, off)
}

// ModTime is that of the newest .lin.
func (s *Source) ModTime() (newest time.Time) { return s.files.ModTime() }

// Stamp identifies this state of the files on disk.
func (s *Source) Stamp() string { return s.files.Stamp() }

// Changed returns an error once a .lin is no longer the one that was replayed.
func (s *Source) Changed() error { return s.files.Changed() }

// Close releases the files.
func (s *Source) Close() (err error) { return s.files.Close() }

// PackageExtensions returns the endings of the files that have exports.
func PackageExtensions() []string { return slices.Clone(reel.PackageExtensions) }

// An Export is a complete object of a package.
type Export struct {
	// Name is its dotted path. It differs from every other's, whatever the case.
	Name string
	Data *io.SectionReader
}

// Exports lists a package's complete exports, in order of offset.
func (s *Source) Exports(file int) (exports []Export) {
	image := s.images[file]
	if image.Header == nil {
		return nil
	}
	names := exportNames(image)
	for _, part := range image.Parts {
		exports = append(exports, Export{names[part.Export], io.NewSectionReader(image, int64(part.Position), int64(part.Length))})
	}
	return exports
}

// exportNames covers missing exports too, so that a name means the same in every map.
func exportNames(image *rebuild.Image) []string {
	names, counts := make([]string, len(image.Header.Exports)), map[string]int{}
	for i := range names {
		wanted := image.Header.Path(i)
		key := tree.Fold(wanted)
		for names[i] = wanted; counts[tree.Fold(names[i])] > 0; {
			counts[key]++
			names[i] = wanted + "#" + strconv.Itoa(counts[key])
		}
		counts[tree.Fold(names[i])]++
	}
	return names
}
