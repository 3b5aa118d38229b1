//go:build linux || darwin

package fsnode

import (
	"context"
	"fmt"
	"os"
	"strings"
	"syscall"
	"time"
)

// callerCheckPeriod is how often a slow request looks at its caller.
const callerCheckPeriod = 100 * time.Millisecond

// untilCallerDies returns a context that ends if a request's caller is killed. The
// kernel interrupts a request for any signal, and most programs do not expect stat
// to fail for one that they handle.
func untilCallerDies(interrupt <-chan struct{}, caller uint32) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancel(context.Background())
	watch := time.AfterFunc(callerCheckPeriod, func() { // most requests end before it starts
		select {
		case <-ctx.Done():
			return
		case <-interrupt:
		}
		for ctx.Err() == nil && !isBeingKilled(caller) {
			time.Sleep(callerCheckPeriod)
		}
		cancel()
	})
	return ctx, func() {
		watch.Stop()
		cancel()
	}
}

// isBeingKilled looks for the SIGKILL that Linux gives each thread on any fatal
// signal. It is false where there is no /proc.
func isBeingKilled(thread uint32) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", thread))
	_, pending, _ := strings.Cut(string(status), "\nSigPnd:")
	var signals uint64
	_, _ = fmt.Sscanf(pending, "%x", &signals)
	return signals&(1<<(syscall.SIGKILL-1)) != 0
}
