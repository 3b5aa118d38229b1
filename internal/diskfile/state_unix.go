//go:build linux || darwin

package diskfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// O_NONBLOCK keeps open from waiting if a FIFO has taken the file's place.
const openFlags = os.O_RDONLY | syscall.O_NONBLOCK

// absolutePath keeps each "..", which after a symbolic link is not the folder
// that the text suggests.
func absolutePath(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	folder, err := os.Getwd()
	return folder + "/" + path, err
}

func descriptorLimit() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return 256 // the lowest default, that of macOS
	}
	return limit.Cur
}

func stateOf(info fs.FileInfo) state {
	return stateOfStat(info.Sys().(*syscall.Stat_t))
}

// stateOfHandle avoids os.File.Stat, which would allocate at every read.
func stateOfHandle(handle *os.File) (state, error) {
	var stat syscall.Stat_t
	for {
		if err := syscall.Fstat(int(handle.Fd()), &stat); !errors.Is(err, syscall.EINTR) {
			return stateOfStat(&stat), err
		}
	}
}
