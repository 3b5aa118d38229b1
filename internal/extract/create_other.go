//go:build !linux

package extract

import (
	"io"
	"os"
	"time"
)

func (f *folder) create(name string) (io.WriteCloser, error) {
	return f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// finish gives a written file its time and its name.
func (f *folder) finish(partialName, name string, modTime time.Time) error {
	_ = f.root.Chtimes(partialName, modTime, modTime) // some shares refuse; the file is then written again next time
	return f.root.Rename(partialName, name)
}
