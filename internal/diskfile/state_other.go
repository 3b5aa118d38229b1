//go:build !linux && !darwin

package diskfile

import (
	"io/fs"
	"os"
)

func descriptorLimit() uint64 { return 1024 }

// stateOf has only what every system reports. Windows, for one, keeps no change
// time that a stat returns.
func stateOf(info fs.FileInfo) state {
	return state{size: info.Size(), modified: info.ModTime().UnixNano()}
}

func stateOfHandle(handle *os.File) (state, error) {
	info, err := handle.Stat()
	if err != nil {
		return state{}, err
	}
	return stateOf(info), nil
}

func hasStableInodes(string) bool { return false }
