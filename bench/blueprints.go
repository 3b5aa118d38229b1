package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

func blueprints(l *lab) []report.Row {
	return []report.Row{l.blueprintText(), l.functionLength(), l.pageSize()}
}

// blueprintGame holds the Blueprints of a real mod many times over, and nothing else.
func (l *lab) blueprintGame() string {
	const copies = 20
	return l.built("blueprints", func(dir string) error {
		mod, loose := filepath.Join(l.fixtures, "wild/ue4.27-pak-zlib-table"), l.scratch("mod")
		defer os.RemoveAll(loose)
		timed(l.uefs("extract", noJSON, mod, loose))
		_, listing := l.captured(l.uefs("ls", "--blueprints", mod, "*.bp.txt"), 0)
		var files []pack.File
		for text := range strings.Lines(string(listing)) {
			stem := strings.TrimSuffix(text, ".bp.txt\n")
			headers := must(filepath.Glob(filepath.Join(loose, stem) + ".u*"))
			for _, path := range headers {
				data := must(os.ReadFile(path))
				for i := range copies {
					files = append(files, pack.File{Path: fmt.Sprint("Copy", i, "/", stem, filepath.Ext(path)), Data: data})
				}
			}
		}
		check(os.MkdirAll(dir, 0o755))
		return pack.Pak{}.Write(filepath.Join(dir, "pakchunk0.pak"), files...)
	})
}

func (l *lab) blueprintText() report.Row {
	game := l.blueprintGame()
	var text, json timing
	l.interleave(5, l.extracting(&text, game, "--blueprints", "*.bp.txt"), l.extracting(&json, game, "--json-for=all", "*.json"))
	return compare("`extract --blueprints`, 2,160 real Blueprints", text, "`--json-for all`", json, report.Within(2))
}

func (l *lab) functionLength() report.Row {
	var short, long timing
	l.interleave(3, func() {
		results := l.goBenchmark("./internal/blueprint", "Length", "1s")
		short.add(time.Duration(results["Length/2400"]["ns/op"]))
		long.add(time.Duration(results["Length/24000"]["ns/op"]))
	})
	return compare("A function of 24,000 statements", long, "one of 2,400", short, report.Within(15))
}

// pageFiles is the number of changed files: by turns a texture of noise, which
// no PNG can shrink, and a table in which every row has changed.
const pageFiles = 10_000

func (l *lab) pageBuild(version int) string {
	return l.built(fmt.Sprint("page-", version), func(dir string) error {
		const side, rowCount = 64, 100
		noise := rand.NewChaCha8([32]byte{byte(version)})
		check(os.MkdirAll(dir, 0o755))
		return pack.Pak{}.WriteSeq(filepath.Join(dir, "pakchunk0.pak"), func(yield func(pack.File) bool) {
			for i := range pageFiles / 2 {
				pixels := make([]byte, 4*side*side)
				must(noise.Read(pixels))
				rows := make([]assets.Row, rowCount)
				for j := range rows {
					rows[j] = assets.Row{Name: fmt.Sprint("Item_", j), Fields: assets.Fields{{Name: "Price", Value: assets.Int(1000*j + version)}}}
				}
				for _, p := range []assets.Package{
					assets.Texture{Name: fmt.Sprint("/Game/Icons/T_Icon_", i), Format: "PF_B8G8R8A8", Width: side, Height: side, Mips: [][]byte{pixels}}.Package(),
					assets.DataTable(fmt.Sprint("/Game/Data/DT_Items_", i), "ItemRow", rows),
				} {
					cooked := p.Write(assets.Format{Release: 427})
					if !yield(pack.File{Path: p.Path("Bench") + ".uasset", Data: cooked.Main}) || !yield(pack.File{Path: p.Path("Bench") + ".uexp", Data: cooked.Exports}) {
						return
					}
				}
			}
		})
	})
}

func (l *lab) pageSize() report.Row {
	const different = 1
	_, page := l.captured(l.uefs("diff", "--format=html", l.pageBuild(1), l.pageBuild(2)), different)
	if entries := bytes.Count(page, []byte("<section")); entries != pageFiles || !bytes.Contains(page, []byte("<img")) {
		check(fmt.Errorf("the page has %d entries of %d, or no picture", entries, pageFiles))
	}
	return memoryRow("`diff --format html`, 10,000 changed textures and tables", int64(len(page)), 50)
}
