package lin_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/internal/tree"
)

var twins = []string{"Sounds/S0_0_2Voice.uax:Play_Line", "Sounds/S0_0_3Voice.uax:Play_Line"}

func TestTheGeneratedGameHasEveryCase(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	classes, reads := map[string]bool{}, map[string]int{}
	for _, e := range b.Completed {
		classes[e.Class] = true
		reads[e.File+":"+e.Name]++
	}
	for class := range strings.FieldsSeq(`TextBuffer Const Enum IntProperty FloatProperty BoolProperty NameProperty StrProperty
		ByteProperty ObjectProperty ClassProperty StructProperty ArrayProperty Struct Function State Class Texture Cubemap EScreen
		Palette Font Sound Primitive Mesh StaticMeshInstance ConvexVolume Polys LevelBase Level StaticMesh Model LodMesh SkeletalMesh
		MeshAnimation ESoftBody ESBPatch ESBRope ESBChain ESBStripDoor Package`) {
		if !classes[class] {
			t.Errorf("no %s is read", class)
		}
	}
	equal(t, "stale imports", []int{reads["Textures/HUD.utx:Icons.Moved"], reads["Textures/HUD.utx:Changed"], reads["Textures/HUD.utx:Icons.MovedAndChanged"]}, []int{1, 1, 1})
	equal(t, "reads of GameEngine", reads["System/Engine.u:GameEngine"], 2)
	files := linear.Rebuilt(b.Recording)
	equal(t, "the lip-sync file's size", len(files["Lipsynch/int/S0_0_Voice/00_25_01.bin"]), 200)
	equal(t, "the twins' lengths", len(files["Sounds/S0_0_2Voice.uax"]), len(files["Sounds/S0_0_3Voice.uax"]))
	if bytes.Equal(files["Sounds/S0_0_2Voice.uax"], files["Sounds/S0_0_3Voice.uax"]) {
		t.Error("the twins are equal, so a swap would not show")
	}
}

func TestGeneratedGamesReplayInEveryWay(t *testing.T) {
	for seed := range uint64(12) {
		b := generate(t, linear.Plan{Seed: seed, ShortMesh: seed%3 == 0}, []string{linear.Menu, linear.Training}[seed%2])
		for _, way := range everyWay {
			t.Run(fmt.Sprint(seed, "/", way.name), func(t *testing.T) {
				source := open(t, b.path, b.trace(way.schema))
				isWhole(t, source, way.method)
				var doubtful []string
				switch {
				case way == unguided:
					for _, e := range b.Completed[b.LevelEnd:] {
						doubtful = append(doubtful, e.File+":"+e.Name)
					}
					slices.Sort(doubtful)
				case !way.schema.Loads && !way.schema.Archives:
					doubtful = twins
				}
				equal(t, "guessed", guessed(source), doubtful)
				want := linear.Rebuilt(b.Recording)
				if slices.Equal(doubtful, twins) {
					got := contents(t, source)
					for _, twin := range twins {
						path, _, _ := strings.Cut(twin, ":")
						want[path] = got[path]
					}
				}
				holds(t, source, want)
			})
		}
	}
}

func TestAGameOfManyObjectsReplays(t *testing.T) {
	b := generate(t, linear.Plan{Objects: 2, Assets: 2}, linear.Training)
	for _, way := range []way{unguided, traced[2]} {
		source := b.open(way.schema)
		isWhole(t, source, way.method)
		holds(t, source, linear.Rebuilt(b.Recording))
	}
}

func TestTheSampleIsWhatTheRecorderWrites(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	source := open(t, filepath.Join(fixture.Root(), "testdata", "lin", "menu.lin"), "")
	isWhole(t, source, "loader")
	holds(t, source, linear.Rebuilt(b.Recording))
}

func TestTwinsAreToldApartByWhateverTheTraceHas(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	for _, way := range []way{
		{"the queue", "raw_io_ops", linear.Schema{Operations: true, Queue: true}},
		{"the readers", "raw_io_ops", linear.Schema{Records: true, Operations: true, Archives: true}},
		{"the loads", "object_load_order", linear.Schema{Records: true, Operations: true, Loads: true}},
	} {
		source := b.open(way.schema)
		isWhole(t, source, way.method)
		equal(t, way.name+": guessed", guessed(source), nil)
		holds(t, source, linear.Rebuilt(b.Recording))
	}
	equal(t, "notes", b.open(linear.Schema{Records: true}).Coverage().Notes,
		[]string{"the trace cannot tell exports of Sounds/S0_0_2Voice.uax from those of Sounds/S0_0_3Voice.uax, so they are guessed"})
}

func TestEitherMarkOfTheSwitchIsEnough(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	for _, schema := range []linear.Schema{{Handles: true}, {OpIndex: true}} {
		schema.Operations, schema.Queue = true, true
		source := b.open(schema)
		isWhole(t, source, "raw_io_ops")
		holds(t, source, linear.Rebuilt(b.Recording))
	}
}

func TestLipSyncIsFoundHoweverRecordsShowIt(t *testing.T) {
	const path = "Lipsynch/int/S0_0_Voice/00_25_01.bin"
	b := generate(t, linear.Plan{}, linear.Menu)
	for _, how := range []linear.LipSync{linear.OwnRecord, linear.InSoundsRecord, linear.NoRecord} {
		source := b.open(linear.Schema{Records: true, LipSync: how})
		isWhole(t, source, "file_reads")
		equal(t, path, contents(t, source)[path], linear.Rebuilt(b.Recording)[path])
	}
}

func TestAShortMeshIsKeptWithANote(t *testing.T) {
	b := generate(t, linear.Plan{ShortMesh: true}, linear.Menu)
	size := b.export("samAMesh").Size
	for _, way := range everyWay {
		want := fmt.Sprintf("the game reads only %d of the %d bytes of ESam.samAMesh; the rest is zeros", size-99, size)
		if notes := b.open(way.schema).Coverage().Notes; !slices.Contains(notes, want) {
			t.Errorf("%s: notes are %q", way.name, notes)
		}
	}
}

func TestUndeclaredReferencesReplayWhetherTheGameFollowsThemOrNot(t *testing.T) {
	game := linear.Generate(linear.Plan{Strays: true})
	for _, follows := range []bool{false, true} {
		loads := game.Boots[linear.Menu]
		loads.FollowsStrays = follows
		b := record(t, game.Files, loads)
		for _, way := range []way{unguided, traced[3]} {
			source := b.open(way.schema)
			isWhole(t, source, way.method)
			holds(t, source, linear.Rebuilt(b.Recording))
		}
	}
}

// What lies between the declared size and the end of a real stream is not known.
func TestAStreamMayEndInPadding(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	loads := game.Boots[linear.Menu]
	loads.Later = loads.Later[:len(loads.Later)-1] // so that guesswork runs into the padding
	b := record(t, game.Files, loads)
	for name, s := range map[string]linear.Stream{"common.lin": b.Common, "menu.lin": b.Map} {
		stream := slices.Concat(s.Prefix, s.Body)
		file := linear.Compress([]int{len(stream), 0, 0, 0}, append(stream, 0, 0, 0, 0, 0, 0xB3), 1000)
		write(t, b.dir, name, append(file, make([]byte, 2048)...))
	}
	for _, way := range everyWay {
		source := b.open(way.schema)
		equal(t, way.name+": failure", source.Coverage().Failure, nil)
		equal(t, way.name+": files", source.Len(), len(linear.Rebuilt(b.Recording)))
		b.soundExports(source)
	}
}

func TestTheMapMayHoldTheRestOfCommonLin(t *testing.T) {
	for _, percent := range []int{35, 60, 90} {
		b := generate(t, linear.Plan{}, linear.Menu)
		cut := len(b.Common.Body) * percent / 100
		declared := len(b.Common.Body)
		b.Common.Body, b.Map.Body = b.Common.Body[:cut], slices.Concat(b.Common.Body[cut:], b.Map.Body)
		b.save()
		for _, way := range []way{unguided, traced[3], {"", "raw_io_ops", linear.Schema{Operations: true, Queue: true}}} {
			source := b.open(way.schema)
			isWhole(t, source, way.method)
			holds(t, source, linear.Rebuilt(b.Recording))
		}
		// It may as well be a plain cut of the usual file.
		write(t, b.dir, "common.lin", linear.Compress([]int{declared, 0, 0, 0}, slices.Concat(b.Common.Prefix, b.Common.Body), linear.GameBlock))
		source := b.open(linear.Schema{})
		must(t, source.Err())
		holds(t, source, linear.Rebuilt(b.Recording))
	}
}

func TestCommonLinReplaysAlone(t *testing.T) {
	game := linear.Generate(linear.Plan{})
	b := record(t, game.Files, game.Boots[linear.Menu])
	startUp := linear.Record(game.Files, linear.Boot{Map: "absent", StartUp: game.Boots[linear.Menu].StartUp})
	for _, way := range everyWay {
		source := open(t, filepath.Join(b.dir, "common.lin"), b.trace(way.schema))
		isWhole(t, source, way.method)
		equal(t, "files", source.Len(), len(linear.Rebuilt(startUp)))
		equal(t, "exports", b.soundExports(source)+len(guessed(source)), len(startUp.Completed)-1) // one is read twice
	}
}

func TestFilesFollowTheContractOfReaderAt(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	write(t, b.dir, "common.lin", b.Common.File(97))
	source, want := b.open(linear.Schema{}), linear.Rebuilt(b.Recording)
	for file := range source.Len() {
		must(t, iotest.TestReader(tree.Reader(source, file), want[source.Path(file)]))
		for _, left := range []int{0, 3} {
			if n, err := source.ReadAt(file, make([]byte, 9), source.Size(file)-int64(left)); n != left || !errors.Is(err, io.EOF) {
				t.Errorf("a read of the last %d bytes gives %d, %v", left, n, err)
			}
		}
	}
}

func TestExportsAreTheCompleteOnes(t *testing.T) {
	b := generate(t, linear.Plan{}, linear.Menu)
	source, got := b.open(linear.Schema{}), map[string][]byte{}
	for file := range source.Len() {
		for _, e := range source.Exports(file) {
			got[source.Path(file)+":"+e.Name] = readAll(t, e.Data)
		}
	}
	want := map[string][]byte{}
	for _, e := range b.Completed {
		name := e.File + ":" + e.Name
		if e.Class == "Level" {
			name += "#2" // after its namesake, which is never loaded
		}
		if want[name] = b.original(e); e.Class == "StaticMesh" {
			want[name] = linear.Rebuilt(b.Recording)[e.File][e.Offset:][:e.Size] // the editor's triangles are zeros
		}
	}
	equal(t, "exports", got, want)
}

func TestThePrototypesStaticMeshHasItsLastFieldInEveryVersion(t *testing.T) {
	b := generate(t, linear.Plan{Seed: 1}, linear.Menu)
	changed := 0
	for _, e := range b.Completed {
		if tail := b.original(e)[max(0, e.Size-8):]; e.Class == "StaticMesh" && tail[0] >= 8 && bytes.HasPrefix(tail[1:], make([]byte, 3)) {
			b.Map.Body[bytes.Index(b.Map.Body, tail)] = 7
			changed++
		}
	}
	if b.save(); changed == 0 {
		t.Fatal("no mesh has that field")
	}
	isWhole(t, b.open(linear.Schema{}), "loader")
}
