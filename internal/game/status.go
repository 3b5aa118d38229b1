package game

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/uefs/uefs/internal/version"
)

// DaemonStatus is what a mount adds to status.json.
type DaemonStatus struct {
	Log      string
	Counters Counters
}

// Counters count the requests that reached a mount's daemon.
type Counters struct {
	Reads     int64 `json:"reads"`
	BytesRead int64 `json:"bytes_read"`
	Errors    int64 `json:"errors"`
}

// Status is the content of .uefs/status.json.
type Status struct {
	PID     int    `json:"pid"`
	Version string `json:"version"`
	Log     string `json:"log"`
	Files   int    `json:"files"`
	// Remount is set once a source has changed on disk.
	Remount    bool          `json:"remount"`
	Containers []Description `json:"containers"`
	Warnings   []string      `json:"warnings"`
	Counters   Counters      `json:"counters"`
}

// Changed returns an error for each source that is no longer what was opened.
// Each is also a warning.
func (g *Game) Changed() (changed []error) {
	note := func(err error) {
		if err != nil {
			g.warn(err)
			changed = append(changed, err)
		}
	}
	for _, c := range append([]*Container{g.borrowed}, g.layers...) {
		if c != nil {
			note(c.Source.Changed())
		}
	}
	if g.mappings != nil {
		note(g.mappings.Changed())
	}
	return changed
}

func (g *Game) status() []byte {
	status := Status{
		PID: os.Getpid(), Version: version.String(), Files: g.Tree.Merged().Files(),
		Remount: len(g.Changed()) > 0, Containers: g.Describe(),
	}
	status.Warnings = g.Warnings()
	if g.Daemon != nil {
		daemon := g.Daemon()
		status.Log, status.Counters = daemon.Log, daemon.Counters
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(status) // plain fields cannot fail
	return text.Bytes()
}
