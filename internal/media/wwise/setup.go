package wwise

import (
	"math/bits"

	"github.com/uefs/uefs/internal/media/audio"
)

// idBits is the width of a codebook's number in the table.
const idBits = 10

// A setup is a standard Vorbis setup packet, with what rebuilding the audio packets needs of it.
type setup struct {
	packet []byte
	// longModes says for each mode whether its packets are long blocks.
	longModes []bool
}

// A setupTranscriber follows section 4.2.4 of the Vorbis I specification. It makes
// a decoder's checks of what refers to what, since a wrong table of codebooks
// shows in no other way.
type setupTranscriber struct {
	transcriber
	channels int
	books    []*codebook
	// consistent is cleared by the first check that fails.
	consistent bool
}

func rebuildSetup(packed []byte, channels int, table *Codebooks) (setup, error) {
	t := &setupTranscriber{transcriber: transcriber{source: packed}, channels: channels, consistent: true}
	t.data = append(make([]byte, 0, 8<<10), "\x05vorbis"...)
	for range t.copyCount(8) {
		id := t.read(idBits)
		if id >= len(table.books) {
			return setup{}, audio.Damaged("its Vorbis setup names codebook %d, and the table has %d", id, len(table.books))
		}
		t.books = append(t.books, &table.books[id])
		t.writeAll(&table.books[id].bits)
	}
	t.write(0, 22) // one time-domain transform, of type 0
	floors := t.repeat(t.floor)
	residues := t.repeat(t.residue)
	mappings := t.repeat(func() { t.mapping(floors, residues) })
	var s setup
	t.repeat(func() {
		s.longModes = append(s.longModes, t.copyFlag())
		t.write(0, 32) // the types of window and transform
		t.require(t.copy(8) < mappings)
	})
	t.write(1, 1) // framing
	if t.overran() {
		return setup{}, audio.Damaged("its Vorbis setup is cut short")
	}
	if !t.consistent {
		return setup{}, audio.Damaged("its Vorbis setup does not fit the codebooks, which must be those of %s", CodebooksName)
	}
	s.packet = t.bytes()
	return s, nil
}

func (t *setupTranscriber) require(condition bool) { t.consistent = t.consistent && condition }

// repeat copies a list, and returns its length.
func (t *setupTranscriber) repeat(item func()) int {
	count := t.copyCount(6)
	for range count {
		item()
	}
	return count
}

// book copies the number of one of the stream's codebooks.
func (t *setupTranscriber) book() *codebook {
	number := t.copy(8)
	t.require(number < len(t.books))
	return t.books[min(number, len(t.books)-1)]
}

func (t *setupTranscriber) floor() {
	t.write(1, 16) // type
	partitionClasses := make([]int, t.copy(5))
	classes := 0
	for i := range partitionClasses {
		partitionClasses[i] = t.copy(4)
		classes = max(classes, partitionClasses[i]+1)
	}
	dimensions := make([]int, classes)
	for class := range dimensions {
		dimensions[class] = t.copyCount(3)
		subclassBits := t.copy(2)
		if subclassBits > 0 {
			t.book()
		}
		for range 1 << subclassBits {
			t.require(t.copy(8) <= len(t.books)) // these count from 1
		}
	}
	t.copy(2) // multiplier
	rangeBits := t.copy(4)
	for _, class := range partitionClasses {
		for range dimensions[class] {
			t.copy(rangeBits)
		}
	}
}

func (t *setupTranscriber) residue() {
	t.require(t.widen(2, 16) <= 2) // type
	t.copy(24)                     // start
	t.copy(24)                     // end
	t.copy(24)                     // partition size
	classes := t.copyCount(6)
	classBook := t.book()
	t.require(powerFits(classes, classBook.dimensions, classBook.entries))
	stages := 0
	for range classes {
		stages += bits.OnesCount(uint(t.copy(3)))
		if t.copyFlag() {
			stages += bits.OnesCount(uint(t.copy(5)))
		}
	}
	for range stages {
		t.require(t.book().hasValues)
	}
}

func (t *setupTranscriber) mapping(floors, residues int) {
	t.write(0, 16) // type
	submaps := 1
	if t.copyFlag() {
		submaps = t.copyCount(4)
	}
	if isCoupled := t.copyFlag(); isCoupled {
		for range t.copyCount(8) {
			magnitude := t.copy(ilog(t.channels - 1))
			angle := t.copy(ilog(t.channels - 1))
			t.require(magnitude != angle && max(magnitude, angle) < t.channels)
		}
	}
	t.require(t.copy(2) == 0) // reserved
	if submaps > 1 {
		for range t.channels {
			t.require(t.copy(4) < submaps)
		}
	}
	for range submaps {
		t.copy(8) // unused
		t.require(t.copy(8) < floors)
		t.require(t.copy(8) < residues)
	}
}
