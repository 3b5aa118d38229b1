package main

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/synth/sounds"
)

func audioSuite(l *lab) []report.Row {
	sound := must(corpus.LoadBink(l.fixtures))
	rows := []report.Row{binkSpeed(l, sound)}
	if unmeasured := l.cannotMount("`ls -l --audio`"); unmeasured != nil {
		return append(rows, unmeasured...)
	}
	return append(append(rows, soundListing(l, sound)...), hourOfAudio(l, sound))
}

func lasting(sound sounds.Bink, minutes int) sounds.Bink {
	return sound.Repeated(minutes * 60 * corpus.BinkRate / corpus.BinkPacketFrames)
}

func (l *lab) soundGame(name string, sound sounds.Bink, count int) string {
	return l.built(name, func(dir string) error { return corpus.WriteSounds(dir, sound, count) })
}

// binkSpeed times whole programs. uefs also opens and decrypts a container, and
// vgmstream is given the bare stream.
func binkSpeed(l *lab, sound sounds.Bink) report.Row {
	sound = lasting(sound, 10)
	game := l.soundGame("bink", sound, 1)
	uefs := func() *exec.Cmd {
		c := l.uefs("cat", game, corpus.Sound(0)+".wav")
		c.Env = append(c.Env, "GOMAXPROCS=1")
		return c
	}
	var ours, theirs timing
	contenders := []func(){func() { ours.add(timed(uefs())) }}
	lacking := ""
	if peer, err := exec.LookPath(cmp.Or(os.Getenv("UEFS_VGMSTREAM"), "vgmstream-cli")); err != nil {
		l.note("Not found: vgmstream-cli; put it on the path, or set UEFS_VGMSTREAM to it")
		lacking = "no vgmstream"
	} else {
		l.note("Peer: vgmstream " + vgmstreamVersion(peer))
		stream := l.built("bink.binka", func(path string) error { return os.WriteFile(path, sound.Stream(), 0o644) })
		_, ourWAV := l.captured(uefs(), 0)
		_, theirWAV := l.captured(l.command(peer, "-p", stream), 0)
		check(sameSamples(ourWAV, theirWAV))
		contenders = append(contenders, func() { theirs.add(timed(l.command(peer, "-p", stream))) })
	}
	l.interleave(7, contenders...)
	return unless(lacking, compare("Bink Audio, 10 minutes of stereo on one core", ours, "vgmstream", theirs, report.Faster(1.25)))
}

func vgmstreamVersion(program string) string {
	var about struct{ Version string }
	output, _ := exec.Command(program, "-V").Output() // its exit status is 1 when it has no file to play
	check(json.Unmarshal(output, &about))
	return about.Version
}

// sameSamples allows for rounding, since vgmstream truncates.
func sameSamples(ours, theirs []byte) error {
	const headerSize = 44
	if len(ours) != len(theirs) {
		return fmt.Errorf("uefs wrote a WAV of %d bytes, and vgmstream one of %d", len(ours), len(theirs))
	}
	sample := func(wav []byte, offset int) int { return int(int16(binary.LittleEndian.Uint16(wav[offset:]))) }
	for offset := headerSize; offset < len(ours); offset += 2 {
		if difference := sample(ours, offset) - sample(theirs, offset); difference < -1 || difference > 1 {
			return fmt.Errorf("uefs and vgmstream differ by %d at byte %d", difference, offset)
		}
	}
	return nil
}

func soundListing(l *lab, sound sounds.Bink) []report.Row {
	const count = 20_000
	game := l.soundGame("lines", sound.Repeated(4), count)
	list := func(best *timing, isFirst bool, filesEach int, flags ...string) func() {
		// A cache of its own keeps each contender from emptying the others'.
		own := *l
		own.cache = l.scratch(fmt.Sprint("lines-cache-", isFirst, filesEach))
		run := func(best *timing) {
			if isFirst {
				own.forgetCache()
			}
			own.uefsMount(game, flags...)(func(m mount) { best.add(l.listed(l.command("ls", "-l", m.path(corpus.Sounds)), filesEach*count)) })
		}
		run(new(timing))
		return func() { run(best) }
	}
	var first, firstBare, later, laterBare timing
	l.interleave(5, list(&first, true, 3, "--audio"), list(&firstBare, true, 2), list(&later, false, 3, "--audio"), list(&laterBare, false, 2))
	const against = "no `--audio`"
	return []report.Row{
		compare("First `ls -l` of 20,000 SoundWaves", first, against, firstBare, report.Within(3)),
		compare("`ls -l` of them on a later mount", later, against, laterBare, report.Within(3)),
	}
}

func hourOfAudio(l *lab, sound sounds.Bink) report.Row {
	var peak int64
	l.uefsMount(l.soundGame("hour", lasting(sound, 60), 1), "--audio")(func(m mount) {
		timed(l.command("cat", m.path(corpus.Sound(0)+".wav")))
		_, peak = memoryOf(m.pid())
	})
	return memoryRow("Peak memory of a mount that serves an hour of Bink Audio", peak, 100)
}
