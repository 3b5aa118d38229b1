package gltf_test

import (
	"fmt"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/gltf"
	"github.com/uefs/uefs/internal/media/gltf/gltftest"
	"github.com/uefs/uefs/internal/media/mesh"
)

// A row of the table has what an independent reader found, by column.
type row map[string]string

func expectedRows(t testing.TB) []row {
	lines := strings.Split(strings.TrimSpace(string(fixture.Read(t, "meshes/expected.tsv"))), "\n")
	columns := strings.Split(lines[0], "\t")
	var rows []row
	for _, line := range lines[1:] {
		r := row{}
		for i, cell := range strings.Split(line, "\t") {
			r[columns[i]] = cell
		}
		rows = append(rows, r)
	}
	return rows
}

func (r row) name() string { return strings.TrimSuffix(path.Base(r["mesh"]), ".uasset") }

// corner converts one of the box from Unreal's space.
func (r row) corner(t testing.TB, column string) []float64 {
	var x, y, z float64
	if _, err := fmt.Sscan(r[column], &x, &y, &z); err != nil {
		t.Fatal(err)
	}
	return []float64{x / 100, z / 100, y / 100}
}

func (r row) check(t *testing.T, got map[string]int) {
	t.Helper()
	for column, count := range got {
		if strconv.Itoa(count) != r[column] {
			t.Errorf("%s: got %d, want %s", column, count, r[column])
		}
	}
}

func TestEveryFixture(t *testing.T) {
	files := map[string][]byte{}
	games := map[string]*assettest.Game{}
	for _, r := range expectedRows(t) {
		name := r["source"] + "/" + r.name()
		t.Run(name, func(row *testing.T) {
			if games[r["source"]] == nil {
				games[r["source"]] = fixtureGame(t, r["source"])
			}
			game := games[r["source"]]
			s := subjectIn(row, game, game.Find(row, r.name()))
			if r["class"] == "SkeletalMesh" && r["engine"] == "4.18" {
				_, err := s.open(gltf.Options{})
				wantError(row, err, "skeletal mesh from before Unreal 4.19")
				return
			}
			checkSummary(row, r, s)
			files[name] = s.bytes(row, gltf.Options{})
			checkModel(row, r, gltftest.Parse(row, files[name]))
			if r["nanite_triangles"] != "0" {
				files[name+" in full"] = s.bytes(row, gltf.Options{Nanite: true})
				checkFullDetail(row, r, gltftest.Parse(row, files[name+" in full"]), gltftest.Parse(row, files[name]))
			}
		})
	}
	gltftest.Validate(t, files)
}

func checkSummary(t *testing.T, r row, s subject) {
	m, err := mesh.Read(s.job, s.pkg, s.export, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := m.Summary()
	r.check(t, map[string]int{
		"vertices": got.Vertices, "triangles": got.Triangles, "sections": got.Sections, "uv_sets": got.UVSets,
		"bones": got.Bones, "lods": got.LODs, "morphs": got.MorphTargets, "nanite_triangles": got.NaniteTriangles,
	})
	if slots := strings.Join(got.Slots, ","); slots != r["slots"] {
		t.Errorf("slots: got %s, want %s", slots, r["slots"])
	}
	if got.LOD != 0 || m.NaniteUnknown || m.Omissions != nil {
		t.Errorf("got LOD %d, Nanite unknown %v, and the omissions %q", got.LOD, m.NaniteUnknown, m.Omissions)
	}
}

func checkModel(t *testing.T, r row, m *gltftest.Model) {
	uvSets := 0
	for attribute := range m.Primitives()[0].Attributes {
		if strings.HasPrefix(attribute, "TEXCOORD_") {
			uvSets++
		}
	}
	r.check(t, map[string]int{
		"vertices": len(m.Attribute("POSITION")), "triangles": len(m.Triangles()), "sections": len(m.Primitives()), "uv_sets": uvSets,
		"bones": len(m.Nodes) - 1, "morphs": len(m.Primitives()[0].Targets), "nanite_triangles": m.Meshes[0].Extras.NaniteTriangles,
	})
	least, most := m.Box()
	if !near(least[:], r.corner(t, "min"), 1e-5) || !near(most[:], r.corner(t, "max"), 1e-5) {
		t.Errorf("the box is %v to %v, want %s to %s", least, most, r["min"], r["max"])
	}
	if facing := m.Facing(); !(facing >= 0.97) {
		t.Errorf("only %.3f of the triangles face the way their normals do", facing)
	}
	if r["class"] == "SkeletalMesh" {
		if drift := m.RestDrift(1); !(drift < 1e-5) {
			t.Errorf("skinning at rest moves a vertex by %g m", drift)
		}
	}
}

func checkFullDetail(t *testing.T, r row, full, standIn *gltftest.Model) {
	r.check(t, map[string]int{"nanite_triangles": len(full.Triangles()), "sections": len(full.Primitives())})
	if facing := full.Facing(); !(facing >= 0.97) {
		t.Errorf("only %.3f of the full detail's triangles face the way their normals do", facing)
	}
	least, most := full.Box()
	roughLeast, roughMost := standIn.Box()
	tolerance := 0.03 * most.Minus(least).Length()
	if !near(least[:], roughLeast[:], tolerance) || !near(most[:], roughMost[:], tolerance) {
		t.Errorf("the full detail's box is %v to %v, and the stand-in's %v to %v", least, most, roughLeast, roughMost)
	}
}
