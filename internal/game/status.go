package game

import (
	"bytes"
	"encoding/json"
	"os"

	"github.com/uefs/uefs/internal/install"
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
	Remount    bool                  `json:"remount"`
	Containers []install.Description `json:"containers"`
	Warnings   []string              `json:"warnings"`
	Counters   Counters              `json:"counters"`
}

func (g *Game) status() []byte {
	status := Status{
		PID: os.Getpid(), Version: version.String(), Files: g.Index.Files(),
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
