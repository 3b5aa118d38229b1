//go:build linux

package main

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

// smallGame writes one encrypted container that holds G/a.txt.
func (u *user) smallGame() string {
	u.t.Helper()
	return filepath.Dir(u.ioStore("Paks/a.utoc", pack.IoStore{Key: []byte(testKey)}, text("G/a.txt", "hello")))
}

func hasExited(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func TestDaemonLetsGoOfItsCaller(t *testing.T) {
	u := newUser(t)
	dir := u.mountPoint()
	u.smallGame()
	// cat ends only once every holder of the pipe has closed it.
	u.shell(`uefs mount --keys <(echo "$1") Paks "$2" 2>&1 7>&1 | cat`, hex.EncodeToString([]byte(testKey)), dir).exits(0).prints()
	equal(t, "content", readFile(t, dir+"/G/a.txt"), "hello")
	status := statusOf(t, dir)
	cwd, _ := os.Readlink(fmt.Sprintf("/proc/%d/cwd", status.PID))
	equal(t, "working directory", cwd, "/")
	equal(t, "log", status.Log, u.path(".local/state/uefs/uefs.log"))

	u.uefs("unmount", filepath.Base(dir)).exits(0).isQuiet()
	if !hasExited(status.PID) || fsnode.Inspect(dir) != fsnode.Unmounted {
		t.Error("unmount returned before the daemon had gone")
	}
	contains(t, u.log(), "mounted "+u.path("Paks"), "unmounted")
}

func TestSignalUnmountsEvenWhenBusy(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			dir := u.mount("--key", testKey, u.smallGame())
			pid := statusOf(t, dir).PID
			if signal == syscall.SIGTERM {
				held, err := os.Open(dir + "/G/a.txt")
				must(t, err)
				defer held.Close()
			}
			must(t, syscall.Kill(pid, signal))
			eventually(t, "the daemon exits", func() bool { return hasExited(pid) })
			equal(t, "state", fsnode.Inspect(dir), fsnode.Unmounted)
		})
	}
}

func TestBusyMountIsDetachedAndSparesItsSuccessor(t *testing.T) {
	u := newUser(t)
	dir := u.mount("--key", testKey, u.smallGame())
	old := statusOf(t, dir).PID
	held, err := os.Open(dir + "/G/a.txt")
	must(t, err)
	defer held.Close()
	u.uefs("unmount", dir).exits(0).saysInOneLine("still in use")
	got := make([]byte, 5)
	_, err = held.Read(got)
	must(t, err)
	equal(t, "the open file", string(got), "hello")

	u.uefs("mount", "--key", testKey, "Paks", dir).exits(0)
	must(t, syscall.Kill(old, syscall.SIGTERM))
	eventually(t, "the old daemon exits", func() bool { return hasExited(old) })
	equal(t, "the new mount", fsnode.Inspect(dir), fsnode.Live)
}

func TestStaleMountIsCleared(t *testing.T) {
	u := newUser(t)
	dir := u.mount("--key", testKey, u.smallGame())
	must(t, os.Symlink(dir, u.path("link")))
	kill := func() {
		must(t, syscall.Kill(statusOf(t, dir).PID, syscall.SIGKILL))
		eventually(t, "the mount is stale", func() bool { return fsnode.Inspect(dir) == fsnode.Stale })
	}
	kill()
	u.uefs("mount", "--key", testKey, "Paks", dir).exits(0).saysInOneLine("daemon had died")
	equal(t, "content", readFile(t, dir+"/G/a.txt"), "hello")
	kill()
	u.uefs("unmount", "link/").exits(0).isQuiet()
	equal(t, "state", fsnode.Inspect(dir), fsnode.Unmounted)
}

func TestBadMountPoints(t *testing.T) {
	u := newUser(t)
	mounted := u.mount("--key", testKey, u.smallGame())
	writeFile(t, u.path("file"), "")
	must(t, os.Symlink("Paks", u.path("link")))
	for dir, phrases := range map[string][]string{
		"absent": {"does not exist", "mkdir -p absent"},
		"file":   {"not a folder"},
		mounted:  {"already mounted", "uefs unmount"},
		"Paks":   {"would hide", "a.utoc"},
		u.home:   {"would hide"},
	} {
		u.uefs("mount", "--key", testKey, "Paks", dir).exits(1).saysInOneLine(dir).says(phrases...)
	}
	u.uefs("mount", "--key", testKey, "link", "Paks").exits(1).saysInOneLine("would hide")
	u.uefs("unmount", "Paks").exits(1).saysInOneLine("Paks", "no uefs mount")
}

func TestMountExplainsKeysAndDamage(t *testing.T) {
	u := newUser(t)
	dir, source, wrong := u.mountPoint(), u.smallGame(), strings.Repeat("5a", 32)
	u.uefs("mount", source, dir).exits(1).saysInOneLine("a.utoc", "--key")
	if r := u.uefs("mount", "--key", wrong, source, dir).exits(1).saysInOneLine("a.utoc", "key"); strings.Contains(r.stderr, wrong) {
		t.Error("the key is echoed")
	}
	u.uefs("mount", "--key", wrong[:32], source, dir).exits(2).saysInOneLine("GUID", "64")
	must(t, os.Truncate(source+"/a.utoc", 150))
	u.uefs("mount", "--key", testKey, source, dir).exits(1).saysInOneLine("a.utoc")
	equal(t, "state", fsnode.Inspect(dir), fsnode.Unmounted)
}

func TestKeysAppearNowhere(t *testing.T) {
	u := newUser(t)
	key := strings.TrimPrefix(fixture.Key(t, "mk1-shaped"), "0x")
	raw, err := hex.DecodeString(key)
	must(t, err)
	check := func(where, text string) {
		for _, spelling := range []string{key, string(raw), base64.StdEncoding.EncodeToString(raw)} {
			if strings.Contains(strings.ToLower(text), strings.ToLower(spelling)) {
				t.Errorf("the key is in %s", where)
			}
		}
	}
	source, foreground := fixture.Path(t, "mk1-shaped/MK1"), u.mountPoint()
	server := u.command("uefs", "mount", "-f", "--key", key, "--key="+key, source, foreground)
	must(t, server.Start())
	eventually(t, "it is mounted", func() bool { return fsnode.Inspect(foreground) == fsnode.Live })
	check("the command line under -f", readFile(t, fmt.Sprintf("/proc/%d/cmdline", server.Process.Pid)))
	must(t, server.Process.Signal(os.Interrupt))
	must(t, server.Wait())

	u.env = append(u.env, "UEFS_KEY="+key)
	dir := u.mount("--key", key, source)
	contents(t, dir)
	check("status.json", readFile(t, dir+"/.uefs/status.json"))
	for _, part := range []string{"cmdline", "environ"} {
		check(part, readFile(t, fmt.Sprintf("/proc/%d/%s", statusOf(t, dir).PID, part)))
	}
	u.uefs("unmount", dir).exits(0)
	kept := contents(t, u.home)
	equal(t, "there are a log and a cache", len(kept) >= 2, true)
	for path, content := range kept {
		check(path, content)
	}
	for _, slip := range [][]string{{"ls", key}, {"ls", "-key=0x" + key, source}, {"ls", "--keys", key, source}, {"info", source, key}} {
		check(fmt.Sprint("the answer to ", slip[:2]), u.uefs(slip...).says("<key>").stderr)
	}
}

func TestOtherUsersNeedAllowOther(t *testing.T) {
	u := newUser(t)
	u.needsRoot()
	must(t, os.Chmod(filepath.Dir(u.home), 0o755))
	must(t, os.Chmod(u.home, 0o755))
	readAsNobody := func(dir string) result {
		cat := u.command("cat", dir+"/G/a.txt")
		cat.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		return u.finish(cat)
	}
	readAsNobody(u.mount("--key", testKey, u.smallGame())).exits(1).says("Permission denied")
	readAsNobody(u.mount("--key", testKey, "--allow-other", "Paks")).exits(0).prints("hello")
}
