package uefs_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/uefs/uefs"
	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
)

func open(t *testing.T, source string, o uefs.Options) *uefs.FS {
	t.Helper()
	o.NoCache = true
	game, err := uefs.Open([]string{source}, o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = game.Close() })
	return game
}

func TestFSConforms(t *testing.T) {
	const table = "MK12/Content/Disk/Char/SubZero/Inventory/SubZero_Gear"
	keys := []string{fixture.Key(t, "mk1-shaped")}
	for expected, o := range map[string]uefs.Options{
		".json":                     {Keys: keys},
		".csv":                      {Keys: keys, CSV: true, JSONFor: uefs.JSONForAll},
		".uexp":                     {Keys: keys, Legacy: true},
		".exports/SubZero_Gear.bin": {Keys: keys, Exports: true},
	} {
		if err := fstest.TestFS(open(t, fixture.Path(t, "mk1-shaped/MK1"), o), table+expected); err != nil {
			t.Error(err)
		}
	}
}

func TestErrorsCanBeTold(t *testing.T) {
	paks := fixture.Path(t, "mk1-shaped/MK1/MK12/Content/Paks")
	if _, err := uefs.Open([]string{paks}, uefs.Options{}); !errors.Is(err, container.ErrNoKey) {
		t.Errorf("with no key: %v", err)
	}
	game := open(t, fixture.Path(t, "ue5.8/IoStore/Tagged"), uefs.Options{})
	if left := game.LeftOut(); len(left) != 1 || !strings.Contains(left[0].Error(), filepath.Join("Tagged", "OodleEncrypted")) {
		t.Errorf("left out: %v", left)
	}
	if _, err := game.Open("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file: %v", err)
	}
}
