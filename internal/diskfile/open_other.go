//go:build !windows

package diskfile

import (
	"os"
	"syscall"
)

// idleLimit is none, since a descriptor here is in no writer's way.
const idleLimit = 0

// openToRead does not wait if a FIFO has taken the file's place.
func openToRead(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}
