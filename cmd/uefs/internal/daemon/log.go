package daemon

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
)

const (
	// maxLogSize is where the log moves to its one older copy.
	maxLogSize = 4 << 20
	// A line is not repeated within quietPeriod, as the kernel retries failed reads.
	quietPeriod   = time.Minute
	maxRemembered = 4096
)

// A logFile is the one log that all of a user's daemons append to.
type logFile struct {
	path, mount string
	mu          sync.Mutex
	recent      map[string]bool
	since       time.Time
}

// openLog returns a log that writes nowhere, and why, if it has no place.
func openLog(mount string) (*logFile, error) {
	state, err := stateHome()
	l := &logFile{path: filepath.Join(state, "uefs", "uefs.log"), mount: mount}
	if err == nil {
		err = os.MkdirAll(filepath.Dir(l.path), 0o700)
	}
	var file *os.File
	if err == nil {
		file, err = openToAppend(l.path)
	}
	if err != nil {
		return &logFile{}, fmt.Errorf("this mount has no log: %w; set %s to a folder that you can write to", err, stateVariable)
	}
	defer file.Close()
	return l, debug.SetCrashOutput(file, debug.CrashOptions{})
}

// write opens the file anew each time, since another daemon may have moved it.
func (l *logFile) write(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	if now.Sub(l.since) > quietPeriod || len(l.recent) >= maxRemembered {
		l.recent, l.since = map[string]bool{}, now
	}
	if l.path == "" || l.recent[text] {
		return
	}
	l.recent[text] = true
	if info, err := os.Stat(l.path); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(l.path, l.path+".1")
	}
	if file, err := openToAppend(l.path); err == nil {
		fmt.Fprintf(file, "%s [%d] %s\n", now.Format(time.RFC3339), os.Getpid(), console.Message(l.mount+": "+text))
		_ = file.Close()
	}
}
