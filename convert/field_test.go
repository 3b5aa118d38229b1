package convert

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/fixture"
)

const (
	mappings50 = "5.0-draconia"
	mappings51 = "5.1-palworld"
	mappings55 = "5.5-motor-town"
)

func realMappings(t testing.TB, name string) Options {
	t.Helper()
	if name == "" {
		return Options{}
	}
	return usmapOf(fixture.Read(t, "field/mappings/"+name+".usmap"))
}

// looseJSON converts a real package of a folder of the field fixtures.
func looseJSON(t *testing.T, folder, stem string, options Options) []byte {
	t.Helper()
	g := assettest.Folder(t, "field/"+folder)
	return decoded(t, newConverter(t, g, options), g.Find(t, stem))
}

// containedJSON converts a package of a folder of containers, with its mappings if it has any.
func containedJSON(t *testing.T, folder, stem string) []byte {
	t.Helper()
	var options Options
	if data, err := os.ReadFile(fixture.Path(t, "field/"+folder+"/Sample.usmap")); err == nil {
		options = usmapOf(data)
	}
	g := assettest.Open(t, "field/"+folder+"/*.utoc")
	return decoded(t, newConverter(t, g, options), g.Find(t, stem))
}

// under returns every value of a key, at any depth.
func under(t *testing.T, data []byte, key string) (found []json.RawMessage) {
	t.Helper()
	for _, rest := range strings.Split(string(data), quote(key)+": ")[1:] {
		var v json.RawMessage
		must(t, json.NewDecoder(strings.NewReader(rest)).Decode(&v))
		found = append(found, v)
	}
	if found == nil {
		t.Fatalf("no key %q in %.2000s", key, data)
	}
	return found
}

func wantNoSign(t *testing.T, data []byte) {
	t.Helper()
	if sign := regexp.MustCompile(`"\$(undecoded|error|warning)".*`).Find(data); sign != nil {
		t.Errorf("it has %.500s", sign)
	}
}

func TestGuidKeysOfAWholeTable(t *testing.T) {
	guid := regexp.MustCompile(`^[0-9A-F]{32}$`)
	for _, keys := range []int{1, 10, 50, 200} {
		data := containedJSON(t, "guid-keys", fmt.Sprint("DT_Guids", keys))
		wantNoSign(t, data)
		for _, stored := range under(t, data, "ById") {
			var byID map[string]int
			must(t, json.Unmarshal(stored, &byID))
			values := slices.Sorted(maps.Values(byID))
			if len(values) != keys || values[0] != 1 || values[keys-1] != keys {
				t.Fatalf("a row of %d keys is %s", keys, stored)
			}
			for key := range byID {
				if !guid.MatchString(key) {
					t.Fatalf("%s is no Guid", key)
				}
			}
		}
	}
}

func TestTheEnginesOwnMaps(t *testing.T) {
	for _, stem := range []string{"SEQ_E2130_c08", "SEQ_E2255_c12"} {
		data := looseJSON(t, "guessed-maps", stem, Options{})
		wantNoSign(t, data)
		tracks := at(t, data, "$exports", "CompiledData", "$properties", "EvaluationTemplate", "Tracks")
		wantParts(t, string(at(t, tracks, "0")), `"ObjectBindingID"`, `"ChildTemplates"`)
		for _, name := range []string{"BindingIdToReferences", "TrackSignatureToTrackIdentifier"} {
			if stored := under(t, data, name)[0]; !regexp.MustCompile(`^\{\s+"[0-9A-F]{32}": \{`).Match(stored) {
				t.Errorf("%s is %.300s", name, stored)
			}
		}
	}
}

func TestMapsOfNativeStructs(t *testing.T) {
	wantJSON(t, containedJSON(t, "map-of-tag-containers", "T"),
		`{"RowStruct": {"R": {"WeaponUnlockMission": {"a": ["Item.A", "Item.B"], "b": ["Item.C"]}, "After": 7}}}`)
	data := containedJSON(t, "map-of-dates", "T")
	wantJSON(t, at(t, data, "RowStruct", "R"), `{"IntPoint_3_4": {"a": {"X": 3, "Y": 4}},
		"IntVector_0_0_0__1_2_3": {"a": {"X": 0, "Y": 0, "Z": 0}, "b": {"X": 1, "Y": 2, "Z": 3}}, "Color_red": {"a": "#ff0000ff"},
		"Vector4_100_200_300_400": {"a": {"X": 100, "Y": 200, "Z": 300, "W": 400}}, "DateTime_2024": {"a": "2024-02-29T12:34:56.789"},
		"Timespan_1h": {"a": 36000000000}, "FrameNumber_24000": {"a": {"Value": 24000}}, "IntPoint_neg": {"a": {"X": -1, "Y": 0}}, "After": 7}`)
	wantParts(t, string(at(t, data, "$warning")), "FrameNumber_24000", "mappings would settle it")
}

func TestAStructInsideABlueprintClass(t *testing.T) {
	for _, dump := range []string{mappings51, "5.1-lords-of-the-fallen"} {
		data := looseJSON(t, "nested-struct", "ABP_Manny", realMappings(t, dump))
		wantNoSign(t, data)
		wantJSON(t, under(t, data, "__AnimBlueprintMutables")[0], `{"__FloatProperty": 0, "__FloatProperty_0": 1}`)
		wantJSON(t, at(t, data, "$exports", "ABP_Manny_C", "$super"), `"/Script/Engine.AnimInstance"`)
	}
}

func TestTheParentOfAnOldBlueprint(t *testing.T) {
	g := assettest.Folder(t, "old-blueprints/ue4.15")
	data := decoded(t, newConverter(t, g, Options{}), g.Packages[0])
	wantParts(t, string(data), `"$class": "/Script/Engine.BlueprintGeneratedClass",`+"\n"+`      "$super": "/Script/Engine.`)
}

func TestDefaultsOfAStructWhoseFieldsAreExports(t *testing.T) {
	for _, engine := range []string{"", "4.20"} {
		wantJSON(t, under(t, looseJSON(t, "struct-defaults", "load_data", Options{Engine: engine}), "$defaults")[0],
			`{"x": 0, "y": 0, "z": 0, "right": false, "left": false, "front": false, "back": false, "top": false, "bottom": false}`)
	}
}

func TestNativeStructsOfOlderReleases(t *testing.T) {
	for _, test := range []struct{ folder, stem, mappings, key, want string }{
		{"font-data", "Roboto", "", "Font", `{"LocalFontFaceAsset": "/Engine/EngineFonts/Faces/RobotoRegular.RobotoRegular"}`},
		{"shading-model", "HairDebugMaterial", mappings50, "StateId", `"6E260F924ACC8E17C98F35A589046280"`},
		{"sequences-4.2x", "TitleExtraMenu", "", "RedCurve", `{"Times": [{"Value": 0}], "Values": [{"Value": 1, "InterpMode": 2, "TangentMode": 0,
			"Tangent": {"ArriveTangent": 0, "LeaveTangent": 0, "TangentWeightMode": 0, "ArriveTangentWeight": 0, "LeaveTangentWeight": 0}}]}`},
		{"sequences-4.2x", "TitleExtraMenu", "", "SortedSegments", `[{"Range": {"LowerBound": {"Type": "Inclusive", "Value": {"Value": 0}},
			"UpperBound": {"Type": "Exclusive", "Value": {"Value": 6001}}}, "ID": {"IdentifierIndex": 0}, "bAllowEmpty": false,
			"Impls": [{"ImplIndex": 0, "ForcedTime": {"Value": -2147483648}, "Flags": {"class": "ESectionEvaluationFlags", "value": "ESectionEvaluationFlags::None"}}]}]`},
		{"niagara", "NS_Leaves", mappings51, "InstanceName", `"SampleCurve_Emitter_AerodynamicDrag_DragShapeCurve"`},
		{"own-serialiser", "DG_LinearBlendSkin_Morph_Cloth", mappings55, "bIsDynamicArray", `false`},
	} {
		t.Run(test.stem+" "+test.key, func(t *testing.T) {
			data := looseJSON(t, test.folder, test.stem, realMappings(t, test.mappings))
			wantNoSign(t, data)
			wantJSON(t, under(t, data, test.key)[0], test.want)
		})
	}
}

func TestRedirectsOfNiagaraParameters(t *testing.T) {
	data := looseJSON(t, "niagara", "HV_SlowArea", Options{})
	wantNoSign(t, data)
	wantParts(t, string(under(t, data, "UserParameterRedirects")[0]), `"{\"Name\":\"size\",\"TypeDef\"`, `"Name": "User.size"`)
}

func TestATimelineByADumpThatCallsWeakPointersSoft(t *testing.T) {
	timeline := at(t, looseJSON(t, "weak-as-soft", "MainScene", realMappings(t, mappings50)), "$exports", "Timeline_0")
	wantJSON(t, under(t, timeline, "PropertySetObject")[0], `"/Game/Maps/MainScene.MainScene:PersistentLevel.BP_Elvenlin_C_3"`)
	wantJSON(t, at(t, timeline, "$nativeBytes"), `0`)
}

func TestTwinsThatBothFit(t *testing.T) {
	data := looseJSON(t, "twin-structs", "T", usmapOf(fixture.Read(t, "field/twin-structs/m.usmap")))
	wantJSON(t, at(t, data, "RowStruct", "R"), `{"Weight": 1.5, "Slot": 2}`)
	wantParts(t, string(at(t, data, "$warning")), "several types named Row")
}

func TestGamesThatBendTheFormat(t *testing.T) {
	const vector = `{"RowStruct": {"A": {"Where": {"X": 1, "Y": 2, "Z": 3}, "Icon": "/Game/I.I"}}}`
	for _, test := range [][3]string{
		{"stringtable-extra-string", "ST", `{"$namespace": "NS", "$strings": {"K1": "One", "K2": "Two"}}`},
		{"stringtable-extra-string", "DT_Uses", `{"RowStruct": {"A": {"Title": ["NS", "K1", "One"]}}}`},
		{"stringtable-extra-string", "DT_Soft", `{"RowStruct": {"A": {"Icon": "/Game/UI/Icon.Icon"}}}`},
		{"stringtable-no-metadata", "ST", `{"$namespace": "NS", "$strings": {"K1": "One"}}`},
		{"narrow-vectors", "DT_Vec", vector},
		{"narrow-vectors-tagged", "DT_Vec", vector},
		{"verse-kinds", "DT_Verse", `{"RowStruct": {"A": {"S": "hi"}}}`},
		{"mk1-structs", "DT_Params", `{"RowStruct": {"A": {"Control": {"Type": "float", "Value": 2.5, "Name": "Speed"},
			"Entity": {"Type": "UObject*", "Value": null, "Name": "Target"}, "Predicate": {"Data": [], "Parameters": []}, "State": {"Data": []}}}}`},
	} {
		wantJSON(t, containedJSON(t, test[0], test[1]), test[2])
	}
	data := containedJSON(t, "table-trailer", "DT_Trailer")
	wantJSON(t, at(t, data, "RowStruct"), `{"A": {"N": 7}}`)
	wantParts(t, string(at(t, data, "$warning")), "19 bytes follow the rows")
}

// realReleases are the loose packages of each engine release, with the real mappings of
// another game on it, if they need any. The figures are those of docs/evidence.md.
var realReleases = []struct {
	name, mappings, folders string
	want                    tally
}{
	{"4.14", "", "textures/ue4.14 sounds/ue4.14-vorbis", tally{3, 3}},
	{"4.15", "", "textures/ue4.15 sounds/ue4.15-vorbis old-blueprints/ue4.15 field/font-data", tally{87, 87}},
	{"4.18", "", "textures/ue4.18 meshes/4.18-worm", tally{7, 7}},
	{"4.19 to 4.21", "", "meshes/4.19 field/struct-defaults meshes/4.21", tally{17, 17}},
	{"4.22", "", "textures/ue4.22 sounds/ue4.22-adpcm meshes/4.22-static meshes/4.22-skeletal old-blueprints/ue4.22", tally{47, 47}},
	{"4.23", "", "textures/ue4.23 sounds/ue4.23-vorbis meshes/4.23-static meshes/4.23-skeletal", tally{8, 8}},
	{"4.24", "", "textures/ue4.24 meshes/4.24 old-blueprints/ue4.24", tally{54, 54}},
	{"4.25", "", "textures/ue4.25-ios textures/ue4.25-optional meshes/4.25", tally{14, 14}},
	{"4.26", "", "textures/ue4.26 meshes/4.26", tally{10, 10}},
	{"4.27", "", "textures/ue4.27 textures/ue4.27-astc textures/ue4.27-ui sounds/ue4.27-vorbis sounds/ue4.27-adpcm " +
		"meshes/4.27-worm meshes/4.27-lods field/guessed-maps", tally{274, 274}},
	{"4.2x", "", "field/sequences-4.2x sounds/wwise-packages", tally{342, 342}},
	{"5.0", mappings50, "textures/ue5.0 textures/ue5.0-sprite meshes/5.0-worm field/shading-model field/weak-as-soft", tally{61, 49}},
	{"5.1", mappings51, "textures/ue5.1 textures/ue5.1-empty-mips textures/ue5.1-etc2 sounds/ue5.1-bink meshes/5.1-static " +
		"meshes/5.1-skeletal field/nested-struct field/niagara", tally{65, 65}},
	{"5.5", mappings55, "textures/ue5.5 sounds/ue5.5-bink meshes/5.5 field/own-serialiser", tally{63, 63}},
	{"5.5 tagged", "", "meshes/5.5-tagged", tally{4, 4}},
}

func TestRealPackagesOfEachRelease(t *testing.T) {
	for _, release := range realReleases {
		g := assettest.New()
		for folder := range strings.FieldsSeq(release.folders) {
			for _, f := range assettest.Folder(t, folder).Packages {
				g.Add(f)
			}
		}
		if got := tallyPackages(t, g, realMappings(t, release.mappings)); got != release.want {
			t.Errorf("%s: %d of the %d exports of %d packages decode fully, want %v", release.name, got.whole, got.exports, len(g.Packages), release.want)
		}
	}
}
