package uefs_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/uefs/uefs"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/mount/mounttest"
	"github.com/uefs/uefs/internal/views"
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
	if _, err := uefs.Open([]string{paks}, uefs.Options{}); !errors.Is(err, uefs.ErrNoKey) {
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

func TestFSPassesTheSuiteOfFrontEnds(t *testing.T) {
	mounttest.Run(t, func(t *testing.T, source string, flags views.Options) fs.FS {
		return open(t, source, uefs.Options{Flags: flags})
	})
}

func detailsOf(t *testing.T, game fs.FS, name string) uefs.FileDetails {
	t.Helper()
	info, err := fs.Stat(game, name)
	if err != nil {
		t.Fatal(err)
	}
	return *info.Sys().(*uefs.FileDetails)
}

func only(t *testing.T, game fs.FS, name string) (path string) {
	t.Helper()
	_ = fs.WalkDir(game, ".", func(found string, entry fs.DirEntry, _ error) error {
		if entry.Name() == name {
			path = found
		}
		return nil
	})
	if path == "" {
		t.Fatalf("there is no %s", name)
	}
	return path
}

func TestFileDetails(t *testing.T) {
	game := open(t, fixture.Path(t, "ue5.8/IoStore/Unversioned/Zlib"), uefs.Options{})
	table := detailsOf(t, game, only(t, game, "DT_AllProperties.json"))
	if table.Class != "DataTable" || !table.Generated || !strings.HasSuffix(table.Container, ".utoc") || !errors.Is(table.Problem, uefs.ErrNoMappings) {
		t.Errorf("a table with no mappings: %+v", table)
	}
	if bulk := detailsOf(t, game, only(t, game, "T_Streaming.ubulk")); bulk != (uefs.FileDetails{Container: table.Container, Class: "Texture2D"}) {
		t.Errorf("bulk data: %+v", bulk)
	}
}

func TestContextEndsOpeningAndReading(t *testing.T) {
	source := fixture.Path(t, "ue5.8/IoStore/Tagged/Zlib")
	game := open(t, source, uefs.Options{})
	table := only(t, game, "DT_AllProperties.json")
	ctx, cancel := context.WithCancel(t.Context())
	file, err := game.WithContext(ctx).Open(table)
	if err != nil {
		t.Fatal(err)
	}
	cancel()
	_, readErr := file.Read(make([]byte, 1))
	_, statErr := game.WithContext(ctx).Stat(table)
	_, openErr := uefs.OpenContext(ctx, []string{source}, uefs.Options{NoCache: true})
	for _, err := range []error{readErr, statErr, openErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
	if _, err := fs.ReadFile(game, table); err != nil {
		t.Errorf("with no context: %v", err)
	}
}

func TestWarnMayReadTheTree(t *testing.T) {
	mappings := filepath.Join(t.TempDir(), "bad.usmap")
	if err := os.WriteFile(mappings, []byte("no mappings"), 0o666); err != nil {
		t.Fatal(err)
	}
	var game *uefs.FS
	var table string
	reads := 0
	game = open(t, fixture.Path(t, "ue5.8/IoStore/Unversioned/Zlib"), uefs.Options{Mappings: mappings, Warn: func(error) {
		for _, name := range []string{".uefs/status.json", table} {
			if _, err := fs.ReadFile(game, name); err == nil {
				reads++
			}
		}
	}})
	table = strings.TrimSuffix(only(t, open(t, fixture.Path(t, "ue5.8/IoStore/Unversioned/Zlib"), uefs.Options{}), "DT_AllProperties.uasset"), "uasset") + "json"
	if _, err := fs.ReadFile(game, table); err != nil || reads != 2 {
		t.Errorf("the receiver of warnings read %d files: %v", reads, err)
	}
}
