//go:build linux

package main

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

// withFileManager gives the user an xdg-open that runs a script, and returns where
// `uefs open` puts a game of each name.
func (u *user) withFileManager(script string, names ...string) (places []string) {
	u.t.Helper()
	u.mountPoint() // skips where there is no FUSE
	writeFile(u.t, u.path("bin/xdg-open"), "#!/bin/sh\n"+script)
	must(u.t, os.Chmod(u.path("bin/xdg-open"), 0o755))
	u.env = append(u.env, "PATH="+u.path("bin")+":"+binDir+":"+os.Getenv("PATH"))
	for _, name := range names {
		place := u.path(".local/state/uefs/open/" + name)
		places = append(places, place)
		u.t.Cleanup(func() {
			if fsnode.Inspect(place) != fsnode.Unmounted {
				u.uefs("unmount", place).exits(0)
			}
		})
	}
	return places
}

func TestOpenMountsWithMediaAndShowsTheFolder(t *testing.T) {
	u := newUser(t)
	places := u.withFileManager(`echo "$1$UEFS_KEY" >>"$HOME/shown"`, "Game", "Game-2")
	u.env = append(u.env, "UEFS_KEY="+testKey)
	u.copySample()
	u.uefs("open", "Game").exits(0).prints(places[0])
	withMedia := contents(t, places[0])
	equal(t, "the tree", withMedia, contents(t, u.mount("--media", "--blueprints", "Game")))

	u.uefs("open", u.path("Game")).exits(0).prints(places[0]).says("open already")
	u.uefs("open", "--media=false", "--blueprints=false", "Game").exits(0).prints(places[1])
	if plain := contents(t, places[1]); len(plain) >= len(withMedia) {
		t.Errorf("%d files without media, and %d with", len(plain), len(withMedia))
	}
	equal(t, "shown", strings.Fields(readFile(t, u.path("shown"))), []string{places[0], places[0], places[1]})

	u.uefs("unmount", places[0]).exits(0)
	u.uefs("open", "Game").exits(0).prints(places[0])
	equal(t, "state", fsnode.Inspect(places[0]), fsnode.Live)
}

func TestOpenWithNoFileManagerStillMounts(t *testing.T) {
	u := newUser(t)
	place := u.withFileManager("exit 3", "Lantern")[0]
	u.ioStore("Lantern/Content/Paks/a.utoc", pack.IoStore{Key: []byte(testKey)}, text("G/a.txt", "hello"))
	u.uefs("open", "Lantern/Content/Paks").exits(1).saysInOneLine("a.utoc", "--key")
	u.uefs("open", "--key", testKey, "Lantern/Content/Paks").exits(0).prints(place).saysInOneLine("file manager", place)
	equal(t, "content", readFile(t, place+"/G/a.txt"), "hello")
}

func TestOpenAsksForAKeyAndNeverShowsIt(t *testing.T) {
	u := newUser(t)
	place := u.withFileManager("", "Game")[0]
	u.ioStore("Game/a.utoc", pack.IoStore{Key: []byte(testKey)}, text("G/a.txt", "hello"))
	u.ioStore("Game/b.utoc", pack.IoStore{}, text("G/b.txt", "plain"))
	answer := func(window terminal, question int, keys string) {
		eventually(t, "it asks", func() bool {
			return strings.Count(window.shown(), "a.utoc is encrypted") == question
		})
		window.answers(keys)
	}
	window := u.atTerminal("uefs", "open", "Game")
	answer(window, 1, "\x03")
	window.exits(1)
	equal(t, "echo after Ctrl-C", window.echoes(), true)

	key := hex.EncodeToString([]byte(testKey))
	window = u.atTerminal("uefs", "open", "Game")
	for i, typed := range []string{"what?", strings.Repeat("5a", 32), "0x" + key} {
		answer(window, i+1, typed+"\r")
	}
	window.exits(0)
	window.awaits(place)
	contains(t, window.shown(), "not a key", "opens none")
	equal(t, "the key is shown", strings.Contains(window.shown(), key), false)
	equal(t, "content", readFile(t, place+"/G/a.txt"), "hello")
}

// copySample puts the sample game in the home folder as Game, so that both systems
// can name it alike.
func (u *user) copySample() {
	u.t.Helper()
	must(u.t, os.CopyFS(u.path("Game"), os.DirFS(filepath.Join(fixture.Root(), "testdata/sample/Lantern"))))
	writeFile(u.t, u.path("Game/keys.txt"), readFile(u.t, filepath.Join(fixture.Root(), "testdata/sample/keys.txt")))
}
