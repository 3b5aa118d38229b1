//go:build linux

package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/synth/sounds"
)

func codebooksFlag(t *testing.T) string {
	t.Helper()
	return "--wwise-codebooks=" + fixture.Path(t, audiotest.Codebooks)
}

// soundSiblings returns the paths of those that a stem has.
func soundSiblings(stem string) (paths []string) {
	for _, extension := range []string{".wav", ".ogg", ".opus", ".rada"} {
		if _, err := os.Stat(stem + extension); err == nil {
			paths = append(paths, stem+extension)
		}
	}
	return paths
}

func TestEveryFixtureSoundPlays(t *testing.T) {
	u := newUser(t)
	loose := u.mount("--audio", codebooksFlag(t), fixture.Path(t, "sounds"))
	zen := u.mount("--audio", fixture.Path(t, "ue5.8/IoStore/Unversioned/Uncompressed"))
	var judged []audiotest.Row
	var paths []string
	for _, row := range audiotest.Rows(t) {
		name := strings.NewReplacer("sounds/", loose+"/", "ue5.8/IoStore:", zen+"/").Replace(row.Path)
		stem := strings.TrimSuffix(name, path.Ext(name))
		unchanged := ""
		if row.Medium != "" {
			stem += ".media/" + row.Medium
			unchanged = stem + ".wem"
		}
		var want []string
		switch row.Extension {
		case "":
		case ".rada":
			want = []string{stem + row.Extension}
			unchanged = want[0]
		default:
			want = []string{stem + row.Extension}
			judged = append(judged, row)
			paths = append(paths, want[0])
		}
		equal(t, "the siblings of "+stem, soundSiblings(stem), want)
		if unchanged != "" {
			equal(t, "the hash of "+unchanged, fmt.Sprintf("%.8x", sha256.Sum256([]byte(readFile(t, unchanged)))), row.StreamHash)
		}
	}
	for i, samples := range audiotest.Decode(t, paths...) {
		judged[i].Check(t, samples)
	}
	// FFmpeg reads Ogg with code of its own, so it judges those files too.
	var inputs, outputs []string
	for _, name := range slices.DeleteFunc(paths, func(name string) bool { return path.Ext(name) == ".wav" }) {
		outputs = append(outputs, "-map", fmt.Sprint(len(inputs)/2), "-f", "null", "-")
		inputs = append(inputs, "-i", name)
	}
	audiotest.Run(t, nil, "ffmpeg", slices.Concat([]string{"-v", "warning", "-nostdin"}, inputs, outputs)...)
	for _, mount := range []string{loose, zen} {
		u.shell(`find "$1" >/dev/null`, mount).exits(0)
		equal(t, "warnings", statusOf(t, mount).Warnings, []string{})
	}
}

func TestSoundsRecipeRunsAsWritten(t *testing.T) {
	newUser(t).needs("ffprobe")
	page := readFile(t, filepath.Join(fixture.Root(), "docs/sounds.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}

func TestSeekingInAMountedWAVEqualsAWholeRead(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "sounds/ue5.4-bink")
	whole := u.uefs("cat", source, "WaterDrips05.wav").exits(0).isQuiet().stdout
	file, err := os.Open(u.mount("--audio", source) + "/WaterDrips05.wav")
	must(t, err)
	defer file.Close()
	audiotest.CheckRanges(t, file, []byte(whole))
}

func TestCodebooksAreLookedForAndAskedForOnce(t *testing.T) {
	const name = "packed_codebooks_aoTuV_603.bin"
	u := newUser(t)
	writeFile(t, u.path("loose/a.wem"), string(fixture.Read(t, "sounds/wwise-packages/223697598.ubulk")))
	writeFile(t, u.path("loose/b.bnk"), string(fixture.Read(t, "sounds/wwise-134/Human.bnk")))
	writeFile(t, u.path("loose/c.wem"), string(sounds.Tones(8000, 1, 10).WAV()))
	list := func(flags ...string) result {
		return u.uefs(slices.Concat([]string{"ls", "--audio"}, flags, []string{"loose", "*.{ogg,wav}"})...)
	}
	all := []string{"a.ogg", "b.media/399670944.ogg", "c.wav"}

	// The second time, the index cache must not hide the warning.
	for range 2 {
		list().exits(3).prints("c.wav").saysInOneLine(name, "ww2ogg", "--wwise-codebooks")
	}
	dir := u.mount("--audio", "loose")
	u.shell(`cd "$1" && find * -type f | sort`, dir).exits(0).prints("a.wem", "b.bnk", "b.media/399670944.wem", "c.wav", "c.wem")
	equal(t, "warnings in the log", strings.Count(u.log(), "github.com/hcs64/ww2ogg"), 1)
	list("--wwise-codebooks=loose/a.wem").exits(3).prints("c.wav").saysInOneLine("not a table", name)
	list("--wwise-codebooks=typo.bin").exits(1).prints().saysInOneLine("typo.bin", "--wwise-codebooks")
	list("--wwise-codebooks=loose").exits(1).prints().saysInOneLine("not a regular file", "--wwise-codebooks")

	list(codebooksFlag(t)).exits(0).prints(all...).isQuiet()
	for _, folder := range []string{"loose", ".config/uefs"} {
		must(t, os.MkdirAll(u.path(folder), 0o777))
		must(t, os.Symlink(fixture.Path(t, audiotest.Codebooks), u.path(folder+"/"+name)))
		list().exits(0).prints(all...)
		must(t, os.Remove(u.path(folder+"/"+name)))
	}
	u.shell(`mkfifo "$1"`, ".config/uefs/"+name).exits(0)
	list().exits(3).prints("c.wav").saysInOneLine("not a regular file", name)
}

func TestALoneMediumOrBankIsASource(t *testing.T) {
	u := newUser(t)
	u.uefs("ls", "--audio", codebooksFlag(t), fixture.Path(t, "sounds/wwise-154-vorbis/883734590.wem")).exits(0).isQuiet().
		prints("883734590.ogg", "883734590.wem")
	u.uefs("ls", "--audio", fixture.Path(t, "sounds/wwise-154-pcm/MainSoundbank.bnk")).exits(0).isQuiet().
		prints("MainSoundbank.bnk", "MainSoundbank.media/675242037.wav", "MainSoundbank.media/675242037.wem")
	u.uefs("ls", "--audio", fixture.Path(t, "sounds/wwise-154-pcm/Init.bnk")).exits(0).isQuiet().prints("Init.bnk")
}

// soundFiles returns the files of a sound in a game that has no global container.
func soundFiles(name, class string, sound assets.Sound) []pack.File {
	p, ubulk := assets.SoundWave("/Game/"+name, sound)
	p.Exports[0].Class = class
	files := []pack.File{soundGamePackage(p)}
	if ubulk != nil {
		files = append(files, pack.File{Path: p.Path("G") + ".ubulk", Data: ubulk})
	}
	return files
}

func soundGamePackage(p assets.Package) pack.File {
	return pack.File{Path: p.Path("G") + ".uasset", Data: p.Write(assets.Format{Release: 504, Zen: true, Unversioned: true}).Main}
}

const soundWaveClass = "/Script/Engine.SoundWave"

func TestOnlyWhatAUserWouldMissIsWarnedOf(t *testing.T) {
	u := newUser(t)
	wav := sounds.Tones(8000, 1, 100).WAV()
	pcm := assets.Sound{Format: "PCM", Chunks: [][]byte{wav[:50], wav[50:]}}
	bank := sounds.Bank(sounds.File{ID: 1, Data: wav}, sounds.File{ID: 2, Data: wav[:99]}, sounds.File{ID: 3, Data: []byte("MThd")})
	quiet := u.ioStore("quiet/a.utoc", pack.IoStore{}, slices.Concat(
		soundFiles("Plain", soundWaveClass, pcm),
		soundFiles("Subclass", "VoiceLine", pcm),
		[]pack.File{
			soundGamePackage(assets.Asset("/Game/Silent", soundWaveClass, nil, make([]byte, 24))),
			soundGamePackage(assets.Asset("/Game/Bus", "/Script/Engine.SoundSourceBus", nil, make([]byte, 24))),
			soundGamePackage(assets.Asset("/Game/RADAR", "Gadget", nil, make([]byte, 99))),
			soundGamePackage(assets.Asset("/Game/Event", "/Script/AkAudio.AkAudioEventData", nil, assets.InlinePayload(bank))),
			{Path: "G/Content/Prefetch.wem", Data: wav[:99]},
		})...)
	u.uefs("extract", "--audio", quiet, "out", "*.wav").exits(0)
	extracted := contents(t, u.path("out/G/Content"))
	equal(t, "extracted", slices.Sorted(maps.Keys(extracted)), []string{"Event.media/1.wav", "Plain.wav", "Subclass.wav"})
	equal(t, "the subclass's sound", extracted["Subclass.wav"], string(wav))

	loud := u.ioStore("loud/a.utoc", pack.IoStore{}, slices.Concat(
		soundFiles("Plain", soundWaveClass, pcm),
		soundFiles("Console", soundWaveClass, assets.Sound{Format: "XMA2", Chunks: [][]byte{[]byte("opaque")}}),
		soundFiles("Apart", soundWaveClass, pcm)[:1],
		[]pack.File{
			{Path: "G/Content/Cut.bnk", Data: bank[:len(bank)-1]},
			{Path: "G/Content/Xbox.wem", Data: sounds.Format{Tag: 0x166, Channels: 1, Rate: 48000}.Wave(sounds.Chunk("data"))},
		})...)
	u.uefs("extract", "--audio", loud, "partial").exits(3).says("Console.", "XMA2", "Apart.", ".ubulk is in none", "Cut.media", "cut short", "Xbox.", "0x0166")
	equal(t, "the good sound", readFile(t, u.path("partial/G/Content/Plain.wav")), string(wav))
}

func TestADamagedPacketIsAReadErrorOfThatPartAlone(t *testing.T) {
	u := newUser(t)
	const packetBytes, damaged = 2 * 480, 5000
	sound := sounds.EncodeBink(sounds.Tones(8000, 1, 1000), 16).Repeated(6000)
	sound.Packets[damaged] = slices.Concat(sound.Packets[damaged][:4], bytes.Repeat([]byte{0xFF}, len(sound.Packets[damaged])-4))
	source := u.ioStore("a.utoc", pack.IoStore{}, soundFiles("Torn", soundWaveClass, assets.Sound{Format: "BINKA", Chunks: sound.Chunks(1000)})...)
	file, err := os.Open(u.mount("--audio", source) + "/G/Content/Torn.wav")
	must(t, err)
	defer file.Close()
	part := make([]byte, packetBytes)
	if _, err := file.ReadAt(part, 44+damaged*packetBytes); !errors.Is(err, syscall.EIO) {
		t.Errorf("the damaged packet was read with %v", err)
	}
	contains(t, u.log(), "Torn.wav", "Bink packet 5000 does not decode")
	_, err = file.ReadAt(part, 44+5999*packetBytes)
	must(t, err)
}

func TestEachSoundOfAPackageIsAmongItsExports(t *testing.T) {
	u := newUser(t)
	several := assets.Package{Name: "/Game/Several"}
	for i, name := range []string{"One", "Two"} {
		p, _ := assets.SoundWave("/Game/"+name, assets.Sound{Format: "PCM", Chunks: [][]byte{sounds.Tones(8000, 1, 1+i).WAV()}})
		several.Exports = append(several.Exports, p.Exports...)
	}
	u.uefs("ls", "-l", "--audio", "--exports", u.ioStore("a.utoc", pack.IoStore{}, soundGamePackage(several)), "*.wav").exits(0).
		prints("48\ta.utoc\tG/Content/Several.exports/One.wav", "50\ta.utoc\tG/Content/Several.exports/Two.wav")
}
