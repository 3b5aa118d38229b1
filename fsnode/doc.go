// Package fsnode serves a tree over FUSE. It only translates between the tree
// and the kernel, and knows no file format.
package fsnode

import "sync/atomic"

// Options adjust a mount.
type Options struct {
	// Source is shown as the device in the system's list of mounts.
	Source string
	// AllowOther lets every user read the mount.
	AllowOther bool
	// Log receives the cause of each failed request. It must not be nil.
	Log func(error)
	// Counters, if not nil, is updated as the mount is read.
	Counters *Counters
}

// Counters count the reads that reach uefs; the kernel's cache answers the rest.
type Counters struct {
	Reads, BytesRead, Errors atomic.Int64
}

// State is what Inspect finds at a folder.
type State int

const (
	// Unmounted means that no uefs mount is there.
	Unmounted State = iota
	// Live is a mount that answers.
	Live
	// Stale is a mount whose daemon has died.
	Stale
)
