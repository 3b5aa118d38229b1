package convert

import (
	"encoding/json"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

// CUE4Parse gives the same values for these fixtures; docs/json.md has the comparison.

func fmodelExports(t *testing.T, c *Converter, f File) (exports []json.RawMessage) {
	t.Helper()
	must(t, json.Unmarshal(decoded(t, c, f), &exports))
	return exports
}

func eachFModelCook(t *testing.T, test func(t *testing.T, exports func(name string) []json.RawMessage)) {
	t.Helper()
	for _, cook := range cooks {
		t.Run(cook, func(t *testing.T) {
			g, options := open58(t, cook), optionsFor(t, cook)
			options.Style = FModel
			c := newConverter(t, g, options)
			test(t, func(name string) []json.RawMessage { return fmodelExports(t, c, g.Find(t, name)) })
		})
	}
}

func TestFModelTables(t *testing.T) {
	eachFModelCook(t, func(t *testing.T, exports func(string) []json.RawMessage) {
		wantJSON(t, exports("ST_Fixed")[0], `{"Type": "StringTable", "Name": "ST_Fixed",
			"Flags": "RF_Public | RF_Standalone | RF_WasLoaded | RF_LoadCompleted", "Class": "UScriptClass'StringTable'",
			"Package": "/Game/Fixtures/StringTables/ST_Fixed", "StringTable": {"TableNamespace": "CUE4ParseFixtures.StringTable",
			"KeysToEntries": {"Greeting": "Hello from Frankfurt", "Unicode": "Fixture 日本語 Ω äöü", "Empty": ""}, "KeysToMetaData": {}}}`)
		data := exports("DT_AllProperties")[0]
		wantJSON(t, at(t, data, "Properties"), `{"RowStruct": {"ObjectName": "Class'FixtureTableRow'", "ObjectPath": "/Script/CUE4ParseFixtures"}}`)
		wantJSON(t, at(t, data, "Rows", "Beta"), `{"Number": -202020, "LargeNumber": -9007199254740991, "Message": "Beta_ß_水_🚀",
			"Kind": "EFixtureEnum::Beta", "Nested": {"Marker": -202, "Label": "NestedBeta", "Position": {"X": -10.0, "Y": 20.0, "Z": -30.0},
			"Samples": [0.125, -2.5, 99.75], "bEnabled": false}, "Values": [-7, 0, 7, 2147483647]}`)
		curves := exports("CT_Simple")[0]
		wantJSON(t, at(t, curves, "CurveTableMode"), `"SimpleCurves"`)
		wantJSON(t, at(t, curves, "Rows", "Linear", "Keys"), `[{"Time": -1.0, "Value": -10.0}, {"Time": 2.0, "Value": 20.0}]`)
		wantJSON(t, at(t, curves, "Rows", "Linear", "DefaultValue"), `3.4028235E+38`)
	})
}

func TestFModelValues(t *testing.T) {
	const table = "/Game/Fixtures/DataTables/DT_AllProperties"
	eachFModelCook(t, func(t *testing.T, exports func(string) []json.RawMessage) {
		properties := at(t, exports("DA_AllProperties")[1], "Properties")
		for name, want := range map[string]string{
			"Text": `{"Namespace": "", "Key": "20FFFBF24214E8B5B3E2C0871BFC6523",
				"SourceString": "Localized-ish fixture text Ω", "LocalizedString": "Localized-ish fixture text Ω"}`,
			"Color":                 `{"B": 86, "G": 52, "R": 18, "A": 120, "Hex": "78123456"}`,
			"LinearColor":           `{"R": 0.125, "G": 1.5, "B": -0.25, "A": 0.75, "Hex": "BF63FF00"}`,
			"Quat":                  `{"X": 0.18257418, "Y": -0.36514837, "Z": 0.5477226, "W": 0.73029673, "IsNormalized": true, "Size": 1.0, "SizeSquared": 1.0}`,
			"Guid":                  `"DEADBEEF-01234567-89ABCDEF-13579BDF"`,
			"DateTime":              `{"Ticks": 638448068967890000}`,
			"FixedIntegerArray[2]":  `2147483647`,
			"IntegerMap":            `[{"Key": "Minimum", "Value": -2147483648}, {"Key": "Answer", "Value": 42}, {"Key": "Marker", "Value": 305419896}]`,
			"HardObjectReference":   `{"ObjectName": "DataTable'DT_AllProperties'", "ObjectPath": "` + table + `.0"}`,
			"SoftObjectReference":   `{"AssetPathName": "` + table + `.DT_AllProperties", "SubPathString": ""}`,
			"ClassReference":        `{"ObjectName": "Class'Texture2D'", "ObjectPath": "/Script/Engine"}`,
			"InlineObject":          `{"ObjectName": "FixtureInlineObject'DA_AllProperties:InlineFixture'", "ObjectPath": "/Game/Fixtures/Properties/DA_AllProperties.0"}`,
			"ScalarInstancedStruct": `{"Value": -7654321, "Label": "InstancedScalar", "BaseMarker": 1001}`,
		} {
			wantJSON(t, at(t, properties, name), want)
		}
	})
}

func TestFModelKeepsItsShapesForWhatIsAbsent(t *testing.T) {
	p := table(row("A", field("Path", assets.SoftPath("")), field("Text", assets.TableText{Table: "/Game/ST.ST", Key: "K"})))
	for format, empty := range map[assets.Format]string{mk1Format: "None", unversionedFormat: ""} {
		c, file := cook(t, format, Options{Style: FModel}, p)
		wantJSON(t, at(t, fmodelExports(t, c, file)[0], "Rows", "A"), `{"Path": {"AssetPathName": "`+empty+`", "SubPathString": ""},
			"Text": {"TableId": "/Game/ST.ST", "Key": "K", "SourceString": null, "LocalizedString": ""}}`)
	}
}
