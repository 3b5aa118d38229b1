package property

import "github.com/uefs/uefs/internal/asset/schema"

// This file holds what is peculiar to Lost Soul Aside. It follows other readers'
// account of the game; none of it has been run on the game's files.

func lostSoulAside() game { return game{afterRows: checkLostSoulTrailer} }

// checkLostSoulTrailer looks for the table's name and metadata. If they end where the
// export does, that proves the rows as their own end would.
func checkLostSoulTrailer(d *decoder, _ *Export, _ *schema.Type) {
	start := d.mark()
	name := d.FString()
	d.textMetadata()
	d.rowsProven = d.ok() && d.Len() == 0 && name != ""
	d.rewind(&start)
}
