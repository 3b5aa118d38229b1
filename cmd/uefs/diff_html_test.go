//go:build linux

package main

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

// orb is a texture of a shaded disc in one colour.
func orb(name string, red, green, blue float64) assets.Package {
	const side = 96
	var pixels []byte
	for i := range side * side {
		x, y := float64(i%side)/side-0.5, float64(i/side)/side-0.5
		light := 1 - math.Hypot(x+0.15, y+0.15)
		alpha := min(max((0.45-math.Hypot(x, y))*side, 0), 1)
		pixels = append(pixels, byte(blue*light), byte(green*light), byte(red*light), byte(255*alpha))
	}
	return assets.Texture{Name: name, Format: "PF_B8G8R8A8", Width: side, Height: side, Mips: [][]byte{pixels}}.Package()
}

// patchNotes writes a page for two builds that differ in every way, and returns its path.
func (u *user) patchNotes(title string, more ...pack.File) string {
	table := func(price assets.Int, title string) assets.Package {
		return assets.DataTable("/Game/Items", "Item", []assets.Row{{Name: "Lantern", Fields: assets.Fields{
			{Name: "Price", Value: price}, {Name: "Title", Value: assets.Str(title)},
		}}})
	}
	u.cookBuild("1.0", zen427, table(200, "Old Lantern"), orb("/Game/T_Orb", 255, 160, 40))
	u.cookBuild("1.1", zen427, table(160, title), orb("/Game/T_Orb", 60, 150, 255))
	u.writePak("1.0/more.pak", pack.Pak{}, text("G/Config/Game.ini", "[Combat]\nDodgeFrames=12\n"), text("G/Movies/Beta.bk2", "\x00"))
	u.writePak("1.1/more.pak", pack.Pak{}, append(more, text("G/Config/Game.ini", "[Combat]\nDodgeFrames=9\n"+strings.TrimPrefix(title, "Storm Lantern")))...)
	writeFile(u.t, u.path("changes.html"), u.uefs("diff", "--format=html", "1.0", u.path("1.1")).exits(diffDifferent).isQuiet().stdout)
	return u.path("changes.html")
}

func TestDiffPageInABrowser(t *testing.T) {
	const markup = `<img src=x onerror="document.title='hacked'"><script>document.title='hacked'</script>&amp;`
	const hostilePath = `G/<b onclick="x">&lt;.ini`
	u := newUser(t)
	b := u.browser()
	page := u.patchNotes(markup, text(hostilePath, ""))
	b.open(page)
	all := []string{"added " + hostilePath, "changed G/Config/Game.ini", "changed G/Content/Items.json", "changed G/Content/T_Orb.uasset", "removed G/Movies/Beta.bk2"}
	equal(t, "the entries", b.visible("h2"), all)
	equal(t, "the summary", b.visible("header p"), []string{"From 1.0 to 1.1. 3 files changed, 1 added, 1 removed, 0 not compared."})
	equal(t, "the cells", b.visible("td"), []string{"Lantern.Price", "200", "160", "Lantern.Title", `"Old Lantern"`, `"` + strings.ReplaceAll(markup, `"`, `\"`) + `"`})
	equal(t, "the lines", b.visible("h3, del, ins"), []string{"[Combat]", "- DodgeFrames=12", "+ DodgeFrames=9", "+ " + markup})
	equal(t, "the title, and the scripts", b.evaluate(`[document.title, document.scripts.length]`), `["Changes",1]`)
	equal(t, "the pictures' widths, and whether they are side by side",
		b.evaluate(`(([a, b, ...more]) => [a.naturalWidth, b.naturalWidth, more.length, a.y == b.y && a.x < b.x])([...document.images])`), "[96,96,0,true]")

	b.click("#filter")
	b.call("Input.insertText", `{"text":"content PRICE"}`)
	equal(t, "the filtered entries", b.visible("h2, #shown"), []string{"1 of 5 match", all[2]})

	b.call("Emulation.setScriptExecutionDisabled", `{"value":true}`)
	b.open(page)
	equal(t, "with no script", b.visible("#filter, h2"), all)
	b.click("label[for=changed]")
	equal(t, "without the changed", b.visible("h2"), []string{all[0], all[4]})
	for _, address := range b.requests {
		if address != "file://"+page && !strings.HasPrefix(address, "data:image/png;") {
			t.Errorf("the page asks for %s", address)
		}
	}
}

// With UEFS_SCREENSHOT set to a path, this also writes the manual's picture there.
func TestDiffPageFitsANarrowWindow(t *testing.T) {
	u := newUser(t)
	b := u.browser()
	b.open(u.patchNotes("Storm Lantern"))
	for _, width := range []int{320, 640} {
		b.call("Emulation.setDeviceMetricsOverride", fmt.Sprintf(`{"width":%d,"height":640,"deviceScaleFactor":1,"mobile":false}`, width))
		equal(t, "the page's width", b.evaluate(`document.documentElement.scrollWidth`), fmt.Sprint(width))
	}
	if path := os.Getenv("UEFS_SCREENSHOT"); path != "" {
		must(t, os.WriteFile(path, parseJSON[struct{ Data []byte }](t, b.call("Page.captureScreenshot", "{}")).Data, 0o666))
	}
}

var pictureInPage = regexp.MustCompile(`<img alt="(\w+)" src="data:image/png;base64,([^"]*)">`)

// picturesOf returns a page's pictures by their side.
func picturesOf(t *testing.T, page string) map[string]image.Image {
	t.Helper()
	pictures := map[string]image.Image{}
	for _, match := range pictureInPage.FindAllStringSubmatch(page, -1) {
		picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(match[2])))
		must(t, err)
		pictures[match[1]] = picture
	}
	return pictures
}

func TestDiffPageShowsTheEnginesTextures(t *testing.T) {
	u := newUser(t)
	u.mediaGame("old")
	u.mediaGame("new")
	const worm = "/G/Content/T_Worm_D"
	u.uefs("extract", "--png", "old", "saved", "*.png").exits(0)
	whole, err := png.Decode(bytes.NewReader([]byte(readFile(t, u.path("saved"+worm+".png")))))
	must(t, err)
	writeFile(t, u.path("new"+worm+".ubulk"), strings.Repeat("\x00\xF8\x00\x00\x00\x00\x00\x00", 40960/8)) // red blocks
	colourAt := func(picture image.Image) string { return fmt.Sprint(picture.At(100, 100).RGBA()) }
	for _, old := range []string{"old", "saved"} {
		page := u.uefs("diff", "--format=html", old, "new").exits(diffDifferent).stdout
		contains(t, page, "New: 256 × 256, PF_DXT1")
		pictures := picturesOf(t, page)
		equal(t, "the old colour", colourAt(pictures["Old"]), colourAt(whole))
		equal(t, "the new colour", colourAt(pictures["New"]), "65535 0 0 65535")
	}

	writeFile(t, u.path("new"+worm+".uexp"), strings.Repeat("\x00", len(fixture.Read(t, "textures/ue4.27/T_Worm_D.uexp"))))
	contains(t, u.uefs("diff", "--format=html", "old", "new").exits(diffDifferent).stdout, "Old: 256 × 256", "New: no picture: ")
}

func TestDiffPageLeavesOutWhatWouldNotFit(t *testing.T) {
	u := newUser(t)
	const lines = 6000
	u.writePak("old/a.pak", pack.Pak{}, text("G/long.txt", ""), text("G/short.txt", "before"))
	u.writePak("new/a.pak", pack.Pak{}, text("G/long.txt", strings.Repeat(strings.Repeat("<", 1000)+"\n", lines)), text("G/short.txt", "after"))
	page := u.uefs("diff", "--format=html", "old", "new").exits(diffDifferent).stdout
	shown := strings.Count(page, "<ins>+ &lt;")
	if len(page) > 17<<20 || !strings.Contains(page, "<ins>+ after</ins>") || !strings.Contains(page, fmt.Sprint("<p>", lines-shown, " more changes left out")) {
		t.Errorf("%d bytes with %d long lines, ending %s", len(page), shown, page[len(page)-1200:])
	}
}
