package console

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// enableEscapes asks a console to act on the codes for colours and bars, which the
// old one shows as text unless it is asked.
func enableEscapes(f *os.File) bool {
	var mode uint32
	handle := windows.Handle(f.Fd())
	if windows.GetConsoleMode(handle, &mode) != nil {
		return false
	}
	return windows.SetConsoleMode(handle, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}

// ownsWindow reports whether no other process, such as a shell, uses the console.
func ownsWindow() bool {
	var processes [2]uint32
	list := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList")
	count, _, _ := list.Call(uintptr(unsafe.Pointer(&processes)), uintptr(len(processes)))
	return count == 1
}
