package reel

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/wire"
)

const (
	tableMagic = 0x9FE3C5A3
	// maxFiles is far above the retail table's 3,582.
	maxFiles = 1 << 18
	// MapExtension ends the path of a map's package.
	MapExtension = ".unr"
)

// PackageExtensions are in the order in which a package's name is looked up.
var PackageExtensions = []string{".u", MapExtension, ".utx", ".usx", ".ukx", ".uax"}

// A Prefix is how every stream starts.
type Prefix struct {
	ArchiveSize uint32
	// Map is the name of the map's package, and empty in common.lin.
	Map  string
	Size int
}

// ParsePrefix reads the start of a stream.
func ParsePrefix(stream []byte) (Prefix, error) {
	c := wire.Cursor{Data: stream}
	p := Prefix{ArchiveSize: c.U32(), Map: c.Text()}
	if c.Err != nil {
		return p, fmt.Errorf("its stream has no prefix: %w", c.Err)
	}
	p.Size = c.At
	return p, nil
}

// A File is one file of the archive that the game was recorded from.
type File struct {
	// Path has slashes. It is untrusted: the tree refuses one that leads out of it.
	Path           string
	Offset, Length uint32
	// Number is its place in the table.
	Number int
}

// A Table lists the files of the whole game, whether a stream has them or not.
type Table struct {
	// Offset is where the table lay in the archive, and Count how many rows it claims.
	Offset uint32
	Count  int
	Files  []File
	// End is the stream's offset past the table.
	End int

	folded   []string
	packages map[string][]*File
	byName   map[string][]*File
}

// ParseTable reads the table that follows common.lin's prefix. On failure it
// also returns the rows before the fault.
func ParseTable(stream []byte, at int) (*Table, error) {
	c, t := wire.Cursor{Data: stream, At: at}, &Table{}
	if c.U32() != tableMagic && c.Err == nil {
		return t, errors.New("it has no file table")
	}
	t.Offset = c.U32()
	c.Take(12) // the archive's size, a version and a checksum
	if t.Count = c.Compact(); t.Count < 0 || t.Count > maxFiles {
		return t, fmt.Errorf("its file table claims %d files, and the limit is %d", t.Count, maxFiles)
	}
	for len(t.Files) < t.Count {
		f := File{Path: CleanPath(c.Text()), Offset: c.U32(), Length: c.U32(), Number: len(t.Files)}
		if c.U32(); c.Err != nil {
			break
		}
		t.Files = append(t.Files, f)
	}
	if c.Err != nil {
		return t, fmt.Errorf("its file table breaks off at stream offset %#x: %w", c.At, c.Err)
	}
	t.End = c.At
	t.index()
	return t, nil
}

// CleanPath turns a path as the game writes it into one from the game's folder.
func CleanPath(stored string) string {
	clean := strings.TrimLeft(strings.ReplaceAll(stored, `\`, "/"), "/")
	for strings.HasPrefix(clean, "../") {
		clean = strings.TrimLeft(clean[3:], "/")
	}
	return clean
}

// Stem is the name of the package at a path.
func Stem(stored string) string {
	name := path.Base(CleanPath(stored))
	return strings.TrimSuffix(name, path.Ext(name))
}

// IsMap reports whether a path is that of a map's package.
func IsMap(stored string) bool { return strings.EqualFold(path.Ext(stored), MapExtension) }

func (t *Table) index() {
	t.packages, t.byName = map[string][]*File{}, make(map[string][]*File, len(t.Files))
	for i := range t.Files {
		t.folded = append(t.folded, strings.ToLower(t.Files[i].Path))
		name := path.Base(t.folded[i])
		t.byName[name] = append(t.byName[name], &t.Files[i])
	}
	for _, extension := range PackageExtensions {
		for i, folded := range t.folded {
			if stem, found := strings.CutSuffix(folded, extension); found {
				stem = stem[strings.LastIndexByte(stem, '/')+1:]
				t.packages[stem] = append(t.packages[stem], &t.Files[i])
			}
		}
	}
}

// Packages returns the files that could be the package of a name, the likeliest first.
func (t *Table) Packages(name string) []*File { return t.packages[strings.ToLower(name)] }

// PackageOfLength returns the first package that has a length, or nil.
func (t *Table) PackageOfLength(length int) *File {
	for i := range t.Files {
		if int(t.Files[i].Length) == length && slices.Contains(PackageExtensions, path.Ext(t.folded[i])) {
			return &t.Files[i]
		}
	}
	return nil
}

// maxNamesakes bounds a search among files of one name. The game has one for each language.
const maxNamesakes = 256

// Ending returns the first file whose path ends as given, or nil.
func (t *Table) Ending(stored string) *File {
	ending := strings.ToLower(strings.ReplaceAll(stored, `\`, "/"))
	namesakes := t.byName[path.Base(ending)]
	for _, f := range namesakes[:min(len(namesakes), maxNamesakes)] {
		if strings.HasSuffix("/"+t.folded[f.Number], ending) {
			return f
		}
	}
	return nil
}
