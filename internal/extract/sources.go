package extract

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/tree"
)

// CheckSparesSources refuses to write over a file that is being read, as
// extracting loose packages into their own folder would.
func CheckSparesSources(sources []string, files []tree.File, dest string) error {
	resolve := func(path string) string {
		absolute, _ := diskfile.Abs(path) // fails only where nothing can be written either
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
		return absolute
	}
	if _, err := os.Stat(dest); err != nil {
		return nil
	}
	top, inside := resolve(dest), map[string]string{}
	for _, path := range sources {
		if below, err := filepath.Rel(top, resolve(path)); err == nil && filepath.IsLocal(below) {
			inside[tree.Fold(filepath.ToSlash(below))] = path
		}
	}
	for i := 0; i < len(files) && len(inside) > 0; i++ {
		if source, found := inside[tree.Fold(files[i].Path)]; found {
			return fmt.Errorf("%s: extracting here would overwrite the source %s; choose another folder", dest, source)
		}
	}
	return nil
}
