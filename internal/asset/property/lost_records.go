package property

import "strconv"

// This file holds what is peculiar to Lost Records: Bloom & Rage. It follows other
// readers' account of the game; none of it has been run on the game's files.

func lostRecords() game { return game{afterText: skipLostRecordsNotes} }

// skipLostRecordsNotes passes over a string, a count in digits, and that many strings.
func skipLostRecordsNotes(d *decoder) {
	d.FString()
	count, _ := strconv.Atoi(d.FString()) // any other text stands for none
	for ; count > 0 && d.ok(); count-- {
		d.FString()
	}
}
