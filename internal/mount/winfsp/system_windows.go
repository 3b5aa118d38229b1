//go:build !cgo

package winfsp

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"github.com/uefs/uefs/internal/mount"
)

const (
	installRemedy = "install it with `winget install WinFsp.WinFsp` or from https://winfsp.dev, or use `uefs extract`, which needs no driver"
	mountRemedy   = "try a free drive letter, or restart Windows if WinFsp was just installed; `uefs mount -f` shows WinFsp's own message"
)

// FrontEnd mounts through WinFsp.
type FrontEnd struct{}

// Available implements mount.FrontEnd.
func (FrontEnd) Available() error { return loadLibrary() }

// loadLibrary takes WinFsp's library from where it was installed. cgofuse asks for it
// by name and then gets this one; else it would search the working directory, which
// may be a game's.
var loadLibrary = sync.OnceValue(func() error {
	folder, err := installFolder()
	if err != nil {
		return errors.New("WinFsp, the driver that uefs mounts with, is missing; " + installRemedy)
	}
	name := "winfsp-x64.dll"
	if runtime.GOARCH == "arm64" {
		name = "winfsp-a64.dll"
	}
	path := filepath.Join(folder, "bin", name)
	_, err = windows.LoadLibraryEx(path, 0, windows.LOAD_LIBRARY_SEARCH_SYSTEM32)
	if err != nil {
		return fmt.Errorf("%s: WinFsp does not load (%w); %s", path, err, installRemedy)
	}
	return nil
})

func installFolder() (string, error) {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `Software\WinFsp`, registry.QUERY_VALUE|registry.WOW64_32KEY)
	if err != nil {
		return "", err
	}
	defer key.Close()
	folder, _, err := key.GetStringValue("InstallDir")
	return folder, err
}

func libraryOptions(o mount.Options) ([]string, error) {
	reader := "WD" // everyone
	if !o.AllowOther {
		user, err := windows.GetCurrentProcessToken().GetTokenUser()
		if err != nil {
			return nil, fmt.Errorf("cannot tell who is mounting: %w; try --allow-other", err)
		}
		reader = user.User.Sid.String()
	}
	return []string{
		// The files belong to the user. The reader and the system may only read them.
		"-o", "uid=-1,gid=-1",
		"-o", "FileSecurity=D:P(A;;FRFX;;;" + reader + ")(A;;FRFX;;;SY)",
		// The tree never changes, so Windows may keep all that it has read.
		"-o", "FileInfoTimeout=-1,DirInfoTimeout=-1,VolumeInfoTimeout=-1,KeepFileCache=1",
		"-o", "FileSystemName=uefs",
		"-o", "volname=" + strings.ReplaceAll(mount.NameOf(o.Source), ",", ""), // a comma would start another option
	}, nil
}

// libraryPath turns X:\ into X:, which WinFsp would otherwise take for a folder.
func libraryPath(dir string) string { return strings.TrimSuffix(dir, `\`) }
