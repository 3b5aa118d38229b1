package install

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// maxFoundFiles ends the search of a folder that is plainly not one game.
const maxFoundFiles = 5_000_000

// An input is one source as the user named it, with the files found there.
type input struct {
	given  string
	number int
	// dir is the absolute folder that names count from.
	dir string
	// single is the file's name if the source is a file. names then holds the
	// files beside it, among which are its companions.
	single string
	// names are paths below dir, with slashes.
	names []string
	// unlisted are the folders below dir that could not be read.
	unlisted []tree.Gap
}

func (in *input) path(name string) string { return filepath.Join(in.dir, filepath.FromSlash(name)) }

// named returns the path of the shallowest file that has a name, ignoring case.
func (in *input) named(base string) (string, bool) {
	best := ""
	for _, name := range in.names {
		if strings.EqualFold(path.Base(name), base) && (best == "" || strings.Count(name, "/") < strings.Count(best, "/")) {
			best = name
		}
	}
	return in.path(best), best != ""
}

// ending returns the names that have one of some lower-case extensions.
func (in *input) ending(extensions ...string) (names []string) {
	for _, name := range in.names {
		if slices.Contains(extensions, tree.ExtensionOf(name)) {
			names = append(names, name)
		}
	}
	return names
}

func findAll(ctx context.Context, sources []string) ([]*input, error) {
	inputs := make([]*input, len(sources))
	for i, source := range sources {
		inputs[i] = &input{given: source, number: i}
		if err := inputs[i].find(ctx); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func (in *input) find(ctx context.Context) error {
	info, err := os.Stat(in.given)
	if err != nil {
		return fmt.Errorf("%s: %w; name the game's install folder or its Paks folder", in.given, diskfile.BareCause(err))
	}
	in.dir, err = diskfile.Abs(in.given)
	if err != nil {
		return err
	}
	if info.IsDir() {
		return in.search(ctx, "", []fs.FileInfo{info})
	}
	in.dir, in.single = filepath.Split(in.dir)
	in.dir = filepath.Clean(in.dir)
	beside, _ := os.ReadDir(in.dir) // a folder may hide its list, yet let the file be read
	for _, entry := range beside {
		if !entry.IsDir() && !isAppleDouble(entry.Name()) {
			in.names = append(in.names, entry.Name())
		}
	}
	if !slices.Contains(in.names, in.single) {
		if i := slices.IndexFunc(in.names, func(name string) bool { return strings.EqualFold(name, in.single) }); i >= 0 {
			in.single = in.names[i]
		} else {
			in.names = append(in.names, in.single)
		}
	}
	return nil
}

// search follows links to folders, which mod managers use, but not back into a
// folder that it has met.
func (in *input) search(ctx context.Context, below string, met []fs.FileInfo) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	entries, err := os.ReadDir(in.path(below))
	if err != nil {
		err = fmt.Errorf("%s: %w; check its permissions", in.path(below), diskfile.BareCause(err))
		if below == "" {
			return err
		}
		in.unlisted = append(in.unlisted, tree.Gap{Container: below, Err: err})
	}
	for _, entry := range entries {
		name := tree.Join(below, entry.Name())
		var info fs.FileInfo
		if entry.IsDir() || isLink(entry.Type()) {
			info, _ = os.Stat(in.path(name)) // a broken link fails where it is opened
		}
		switch {
		case isAppleDouble(entry.Name()):
		case info == nil || !info.IsDir():
			in.names = append(in.names, name)
			if len(in.names) > maxFoundFiles {
				return fmt.Errorf("%s: holds more than %d files; name one game's folder", in.given, maxFoundFiles)
			}
		case isMount(in.path(name)), isLink(entry.Type()) && in.encloses(name):
		case !slices.ContainsFunc(met, func(other fs.FileInfo) bool { return os.SameFile(info, other) }):
			if err := in.search(ctx, name, append(met, info)); err != nil {
				return err
			}
		}
	}
	return nil
}

// isLink is also true of a junction on Windows, which Go reports as irregular.
func isLink(mode fs.FileMode) bool { return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

// isAppleDouble spots the files in which macOS keeps another's attributes.
func isAppleDouble(name string) bool { return strings.HasPrefix(name, "._") }

// encloses reports whether a link leads into the source, whose files are found
// anyway, or to a folder above it.
func (in *input) encloses(link string) bool {
	target, err := filepath.EvalSymlinks(in.path(link))
	top, topErr := filepath.EvalSymlinks(in.dir)
	return err != nil || topErr != nil || IsWithin(top, target) || IsWithin(target, top)
}

// IsWithin reports whether path is dir or lies below it. Both are absolute.
func IsWithin(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// isMount keeps the search out of a uefs mount inside the game's folder.
func isMount(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, tree.MetaName, "status.json"))
	return err == nil
}
