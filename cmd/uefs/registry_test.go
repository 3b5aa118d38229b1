//go:build linux

package main

import (
	"fmt"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/synth/registries"
)

type registryJSON struct {
	Version int
	Assets  []struct {
		Path, Class string
		Tags        map[string]string
	}
	Dependencies []struct{ ID string }
}

func TestARealRegistryIsJSONThroughAMount(t *testing.T) {
	u := newUser(t)
	source := fixture.Path(t, "ue5.8/Pak/Oodle")
	u.uefs("ls", source, "*/AssetRegistry.*").exits(0).prints("CUE4ParseFixtures/AssetRegistry.bin")

	text := readFile(t, u.mount("--json-for", "all", source)+"/CUE4ParseFixtures/AssetRegistry.json")
	got := parseJSON[registryJSON](t, text)
	equal(t, "version, assets and nodes", []int{got.Version, len(got.Assets), len(got.Dependencies)}, []int{24, 306, 275})
	equal(t, "what cat prints", u.uefs("cat", "--json-for", "all", source, "AssetRegistry.json").exits(0).stdout, text)
}

func TestLongRegistriesAndLocmetaThroughAMount(t *testing.T) {
	const count = 4000 // whose JSON has several pages
	u := newUser(t)
	dir := u.mount("--json-for", "all", u.ioStore("a.utoc", pack.IoStore{},
		pack.File{Path: "G/AssetRegistry.bin", Data: registries.Write(registries.Many(count))},
		pack.File{Path: "G/Game.locmeta", Data: fixture.Read(t, "registries/v1.locmeta")},
		text("G/Other.bin", "no registry")))
	u.shell(`ls "$1/G"`, dir).exits(0).prints("AssetRegistry.bin", "AssetRegistry.json", "Game.json", "Game.locmeta", "Other.bin")

	got := parseJSON[registryJSON](t, readFile(t, dir+"/G/AssetRegistry.json"))
	equal(t, "assets", len(got.Assets), count)
	for i, a := range got.Assets {
		equal(t, "a title", a.Tags["Title"], fmt.Sprintf(`NSLOCTEXT("", "%08X", "Asset %d")`, i, i))
	}
	locmeta := parseJSON[struct{ NativeLocres string }](t, readFile(t, dir+"/G/Game.json"))
	equal(t, "the native translation", locmeta.NativeLocres, "en/Game.locres")
}

func TestLooseAndDamagedRegistries(t *testing.T) {
	u := newUser(t)
	whole := string(fixture.Read(t, "registries/v16-dev.bin"))
	writeFile(t, u.path("cook/DevelopmentAssetRegistry.bin"), whole)
	printed := u.uefs("cat", "--json-for", "all", "cook/DevelopmentAssetRegistry.bin", "DevelopmentAssetRegistry.json").exits(0)
	equal(t, "assets", len(parseJSON[registryJSON](t, printed.stdout).Assets), 401)

	cut := u.ioStore("cut/a.utoc", pack.IoStore{}, text("G/AssetRegistry.bin", whole[:len(whole)-10]))
	u.uefs("extract", "--json-for", "all", cut, "out", "*.json").exits(3).says("AssetRegistry", "its packages are damaged")
	problem := parseJSON[map[string]string](t, readFile(t, u.path("out/G/AssetRegistry.json")))
	contains(t, problem["$error"], "its packages are damaged")
}
