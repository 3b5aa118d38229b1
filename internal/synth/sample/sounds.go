package main

import (
	"math"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/sounds"
)

// soundPackages are the lines of the keeper, who only hums.
func soundPackages() []assets.Package {
	return []assets.Package{
		voiceLine("Greeting", 196, 247, 294),
		voiceLine("Farewell", 294, 262, 220, 196, 147),
		voiceLine("Ouch", 392),
	}
}

// voiceLine hums a quarter of a second at each pitch, in hertz.
func voiceLine(name string, pitches ...float64) assets.Package {
	const rate, noteFrames, stepIndex = 24000, 6000, 20
	var samples []float64
	for _, pitch := range pitches {
		for i := range noteFrames {
			phase := 2 * math.Pi * pitch * float64(i) / rate
			loudness := 9000 * math.Sin(math.Pi*float64(i)/noteFrames)
			samples = append(samples, loudness*(math.Sin(phase)+math.Sin(2*phase)/3+math.Sin(3*phase)/9))
		}
	}
	stream := sounds.EncodeBink(sounds.Signal{Rate: rate, Channels: [][]float64{samples}}, stepIndex).Stream()
	line, _ := assets.SoundWave("/Game/Characters/Keeper/Voice/"+name, assets.Sound{Format: "BINKA", Chunks: [][]byte{stream}})
	return line
}
