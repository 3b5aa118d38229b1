package lin_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

func TestReplayStopsAtTheFirstMisalignedExport(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	palette := b.export("Greens")
	at := bytes.Index(b.Common.Body, b.original(palette))
	b.Common.Body[at+1]-- // its count of colours
	b.save()

	source := b.open(linear.Schema{})
	offset := len(b.Common.Prefix) + at + palette.Size - 4
	cause := fmt.Sprintf("read as a Palette, it ends after %d of its %d bytes", palette.Size-4, palette.Size)
	equal(t, "failure", source.Coverage().Failure, &lin.Failure{File: "common.lin", Offset: offset, Export: "HUD.Greens", Cause: cause})
	says(t, source.Err(), filepath.Join(b.dir, "common.lin"), fmt.Sprintf("offset %#x, in HUD.Greens", offset))
	before := slices.Index(b.Completed, palette)
	equal(t, "exports kept", b.soundExports(source), before-1) // one is read twice
	equal(t, "guessed", guessed(source), nil)
}

func TestGuessworkThatEndsIsNoError(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	loads := game.Boots[linear.Menu]
	loads.Later = slices.Insert(loads.Later, 2, "HUD.NeverDrawn")
	b := record(t, game.Files, loads)
	source := b.open(linear.Schema{})
	must(t, source.Err())
	if f := source.Coverage().Failure; f == nil || !f.Guessing || f.File != "menu.lin" {
		t.Errorf("failure: %+v", f)
	}
	equal(t, "exports that are certain", b.soundExports(source), b.LevelEnd-1)
	equal(t, "guessed", guessed(source), []string{"Sounds/Special.uax:Breath", "Sounds/Special.uax:Hum"})
}

func TestAnUnknownStartUpMakesTheMapAGuess(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	loads := game.Boots[linear.Menu]
	loads.StartUp = append(slices.Clone(loads.StartUp), "HUD.NeverDrawn")
	b := record(t, game.Files, loads)
	source := b.open(linear.Schema{})
	says(t, source.Err(), "common.lin", "nothing more is loaded", "--trace")
	b.soundExports(source)
	if !slices.Contains(guessed(source), "Maps/menu/menu.unr:MyLevel") {
		t.Errorf("the level is not among the guessed: %q", guessed(source))
	}
}

func TestACutFileKeepsWhatCameBeforeTheCut(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	for name, stream := range map[string]linear.Stream{"common.lin": b.Common, "menu.lin": b.Map} {
		file := stream.File(512)
		for _, way := range everyWay {
			trace, kept := b.trace(way.schema), 0
			for size := 0; size < len(file); size += 1 + len(file)/15 {
				path := write(t, b.dir, name, file[:size])
				source, err := tryOpen(t, b.path, trace)
				if err == nil {
					n := b.soundExports(source)
					if n < kept {
						t.Errorf("%s, %s: %d bytes give %d exports, and fewer gave %d", way.name, name, size, n, kept)
					}
					kept, err = n, source.Err()
				}
				if says(t, err, path, "cut short", "from the disc again"); !errors.Is(err, lin.ErrDamaged) {
					t.Fatalf("%s, %s cut to %d bytes: not damage: %v", way.name, name, size, err)
				}
			}
			if kept < 60 {
				t.Errorf("%s, %s: nearly all of the file gives %d exports", way.name, name, kept)
			}
		}
		b.save()
	}
}

func TestAFlippedByteOnDiskIsNeverServed(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	file, random := b.Map.File(1024), rand.New(rand.NewPCG(1, 1))
	for range 40 {
		flipped := slices.Clone(file)
		flipped[random.IntN(len(file))] ^= 0xFF
		write(t, b.dir, "menu.lin", flipped)
		source, err := tryOpen(t, b.path, "")
		if err == nil {
			b.soundExports(source)
			err = source.Err()
		}
		says(t, err, b.path)
	}
}

// Such damage has valid checksums, so only the loader's own checks can see it.
func TestFlippedAndSwappedStreamBytesFailWithAPlace(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	random, body, failures := rand.New(rand.NewPCG(2, 2)), b.Map.Body, 0
	for round := range 60 {
		b.Map.Body = slices.Clone(body)
		i, j := random.IntN(len(body)-64), random.IntN(len(body)-64)
		if round%2 == 0 {
			b.Map.Body[i] ^= 0xFF
		} else {
			copy(b.Map.Body[i:], body[j:j+64])
			copy(b.Map.Body[j:], body[i:i+64])
		}
		write(t, b.dir, "menu.lin", b.Map.File(linear.GameBlock))
		source := b.open(linear.Schema{})
		if contents(t, source); source.Err() != nil {
			says(t, source.Err(), b.path, "at stream offset 0x")
			failures++
		}
	}
	if failures < 15 {
		t.Errorf("only %d of 60 failed", failures)
	}
}

func TestAnotherMapsTraceIsRefused(t *testing.T) {
	menu, training := generate(t, linear.Plan{}, linear.Menu), generate(t, linear.Plan{}, linear.Training)
	for _, way := range traced {
		trace := training.trace(way.schema)
		_, err := tryOpen(t, menu.path, trace)
		says(t, err, trace, `recorded on the map "0_0_2_Training"`, `holds "menu"`)
	}
}

func TestAnotherBuildsTraceVouchesForNothingWrong(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	loads := game.Boots[linear.Menu]
	b := record(t, game.Files, loads)
	loads.StartUp = slices.Insert(slices.Clone(loads.StartUp), 2, "HUD.NeverDrawn")
	for _, other := range []*boot{record(t, game.Files, loads), generate(t, linear.Plan{Seed: 9}, linear.Menu)} {
		for _, way := range traced[:3] {
			source := open(t, b.path, other.trace(way.schema))
			says(t, source.Err(), "common.lin", "at stream offset", "recorded on these very files")
			b.soundExports(source)
		}
	}
}

func TestATraceWhoseReadsDoNotFitFallsBackOnItsLoads(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	text := b.traceText(linear.Schema{Operations: true, Loads: true})
	text = bytes.Replace(text, []byte(`{"Read":{"len":4}}`), []byte(`{"Read":{"len":4}},{"Read":{"len":4096}}`), 1)
	source := open(t, b.path, write(t, b.dir, "reads.json", text))
	isWhole(t, source, "object_load_order")
	holds(t, source, linear.Rebuilt(b.Recording))
}

func TestFilesThatCannotBeReplayedSayWhy(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	common, level := b.Common.File(linear.GameBlock), b.Map.File(linear.GameBlock)
	stream := slices.Concat(b.Common.Prefix, b.Common.Body)
	sizes := []int{len(stream), 0, 0, 0}
	changed := func(old, with string) []byte {
		return linear.Compress(sizes, bytes.Replace(stream, []byte(old), []byte(with), 1), linear.GameBlock)
	}
	bomb := binary.LittleEndian.AppendUint64(linear.Compress(sizes, nil, 1), 16<<32|1<<31)
	for name, c := range map[string]struct {
		common []byte
		file   string
		data   []byte
		says   string
	}{
		"no common.lin":       {nil, "menu.lin", level, "without the common.lin of its own folder"},
		"a map as common.lin": {level, "menu.lin", level, "no file table"},
		"another game's":      {changed("menu.unr", "mend.unr"), "menu.lin", level, `"menu", is not in the file table`},
		"Pandora Tomorrow":    {nil, "menu.lin", linear.Compress(append(sizes, 0), stream, 99), "Pandora Tomorrow"},
		".ulnc":               {common, "a.ulnc", level, "Chaos Theory"},
		".hlnc":               {nil, "a.HLNC", level, "Double Agent"},
		".umd":                {nil, "dynamicxbox.umd", level, "a .umd archive"},
		"text":                {common, "menu.lin", []byte("A .lin of some other program.\n"), "not a Splinter Cell .lin"},
		"a huge size":         {common, "menu.lin", linear.Compress([]int{1 << 30, 0, 0, 0}, stream, 99), "limit of 256 MiB"},
		"a huge block":        {common, "menu.lin", append(bomb, make([]byte, 16)...), "claims that 16 bytes inflate to 2147483648"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if c.common != nil {
				write(t, dir, "common.lin", c.common)
			}
			_, err := tryOpen(t, write(t, dir, c.file, c.data), "")
			says(t, err, dir, c.says)
		})
	}
}

func TestEachCheckOfTheLoaderNamesItsCause(t *testing.T) {
	type edit func(b *boot, stream []byte)
	in := func(export string, change func(data []byte)) edit {
		return func(b *boot, stream []byte) {
			e := b.export(export)
			change(stream[bytes.Index(stream, b.original(e)[:min(e.Size, 24)]):][:e.Size])
		}
	}
	for want, change := range map[string]edit{
		"in Engine.Oddities.EndsInCall: its code has the token 0x50": func(_ *boot, stream []byte) {
			stream[bytes.Index(stream, []byte("\x70\x71\x16\x16\x16"))] = 0x50
		},
		"in HUD.Greens: it has an array of -1 items":     in("Greens", func(data []byte) { data[1] = 0x81 }),
		"in HUD.Greens: read as a Palette, it runs past": in("Greens", func(data []byte) { data[1]++ }),
		"in HUD.Greens: it refers to name 63 of":         in("Greens", func(data []byte) { data[0] = 63 }),
		"in HUD.Blank: a lazy array at position":         in("Blank", func(data []byte) { data[4]++ }),
		"in Core.Object: its references go round": func(_ *boot, stream []byte) {
			pi := bytes.Index(stream, []byte("\x083.14159\x00"))
			stream[pi-1]-- // it is now its own next field
		},
	} {
		b := generate(t, linear.Plan{}, linear.Menu)
		change(b, b.Common.Body)
		b.save()
		says(t, b.open(linear.Schema{}).Err(), want)
	}
}

func TestAHeaderOfAnotherPackageIsNotTakenForTheOneDue(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	loads := game.Boots[linear.Menu]
	loads.StartUp = slices.Insert(slices.Clone(loads.StartUp), 1, "Camera.NotOpenYet")
	says(t, record(t, game.Files, loads).open(linear.Schema{}).Err(), "the header of System/Echelon.u is due, but this one fits Sounds/Camera.uax")
}

func TestAShortMeshIsKeptOnlyIfTheNextExportPasses(t *testing.T) {
	b := generate(t, linear.Plan{ShortMesh: true}, linear.Menu)
	animation := b.original(b.export("SamAnims"))
	b.Common.Body[bytes.Index(b.Common.Body, animation)] = 63 // not a name
	b.save()
	source := b.open(linear.Schema{})
	says(t, source.Err(), "in ESam.samAMesh: read as a SkeletalMesh, it ends after")
	equal(t, "exports of ESam", len(source.Exports(len(source.Coverage().Packages)-1)), 0)
}

func TestOfExportsThatOverlapOnlyOneIsShown(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	for _, f := range game.Files {
		if f.Path == "Sounds/Camera.uax" { // its last two rows end with a size and an offset
			const row = 14
			copy(f.Data[len(f.Data)-2:], f.Data[len(f.Data)-row-2:][:2])
		}
	}
	b := record(t, game.Files, game.Boots[linear.Training])
	source := b.open(linear.Schema{})
	isWhole(t, source, "loader")
	packages := source.Coverage().Packages
	equal(t, "the sounds of Camera", packages[len(packages)-1].Guessed, []string{"Play_Random_USIAFindCorpse", "Play_Random_USCSeePlayer"})
}

func TestNestingIsBounded(t *testing.T) {
	var b *boot
	var large linear.Export
	for seed := uint64(0); large.Size < 30_000; seed++ { // it may have no mips
		b = generate(t, linear.Plan{Seed: seed, Assets: 1}, linear.Menu)
		large = b.export("Large")
	}
	// An empty list of tags, then a function's first fields and endless returns.
	function := slices.Concat(b.original(large)[:1], make([]byte, 13), []byte{0, 0, 0, 1}, bytes.Repeat([]byte{0x04}, 20_000))
	copy(b.Common.Body[bytes.Index(b.Common.Body, b.original(large)):], function)
	header := bytes.Index(b.Common.Body, []byte("Unused_0_0\x00"))
	name := bytes.LastIndex(b.Common.Body[:header], []byte("Texture\x00"))
	copy(b.Common.Body[name:], "Struct\x00\x00")
	b.save()
	says(t, b.open(linear.Schema{}).Err(), "Common_0_tex.Large", "nest past the limit of 10000")
}

func TestCommonLinIsFoundInAnyCase(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	must(t, os.Rename(filepath.Join(b.dir, "common.lin"), filepath.Join(b.dir, "COMMON.LIN")))
	isWhole(t, b.open(linear.Schema{}), "loader")
}

func TestAFileThatChangesGivesAnErrorAndNoNewBytes(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	source := b.open(linear.Schema{})
	must(t, source.Changed())
	write(t, b.dir, "common.lin", b.Common.File(999))
	_, err := source.ReadAt(0, make([]byte, source.Size(0)), 0)
	if !errors.Is(err, tree.ErrChanged) || !errors.Is(source.Changed(), tree.ErrChanged) {
		t.Errorf("read: %v; Changed: %v", err, source.Changed())
	}
}

func TestInflatedSizesAreBounded(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	file := b.Map.File(linear.GameBlock)
	block := linear.Compress(nil, make([]byte, 1<<20), 1<<20)
	write(t, b.dir, "menu.lin", slices.Concat(file[:len(linear.Compress([]int{len(b.Map.Body), 0x1B0000, 0x6740, 0xD38}, nil, 1))], bytes.Repeat(block, 257)))
	_, err := tryOpen(t, b.path, "")
	says(t, err, b.path, "limit of 256 MiB")
}
