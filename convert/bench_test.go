package convert

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
)

// inventory is a table shaped like those of Mortal Kombat 1's items.
func inventory(b *testing.B, f assets.Format, count int) (*assets.Game, Options) {
	b.Helper()
	rows := make([]assets.Row, count)
	for i := range rows {
		currency := structOf("/Script/Engine.DataTableRowHandle", field("DataTable", assets.Object("")), field("RowName", assets.Name("Koins")))
		rows[i] = row(fmt.Sprintf("Gear%07d", i),
			field("Title", assets.Text{Key: fmt.Sprintf("%032X", i*2654435761), Source: fmt.Sprint("Gear number ", i)}),
			field("Rarity", assets.Enum{Type: "ERarity", Member: fmt.Sprint("Rarity", i%4), Number: uint8(i % 4)}),
			field("bIsDefaultItem", assets.Bool(i%9 == 0)), field("Weight", assets.Float(float32(i%1000)/7)),
			field("Tags", assets.ArrayOf[assets.Name]("Gear", "SubZero")),
			field("PreviewIcon", assets.SoftPath(fmt.Sprintf("/Game/UI/Gear%d.Gear%[1]d", i%500))),
			field("BuyPrice", structOf("Price", field("CurrencyType", currency), field("PricePerItem", assets.Int(i%300)))))
	}
	g := assets.NewGame(f, table(rows...))
	return g, Options{Mappings: &g.Mappings}
}

// convertAfresh times a conversion with nothing cached.
func convertAfresh(b *testing.B, g *assets.Game, options Options) (data []byte, took time.Duration) {
	b.Helper()
	start := time.Now()
	data = decoded(b, newConverter(b, g, options), g.File("/Game/DT"))
	return data, time.Since(start)
}

var benchFormats = []assets.Format{mk1Format, unversionedFormat}

// BenchmarkTable converts 100,000 rows. It reports the time as a share of what
// `jq .` takes to reprint the result, and all that is allocated, which bounds the
// memory, as a multiple of the result's size.
func BenchmarkTable(b *testing.B) {
	if _, err := exec.LookPath("jq"); err != nil {
		fixture.Skip(b, "jq is not installed")
	}
	for _, f := range benchFormats {
		b.Run(f.String(), func(b *testing.B) {
			g, options := inventory(b, f, 100_000)
			var ours, theirs time.Duration
			var data []byte
			var memory uint64
			for b.Loop() {
				var took time.Duration
				memory = allocated(func() { data, took = convertAfresh(b, g, options) })
				b.StopTimer()
				jq, start := exec.Command("jq", "."), time.Now()
				jq.Stdin = bytes.NewReader(data)
				must(b, jq.Run())
				ours, theirs = ours+took, theirs+time.Since(start)
				b.StartTimer()
			}
			b.SetBytes(int64(len(data)))
			b.ReportMetric(float64(ours)/float64(theirs), "x-jq-time")
			b.ReportMetric(float64(memory)/float64(len(data)), "x-json-size")
		})
	}
}

// BenchmarkTableScaling reports the time for 100,000 rows as a multiple of that for 10,000.
func BenchmarkTableScaling(b *testing.B) {
	for _, f := range benchFormats {
		b.Run(f.String(), func(b *testing.B) {
			small, smallOptions := inventory(b, f, 10_000)
			large, largeOptions := inventory(b, f, 100_000)
			var few, many time.Duration
			for b.Loop() {
				runtime.GC()
				for range 10 {
					_, took := convertAfresh(b, small, smallOptions)
					few += took / 10
				}
				runtime.GC()
				_, took := convertAfresh(b, large, largeOptions)
				many += took
			}
			b.ReportMetric(float64(many)/float64(few), "x-time-of-a-tenth")
		})
	}
}

// BenchmarkClassify looks at real packages that are in memory, few of them tables.
func BenchmarkClassify(b *testing.B) {
	for _, set := range []string{"5.8 tagged", "5.8 unversioned", "4.27 tables", "4.27 pak"} {
		b.Run(set, func(b *testing.B) {
			g := assettest.OpenSet(b, set)
			var files []File
			for _, f := range g.Packages {
				f.Main = assettest.Section(assettest.Bytes(b, f.Main))
				files = append(files, f)
			}
			c := newConverter(b, g, Options{})
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if _, err := c.Classify(files[i%len(files)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkLegacy does for real packages in memory what `extract --legacy` does.
func BenchmarkLegacy(b *testing.B) {
	for _, set := range []string{"5.8 tagged", "4.27 tables"} {
		b.Run(set, func(b *testing.B) {
			g := assettest.OpenSet(b, set)
			var files []File
			for _, f := range g.Packages {
				if size := f.Main.Size(); size >= 6<<10 && size <= 24<<10 {
					f.Main = assettest.Section(assettest.Bytes(b, f.Main))
					files = append(files, f)
				}
			}
			c, start := newConverter(b, g, Options{}), make([]byte, 1)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				f := files[i%len(files)]
				f.Key = uint64(i) | 1<<60 // past every cache
				must(b, c.Convertible(f))
				pair, err := c.Legacy(f)
				must(b, err)
				_, err = pair.Header.ReadAt(start, 0)
				must(b, err)
			}
		})
	}
}

// BenchmarkExportJSON should take the same time for an export of either package.
func BenchmarkExportJSON(b *testing.B) {
	for _, count := range []int{12_000, 120_000} {
		level := assets.Asset("/Game/Level", "Level", nil, nil)
		for i := range count {
			level.Exports = append(level.Exports, assets.Export{Name: fmt.Sprint("Actor_", i), Class: "Actor", Outer: "Level", Properties: sword})
		}
		c, file := cook(b, assets.Format{Release: 427}, Options{}, level)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				_, err := c.ExportJSON(file, i%count)
				must(b, err)
			}
		})
	}
}
