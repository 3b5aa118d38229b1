//go:build linux

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

func TestLegacyMountServesTheEnginesOwnExports(t *testing.T) {
	for _, cook := range []string{"Tagged", "Unversioned"} {
		u := newUser(t)
		converted := contents(t, u.mount("--legacy", fixture.Path(t, "ue5.8/IoStore/"+cook+"/Oodle")))
		pak := fixture.Path(t, "ue5.8/LegacyPak/"+cook+"/Oodle")
		twins, pairs := contents(t, u.mount(pak)), 0
		for path, want := range twins {
			switch filepath.Ext(path) {
			case ".uasset", ".umap":
				pairs++
				equal(t, path+": length", len(converted[path]), len(want))
				equal(t, path+": start", converted[path][:8], want[:8])
			default:
				equal(t, path, converted[path], want)
			}
		}
		equal(t, "pairs", pairs, 5)
		equal(t, "a pak under --legacy", contents(t, u.mount("--legacy", pak)), twins)
	}
}

func TestLegacySizesAreExactBeforeAnyRead(t *testing.T) {
	for source, packages := range map[string]int{
		"ue5.8/IoStore/Tagged/Oodle": 97, "ue5.8/IoStore/Unversioned/Zlib": 97, "wild/ue4.27-iostore-tables": 20,
		"wild/ue5.1-patch": 8, "wild/toc5-mod": 5, "wild/toc6-chunk": 3, "wild/toc8-chunk": 4, "zen-pairs/UE4.27": 7, "zen-pairs/UE5.4": 3,
	} {
		t.Run(source, func(t *testing.T) {
			u, source := newUser(t), fixture.Path(t, source)
			dir, stated := u.mount("--legacy", "--no-cache", "--json-for", "none", source), map[string]int{}
			must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				info, err := entry.Info()
				if err == nil {
					stated[path] = int(info.Size())
				}
				return err
			}))
			// The kernel ends a read at the stated size, so the true one comes from a copy.
			u.uefs("extract", "--legacy", "--no-cache", "--json-for", "none", source, "out").exits(0)
			copied, sizes, pairs := contents(t, u.path("out")), map[string]int{}, 0
			for path, content := range copied {
				if sizes[path] = len(content); strings.HasSuffix(path, ".uexp") {
					pairs++
				}
			}
			equal(t, "sizes", stated, sizes)
			equal(t, "pairs", pairs, packages)
			equal(t, "bytes", contents(t, dir), copied)
		})
	}
}

func TestATableReadsTheSameFromItsExtractedPair(t *testing.T) {
	for name, c := range map[string]struct {
		args   []string
		tables int
	}{
		"5.8 tagged":      {[]string{fixture.Path(t, "ue5.8/IoStore/Tagged/Oodle")}, 8},
		"5.8 as 5.7":      {[]string{"--legacy-version=5.7", fixture.Path(t, "ue5.8/IoStore/Tagged/Oodle")}, 8},
		"5.8 unversioned": {[]string{"--usmap=" + fixture.Path(t, usmap58), fixture.Path(t, "ue5.8/IoStore/Unversioned/Oodle")}, 8},
		"4.27":            {[]string{fixture.Path(t, "wild/ue4.27-iostore-tables")}, 3},
		"mk1-shaped":      {mk1(t), 3},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.shell(`uefs extract "$@" zen '*.json'; uefs extract --legacy --json-for none "$@" pairs
				uefs extract "${@:1:$#-1}" pairs again '*.json'`, c.args...).exits(0)
			want := contents(t, u.path("zen"))
			equal(t, "tables", len(want), c.tables)
			equal(t, "JSON", contents(t, u.path("again")), want)
		})
	}
}

func TestLooseZenFilesConvert(t *testing.T) {
	u := newUser(t)
	for _, twin := range []string{"UE4.27/TestModUI", "UE5.4/BP_Table_Lamp", "UE5.6/SM_Cube"} {
		name := filepath.Base(twin)
		writeFile(t, u.path(name+".uasset"), string(fixture.Read(t, "zen-pairs/"+twin+".uzenasset")))
		equal(t, twin, u.uefs("cat", "--legacy", name+".uasset", name+".uexp").exits(0).stdout, string(fixture.Read(t, "zen-pairs/"+twin+".uexp")))
	}
}

func TestAnAbsentImportIsAWarningAndNoFailure(t *testing.T) {
	header := newUser(t).uefs("cat", "--legacy", fixture.Path(t, "wild/toc5-mod"), "ModActor.uasset").exits(0).says("ModActor", "placeholders")
	contains(t, header.stdout, "UnknownExport")
}

func TestAPackageThatCannotBeConvertedStaysZen(t *testing.T) {
	u, whole := newUser(t), string(fixture.Read(t, "zen-pairs/UE5.6/T_Quinn_01_D.uzenasset"))
	cut := whole[:len(whole)-1000]
	writeFile(t, u.path("mod/Cut.uasset"), cut)
	writeFile(t, u.path("mod/Whole.uasset"), whole)
	dir := u.mount("--legacy", "mod")
	files := contents(t, dir)
	equal(t, "files", len(files), 3)
	equal(t, "the cut package", files["Cut.uasset"], cut)
	equal(t, "the whole one", len(files["Whole.uasset"]), len(fixture.Read(t, "zen-pairs/UE5.6/T_Quinn_01_D.uasset")))
	contains(t, strings.Join(statusOf(t, dir).Warnings, "\n"), "Cut.uasset stays in its zen form")
}

func TestAnAssumedReleaseIsNamedAndCanBeChanged(t *testing.T) {
	u, source := newUser(t), fixture.Path(t, "wild/toc8-chunk")
	assumed := u.uefs("cat", "--legacy", source, "SM_Cube.uasset").exits(0).saysInOneLine("5.6 is assumed", "--engine")
	chosen := u.uefs("cat", "--legacy", "--engine", "5.7", source, "SM_Cube.uasset").exits(0).isQuiet()
	const typeHierarchies = 8 // the one field that 5.7 adds
	equal(t, "added bytes", len(chosen.stdout)-len(assumed.stdout), typeHierarchies)
}

func TestInfoNamesTheVersionToPick(t *testing.T) {
	u := newUser(t)
	for _, c := range []struct{ source, flag, want string }{
		{"wild/ue4.27-iostore-tables", "--legacy", "pick 4.27 in UAssetGUI"},
		{"wild/ue5.1-patch", "--legacy", "pick 5.1 in UAssetGUI"},
		{"wild/toc6-chunk", "--legacy", "pick 5.4 in UAssetGUI"},
		{"wild/toc8-chunk", "--legacy", "5.6 assumed"},
		{"wild/toc8-chunk", "--engine=5.7", "pick 5.7 in UAssetGUI"},
		{"ue5.8/IoStore/Unversioned/Oodle", "--legacy", "add --legacy-version 5.7 and pick 5.7"},
		{"ue5.8/IoStore/Unversioned/Oodle", "--legacy-version=5.7", "pick 5.7 in UAssetGUI"},
	} {
		contains(t, u.uefs("info", c.flag, fixture.Path(t, c.source)).exits(0).stdout, c.want)
	}
}
