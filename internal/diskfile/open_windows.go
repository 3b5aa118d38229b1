package diskfile

import (
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// idleLimit is short, because even a shared handle stops a store that wants a file
// to itself, or that renames another over it.
const idleLimit = time.Second

// openToRead lets others rewrite, rename and delete the file, which os.Open does not.
func openToRead(path string) (*os.File, error) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(handle), path), nil
}
