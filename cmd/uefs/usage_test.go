//go:build linux

package main

import (
	"io"
	"strings"
	"testing"

	"github.com/uefs/uefs/cmd/uefs/internal/cli"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestWrongUsageExitsWithTwo(t *testing.T) {
	u := newUser(t)
	u.smallGame()
	for line, phrase := range map[string]string{
		"exract":                      "extract",
		"ls":                          "SOURCE is missing",
		"extract Paks":                "DEST is missing",
		"info Paks more":              `unexpected "more"`,
		"ls --jsonfor all Paks":       "--jsonfor",
		"ls --json-for some Paks":     "tables, all, none",
		"info --format markdown Paks": "text, json",
		"ls --engine 9.9 Paks":        "9.9",
		"ls --key short Paks":         "64",
		"mount -o bogus Paks mnt":     `"bogus"`,
		"mount -o key=00 Paks mnt":    "keys=FILE",
	} {
		u.uefs(strings.Fields(line)...).exits(2).prints().saysInOneLine(phrase, "--help")
	}
}

func TestWrongPathsNameTheRemedy(t *testing.T) {
	u := newUser(t)
	u.smallGame()
	writeFile(t, u.path("Documents/notes.txt"), "no key here")
	for line, phrase := range map[string]string{
		"ls absent":                          "absent: no such file or directory; name the game's",
		"ls Documents":                       "Documents: no .utoc",
		"ls --keys absent Paks":              "absent: no such file or directory; --keys",
		"ls --keys Documents/notes.txt Paks": "notes.txt",
		"ls --usmap absent Paks":             "absent",
		"ls --oodle-lib absent Paks":         "absent",
	} {
		u.uefs(strings.Fields(line)...).exits(1).prints().saysInOneLine(phrase)
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	u := newUser(t)
	for _, command := range cli.Commands().Commands() {
		if !command.Hidden {
			contains(t, u.uefs(command.Name(), "--help").exits(0).stdout, "Examples:\n  uefs "+command.Name())
		}
	}
}

func TestEveryFormOfTheVersionFlagPrintsWhatTheCommandDoes(t *testing.T) {
	u := newUser(t)
	want := u.uefs("version").exits(0).stdout
	for _, line := range []string{"--version", "-v", "--version=true", "--version extra", "-v ls"} {
		equal(t, line, u.uefs(strings.Fields(line)...).exits(0).stdout, want)
	}
	contains(t, u.uefs("--version", "--help").exits(0).stdout, "Usage:")
	u.uefs("ls", "-v").exits(2)
}

// onTerminal runs a command with a terminal for its output, and returns what
// the terminal was sent.
func (u *user) onTerminal(args ...string) string {
	u.t.Helper()
	master, terminal := openTerminal(u.t)
	command := u.command("uefs", args...)
	command.Stdout, command.Stderr = terminal, terminal
	must(u.t, command.Start())
	must(u.t, terminal.Close())
	shown, _ := io.ReadAll(master) // ends with EIO once the command has
	_ = command.Wait()
	return string(shown)
}

func TestProgressShowsOnlyOnATerminal(t *testing.T) {
	u := newUser(t)
	u.ioStore("a.utoc", pack.IoStore{}, manyFiles(4, 1<<18)...)
	u.uefs("verify", "a.utoc").exits(0).isQuiet()
	contains(t, u.onTerminal("verify", "a.utoc"), "verifying", "1.0 MiB / 1.0 MiB", "/s", "left")
	damage(t, u.path("a.ucas"), 0, 1)
	contains(t, u.onTerminal("extract", "a.utoc", "out"), "extracting", "uefs: G/00.bin", "3 files written")
}

func TestATraceWithNoLinIsNotIgnoredInSilence(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.path("reads.json"), "{}")
	u.uefs("ls", "--trace=reads.json", u.ioStore("a.utoc", pack.IoStore{}, text("G/a", "a"))).exits(0).prints("G/a").saysInOneLine("reads.json", "no source is a .lin")
}
