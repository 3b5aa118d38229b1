package convert

import (
	"encoding/json"
	"path"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

// expectedRows returns the rows of a folder's expected.tsv that are of its own packages.
func expectedRows(t *testing.T, folder string) (rows []map[string]string) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(fixture.Read(t, folder+"/expected.tsv"))), "\n")
	for _, line := range lines[1:] {
		if strings.HasPrefix(line, folder+"/") && strings.Contains(line, ".uasset\t") {
			cells := map[string]string{}
			for i, column := range strings.Split(lines[0], "\t") {
				cells[column] = strings.Split(line, "\t")[i]
			}
			rows = append(rows, cells)
		}
	}
	return rows
}

// No mappings are given, so the properties of the UE5 packages do not decode.
func TestMediaOfRealPackages(t *testing.T) {
	for folder, test := range map[string]struct {
		key string
		// columns are those of expected.tsv, by the field that must equal each.
		columns map[string]string
	}{
		"textures": {"$texture", map[string]string{"format": "format", "mips": "mips"}},
		"sounds":   {"$sound", map[string]string{"channels": "channels", "rate": "rate", "frames": "frames"}},
		"meshes":   {"$mesh", map[string]string{"vertices": "vertices", "triangles": "triangles", "uvSets": "uv_sets", "bones": "bones"}},
	} {
		g := assettest.Folder(t, folder)
		c := newConverter(t, g, Options{})
		files := map[string]File{}
		for _, f := range g.Packages {
			files[f.Path] = f
		}
		rows := expectedRows(t, folder)
		for _, want := range rows {
			name := path.Join(want["path"], want["source"], want["file"], want["mesh"])
			if strings.Contains(name, "ue4.8") || strings.HasSuffix(name, "4.18-worm/Worm/Content/SK_Worm.uasset") { // older than uefs reads
				continue
			}
			document, err := c.JSON(files[name])
			must(t, err)
			data := document.Data
			if want["export"] != "" {
				data = at(t, data, "$exports", want["export"])
			}
			if !strings.Contains(string(data), test.key) {
				t.Errorf("%s has no %s", name, test.key)
				continue
			}
			var got map[string]json.RawMessage
			summaries := under(t, data, test.key)
			must(t, json.Unmarshal(summaries[0], &got))
			for field, column := range test.columns {
				isInTiles := field == "mips" && want["where"] == "virtual" // the list of mips is empty
				if text := strings.Trim(string(got[field]), `"`); text != want[column] && !isInTiles {
					t.Errorf("%s has %s %s, want %s", name, field, text, want[column])
				}
			}
		}
		if len(rows) < 20 {
			t.Errorf("%s has only %d packages", folder, len(rows))
		}
	}
}

func TestMediaOfOneExport(t *testing.T) {
	for _, test := range [][4]string{
		{"textures/ue4.14", "DefaultTexture", "$texture", `{"format": "PF_DXT1", "width": 128, "height": 128, "slices": 1, "mips": 8, "virtual": false}`},
		{"sounds/ue5.4-bink", "S_Doo", "$sound", `{"format": "bink", "channels": 2, "rate": 48000, "frames": 48000, "seconds": 1}`},
	} {
		g := assettest.Folder(t, test[0])
		document, err := newConverter(t, g, Options{}).ExportJSON(g.Find(t, test[1]), 0)
		must(t, err)
		wantJSON(t, at(t, document.Data, test[2]), test[3])
		if isUnversioned := strings.Contains(test[0], "ue5"); isUnversioned {
			wantParts(t, string(at(t, document.Data, "$error")), "no mappings were given")
		}
	}
}
