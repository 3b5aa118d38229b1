package corpus

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/synth/sounds"
)

const (
	// Sounds is the folder of a game that WriteSounds makes.
	Sounds = "Bench/Content/Sounds"
	// BinkRate is that of the sound that LoadBink returns.
	BinkRate = 44100
	// BinkPacketFrames is the length of each of its packets.
	BinkPacketFrames = 1920
)

// LoadBink returns the packets of a stereo sound that the engine encoded.
func LoadBink(fixtures string) (sounds.Bink, error) {
	data, err := os.ReadFile(filepath.Join(fixtures, "sounds", "ue5.4-bink", "S_Yeah.ubulk"))
	if err != nil {
		return sounds.Bink{}, err
	}
	// The file is one seek block, and the packets. It gives each one's distance from
	// the one before, so the last, which is short, has no size and is left out.
	const countOffset, sizesOffset = 11, 15
	count := int(binary.LittleEndian.Uint32(data[countOffset:]))
	b := sounds.Bink{Channels: 2, Rate: BinkRate}
	packets := data[sizesOffset+2*count:]
	for i := 1; i < count; i++ {
		size := binary.LittleEndian.Uint16(data[sizesOffset+2*i:])
		b.Packets = append(b.Packets, packets[:size])
		packets = packets[size:]
	}
	return b, nil
}

// Sound returns the path of a sound's package, without an extension.
func Sound(number int) string { return fmt.Sprintf("%s/Line%05d", Sounds, number) }

// WriteSounds makes a game in dir that has a sound so many times, cooked as UE 5.4 does.
func WriteSounds(dir string, b sounds.Bink, count int) error {
	const release, chunkPackets = 504, 160
	sound := assets.Sound{Format: "BINKA", Chunks: b.Chunks(chunkPackets)}
	var files []pack.File
	var first assets.Cooked
	for i := range count {
		p, ubulk := assets.SoundWave("/Game/Sounds/"+filepath.Base(Sound(i)), sound)
		cooked := p.Write(assets.Format{Release: release, Zen: true, Unversioned: true})
		files = append(files, pack.File{Path: Sound(i) + ".uasset", Data: cooked.Main}, pack.File{Path: Sound(i) + ".ubulk", Data: ubulk})
		if i == 0 {
			first = cooked
		}
	}
	var global []pack.File
	for _, chunk := range assets.Global(release, first) {
		global = append(global, pack.GlobalChunk(chunk.Type, chunk.Data))
	}
	if err := (pack.IoStore{NoIndex: true}).Write(filepath.Join(dir, "global.utoc"), global...); err != nil {
		return err
	}
	return pack.IoStore{Key: []byte(Key)}.Write(filepath.Join(dir, "pakchunk0.utoc"), files...)
}
