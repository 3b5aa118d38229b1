//go:build linux

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// A terminal is a program that runs with a person at it.
type terminal struct {
	t        *testing.T
	program  *exec.Cmd
	keyboard *os.File
	// screen is a file of all that the program has written.
	screen string
}

// openTerminal returns the person's end of a new terminal, and the program's.
func openTerminal(t *testing.T) (keyboard, line *os.File) {
	t.Helper()
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	t.Cleanup(func() { keyboard.Close() })
	descriptor := int(keyboard.Fd())
	must(t, unix.IoctlSetPointerInt(descriptor, unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(descriptor, unix.TIOCSWINSZ, &unix.Winsize{Row: 50, Col: 300}))
	number, err := unix.IoctlGetInt(descriptor, unix.TIOCGPTN)
	must(t, err)
	line, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	return keyboard, line
}

func (u *user) atTerminal(program string, args ...string) terminal {
	u.t.Helper()
	keyboard, line := openTerminal(u.t)
	defer line.Close()
	screen, err := os.CreateTemp(u.home, "screen")
	must(u.t, err)
	go func() {
		_, _ = io.Copy(screen, keyboard) // it fails when the program ends
		screen.Close()
	}()

	command := u.command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = line, line, line
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(u.t, command.Start())
	u.t.Cleanup(func() {
		if u.t.Failed() {
			u.t.Logf("%s showed: %q", command, readFile(u.t, screen.Name()))
		}
	})
	return terminal{u.t, command, keyboard, screen.Name()}
}

func (w terminal) shown() string { return readFile(w.t, w.screen) }

func (w terminal) awaits(text string) {
	w.t.Helper()
	eventually(w.t, "it shows "+text, func() bool { return strings.Contains(w.shown(), text) })
}

func (w terminal) echoes() bool {
	settings, err := unix.IoctlGetTermios(int(w.keyboard.Fd()), unix.TCGETS)
	must(w.t, err)
	return settings.Lflag&unix.ECHO != 0
}

// answers types once the program has taken the keyboard from the terminal.
func (w terminal) answers(keys string) {
	w.t.Helper()
	eventually(w.t, "it waits for keys", func() bool { return !w.echoes() })
	w.types(keys)
}

func (w terminal) types(keys string) {
	w.t.Helper()
	_, err := w.keyboard.WriteString(keys)
	must(w.t, err)
}

func (w terminal) exits(status int) {
	w.t.Helper()
	_ = w.program.Wait() // the status tells
	equal(w.t, "exit status", w.program.ProcessState.ExitCode(), status)
}
