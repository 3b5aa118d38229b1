//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/synth/pack"
)

// binDir holds a link named uefs to this test binary, which then acts as the
// program. So the daemon too runs under the race detector.
var binDir string

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "uefs" {
		main()
	}
	self, err := os.Executable()
	if err == nil {
		binDir, err = os.MkdirTemp("", "uefs-bin-")
	}
	if err == nil {
		err = os.Symlink(self, filepath.Join(binDir, "uefs"))
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// A user runs commands in a home folder of their own.
type user struct {
	t    *testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	t.Helper()
	u := &user{t: t, home: t.TempDir()}
	u.env = []string{
		"HOME=" + u.home, "PATH=" + binDir + ":" + os.Getenv("PATH"), "LC_ALL=C.UTF-8",
		"GORACE=atexit_sleep_ms=0 log_path=" + u.path("race"),
	}
	t.Cleanup(func() {
		reports, _ := filepath.Glob(u.path("race.*"))
		for _, report := range reports {
			t.Errorf("data race:\n%s", readFile(t, report))
		}
	})
	return u
}

// path names a file in the home folder, which is also the working directory.
func (u *user) path(rel string) string { return filepath.Join(u.home, rel) }

func (u *user) log() string { return readFile(u.t, u.path(".local/state/uefs/uefs.log")) }

// command prepares a program that is killed if it hangs.
func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	u.t.Cleanup(cancel)
	if program == "uefs" {
		program = filepath.Join(binDir, program)
	}
	command := exec.CommandContext(ctx, program, args...)
	command.Dir, command.Env, command.WaitDelay = u.home, u.env, 20*time.Second
	return command
}

// A result is how a program ended.
type result struct {
	t              *testing.T
	command        string
	stdout, stderr string
	status         int
}

func (u *user) finish(command *exec.Cmd) result {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && (command.ProcessState == nil || command.ProcessState.Success()) {
		u.t.Fatalf("%s: %v", command, err)
	}
	return result{u.t, command.String(), stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (u *user) uefs(args ...string) result {
	u.t.Helper()
	return u.finish(u.command("uefs", args...))
}

// shell runs a script in which uefs is on the path, and args are $1 and so on.
func (u *user) shell(script string, args ...string) result {
	u.t.Helper()
	return u.finish(u.command("bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...))
}

func (u *user) needs(programs ...string) {
	u.t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			fixture.Skip(u.t, program+" is not installed")
		}
	}
}

func (u *user) needsRoot() {
	u.t.Helper()
	if os.Geteuid() != 0 {
		fixture.Skip(u.t, "this test must run as root")
	}
}

// mountPoint makes a folder that is unmounted when the test ends.
func (u *user) mountPoint() string {
	u.t.Helper()
	if err := fsnode.Available(); err != nil {
		fixture.Skip(u.t, err.Error())
	}
	dir, err := os.MkdirTemp(u.home, "mnt")
	if err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() {
		if fsnode.Inspect(dir) != fsnode.Unmounted {
			u.uefs("unmount", dir).exits(0)
		}
	})
	return dir
}

// mount runs `uefs mount` with the flags and source, and returns the folder.
func (u *user) mount(args ...string) string {
	u.t.Helper()
	dir := u.mountPoint()
	u.uefs(append(append([]string{"mount"}, args...), dir)...).exits(0)
	return dir
}

func (r result) exits(status int) result {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: exit status %d, want %d\nstdout: %.2000s\nstderr: %.2000s", r.command, r.status, status, r.stdout, r.stderr)
	}
	return r
}

// prints checks the whole of standard output.
func (r result) prints(lines ...string) result {
	r.t.Helper()
	equal(r.t, r.command, r.lines(), append([]string{}, lines...))
	return r
}

func (r result) lines() []string {
	return append([]string{}, strings.FieldsFunc(r.stdout, func(c rune) bool { return c == '\n' })...)
}

// says checks that standard error holds each of the phrases.
func (r result) says(phrases ...string) result {
	r.t.Helper()
	contains(r.t, r.stderr, phrases...)
	return r
}

// saysInOneLine is says for a message that must stand alone.
func (r result) saysInOneLine(phrases ...string) result {
	r.t.Helper()
	if strings.Count(r.stderr, "\n") != 1 {
		r.t.Errorf("%s: want one line, got:\n%s", r.command, r.stderr)
	}
	return r.says(phrases...)
}

func (r result) isQuiet() result {
	r.t.Helper()
	equal(r.t, r.command+": stderr", r.stderr, "")
	return r
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%.4000s", what, difference)
	}
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from:\n%.2000s", phrase, text)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
}

func parseJSON[T any](t *testing.T, text string) (parsed T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &parsed); err != nil {
		t.Fatalf("%v in:\n%.2000s", err, text)
	}
	return parsed
}

func statusOf(t *testing.T, mount string) game.Status {
	t.Helper()
	return parseJSON[game.Status](t, readFile(t, mount+"/.uefs/status.json"))
}

// contents reads every file below a folder, by its path there.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files[path] = readFile(t, filepath.Join(dir, path))
		}
		return err
	}))
	return files
}

// matchesListing checks a folder's stored files against a fixture in the format
// of sha256sum.
func matchesListing(t *testing.T, dir, listing string) {
	t.Helper()
	got, want := map[string]string{}, map[string]string{}
	for line := range strings.Lines(string(fixture.Read(t, listing))) {
		sum, path, _ := strings.Cut(strings.TrimSpace(line), "  ")
		want[path] = sum
	}
	for path, content := range contents(t, dir) {
		if !strings.HasSuffix(path, ".json") {
			got[path] = fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
		}
	}
	equal(t, listing, got, want)
}

// eventually waits for something that another process does.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// noise returns seeded bytes that compress about two to one.
func noise(seed uint64, size int) []byte {
	data, random := make([]byte, size), rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)})
	_, _ = random.Read(data)
	for i := range data {
		data[i] = 'a' + data[i]%16
	}
	return data
}

func text(path, content string) pack.File { return pack.File{Path: path, Data: []byte(content)} }

// ioStore writes a container into the home folder, and returns its path.
func (u *user) ioStore(rel string, settings pack.IoStore, files ...pack.File) string {
	u.t.Helper()
	must(u.t, os.MkdirAll(filepath.Dir(u.path(rel)), 0o777))
	must(u.t, settings.Write(u.path(rel), files...))
	return u.path(rel)
}

// damage inverts some bytes of a file.
func damage(t *testing.T, path string, offset, length int) {
	t.Helper()
	data := []byte(readFile(t, path))
	for i := range length {
		data[offset+i] ^= 0xFF
	}
	writeFile(t, path, string(data))
}

// The fixture that is shaped like Mortal Kombat 1.
const mk1Inventory = "MK12/Content/Disk/Char/SubZero/Inventory/"

// mk1 returns the key flag and the source, followed by more.
func mk1(t *testing.T, more ...string) []string {
	t.Helper()
	return append([]string{"--key=" + fixture.Key(t, "mk1-shaped"), fixture.Path(t, "mk1-shaped/MK1")}, more...)
}

func (u *user) onMK1(command string, more ...string) result {
	u.t.Helper()
	return u.uefs(append([]string{command}, mk1(u.t, more...)...)...)
}

// testKey opens the encrypted containers that tests write.
const testKey = "a key of exactly 32 characters !"
