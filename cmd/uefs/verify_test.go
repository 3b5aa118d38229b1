//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

type verification struct {
	OK      bool
	Matched int
	Damaged []struct{ Container, Path, Error string }
}

func TestVerifyPassesWhereverTheDataIsPresent(t *testing.T) {
	u := newUser(t)
	wild, _ := filepath.Glob(fixture.Path(t, "wild") + "/*[^d]")
	for _, source := range append(wild, fixture.Path(t, "wild/toc5-mod"), fixture.Path(t, "ue5.8"), fixture.Path(t, "mk1-shaped"), fixture.Path(t, "pak-versions/packs")) {
		r := u.uefs("verify", "--format=json", "--keys", fixture.Path(t, "ue5.8/keys.txt"), "--keys", fixture.Path(t, "mk1-shaped/keys.txt"),
			"--keys", fixture.Path(t, "pak-versions/keys.txt"), source)
		v := parseJSON[verification](t, r.stdout)
		if strings.HasSuffix(source, "index-only") {
			contains(t, v.Damaged[0].Error, ".ucas")
			r.exits(1)
		} else if r.exits(0); !v.OK || v.Matched == 0 && !strings.HasSuffix(source, "pak10") {
			t.Errorf("%s: %+v", source, v)
		}
	}
}

func TestVerifyNamesDamageThatAPatchHides(t *testing.T) {
	u := newUser(t)
	u.ioStore("Paks/a.utoc", pack.IoStore{}, text("G/a.txt", "base"), text("G/b.txt", "fine"))
	u.ioStore("Paks/a_P.utoc", pack.IoStore{}, text("G/a.txt", "patch"))
	damage(t, u.path("Paks/a.ucas"), 0, 1)
	v := parseJSON[verification](t, u.uefs("verify", "--format=json", "Paks").exits(1).stdout)
	if v.OK || v.Matched != 2 || len(v.Damaged) != 1 || v.Damaged[0].Container != "a.utoc" || v.Damaged[0].Path != "G/a.txt" {
		t.Errorf("got %+v", v)
	}
	must(t, os.Truncate(u.path("Paks/a.utoc"), 150))
	contains(t, u.uefs("verify", "Paks").exits(1).stdout, "damaged: a.utoc")
}
