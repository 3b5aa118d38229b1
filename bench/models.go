package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	// viewerVariable names the program of UE Viewer, which is called umodel.
	viewerVariable = "UEFS_UMODEL"
	meshCount      = 2000
)

// A meshGame is copies of real meshes. UE Viewer has to be told the release, so
// each has a game of its own. None holds a material or a texture.
type meshGame struct {
	release string
	copies  int
	meshes  []string
}

var meshGames = []meshGame{
	{"4.27", 400, []string{
		"4.27-worm/Worm/Content/SM_Worm",
		"4.27-worm/Worm/Content/SK_Worm",
		"4.27-lods/MyProject/Content/LearningKit_Robots/StaticMeshes/Robot/SM_KitRobot_Spike",
		"4.26/ToonTanks/Content/Assets/Meshes/SM_TankTurret",
	}},
	{"4.25", 200, []string{
		"4.25/TestProject/Content/Assets/Meshes/Ramp_Mesh",
		"4.25/TestProject/Content/SciFiWeapDark/Weapons/Darkness_Pistol",
	}},
}

// The targets are for stored paks, since inflating hides the work of both programs.
const (
	storedPaks = ""
	zlibPaks   = "Zlib"
)

func (l *lab) meshGame(g meshGame, method string) string {
	return l.built("meshes-"+g.release+method, func(dir string) error {
		var files []pack.File
		for _, mesh := range g.meshes {
			for _, extension := range []string{".uasset", ".uexp"} {
				data := must(os.ReadFile(filepath.Join(l.fixtures, "meshes", mesh+extension)))
				for number := range g.copies {
					files = append(files, pack.File{Path: fmt.Sprintf("Game/Content/Set%03d/%s%s", number, path.Base(mesh), extension), Data: data})
				}
			}
		}
		return pack.Pak{Version: 8, Method: method}.Write(filepath.Join(dir, "pakchunk0.pak"), files...)
	})
}

// exportingMeshes times a command for each game on one core, and checks that
// each mesh has become a file with the extension.
func (l *lab) exportingMeshes(best *timing, method, extension string, command func(game, release, dest string) *exec.Cmd) func() {
	return l.writing(best, func(dest string) (elapsed time.Duration) {
		for _, g := range meshGames {
			c := command(l.meshGame(g, method), g.release, filepath.Join(dest, g.release))
			elapsed += timed(l.command("taskset", append([]string{"--cpu-list", "0"}, c.Args...)...))
		}
		written := 0
		check(filepath.WalkDir(dest, func(name string, _ fs.DirEntry, err error) error {
			if filepath.Ext(name) == extension {
				written++
			}
			return err
		}))
		if written != meshCount {
			check(fmt.Errorf("%d files end in %s, and not %d", written, extension, meshCount))
		}
		return elapsed
	})
}

func models(l *lab) []report.Row {
	const work = "`extract --gltf`, 2,000 UE4 meshes on one core"
	if _, err := exec.LookPath("taskset"); err != nil {
		return []report.Row{{Work: work, Unmeasured: "no taskset"}, l.largeModel()}
	}
	extract := func(flags ...string) func(game, release, dest string) *exec.Cmd {
		return func(game, _, dest string) *exec.Cmd {
			return l.uefs(append([]string{"extract", "--no-cache", noJSON, game, dest}, flags...)...)
		}
	}
	convert := extract("--gltf", "**/*.glb")
	var ours, theirs, oursZlib, theirsZlib, copying timing
	contenders := []func(){
		l.exportingMeshes(&ours, storedPaks, ".glb", convert),
		l.exportingMeshes(&oursZlib, zlibPaks, ".glb", convert),
		l.exportingMeshes(&copying, storedPaks, ".uexp", extract()),
	}
	lacking := "no UE Viewer"
	if viewer := os.Getenv(viewerVariable); viewer == "" {
		l.note("Not found: UE Viewer; set " + viewerVariable + " to the path of umodel")
	} else {
		lacking = l.lacks(viewer, "-version")
	}
	if lacking == "" {
		export := func(game, release, dest string) *exec.Cmd {
			return l.command(os.Getenv(viewerVariable), "-export", "-gltf", "-notex", "-noanim", "-game=ue"+release, "-path="+game, "-out="+dest, "*.uasset")
		}
		contenders = append(contenders, l.exportingMeshes(&theirs, storedPaks, ".gltf", export), l.exportingMeshes(&theirsZlib, zlibPaks, ".gltf", export))
	}
	l.interleave(5, contenders...)
	// The target that needs no peer stands in only when there is none.
	fallback := report.NoTarget
	if lacking != "" {
		fallback = report.Within(2)
	}
	return []report.Row{
		unless(lacking, compare(work, ours, "UE Viewer", theirs, report.Faster(2))),
		compare("The same", ours, "extracting their packages", copying, fallback),
		unless(lacking, compare("The same from zlib paks", oursZlib, "UE Viewer", theirsZlib, report.NoTarget)),
		l.largeModel(),
	}
}

func (l *lab) largeModel() report.Row {
	const rings, sides = 2000, 999
	game := l.built("large-mesh", func(dir string) error {
		profile := make([][2]float32, rings)
		for i := range profile {
			profile[i] = [2]float32{float32(500 + i%7), float32(i)}
		}
		lod := assets.LOD{ExtraUVSets: 1, HasColors: true}
		lod.Lathe(0, sides, profile...)
		cooked := assets.Mesh{Name: "/Game/Tower", Slots: []assets.MeshSlot{{Name: "Stone"}}, LODs: []assets.LOD{lod}}.Package().Write(assets.Format{Release: 427})
		return pack.Pak{Method: "Zlib"}.Write(filepath.Join(dir, "pakchunk0.pak"),
			pack.File{Path: "Game/Content/Tower.uasset", Data: cooked.Main}, pack.File{Path: "Game/Content/Tower.uexp", Data: cooked.Exports})
	})
	return memoryRow("Peak memory of `cat`, a `.glb` of 2 million vertices", l.peak("cat", game, "Game/Content/Tower.glb"), 300)
}
