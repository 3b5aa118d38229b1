//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	// A command goes on over indented lines if its first ends in | or {.
	consoleCommand = regexp.MustCompile(`(?m)^\$ (.*[|{](?:\n  .*)+|.*)\n`)
)

// replay runs the console blocks of some Markdown in one shell, beside a copy of
// the sample game, and checks that it prints what they show.
func replay(t *testing.T, markdown string) {
	t.Helper()
	u := newUser(t)
	u.needs("jq", "git")
	must(t, os.CopyFS(u.path("testdata/sample"), os.DirFS(filepath.Join(fixture.Root(), "testdata/sample"))))
	writeFile(t, u.path(".gitconfig"), "[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n")
	if strings.Contains(markdown, "uefs mount") {
		u.mountPoint() // which skips the test if there is no FUSE
		t.Cleanup(func() { u.uefs("unmount", "mnt") })
	}

	var shown, script strings.Builder
	for _, block := range consoleBlock.FindAllStringSubmatch(markdown, -1) {
		shown.WriteString(block[1])
	}
	script.WriteString("exec 2>&1\n")
	var echoes []string
	for _, command := range consoleCommand.FindAllStringSubmatch(shown.String(), -1) {
		status := 0
		if strings.HasPrefix(command[1], "uefs diff") {
			status = diffDifferent
		}
		echoes = append(echoes, command[0])
		fmt.Fprintf(&script, "printf %%s \"${%d}\"; status=0\n{ %s\n} || status=$?\n[ $status = %d ] || echo \"exit status $status\"\n",
			len(echoes), command[1], status)
	}
	equal(t, "what the commands print", u.shell(script.String(), echoes...).exits(0).stdout, shown.String())
}

func TestRecipesRunAsWritten(t *testing.T) {
	sections := strings.Split(readFile(t, filepath.Join(fixture.Root(), "docs/recipes.md")), "\n## ")
	setup, recipes := sections[0], sections[1:]
	if len(recipes) < 5 {
		t.Fatalf("found only %d recipes", len(recipes))
	}
	for _, recipe := range recipes {
		title, _, _ := strings.Cut(recipe, "\n")
		t.Run(title, func(t *testing.T) {
			contains(t, recipe, "```console\n$ ")
			replay(t, setup+recipe)
		})
	}
}

func TestDiffExamplesRunAsWritten(t *testing.T) {
	page := readFile(t, filepath.Join(fixture.Root(), "docs/diff.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}
