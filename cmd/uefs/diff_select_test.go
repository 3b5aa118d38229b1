//go:build linux

package main

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestDiffTakesObjectPathsAndClasses(t *testing.T) {
	u := newUser(t)
	thing := func(data string) pack.File {
		return pack.File{Path: "G/Content/Thing.uasset", Data: assets.Asset("/Game/Thing", "/Script/Engine.Material", nil, []byte(data)).Write(zen53).Main}
	}
	before := u.ioStore("old/a.utoc", pack.IoStore{}, priceTableFile("A", 1), priceTableFile("B", 1), priceTableFile("Gone", 1), thing("1"), text("G/x.bin", "\x001"))
	after := u.ioStore("new/a.utoc", pack.IoStore{}, priceTableFile("A", 2), priceTableFile("B", 2), thing("2"), text("G/x.bin", "\x002"))
	changed := func(status int, args ...string) (paths []string) {
		output := u.uefs(append([]string{"diff", "--format=json", before, after}, args...)...).exits(status).stdout
		for _, file := range parseJSON[struct{ Files []struct{ Path string } }](t, output).Files {
			paths = append(paths, file.Path)
		}
		return paths
	}
	equal(t, "an object path", changed(1, "/Game/B.B"), []string{"G/Content/B.json"})
	equal(t, "tables", changed(1, "--class=DataTable"), []string{"G/Content/A.json", "G/Content/B.json", "G/Content/Gone.json"})
	equal(t, "materials", changed(1, "--class=Material"), []string{"G/Content/Thing.uasset"})
	u.uefs("diff", "--class=DataTabel", before, after).exits(2).says("DataTable")
}
