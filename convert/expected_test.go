package convert

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// This file has the values of the UE 5.8 fixtures, from an independent decoder.

func nested(marker int, label string, x, y, z float64, enabled bool) string {
	return fmt.Sprintf(`{"Marker": %d, "Label": %q, "Position": {"X": %v, "Y": %v, "Z": %v}, "Samples": [0.125, -2.5, 99.75], "bEnabled": %v}`,
		marker, label, x, y, z, enabled)
}

func fixtureRow(number, large int64, message, kind, inner, values string) string {
	return fmt.Sprintf(`{"Number": %d, "LargeNumber": %d, "Message": "%s", "Kind": {"class": "EFixtureEnum", "value": "EFixtureEnum::%s"}, "Nested": %s, "Values": [%s]}`,
		number, large, message, kind, inner, values)
}

var (
	rowAlpha    = fixtureRow(305419896, 1234605616436508552, "Alpha_CUE4Parse_日本語_äöü", "Alpha", nested(101, "NestedAlpha", 1.25, -2.5, 3.75, true), "11, 22, 33, 44")
	rowBeta     = fixtureRow(-202020, -9007199254740991, "Beta_ß_水_🚀", "Beta", nested(-202, "NestedBeta", -10, 20, -30, false), "-7, 0, 7, 2147483647")
	rowDefaults = fixtureRow(0, 0, "", "None", `{"Marker": 0, "Label": "", "Position": {"X": 0, "Y": 0, "Z": 0}, "Samples": [], "bEnabled": false}`, "")
	rowOverride = fixtureRow(8080, 808080808080, "Composite override", "Maximum", nested(808, "CompositeBeta", 8, 0, 8, true), "80, 8, 0")
	rowGamma    = fixtureRow(303, 303030303030, "Composite new row", "Alpha", nested(303, "CompositeGamma", 3, 0, 3, false), "3, 0, 3")
)

func eachCook(t *testing.T, test func(t *testing.T, cook string, json func(name string) []byte)) {
	t.Helper()
	for _, cook := range cooks {
		t.Run(cook, func(t *testing.T) {
			g := open58(t, cook)
			c := newConverter(t, g, optionsFor(t, cook))
			test(t, cook, func(name string) []byte { return decoded(t, c, g.Find(t, name)) })
		})
	}
}

func TestTablesOf58AreFoundWithNoMappings(t *testing.T) {
	for _, cook := range cooks {
		g := open58(t, cook)
		wantTables(t, g, newConverter(t, g, Options{}), "CT_Composite:2", "CT_Rich:2", "CT_Simple:2", "CT_SimpleOverrides:2",
			"DT_AllProperties:1", "DT_Composite:1", "DT_Overrides:1", "ST_Fixed:3")
	}
}

func TestExpectedDataTables(t *testing.T) {
	eachCook(t, func(t *testing.T, _ string, json func(string) []byte) {
		wantJSON(t, json("DT_AllProperties"), `{"RowStruct": {"Alpha": `+rowAlpha+`, "Beta": `+rowBeta+`, "Defaults": `+rowDefaults+`}}`)
		wantJSON(t, json("DT_Overrides"), `{"RowStruct": {"Beta": `+rowOverride+`, "Gamma": `+rowGamma+`}}`)
		wantJSON(t, json("DT_Composite"), `{"ParentTables": ["/Game/Fixtures/DataTables/DT_AllProperties.DT_AllProperties", "/Game/Fixtures/DataTables/DT_Overrides.DT_Overrides"],
			"RowStruct": {"Alpha": `+rowAlpha+`, "Beta": `+rowOverride+`, "Defaults": `+rowDefaults+`, "Gamma": `+rowGamma+`}}`)
	})
}

// curves writes the rows of CurveTables as one cook gives them.
type curves struct{ cook string }

func (c curves) enum(class, member string) string {
	if c.cook == "tagged" {
		return `"` + member + `"`
	}
	return fmt.Sprintf(`{"class": "%s", "value": "%[1]s::%s"}`, class, member)
}

func (c curves) tail(pre, post string) string {
	return `"DefaultValue": 3.4028235e+38, "PreInfinityExtrap": ` + c.enum("ERichCurveExtrapolation", "RCCE_"+pre) +
		`, "PostInfinityExtrap": ` + c.enum("ERichCurveExtrapolation", "RCCE_"+post)
}

func (c curves) simple(mode string, points ...int) string {
	var keys []string
	for i := 0; i < len(points); i += 2 {
		keys = append(keys, fmt.Sprintf(`{"Time": %d, "Value": %d}`, points[i], points[i+1]))
	}
	return `{"InterpMode": ` + c.enum("ERichCurveInterpMode", "RCIM_"+mode) + `, "Keys": [` + strings.Join(keys, ",") + `], ` + c.tail("Constant", "Constant") + `}`
}

func richKey(interpolation, tangent string, time, value, arrive, leave float64) string {
	return fmt.Sprintf(`{"InterpMode": "RCIM_%s", "TangentMode": "RCTM_%s", "TangentWeightMode": "RCTWM_WeightedNone", "Time": %v, "Value": %v,
		"ArriveTangent": %v, "ArriveTangentWeight": 0, "LeaveTangent": %v, "LeaveTangentWeight": 0}`, interpolation, tangent, time, value, arrive, leave)
}

func TestExpectedCurveTables(t *testing.T) {
	eachCook(t, func(t *testing.T, cook string, json func(string) []byte) {
		c := curves{cook}
		constant, override, only := c.simple("Constant", 0, 5, 1, 15, 3, -5), c.simple("Linear", -1, 100, 2, 400), c.simple("Constant", 0, -25, 5, 75)
		wantJSON(t, json("CT_Simple"), `{"$mode": "SimpleCurves", "$curves": {"Linear": `+c.simple("Linear", -1, -10, 2, 20)+`, "Constant": `+constant+`}}`)
		wantJSON(t, json("CT_SimpleOverrides"), `{"$mode": "SimpleCurves", "$curves": {"Linear": `+override+`, "CompositeOnly": `+only+`}}`)
		wantJSON(t, json("CT_Composite"), `{"ParentTables": ["/Game/Fixtures/Curves/CT_Simple.CT_Simple", "/Game/Fixtures/Curves/CT_SimpleOverrides.CT_SimpleOverrides"],
			"$mode": "SimpleCurves", "$curves": {"Linear": `+override+`, "Constant": `+constant+`, "CompositeOnly": `+only+`}}`)
		wantJSON(t, json("CT_Rich"), `{"$mode": "RichCurves", "$curves": {
			"Cubic": {"Keys": [`+richKey("Cubic", "User", -1, 4, -1.5, 2.25)+`,`+richKey("Cubic", "Break", 0.5, -2, 0.75, -3.5)+`,`+richKey("Linear", "Auto", 2, 8, 0, 0)+`],
			`+c.tail("Linear", "CycleWithOffset")+`},
			"Mixed": {"Keys": [`+richKey("Constant", "Auto", 0, 1, 0, 0)+`,`+richKey("Linear", "Auto", 1, 3, 0, 0)+`,`+richKey("Cubic", "Auto", 4, -1, 0, 0)+`],
			`+c.tail("Constant", "Oscillate")+`}}}`)
	})
}

func TestExpectedStringTable(t *testing.T) {
	eachCook(t, func(t *testing.T, _ string, json func(string) []byte) {
		wantJSON(t, json("ST_Fixed"), `{"$namespace": "CUE4ParseFixtures.StringTable",
			"$strings": {"Greeting": "Hello from Frankfurt", "Unicode": "Fixture 日本語 Ω äöü", "Empty": ""}}`)
	})
}

const allProperties = `{"$exports": {
"InlineFixture": {"$class": "/Script/CUE4ParseFixtures.FixtureInlineObject", "$outer": "<self>",
	"$properties": {"Marker": 38177486, "Label": "Inline object payload", "Nested": <inline>}, "$nativeBytes": 0},
"DA_AllProperties": {"$class": "/Script/CUE4ParseFixtures.ParserFixtureData", "$properties": {
	"bBoolean": true, "Byte": 171, "Integer": 305419896, "Integer64": 1234605616436508552, "Integer8": -101, "Integer16": -12345,
	"UnsignedInteger16": 54321, "UnsignedInteger32": 4275878552, "UnsignedInteger64": 18364758544493064720,
	"<Float>": 1234.25, "Double": -987654.125,
	"String": "CUE4Parse_日本語_äöü", "AnsiString": "Fixture_ANSI_123", "Utf8String": "Fixture_UTF8_日本語_Ω",
	"Name": "Fixture_Name_0xC0FFEE", "RegistryMarker": "Registry_0xC0FFEE",
	"Text": ["", "KEY", "Localized-ish fixture text Ω"],
	"Vector": {"X": 1.25, "Y": -2.5, "Z": 3.75}, "Vector2D": {"X": -12.5, "Y": 34.75}, "Vector4": {"X": 1.25, "Y": -2.5, "Z": 3.75, "W": -4.125},
	"IntPoint": {"X": -12345, "Y": 67890}, "IntVector": {"X": -111, "Y": 222, "Z": -333},
	"Color": "#12345678", "LinearColor": [0.125, 1.5, -0.25, 0.75],
	"Box": {"Min": {"X": -10.5, "Y": -20.25, "Z": -30.125}, "Max": {"X": 40.75, "Y": 50.5, "Z": 60.25}, "IsValid": 1},
	"DateTime": "2024-02-29T12:34:56.789", "Timespan": 1838450000006,
	"Rotator": {"Pitch": 10, "Yaw": 20, "Roll": 30}, "Quat": <quat>,
	"Transform": {"Rotation": <quat>, "Translation": {"X": 100.5, "Y": -200.25, "Z": 300.125}, "Scale3D": {"X": 1.5, "Y": 2, "Z": 0.5}},
	"Guid": "DEADBEEF0123456789ABCDEF13579BDF", "FixedIntegerArray": [-2147483648, null, 2147483647],
	"PresentOptional": 324508639, "Enum": {"class": "EFixtureEnum", "value": "EFixtureEnum::Beta"},
	"Nested": <primary>, "IntegerArray": [11, 22, 33, 44], "StructArray": [<first>, <second>, <third>],
	"NameSet": ["Set_Alpha", "Set_Beta", "Set_日本語"], "IntegerMap": {"Minimum": -2147483648, "Answer": 42, "Marker": 305419896},
	"StructMap": {"Left": <left>, "Right": <right>},
	"ScalarInstancedStruct": <scalar>, "CompositeInstancedStruct": <composite>,
	"InstancedStructArray": [<scalar>, <composite>, null], "InstancedStructMap": {"Scalar": <scalar>, "Composite": <composite>, "Empty": null},
	"TypedInstancedStruct": {"$type": "/Script/CUE4ParseFixtures.FixtureInstancedScalar", "Value": 24680, "Label": "TypedInstancedScalar", "BaseMarker": 3003},
	"HardObjectReference": "<table>", "SoftObjectReference": "<table>",
	"ClassReference": "/Script/Engine.Texture2D", "SoftClassReference": "/Script/Engine.Texture2D",
	"HardTextureReference": "/Game/Fixtures/Textures/T_BC7.T_BC7", "SoftTextureReference": "/Game/Fixtures/Textures/T_BC6H.T_BC6H",
	"WeakObjectReference": "<table>", "LazyObjectReference": "5B2C7EB448B3E36E0EB728B4768AA789", "InterfaceReference": "<self>",
	"FieldPathReference": ["Integer"], "InlineObject": "<self>:InlineFixture",
	"DynamicDelegate": <delegate>, "DynamicMulticastDelegate": [<delegate>],
	"TextHistories": [
		[],
		{"$text": "NamedFormat", "SourceFmt": ["", "KEY", "Named {Count}"], "Arguments": {"Count": 7}},
		{"$text": "OrderedFormat", "SourceFmt": ["", "KEY", "{0} {1}"], "Arguments": [42, ["", "KEY", "ordered"]]},
		{"$text": "ArgumentFormat", "SourceFmt": ["", "KEY", "{Label}: {Count}"], "Arguments": {"Count": 31415, "Label": ["", "KEY", "argument data"]}},
		{"$text": "AsNumber", "SourceValue": 12345.625, "FormatOptions": null, "TargetCulture": ""},
		{"$text": "AsPercent", "SourceValue": 0.375, "FormatOptions": null, "TargetCulture": ""},
		{"$text": "AsCurrency", "CurrencyCode": "EUR", "SourceValue": 9876.5, "FormatOptions": null, "TargetCulture": ""},
		{"$text": "AsDate", "SourceDateTime": "2024-02-29T00:00:00", "DateStyle": "Default", "TimeZone": "", "TargetCulture": ""},
		{"$text": "AsTime", "SourceDateTime": "2024-02-29T12:34:56", "TimeStyle": "Default", "TimeZone": "", "TargetCulture": ""},
		{"$text": "AsDateTime", "SourceDateTime": "2024-02-29T12:34:56", "DateStyle": "Full", "TimeStyle": "Long", "TimeZone": "Etc/Unknown", "TargetCulture": ""},
		{"$text": "Transform", "SourceText": ["", "KEY", "Mixed Case"], "TransformType": "ToUpper"},
		<greeting>],
	"BaseMarker": 195948557, "BaseString": "Inherited_Base_Value"}, "$nativeBytes": 0}}}`

// textKeys are random, and the list of expected values gives only one of them.
var textKeys = regexp.MustCompile(`"",\s+"[0-9A-F]{32}"`)

func wantAllProperties(t *testing.T, got []byte, cook, greeting string) {
	t.Helper()
	const self = "/Game/Fixtures/Properties/DA_AllProperties.DA_AllProperties"
	wantParts(t, string(at(t, got, "$exports", "DA_AllProperties", "$properties", "Text")), "20FFFBF24214E8B5B3E2C0871BFC6523")
	wantJSON(t, textKeys.ReplaceAll(got, []byte(`"", "KEY"`)), strings.NewReplacer(
		"<self>", self, "<table>", "/Game/Fixtures/DataTables/DT_AllProperties.DT_AllProperties", "<greeting>", greeting,
		"<Float>", map[string]string{"tagged": "Float", "unversioned": "float"}[cook],
		"<quat>", `{"X": 0.1825741858, "Y": -0.3651483717, "Z": 0.5477225575, "W": 0.7302967433}`,
		"<inline>", nested(5150, "InlineNested", -5, 1.5, 0.25, true), "<primary>", nested(777, "PrimaryNested_日本語", 7, 8, 9, true),
		"<first>", nested(1, "First", 1, 2, 3, true), "<second>", nested(2, "Second", -4, 5, -6, false), "<third>", nested(3, "Third", 7.5, 8.5, 9.5, true),
		"<left>", nested(314, "MapLeft", -1, -2, -3, true), "<right>", nested(271, "MapRight", 4, 5, 6, false),
		"<scalar>", `{"$type": "/Script/CUE4ParseFixtures.FixtureInstancedScalar", "Value": -7654321, "Label": "InstancedScalar", "BaseMarker": 1001}`,
		"<composite>", `{"$type": "/Script/CUE4ParseFixtures.FixtureInstancedComposite", "Nested": `+nested(909, "InstancedComposite", 9.25, -8.5, 7.75, true)+
			`, "Values": [3, 1, 4, 1, 5, 9], "Text": ["", "KEY", "Composite instanced payload Ω"], "BaseMarker": 2002}`,
		"<delegate>", `{"Object": "`+self+`", "FunctionName": "HandleFixtureDelegate"}`,
	).Replace(allProperties))
}

func TestExpectedDataAsset(t *testing.T) {
	eachCook(t, func(t *testing.T, cook string, json func(string) []byte) {
		wantAllProperties(t, json("DA_AllProperties"), cook, `["CUE4ParseFixtures.StringTable", "Greeting", "Hello from Frankfurt"]`)

		g := open58(t, cook+" pak") // which lacks the StringTable
		wantAllProperties(t, decoded(t, newConverter(t, g, optionsFor(t, cook)), g.Find(t, "DA_AllProperties")), cook,
			`{"$unresolved": "/Game/Fixtures/StringTables/ST_Fixed.ST_Fixed", "$key": "Greeting"}`)
	})
}

func TestExpectedBlueprintTypes(t *testing.T) {
	eachCook(t, func(t *testing.T, _ string, json func(string) []byte) {
		wantJSON(t, at(t, json("S_Fixture"), "$exports", "S_Fixture", "$defaults"),
			`{"MemberVar": false, "Count": 1337, "Label": "Fixture user-defined string", "Offset": {"X": 1.25, "Y": -2.5, "Z": 3.75}}`)
		enum := at(t, json("E_Fixture"), "$exports", "E_Fixture")
		wantJSON(t, at(t, enum, "$members"),
			`{"E_Fixture::NewEnumerator0": 0, "E_Fixture::NewEnumerator1": 1, "E_Fixture::NewEnumerator2": 2, "E_Fixture::E_MAX": 3}`)
		wantJSON(t, textKeys.ReplaceAll(at(t, enum, "$properties", "DisplayNameMap"), []byte(`"", "KEY"`)),
			`{"NewEnumerator0": ["", "KEY", "First"], "NewEnumerator1": ["", "KEY", "Second"], "NewEnumerator2": ["", "KEY", "Third"]}`)
	})
}
