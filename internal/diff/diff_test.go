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
	var games [2]*game.Game
	for side, name := range []string{"old.pak", "new.pak"} {
		g, err := game.Open([]string{write(name)}, game.Options{NoCache: true, Compared: true, Warn: func(error) {}})
		if err != nil {
			t.Fatal(err)
		}
		defer g.Close()
		games[side] = g
	}
	if report, err := Run(t.Context(), games[Old], games[New], nil, noMeter{}); err != nil || len(report.Files) > 0 {
		t.Fatalf("before the update: %+v, %v", report, err)
	}
	write("new.pak", pack.File{Path: "G/b.ini", Data: []byte("b")})
	if _, err := Run(t.Context(), games[Old], games[New], nil, noMeter{}); !errors.Is(err, errChanged) {
		t.Errorf("after it: got %v, want %v", err, errChanged)
	}
}
