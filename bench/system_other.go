//go:build !linux

package main

import (
	"os"
	"runtime"
)

// Elsewhere, the suites that mount or read a process's memory say that they
// need Linux.
const onLinux = false

func flushDisks()                           {}
func peakOf(*os.ProcessState) int64         { return 0 }
func memoryOf(int) (now, peak int64)        { return 0, 0 }
func deviceOf(string) string                { return "" }
func describeSystem() string                { return runtime.GOOS + "/" + runtime.GOARCH }
func (*lab) ceiling(string, []byte) mounter { return nil }

func evict(string)                            {}
func diskBytesOf(int) int64                   { return 0 }
func diskBytesOfEnded(*os.ProcessState) int64 { return 0 }
