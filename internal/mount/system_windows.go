package mount

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"github.com/uefs/uefs/internal/diskfile"
)

const howToListMounts = "name its drive, such as X:, or its folder, as the user who mounted it"

// driveOf returns the letter of a mount point that is a whole drive, as X: and x:\ are.
func driveOf(dir string) (letter byte, isDrive bool) {
	dir = strings.ToUpper(strings.TrimRight(dir, `\/`))
	if len(dir) != 2 || dir[1] != ':' || dir[0] < 'A' || dir[0] > 'Z' {
		return 0, false
	}
	return dir[0], true
}

func rootOf(letter byte) string { return string(letter) + `:\` }

func isInUse(letter byte) bool {
	drives, _ := windows.GetLogicalDrives() // WinFsp refuses one that is missed here
	return drives&(1<<(letter-'A')) != 0
}

// freeDrive starts from Z, as Windows gives the early letters to new disks.
func freeDrive() (letter byte, found bool) {
	for letter := byte('Z'); letter > 'C'; letter-- {
		if !isInUse(letter) {
			return letter, true
		}
	}
	return 0, false
}

// locate returns the one spelling of a mount point.
func locate(front FrontEnd, dir string) (string, State, error) {
	if letter, isDrive := driveOf(dir); isDrive {
		return rootOf(letter), front.Inspect(rootOf(letter)), nil
	}
	path, err := filepath.Abs(dir)
	if err != nil {
		return "", Unmounted, err
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", Unmounted, err
	}
	path = filepath.Join(parent, filepath.Base(path))
	return path, front.Inspect(path), nil
}

// checkVacant wants a free letter, or a folder that does not exist, since WinFsp
// makes it. dir is the path as it was given.
func checkVacant(dir, path string) error {
	if letter, isDrive := driveOf(path); isDrive {
		if isInUse(letter) {
			return fmt.Errorf("%s: that drive letter is in use; name a folder that does not exist yet%s", dir, suggestDrive())
		}
		return nil
	}
	_, err := os.Lstat(path)
	switch {
	case err == nil:
		return fmt.Errorf("%s: it exists, and on Windows uefs makes the mount point itself; name a folder that does not exist yet%s", dir, suggestDrive())
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return unreachable(dir, err)
}

func suggestDrive() string {
	if letter, found := freeDrive(); found {
		return fmt.Sprintf(", or a free letter such as %c:", letter)
	}
	return ""
}

func unreachable(dir string, cause error) error {
	return fmt.Errorf("%s: cannot be a mount point: %s; name a new folder in one that exists%s", dir, strings.TrimSuffix(diskfile.BareCause(cause).Error(), "."), suggestDrive())
}

// NewMountPoint returns a place for a mount: a free drive letter.
func NewMountPoint(FrontEnd, string, string, func(error)) (string, error) {
	letter, found := freeDrive()
	if !found {
		return "", errors.New("every drive letter is in use; run `uefs mount SOURCE FOLDER`, with a folder that does not exist yet")
	}
	return rootOf(letter), nil
}

func isRunning(pid int) bool {
	process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, uint32(pid))
	if err != nil {
		return false
	}
	defer windows.Close(process)
	state, _ := windows.WaitForSingleObject(process, 0)
	return state == uint32(windows.WAIT_TIMEOUT)
}
