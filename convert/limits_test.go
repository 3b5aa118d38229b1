package convert

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/synth/assets"
)

// allocated returns the bytes that a function allocates in all, which bounds both
// its memory and, roughly, its work.
func allocated(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func wantRefusal(t *testing.T, c *Converter, f File, mebibytes uint64, phrases ...string) {
	t.Helper()
	if used := allocated(func() { wantParts(t, problemOf(t, c, f), phrases...) }); used > mebibytes<<20 {
		t.Errorf("the refusal allocated %d MiB, want at most %d", used>>20, mebibytes)
	}
}

func repeated(count int, fields ...assets.Field) []assets.Row {
	return slices.Repeat([]assets.Row{row("A", fields...)}, count)
}

func TestSmallTablesThatWouldBeGigabytes(t *testing.T) {
	t.Run("one long text, in every cell", func(t *testing.T) {
		texts := assets.StringTable("/Game/ST", "", []assets.Entry{{Key: "K", Text: strings.Repeat("x", 1<<20)}})
		c, file := cook(t, mk1Format, Options{}, table(repeated(5000, field("T", assets.TableText{Table: "/Game/ST.ST", Key: "K"}))...), texts)
		wantRefusal(t, c, file, 16, "too many values", "MiB")
		if document, err := c.CSV(file); err != nil || document.Problem == nil {
			t.Errorf("the CSV has %d bytes: %v", len(document.Data), err)
		}
	})
	t.Run("one long name, in every item", func(t *testing.T) {
		names := assets.ArrayOf(slices.Repeat([]assets.Name{assets.Name(strings.Repeat("x", 4000))}, 1000)...)
		c, file := cook(t, mk1Format, Options{}, table(repeated(300, field("N", names))...))
		wantRefusal(t, c, file, 16, "too many values")
	})
	t.Run("one bit, for structs within structs", func(t *testing.T) {
		// The mappings make the zero that is stored 200 structs of 200 structs, and so on.
		var nest assets.Value = assets.Int(0)
		var types assets.Fields
		for level := range 5 {
			nest = structOf(fmt.Sprint("Level", level), field("Slots", assets.Fixed(append([]assets.Value{nest}, slices.Repeat([]assets.Value{assets.Int(0)}, 199)...))))
			types = assets.Fields{field("Z", nest)}
		}
		c, file := cook(t, unversionedFormat, mappedAs(types), table(row("A", field("Z", assets.Int(0)))))
		wantRefusal(t, c, file, 256, "too many values")
	})
	t.Run("keys within keys, each escaped again", func(t *testing.T) {
		key := structOf("Key", field("N", assets.Str(`"`)))
		for range 36 {
			key = structOf("Key", field("M", mapOf([]assets.Struct{key}, assets.Int(1))))
		}
		c, file := cook(t, assets.Format{Release: 505}, Options{}, table(row("A", field("K", key))))
		wantRefusal(t, c, file, 64, "too large")
	})
	t.Run("one long translation, under every key", func(t *testing.T) {
		entries := slices.Repeat([]assets.Entry{{Key: "K", Text: strings.Repeat("x", 1<<16)}}, 2000)
		file := assets.NewFile("a.locres", assets.Locres(3, assets.Namespace{Entries: entries}), nil)
		wantRefusal(t, newConverter(t, nil, Options{}), file, 512, "too large")
	})
	t.Run("a column of its own, for every row", func(t *testing.T) {
		var rows []assets.Row
		for i := range 30_000 {
			rows = append(rows, row("A", field(fmt.Sprint("F_", i), assets.Bool(true))))
		}
		c, file := cook(t, mk1Format, Options{}, table(rows...))
		document, err := c.CSV(file)
		if must(t, err); document.Problem == nil {
			t.Errorf("the CSV has %d bytes", len(document.Data))
		}
	})
}

func TestNestingPastTheLimit(t *testing.T) {
	nest := func(depth int) assets.Field {
		f := field("N", assets.Int(1))
		for level := range depth {
			f = field("S", structOf(fmt.Sprint("S", level), f))
		}
		return f
	}
	for _, f := range []assets.Format{mk1Format, unversionedFormat} {
		wantParts(t, string(rowJSON(t, f, nest(property.MaxDepth-1))), `"N": 1`)
	}
	wantParts(t, string(rowJSON(t, mk1Format, nest(5000))), "$undecoded")
	c, file := cook(t, unversionedFormat, Options{}, table(row("A", nest(5000))))
	wantRefusal(t, c, file, 64, "nested too deeply")
}

func TestCyclesInTypes(t *testing.T) {
	zero := table(row("A", field("Z", assets.Int(0))))
	t.Run("a struct within itself", func(t *testing.T) {
		c, file := cook(t, unversionedFormat, mappedAs(assets.Fields{field("Z", structOf("Row"))}), zero)
		wantRefusal(t, c, file, 16, "nested too deeply")
	})
	t.Run("a class that is its own parent", func(t *testing.T) {
		p := assets.Asset("/Game/A", "Loop", assets.Fields{field("N", assets.Int(1))}, nil)
		p.Exports[0].Parent = "Loop"
		c, file := cook(t, unversionedFormat, Options{}, p)
		wantKind(t, c, file, KindOther)
		wantRefusal(t, c, file, 16, "its own ancestor")
	})
	t.Run("Blueprint structs within each other", func(t *testing.T) {
		holding := func(other string) assets.Fields { return assets.Fields{field("Z", structOf(assets.PathOf(other)))} }
		c, file := cook(t, unversionedFormat, Options{}, assets.DataTable("/Game/DT", "/Game/A.A", []assets.Row{row("A", field("Z", assets.Int(0)))}),
			assets.BlueprintStruct("/Game/A", holding("/Game/B")), assets.BlueprintStruct("/Game/B", holding("/Game/A")))
		wantRefusal(t, c, file, 16, "nested too deeply")
	})
	t.Run("Blueprint classes of each other", func(t *testing.T) {
		fields := assets.Fields{field("N", assets.Int(1))}
		c, file := cook(t, unversionedFormat, Options{}, assets.Asset("/Game/A", "/Game/B.B", fields, nil), assets.Asset("/Game/B", "/Game/A.A", fields, nil))
		wantRefusal(t, c, file, 16, "nested too deeply")
	})
}

func TestCompositeTablesOfEachOther(t *testing.T) {
	parents := []string{"/Game/A.A", "/Game/B.B"}
	c, file := cook(t, unversionedFormat, Options{}, assets.CompositeTable("/Game/A", "Row", parents, repeated(1, field("N", assets.Int(1)))),
		assets.CompositeTable("/Game/B", "Row", parents, nil))
	wantJSON(t, decoded(t, c, file), `{"ParentTables": ["/Game/A.A", "/Game/B.B"], "RowStruct": {"A": {"N": 1}}}`)
}

func TestCountsPastTheBytesPresent(t *testing.T) {
	for _, container := range []assets.Value{assets.ArrayOf[assets.Str](), assets.ArrayOf[assets.Int](), assets.Set(assets.ArrayOf[assets.Int]()), assets.Str("")} {
		huge := field("C", assets.Retyped{As: container, Value: assets.Int(1<<31 - 1)})
		wantParts(t, string(rowJSON(t, mk1Format, huge)), `"hex": "ffffff7f"`)
		c, file := cook(t, unversionedFormat, Options{}, table(row("A", huge)))
		wantRefusal(t, c, file, 16, "in Row.C")
	}
}

func TestEveryCutOfATableIsAnError(t *testing.T) {
	for _, f := range []assets.Format{mk1Format, unversionedFormat} {
		p := table(row("A", sword...))
		g := assets.NewGame(f, p)
		c, whole := newConverter(t, g, Options{Mappings: &g.Mappings}), p.Write(f).Main
		const endMark = 4
		for size := range len(whole) - endMark {
			problemOf(t, c, assets.NewFile("DT.uasset", whole[:size], nil))
		}
	}
}
