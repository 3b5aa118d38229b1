package lin_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/lin/internal/upk"
)

// stockPackages are those of other games, at their paths in the synthetic pair.
func stockPackages(t *testing.T) []linear.File {
	return []linear.File{
		{Path: "System/TestUC2.u", Data: fixture.Read(t, "ue2-packages/TestUC2.u")},
		{Path: "Maps/TestUC1.unr", Data: fixture.Read(t, "ue2-packages/TestUC1.u")},
	}
}

// parsePackage puts a whole file's header parts in the order of a stream.
func parsePackage(t *testing.T, file []byte) *upk.Header {
	t.Helper()
	field := func(at int) int { return int(file[at]) | int(file[at+1])<<8 | int(file[at+2])<<16 }
	namesEnd := field(16)
	for range field(12) {
		namesEnd += 1 + int(file[namesEnd]) + 4
	}
	h, err := upk.Parse(slices.Concat(file[:namesEnd], file[field(32):]))
	must(t, err)
	return h
}

func TestTheSyntheticPairReplaysInEveryWay(t *testing.T) {
	var loaded map[string][]int
	must(t, json.Unmarshal(fixture.Read(t, "lin/synthetic/loaded-exports.json"), &loaded))
	for _, name := range []string{"reads.json", "reads-old.json"} {
		for method, without := range map[string][]string{
			"file_reads":        nil,
			"raw_io_ops":        {"file_reads", "object_load_order"},
			"object_load_order": {"file_reads", "raw_io_ops", "file_load_order", "file_load_op_index", "file_ptr_order"},
		} {
			t.Run(name+"/"+method, func(t *testing.T) {
				var trace map[string]json.RawMessage
				must(t, json.Unmarshal(fixture.Read(t, "lin/synthetic/"+name), &trace))
				maps.DeleteFunc(trace, func(key string, _ json.RawMessage) bool { return slices.Contains(without, key) })
				text, err := json.Marshal(trace)
				must(t, err)
				source := open(t, fixture.Path(t, "lin/synthetic/TestUC1.lin"), write(t, t.TempDir(), name, text))
				isWhole(t, source, method)
				equal(t, "guessed", guessed(source), nil)
				files := contents(t, source)
				equal(t, "files", len(files), 2)
				for _, original := range stockPackages(t) {
					matchesOriginal(t, files[original.Path], original.Data, loaded[original.Path])
				}
			})
		}
	}
}

func matchesOriginal(t *testing.T, rebuilt, original []byte, loaded []int) {
	t.Helper()
	got, want := parsePackage(t, rebuilt), parsePackage(t, original)
	equal(t, "length", got.Length(), len(rebuilt))
	equal(t, "summary, names and imports", got.Parts[:3], want.Parts[:3])
	for i, row := range want.Exports {
		data, kept := original[row.Offset:row.End()], got.Exports[i]
		if !slices.Contains(loaded, i+1) {
			data = make([]byte, row.Size)
			equal(t, "size of a missing export", kept.Size, 0)
		} else if kept.Size != row.Size || kept.Offset != row.Offset {
			t.Errorf("export %d has moved", i+1)
		}
		if !bytes.Equal(rebuilt[row.Offset:row.End()], data) {
			t.Errorf("export %d has wrong bytes", i+1)
		}
		if kept.Class != row.Class || kept.Super != row.Super || kept.Outer != row.Outer || kept.Name != row.Name || kept.Flags != row.Flags {
			t.Errorf("the row of export %d has changed", i+1)
		}
	}
}

func TestRealPackagesReplayUnderAnyOrderOfLoads(t *testing.T) {
	files := stockPackages(t)
	var names [2][]string
	for i, stem := range []string{"TestUC2", "TestUC1"} {
		h := parsePackage(t, files[i].Data)
		for export := range h.Exports {
			if h.Exports[export].Outer == 0 || len(h.Named(nil, h.Names[h.Exports[export].Name].Key)) == 1 && h.ClassOf(export).Key == "struct" {
				names[i] = append(names[i], stem+"."+h.Path(export))
			}
		}
	}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		some := func(names []string) []string {
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			return slices.Clone(names[:1+random.IntN(len(names))])
		}
		b := record(t, files, linear.Boot{Map: "TestUC1", StartUp: some(names[0]), Later: some(slices.Concat(names[0], names[1]))})
		for _, way := range traced {
			t.Run(fmt.Sprint(seed, "/", way.name), func(t *testing.T) {
				source := open(t, b.path, b.trace(way.schema))
				isWhole(t, source, way.method)
				holds(t, source, linear.Rebuilt(b.Recording))
			})
		}
	}
}

func TestAPairThatIsNotTheGamesAsksForATrace(t *testing.T) {
	source := open(t, fixture.Path(t, "lin/synthetic/TestUC1.lin"), "")
	says(t, source.Err(), "common.lin", "offset 0x56", "7151 bytes are left", "--trace")
}
