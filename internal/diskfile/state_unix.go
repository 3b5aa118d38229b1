//go:build linux || darwin

package diskfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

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
