//go:build linux

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

const (
	fixtures58      = "CUE4ParseFixtures/Content/Fixtures/"
	allProperties58 = fixtures58 + "DataTables/DT_AllProperties"
	usmap58         = "ue5.8/Mappings/CUE4ParseFixtures-Oodle.usmap"
)

func TestOneTableFromEveryKindOfSource(t *testing.T) {
	u := newUser(t)
	cat := func(source string, flags ...string) result {
		return u.uefs(append([]string{"cat", fixture.Path(t, "ue5.8/"+source), allProperties58 + ".json"}, flags...)...)
	}
	want := cat("IoStore/Tagged/Oodle").exits(0).isQuiet().stdout
	contains(t, want, `"Message": "Beta_ß_水_🚀"`)
	equal(t, "tagged pak", cat("LegacyPak/Tagged/Oodle").exits(0).stdout, want)
	for _, source := range []string{"IoStore/Unversioned/Oodle", "LegacyPak/Unversioned/Oodle"} {
		equal(t, source, cat(source, "--usmap", fixture.Path(t, usmap58)).exits(0).isQuiet().stdout, want)
		refused := cat(source).exits(1).says("DT_AllProperties", "--usmap")
		contains(t, parseJSON[map[string]string](t, refused.stdout)["$error"], "no mappings were given")
	}
}

func TestALoneUsmapIsUsedUnasked(t *testing.T) {
	u := newUser(t)
	writeFile(t, u.path("game/a.pak"), string(fixture.Read(t, "ue5.8/LegacyPak/Unversioned/Zlib/CUE4ParseFixtures-Legacy-Unversioned-Zlib.pak")))
	writeFile(t, u.path("game/Dump.usmap"), string(fixture.Read(t, usmap58)))
	contains(t, u.uefs("cat", "game", allProperties58+".json").exits(0).saysInOneLine("Dump.usmap").stdout, "NestedAlpha")
}

// The translations are the engine's. The table is ours, since none there uses them.
func TestLangShowsTheGamesOwnTranslation(t *testing.T) {
	u, source := newUser(t), fixture.Path(t, "ue5.8/Pak/Oodle")
	greeting := assets.Text{Namespace: "CUE4ParseFixtures.Tests", Key: "CityGreeting", Source: "Greetings from Frankfurt"}
	cooked := assets.DataTable("/Game/DT", "Row", []assets.Row{{Name: "A", Fields: assets.Fields{{Name: "T", Value: greeting}}}}).Write(assets.Format{Release: 427})
	writeFile(t, u.path("mod/DT.uasset"), string(cooked.Main))
	writeFile(t, u.path("mod/DT.uexp"), string(cooked.Exports))
	for lang, want := range map[string]string{"en": "Greetings from Frankfurt", "de": "Grüße aus Frankfurt"} {
		contains(t, u.uefs("cat", "--lang", lang, "--with", "mod", source, "DT.json").exits(0).isQuiet().stdout, want)
		locres := u.uefs("cat", source, "CUE4ParseFixtures/Content/Localization/CUE4ParseFixtures/"+lang+"/CUE4ParseFixtures.json").exits(0)
		texts := parseJSON[map[string]map[string]string](t, locres.stdout)[greeting.Namespace]
		equal(t, "translations", len(texts), 5)
		equal(t, "the greeting", texts[greeting.Key], want)
	}
}

func TestEveryGeneratedFileThroughAMount(t *testing.T) {
	u := newUser(t)
	dir := u.mount("--json-for", "all", "--exports", "--csv", fixture.Path(t, "ue5.8/LegacyPak/Tagged/Oodle"))
	asset := filepath.Join(dir, fixtures58, "Properties/DA_AllProperties")
	contains(t, readFile(t, asset+".json"), "Inherited_Base_Value")
	contains(t, readFile(t, filepath.Join(dir, allProperties58+".csv")), "\r\nBeta,-202020,")

	entries, err := os.ReadDir(asset + ".exports")
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	equal(t, "exports", strings.Join(names, " "), "DA_AllProperties.bin DA_AllProperties.json InlineFixture.bin InlineFixture.json")
	contains(t, readFile(t, asset+".exports/InlineFixture.json"), `"Label": "Inline object payload"`)
	raw := readFile(t, asset+".exports/InlineFixture.bin")
	contains(t, raw, "Inline object payload")
	contains(t, readFile(t, asset+".uexp"), raw)
}
