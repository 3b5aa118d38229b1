package game

import "github.com/uefs/uefs/internal/tree"

func (g *Game) legacyViews() []tree.View { return nil }

// Release infers the engine's release.
func (g *Game) Release() (release struct {
	Name, Editor string
	Alternatives []string
}, found bool) {
	return release, false
}
