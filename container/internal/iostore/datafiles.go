package iostore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/uefs/uefs/internal/diskfile"
)

// dataFiles finds the .ucas files of one .utoc. Games run where letter case does
// not count, so mods often spell the two differently.
type dataFiles struct {
	folder, stem string
	// spellings has the names in the folder under their lower case. It is nil
	// until a file is missing.
	spellings map[string][]string
}

func newDataFiles(tocPath string) *dataFiles {
	folder, name := filepath.Split(tocPath)
	return &dataFiles{folder: folder, stem: strings.TrimSuffix(name, filepath.Ext(name))}
}

func dataEnding(partition int) string {
	if partition == 0 {
		return ".ucas"
	}
	return fmt.Sprintf("_s%d.ucas", partition)
}

func (d *dataFiles) path(partition int) string { return d.folder + d.stem + dataEnding(partition) }

func (d *dataFiles) open(partition int) (*diskfile.File, error) {
	file, err := diskfile.Open(d.path(partition))
	if !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	ending := dataEnding(partition)
	for _, name := range d.spellingsOf(d.stem + ending) {
		if !d.isAnothers(name[:len(name)-len(ending)]) {
			return diskfile.Open(d.folder + name)
		}
	}
	return nil, err
}

// isAnothers reports whether a different .utoc has exactly this stem.
func (d *dataFiles) isAnothers(stem string) bool {
	for _, toc := range d.spellingsOf(stem + ".utoc") {
		if stem != d.stem && strings.HasPrefix(toc, stem) {
			return true
		}
	}
	return false
}

func (d *dataFiles) spellingsOf(name string) []string {
	if d.spellings == nil {
		d.spellings = make(map[string][]string)
		entries, _ := os.ReadDir(d.folder + ".") // a folder that cannot be listed shows no other spelling
		for _, entry := range entries {
			lower := strings.ToLower(entry.Name())
			d.spellings[lower] = append(d.spellings[lower], entry.Name())
		}
	}
	return d.spellings[strings.ToLower(name)]
}
