package main

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const onLinux = true

func flushDisks() { unix.Sync() }

func peakOf(process *os.ProcessState) int64 {
	return int64(process.SysUsage().(*syscall.Rusage).Maxrss) << 10 //nolint:unconvert // it has 32 bits on some CPUs
}

// procField returns the value in a line such as "VmRSS: 12 kB", or "".
func procField(path, name string) string {
	text, _ := os.ReadFile(path) // unreadable is as good as absent
	if match := regexp.MustCompile(`(?m)^` + name + `\s*:\s*(.*?)( kB)?$`).FindSubmatch(text); match != nil {
		return string(match[1])
	}
	return ""
}

// memoryOf returns a process's resident bytes, now and at their peak.
func memoryOf(pid int) (now, peak int64) {
	read := func(name string) int64 {
		return must(strconv.ParseInt(procField(fmt.Sprintf("/proc/%d/status", pid), name), 10, 64)) << 10
	}
	return read("VmRSS"), read("VmHWM")
}

func deviceOf(dir string) string {
	var stat unix.Stat_t
	check(unix.Stat(dir, &stat))
	return fmt.Sprintf("%d:%d", unix.Major(stat.Dev), unix.Minor(stat.Dev))
}

func describeSystem() string {
	var system unix.Utsname
	_ = unix.Uname(&system) // fails only for a bad pointer
	cpu := func(name string) string { return procField("/proc/cpuinfo", name) }
	model := fmt.Sprintf("%s (family %s, model %s)", cpu("model name"), cpu("cpu family"), cpu("model"))
	if cpu("cpu family") == "" { // as on Arm
		model = fmt.Sprintf("CPU implementer %s, part %s", cpu("CPU implementer"), cpu("CPU part"))
	}
	return fmt.Sprintf("%s, Linux %s", model, unix.ByteSliceToString(system.Release[:]))
}

// evict drops a file from the page cache.
func evict(path string) {
	file := must(os.Open(path))
	defer file.Close()
	check(unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

// diskBytesOf returns what a running process has had read from a disk.
func diskBytesOf(pid int) int64 {
	return must(strconv.ParseInt(procField(fmt.Sprintf("/proc/%d/io", pid), "read_bytes"), 10, 64))
}

// diskBytesOfEnded is diskBytesOf for a process that has ended.
func diskBytesOfEnded(process *os.ProcessState) int64 {
	const sector = 512
	return int64(process.SysUsage().(*syscall.Rusage).Inblock) * sector //nolint:unconvert // it has 32 bits on some CPUs
}
