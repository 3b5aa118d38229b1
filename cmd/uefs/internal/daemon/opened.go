package daemon

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/mount"
)

// An Opening is a mount whose place uefs chooses. The place is written down, so that
// opening the same game again finds the mount and makes no second one.
type Opening struct {
	// folder holds the records, and the mount points where they are folders.
	folder, recordPath, name string
}

type openingRecord struct {
	Dir string
	PID int
}

// OpeningOf tells configurations apart by all but their keys.
func OpeningOf(c mount.Config) (Opening, error) {
	state, err := stateHome()
	if err != nil {
		return Opening{}, fmt.Errorf("there is no place for the mount: %w; set %s, or use `uefs mount`", err, stateVariable)
	}
	o := c.Options
	identity := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", c.Sources, o.Views, []string{o.Mappings, o.Trace, o.OodleLib}))
	folder := filepath.Join(state, "uefs", "open")
	return Opening{folder, filepath.Join(folder, fmt.Sprintf(".%x", identity[:8])), mount.NameOf(c.Sources[0])}, nil
}

// Find returns the mount that was made earlier, unless the game has changed since.
func (o Opening) Find() (dir string, found bool) {
	var record openingRecord
	text, err := os.ReadFile(o.recordPath)
	if err != nil || json.Unmarshal(text, &record) != nil || FrontEnd.Inspect(record.Dir) != mount.Live {
		return "", false
	}
	status, err := mount.StatusOf(record.Dir)
	return record.Dir, err == nil && status.PID == record.PID && !status.Remount
}

// Start mounts at a new place, and returns it.
func (o Opening) Start(c mount.Config, warn func(error)) (dir string, err error) {
	c.Dir, err = mount.NewMountPoint(FrontEnd, o.folder, o.name, warn)
	if err != nil {
		return "", err
	}
	if err := Start(c, warn); err != nil {
		return "", err
	}
	// Without a record, the next opening only makes another mount.
	status, err := mount.StatusOf(c.Dir)
	if err == nil && os.MkdirAll(o.folder, 0o700) == nil {
		text, _ := json.Marshal(openingRecord{c.Dir, status.PID})
		_ = os.WriteFile(o.recordPath, text, 0o600)
	}
	return c.Dir, nil
}
