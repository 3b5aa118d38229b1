//go:build linux

package main

import (
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const pricesPath = "P/Content/Prices.uasset"

func prices(sword, shield int32) assets.Package {
	row := func(name string, price int32) assets.Row {
		return assets.Row{Name: name, Fields: assets.Fields{{Name: "Price", Value: assets.Int(price)}}}
	}
	return assets.DataTable("/Game/Prices", "PriceRow", []assets.Row{row("Sword", sword), row("Shield", shield)})
}

func TestConflictsShowTheCellsThatAreLost(t *testing.T) {
	for name, c := range map[string]struct {
		format              assets.Format
		base, loser, winner string
	}{
		"paks of one rank":     {legacy427, "base.pak", "~mods/A_P.pak", "~mods/B_P.pak"},
		"paks of two ranks":    {legacy427, "base.pak", "Z_P.pak", "A_5_P.pak"},
		"IoStore of one rank":  {zen503, "pakchunk0-Windows.utoc", "Mods/A_P.utoc", "Mods/B_P.utoc"},
		"IoStore of two ranks": {zen503, "pakchunk0-Windows.utoc", "pakchunk99-Windows_P.utoc", "~mods/A_1_P.utoc"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.writeCooked("Paks/"+c.base, cookedFiles("P", c.format, prices(10, 20))...)
			u.writeCooked("Paks/"+c.loser, append(cookedFiles("P", c.format, prices(11, 20)), text("P/same.txt", "same"))...)
			u.writeCooked("Paks/"+c.winner, append(cookedFiles("P", c.format, prices(10, 22)), text("P/same.txt", "same"))...)
			u.uefs("conflicts", "Paks").exits(1).prints(pricesPath, "  wins:  "+c.winner, "  loses: "+c.loser, "    Sword.Price: 11 -> 10")
		})
	}
}

func TestConflictsOfLooseMods(t *testing.T) {
	u := newUser(t)
	u.writeCooked("Paks/base.pak", cookedFiles("P", legacy427, prices(10, 20))...)
	u.writeCooked("one", cookedFiles("P", legacy427, prices(11, 21))...)
	u.writeCooked("two", cookedFiles("P", legacy427, prices(11, 23))...)
	u.writeCooked("copy.pak", cookedFiles("P", legacy427, prices(11, 21))...)
	u.writeCooked("half.pak", cookedFiles("P", legacy427, prices(12, 20))[1])
	u.uefs("conflicts", "--with=one", "--with=copy.pak", "Paks").exits(0).prints().isQuiet()
	u.uefs("conflicts", "--with=one", "Paks").exits(0).prints().saysInOneLine("1 mod among 2 containers", "--all")
	u.uefs("conflicts", "--all", "--with=one", "Paks").exits(1).
		prints(pricesPath, "  wins:  one", "  loses: base.pak", "    Sword.Price: 10 -> 11", "    Shield.Price: 20 -> 21")

	type change struct {
		Loser, Path string
		Old, New    int
	}
	type conflict struct {
		Path, Winner string
		Losers       []string
		Changes      []change
	}
	got := u.uefs("conflicts", "--format=json", "--with=one", "--with=half.pak", "--with=two", "Paks").exits(1).isQuiet()
	equal(t, "JSON", parseJSON[[]conflict](t, got.stdout), []conflict{
		{pricesPath, "two", []string{"half.pak", "one"}, []change{{"half.pak", "Sword.Price", 12, 11}, {"one", "Shield.Price", 21, 23}}},
	})
}

func TestConflictsAmongOtherFilesAndPatterns(t *testing.T) {
	u := newUser(t)
	u.writeCooked("Paks/base.utoc", append(cookedFiles("P", zen503, prices(10, 20)), text("P/Content/quiet.ini", ""))...)
	u.writeCooked("Paks/~mods/A_P.utoc", append(cookedFiles("P", zen503, prices(11, 20)), text("P/a.ini", "one"))...)
	// The engine matches chunks by id, whatever the project was called.
	u.writeCooked("Paks/~mods/B_1_P.utoc", append(cookedFiles("Other", zen503, prices(11, 22)), text("P/a.ini", "two"))...)
	table := []string{pricesPath, "  wins:  ~mods/B_1_P.utoc", "  loses: ~mods/A_P.utoc", "    (none of its changes is lost)"}
	for _, pattern := range []string{"/Game/Prices", "Prices.json"} {
		u.uefs("conflicts", "Paks", pattern).exits(1).isQuiet().prints(table...)
	}
	u.uefs("conflicts", "Paks", "*.ini").exits(1).prints("P/a.ini", table[1], table[2])
	u.uefs("conflicts", "--format=json", "Paks", "quiet.ini").exits(0).prints("[]")
	u.uefs("conflicts", "Paks", "absent.ini").exits(2).saysInOneLine("no such file")
	u.uefs("conflicts", "absent").exits(2)

	u.writeCooked("Paks/base_9_P.utoc", cookedFiles("P", zen503, prices(15, 20))...)
	u.uefs("conflicts", "Paks", "/Game/Prices").exits(1).prints(pricesPath, "  wins:  base_9_P.utoc",
		"  loses: ~mods/B_1_P.utoc", "    Sword.Price: 11 -> 15", "    Shield.Price: 22 -> 20",
		"  loses: ~mods/A_P.utoc", "    Sword.Price: 11 -> 15")
}

func TestConflictsWithAModThatIsDamaged(t *testing.T) {
	u := newUser(t)
	u.writeCooked("~mods/A.utoc", text(pricesPath, "no package"), text("P/a.txt", "one"))
	u.writeCooked("~mods/B_P.utoc", cookedFiles("P", zen503, prices(1, 2))...)
	contains(t, u.uefs("conflicts", "~mods").exits(1).stdout, "compared by its bytes: the copy in A.utoc does not decode")
	u.ioStore("~mods/C_P.utoc", pack.IoStore{}, text("P/a.txt", "two"))
	damage(t, u.path("~mods/C_P.ucas"), 0, 1)
	u.uefs("conflicts", "~mods").exits(2).says("P/a.txt: not compared")
}
