package property

import (
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
)

// A game is what one game adds to the format. Each has a file of its own. Nothing
// tells which game a package is from, so the bytes must prove each addition.
type game struct {
	// mayHaveMade, if set, keeps the packages of other games from being misread.
	mayHaveMade func(*asset.Package) bool
	// native, if set, returns the reader of one of the game's structs, or nil.
	native func(name string) native
	// fallback, if set, is tried for a tagged struct that is no property list.
	fallback *schema.Type
	// shapes are its structs that a vague container may hold.
	shapes []*shape
	// afterRows, if set, may read the bytes that follow a DataTable's rows.
	afterRows func(d *decoder, e *Export, rowType *schema.Type)
	// afterText, if set, passes over what the game adds to each entry of a StringTable.
	afterText func(*decoder)
}

func gamesOf(pkg *asset.Package) []game {
	all := []game{mortalKombat1(), marvelRivals(), lostRecords(), lostSoulAside()}
	return slices.DeleteFunc(all, func(g game) bool { return g.mayHaveMade != nil && !g.mayHaveMade(pkg) })
}
