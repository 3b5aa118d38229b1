//go:build linux

package main

import (
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestEveryFixtureFontOpens(t *testing.T) {
	u := newUser(t)
	u.needs("fc-scan")
	dir := u.mount("--fonts", fixture.Path(t, "sounds/fonts"))
	u.shell(`cd "$1"; for font in */*.?t[fc]; do echo "$font $(stat -c %s "$font") $(fc-scan --format '%{postscriptname}' "$font")"; done`, dir).
		exits(0).isQuiet().prints(
		"inline/Montserrat-Medium.otf 230356 Montserrat-Medium",
		"ue4.23/RobotoBold.ttf 163448 Roboto-Bold",
		"ue5.6/RobotoBold.ttf 163448 Roboto-Bold",
	)
	equal(t, "warnings", statusOf(t, dir).Warnings, []string{})
}

func TestOldFontsAreFoundAndBadOnesNamed(t *testing.T) {
	u := newUser(t)
	const file = "ttcf and its fonts"
	old := assets.Package{Name: "/Game/Old", Exports: []assets.Export{
		{Name: "Old", Class: "/Script/Engine.Font"},
		{Name: "FontBulkData_0", Class: "/Script/SlateCore.FontBulkData", Outer: "Old", Native: assets.InlinePayload([]byte(file))},
	}}.Write(assets.Format{Release: 414})
	must(t, pack.Pak{}.Write(u.path("a.pak"),
		pack.File{Path: "G/Old.uasset", Data: old.Main}, pack.File{Path: "G/Old.uexp", Data: old.Exports}, text("G/Bad.ufont", "scrambled bytes")))
	u.uefs("extract", "--fonts", "a.pak", "out", "*.tt?").exits(3).says("Bad.", "not a whole TrueType or OpenType font")
	equal(t, "extracted", contents(t, u.path("out")), map[string]string{"G/Old.ttc": file})
}
