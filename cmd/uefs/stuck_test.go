//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// slowViewVariable adds slowView to the program, and names the folder that steers it.
const slowViewVariable = "UEFS_TEST_SLOW_VIEW"

func init() {
	if os.Getenv(slowViewVariable) != "" {
		views.Table = append(views.Table, slowView)
	}
}

// slowView gives each X.wait an X.slow that is made only once the file "go" exists.
// It leaves the files "started" and "cancelled". If X.wait holds a path, the daemon
// first looks at that.
func slowView() *views.View {
	folder := os.Getenv(slowViewVariable) + "/"
	return &views.View{
		Name:       "slow",
		Flags:      []views.Flag{{Name: "slow", Usage: "make files slowly"}},
		Extensions: []string{".wait"},
		Suffixes:   []string{".slow"},
		Examine: func(*views.File) ([]views.Sibling, error) {
			return []views.Sibling{{Suffix: ".slow"}}, nil
		},
		Open: func(ctx context.Context, f *views.File, _ string) (tree.Content, error) {
			var path string
			if _, err := fmt.Fscan(f.Stored.Reader(), &path); err == nil {
				_, _ = os.Stat(path)
			}
			_ = os.WriteFile(folder+"started", nil, 0o666)
			for !exists(folder + "go") {
				if ctx.Err() != nil {
					return tree.Content{}, errors.Join(ctx.Err(), os.WriteFile(folder+"cancelled", nil, 0o666))
				}
				time.Sleep(5 * time.Millisecond)
			}
			return tree.BytesContent([]byte("made"), time.Unix(1, 0)), nil
		},
	}
}

// mountSlow mounts G/a.slow, and G/own.slow, for which the daemon waits on G/a.slow.
func (u *user) mountSlow() string {
	u.t.Helper()
	u.env = append(u.env, slowViewVariable+"="+u.home)
	dir := u.mountPoint()
	u.ioStore("a.utoc", pack.IoStore{}, text("G/a.wait", ""), text("G/own.wait", dir+"/G/a.slow"))
	u.uefs("mount", "--slow", "a.utoc", dir).exits(0)
	return dir
}

func (u *user) awaitFile(name string) {
	u.t.Helper()
	eventually(u.t, name+" exists", func() bool { return exists(u.path(name)) })
}

func (u *user) start(program string, args ...string) *exec.Cmd {
	u.t.Helper()
	command := u.command(program, args...)
	must(u.t, command.Start())
	return command
}

// isGone is hasExited for every thread of a process.
func isGone(pid int) bool {
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", pid))
	return len(threads) <= 1 && hasExited(pid)
}

func TestKillingAReaderCancelsItsSlowFile(t *testing.T) {
	u := newUser(t)
	dir := u.mountSlow()
	reader := u.start("cat", dir+"/G/a.slow")
	u.awaitFile("started")
	must(t, reader.Process.Signal(syscall.SIGTERM))
	u.awaitFile("cancelled")
	equal(t, "the reader", fmt.Sprint(reader.Wait()), "signal: terminated")

	writeFile(t, u.path("go"), "")
	equal(t, "the next read", readFile(t, dir+"/G/a.slow"), "made")
	equal(t, "errors", statusOf(t, dir).Counters.Errors, 0)
}

func TestHandledSignalCancelsNoSlowFile(t *testing.T) {
	u := newUser(t)
	dir := u.mountSlow()
	// The shell's test takes any failure of stat for false.
	reader := u.start("bash", "-c", `trap 'touch handled' USR1; test -s "$0" && test -e handled`, dir+"/G/a.slow")
	u.awaitFile("started")
	must(t, reader.Process.Signal(syscall.SIGUSR1))
	time.Sleep(500 * time.Millisecond) // the daemon looks at the caller several times
	writeFile(t, u.path("go"), "")
	must(t, reader.Wait())
	equal(t, "cancelled", exists(u.path("cancelled")), false)
}

func TestStoppedDaemonIsDetachedButNotCutOff(t *testing.T) {
	u := newUser(t)
	dir := u.mount("--key", testKey, u.smallGame())
	pid := statusOf(t, dir).PID
	held, err := os.Open(dir + "/G/a.txt")
	must(t, err)
	defer held.Close()
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer syscall.Kill(pid, syscall.SIGCONT) //nolint:errcheck // it has gone if all went well
	eventually(t, "it has stopped", func() bool {
		return u.shell(`! grep -h State: /proc/$1/task/*/status | grep -v stopped`, fmt.Sprint(pid)).status == 0
	})

	u.uefs("mount", "--key", testKey, "Paks", dir).exits(1).saysInOneLine("already mounted")
	u.uefs("unmount", dir).exits(0).saysInOneLine("does not answer", "detached")
	equal(t, "state", fsnode.Inspect(dir), fsnode.Unmounted)

	must(t, syscall.Kill(pid, syscall.SIGCONT))
	_, err = held.Read(make([]byte, 5))
	must(t, err)
	must(t, held.Close())
	eventually(t, "the daemon exits", func() bool { return isGone(pid) })
}

func TestDaemonKilledWhileWaitingForItselfIsFreed(t *testing.T) {
	for name, script := range map[string]string{
		"unmount": `uefs unmount "$1"`,
		"mount":   `uefs mount a.utoc "$1" 2>&1 | grep 'daemon had died'; test -e "$1/G/a.wait"`,
		// It cannot unmount here, but it frees the daemon as a user would.
		"with no right to force": `unshare --mount sh -c 'mount -t fusectl none /sys/fs/fuse/connections &&
			! setpriv --bounding-set=-sys_admin uefs unmount "$0"' "$1"`,
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.needsRoot()
			dir := u.mountSlow()
			pid := statusOf(t, dir).PID
			reader := u.start("cat", dir+"/G/own.slow")
			u.awaitFile("started")
			must(t, syscall.Kill(pid, syscall.SIGKILL))
			time.Sleep(200 * time.Millisecond)
			if isGone(pid) {
				t.Fatal("the daemon did not stick, so this test shows nothing")
			}
			u.shell(script, dir).exits(0)
			eventually(t, "the daemon is gone", func() bool { return isGone(pid) })
			equal(t, "the reader", fmt.Sprint(reader.Wait()), "exit status 1")
		})
	}
}

// The next two kill a daemon at moments when it sometimes sticks.

func TestDaemonKilledAsItsMountAppearsIsCleared(t *testing.T) {
	u := newUser(t)
	u.needsRoot()
	dir, source := u.mountPoint(), u.smallGame()
	for round := range 20 {
		daemon := u.start("uefs", "mount", "-f", "--key", testKey, source, dir)
		for !strings.Contains(readFile(t, "/proc/self/mountinfo"), dir) {
			if hasExited(daemon.Process.Pid) {
				t.Fatal("it did not mount")
			}
		}
		time.Sleep(time.Duration(round) * 100 * time.Microsecond)
		must(t, daemon.Process.Kill())
		u.uefs("unmount", dir).exits(0)
		equal(t, "state", fsnode.Inspect(dir), fsnode.Unmounted)
		eventually(t, "the daemon is gone", func() bool { return isGone(daemon.Process.Pid) })
		_ = daemon.Wait()
	}
}

func TestDaemonKilledUnderManyReadersIsCleared(t *testing.T) {
	u := newUser(t)
	u.needsRoot()
	files := make([]pack.File, 500)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprintf("G/%04d", i), Data: make([]byte, 4096)}
	}
	source := u.ioStore("a.utoc", pack.IoStore{}, files...)
	for round := range int64(3) {
		dir := u.mount(source)
		pid := statusOf(t, dir).PID
		readers := u.start("bash", "-c", `set -- "$0"/G/*; for _ in {1..64}; do cat "$@" & done; wait`, dir)
		eventually(t, "they read", func() bool { return statusOf(t, dir).Counters.BytesRead > (1+round)<<16 })
		must(t, syscall.Kill(pid, syscall.SIGKILL))
		u.uefs("unmount", dir).exits(0)
		eventually(t, "the daemon is gone", func() bool { return isGone(pid) })
		must(t, readers.Wait())
	}
}

func TestOnlyFoldersMayBeExecuted(t *testing.T) {
	u := newUser(t)
	u.copySample()
	dir := u.mount("Game")
	u.shell(`cd "$1"; find . .uefs/status.json \( -type f -executable -o -type d ! -executable -o -writable -o ! -readable \)`, dir).exits(0).prints()
	u.shell(`test -x "$1/.uefs/status.json"`, dir).exits(1)
}

func TestFileHandlesOutliveTheKernelsInodes(t *testing.T) {
	u := userWithOwnView(t)
	u.needsRoot()
	u.ioStore("a.utoc", pack.IoStore{}, text("G/Deep/a.seed", "5 ab"))
	dir := u.mount("--grow", "a.utoc")
	handles := map[string]unix.FileHandle{}
	for _, path := range []string{"G/Deep", "G/Deep/a.seed", "G/Deep/a.grown", ".uefs/containers/a.utoc/G/Deep/a.grown"} {
		handle, _, err := unix.NameToHandleAt(unix.AT_FDCWD, dir+"/"+path, 0)
		must(t, err)
		handles[path] = handle
	}
	// open first makes the kernel drop every inode of this mount that is not in use.
	open := func(mount string, handle unix.FileHandle) (int, error) {
		must(t, unix.Mount("", mount, "", unix.MS_REMOUNT|unix.MS_RDONLY, ""))
		root, err := os.Open(mount)
		must(t, err)
		defer root.Close()
		return unix.OpenByHandleAt(int(root.Fd()), handle, unix.O_RDONLY|unix.O_CLOEXEC)
	}
	for path, handle := range handles {
		descriptor, err := open(dir, handle)
		must(t, err)
		opened := fmt.Sprint("/proc/self/fd/", descriptor)
		if path == "G/Deep" {
			equal(t, path, contents(t, opened), contents(t, dir+"/"+path))
		} else {
			equal(t, path, readFile(t, opened), readFile(t, dir+"/"+path))
		}
		must(t, unix.Close(descriptor))
	}

	good := handles["G/Deep/a.grown"]
	if _, err := open(u.mount("--grow", "a.utoc"), good); !errors.Is(err, unix.ESTALE) {
		t.Errorf("the handle of another mount gives %v", err)
	}
	const nodeBits = 64
	for bit := range nodeBits {
		forged := append([]byte{}, good.Bytes()...)
		forged[bit/8] ^= 1 << (bit % 8)
		descriptor, err := open(dir, unix.NewFileHandle(good.Type(), forged))
		if err == nil { // it is another file's
			err = unix.Close(descriptor)
		}
		if err != nil && !errors.Is(err, unix.ESTALE) {
			t.Errorf("with bit %d changed, the handle gives %v", bit, err)
		}
	}
	equal(t, "errors", statusOf(t, dir).Counters.Errors, 0)
}
