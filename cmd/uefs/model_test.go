//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func readModel(t *testing.T, path string) *gltftest.Model {
	t.Helper()
	return gltftest.Parse(t, []byte(readFile(t, path)))
}

func baseColorOf(m *gltftest.Model, slot int) string {
	name, _ := m.Image(m.Materials[slot].PBRMetallicRoughness.BaseColorTexture)
	return name
}

func TestModelsInAMount(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "meshes/5.0-worm")
	const worm = "/Worm/Content/SK_Worm.glb"
	mount := u.mount("--gltf", source)
	u.shell(`cd "$1"; find . -name '*.glb' | sort`, mount).exits(0).prints("."+worm, "./Worm/Content/SM_Worm.glb")
	info, err := os.Stat(mount + worm)
	must(t, err)
	file := readFile(t, mount+worm)
	equal(t, "the size", info.Size(), int64(len(file)))
	m := gltftest.Parse(t, []byte(file))
	equal(t, "triangles and bones", []int{len(m.Triangles()), len(m.Skins[0].Joints)}, []int{572, 6})
	equal(t, "the base colour", baseColorOf(m, 0), "T_Worm_D")

	u.uefs("extract", "--media", source, "out", "**/*.glb").exits(0)
	equal(t, "what extract writes", readFile(t, u.path("out"+worm)) == file, true)
	equal(t, "what cat prints with no flag", u.uefs("cat", source, "SK_Worm.glb").exits(0).isQuiet().stdout == file, true)
	equal(t, "the member of .exports", u.uefs("cat", "--gltf", "--exports", source, "Worm/Content/SK_Worm.exports/SK_Worm.glb").exits(0).stdout == file, true)
	equal(t, "models with no flag", strings.Contains(u.uefs("ls", source).exits(0).stdout, ".glb"), false)

	lantern := u.uefs("cat", "--keys", filepath.Join(fixture.Root(), "testdata/sample/keys.txt"), filepath.Join(fixture.Root(), "testdata/sample/Lantern"), "SM_Lantern.glb").exits(0).stdout
	m = gltftest.Parse(t, []byte(lantern))
	equal(t, "the lantern's glass", baseColorOf(m, 1), "T_Flame")
	equal(t, "the share of the lantern that faces outwards", m.Facing(), 1)
	gltftest.Validate(t, map[string][]byte{"the worm": []byte(file), "the lantern": []byte(lantern)})
}

// The runs share an index cache, which must not give one the other's sizes.
func TestNaniteInAMount(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "ue5.8/IoStore/Unversioned/Uncompressed")
	for _, c := range []struct {
		flag      string
		triangles int
	}{{"--gltf", 2042}, {"--nanite", 2048}, {"--gltf", 2042}} {
		mount := u.mount(c.flag, source)
		meshes := mount + "/CUE4ParseFixtures/Content/Fixtures/Meshes/"
		equal(t, c.flag, len(readModel(t, meshes+"SM_Nanite.glb").Triangles()), c.triangles)
		equal(t, c.flag+" on a plain mesh", len(readModel(t, meshes+"SK_Fixture.glb").Triangles()), 2)
		u.uefs("unmount", mount).exits(0)
	}
}

func TestARefusedMeshHasNoSiblingAndAReason(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "meshes/4.18-worm")
	u.uefs("extract", "--gltf", source, "out").exits(3).says("SK_Worm", "skeletal mesh from before Unreal 4.19")
	u.shell(`find out -name '*.glb'`).exits(0).prints("out/Worm/Content/SM_Worm.glb")
	mount := u.mount("--gltf", source)
	u.shell(`cd "$1"; find . -name '*.glb'`, mount).exits(0).prints("./Worm/Content/SM_Worm.glb")
	contains(t, u.log(), "skeletal mesh from before Unreal 4.19")
}

// A side file and a texture may each come from another container than the mesh.
func TestAModelFollowsItsInputs(t *testing.T) {
	u := newUser(t)
	format := assets.Format{Release: 427}
	writePak := func(name string, more []pack.File, packages ...assets.Package) {
		for _, p := range packages {
			cooked := p.Write(format)
			more = append(more, pack.File{Path: p.Path("Game") + ".uasset", Data: cooked.Main}, pack.File{Path: p.Path("Game") + ".uexp", Data: cooked.Exports})
		}
		must(t, pack.Pak{Method: "Zlib"}.Write(u.path("Paks/"+name), more...))
	}
	paint := func(side int) assets.Package {
		return assets.Texture{Name: "/Game/T_Paint_D", Format: "PF_G8", Width: side, Height: side, Mips: [][]byte{noise(1, side*side)}}.Package()
	}
	lods := []assets.LOD{{Place: assets.InUptnl}, {}}
	lods[0].Lathe(0, 50, [2]float32{10, 0}, [2]float32{10, 20})
	lods[1].Lathe(0, 5, [2]float32{10, 0}, [2]float32{10, 20})
	pipe := assets.Mesh{Name: "/Game/SM_Pipe", LODs: lods, Slots: []assets.MeshSlot{{Name: "Paint", Material: "/Game/MI_Paint.MI_Paint"}}}
	material := assets.MaterialInstance{Name: "/Game/MI_Paint", Textures: assets.Fields{{Name: "Albedo", Value: assets.Object("/Game/T_Paint_D.T_Paint_D")}}}
	must(t, os.Mkdir(u.path("Paks"), 0o777))
	writePak("pakchunk0.pak", nil, pipe.Package(), material.Package(), paint(8))

	look := func(triangles, side int) os.FileInfo {
		t.Helper()
		mount := u.mount("--gltf", "Paks")
		defer func() { u.uefs("unmount", mount).exits(0) }()
		info, err := os.Stat(mount + "/Game/Content/SM_Pipe.glb")
		must(t, err)
		m := readModel(t, mount+"/Game/Content/SM_Pipe.glb")
		_, png := m.Image(m.Materials[0].PBRMetallicRoughness.BaseColorTexture)
		const lastByteOfWidth = 19
		equal(t, "triangles and the image's width", []int{len(m.Triangles()), int(png[lastByteOfWidth])}, []int{triangles, side})
		return info
	}
	look(10, 8)
	contains(t, u.log(), "SM_Pipe", "its finest LOD is left out, as its .uptnl is in none of the sources")

	writePak("pakchunk0optional.pak", []pack.File{{Path: "Game/Content/SM_Pipe.uptnl", Data: pipe.SideFile(format.Release, assets.InUptnl)}})
	look(100, 8)

	writePak("Repaint_P.pak", nil, paint(32))
	repainted := time.Now().Add(time.Hour).Truncate(time.Second)
	must(t, os.Chtimes(u.path("Paks/Repaint_P.pak"), repainted, repainted))
	equal(t, "the time", look(100, 32).ModTime(), repainted)
}

func TestModelExamplesRunAsWritten(t *testing.T) {
	page := readFile(t, filepath.Join(fixture.Root(), "docs/models.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}
