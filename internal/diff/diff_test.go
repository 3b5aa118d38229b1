package diff

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/synth/pack"
)

// The tests of cmd/uefs cover all that can be arranged from outside.

type noMeter struct{}

func (noMeter) Start(int64)   {}
func (noMeter) Advance(int64) {}

func TestAnUpdateDuringTheComparisonFailsIt(t *testing.T) {
	dir := t.TempDir()
	write := func(name string, more ...pack.File) string {
		path := filepath.Join(dir, name)
		if err := (pack.Pak{}).Write(path, append([]pack.File{{Path: "G/a.ini", Data: []byte("a")}}, more...)...); err != nil {
			t.Fatal(err)
		}
		return path
	}
	options := game.Options{NoCache: true}
	games, err := Open(t.Context(), [2]Input{{[]string{write("old.pak")}, options}, {[]string{write("new.pak")}, options}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer games[Old].Close()
	defer games[New].Close()
	if report, err := Run(t.Context(), games, Options{Meter: noMeter{}}); err != nil || len(report.Files) > 0 {
		t.Fatalf("before the update: %+v, %v", report, err)
	}
	write("new.pak", pack.File{Path: "G/b.ini", Data: []byte("b")})
	if _, err := Run(t.Context(), games, Options{Meter: noMeter{}}); !errors.Is(err, errChanged) {
		t.Errorf("after it: got %v, want %v", err, errChanged)
	}
}
