//go:build !unix

package daemon

import "os/exec"

// Nothing can be mounted here, so no daemon is ever started.

func detach(*exec.Cmd) {}

func closeInheritedOnExec() {}
