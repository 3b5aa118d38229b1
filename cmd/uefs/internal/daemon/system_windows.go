package daemon

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"golang.org/x/sys/windows"
)

const stateVariable = "LOCALAPPDATA"

// detach frees a child from the caller's console and its Ctrl-C, and from its folder,
// which could otherwise not be removed.
func detach(child *exec.Cmd) {
	child.Dir, _ = windows.GetSystemDirectory() // empty leaves it where it is
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// passPipes uses the standard streams, as a child here is told of no others.
func passPipes(child *exec.Cmd, config, reports *os.File) {
	child.Stdin = config
	child.Stdout = reports
}

func takePipes() (config, reports *os.File) { return os.Stdin, os.Stdout }

func stateHome() (string, error) { return os.UserCacheDir() }

// openToAppend goes through os.Root, which lets a file be renamed while it is open.
func openToAppend(path string) (*os.File, error) {
	folder, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.OpenFile(filepath.Base(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// ShowFolder opens a folder in the file manager.
func ShowFolder(dir string) error {
	folder, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return err
	}
	// The shell's handlers may need COM, which is set up for one thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED|windows.COINIT_DISABLE_OLE1DDE) == nil {
		defer windows.CoUninitialize()
	}
	return windows.ShellExecute(0, nil, folder, nil, nil, windows.SW_SHOWNORMAL)
}
