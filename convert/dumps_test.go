package convert

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/assets"
)

func jmapOf(objects ...string) string {
	return `{"metadata": null, "image_base_address": "0x140000000", "objects": {` + strings.Join(objects, ",") + `}, "vtables": {"0x1": ["0x2"]}}`
}

// jmapStruct takes each property from its name on.
func jmapStruct(properties ...string) string {
	var listed []string
	for _, p := range properties {
		listed = append(listed, `{"array_dim": 1, "flags": "CPF_Edit", "name": `+p+`}`)
	}
	return `{"type": "ScriptStruct", "super_struct": null, "struct_flags": "STRUCT_Native", "property_values": {}, "properties": [` + strings.Join(listed, ",") + `]}`
}

func gzipped(text string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a Buffer cannot fail
	_ = w.Close()
	return packed.Bytes()
}

var swordJmap = jmapOf(
	`"/Script/Other.Row": `+jmapStruct(`"Other", "type": "IntProperty"`),
	`"/Script/Sample.Base": `+jmapStruct(`"Min", "type": "IntProperty"`, `"Max", "type": "IntProperty"`),
	`"/Script/Sample.Default__Thing": {"type": "Object", "property_values": {"names": 1, "A": [null]}}`,
	`"/Script/Sample.ERarity": {"type": "Enum", "names": [["ERarity::Common", 0], ["ERarity::Epic", 3]]}`,
	`"/Script/Sample.Row": `+strings.Replace(jmapStruct(
		`"Slots", "type": "IntProperty", "array_dim": 2`,
		`"Note", "type": "StrProperty", "flags": "CPF_Edit | CPF_EditorOnly"`,
		`"Places", "type": "MapProperty", "key_prop": {"type": "NameProperty"}, "value_prop": {"type": "StructProperty", "struct": "/Script/CoreUObject.Vector"}`,
		`"Set", "type": "SetProperty", "key_prop": {"type": "ByteProperty", "enum": null}`,
		`"List", "type": "ArrayProperty", "inner": {"type": "FloatProperty"}`,
		`"Price", "type": "IntProperty"`, `"Title", "type": "StrProperty"`,
		`"Rarity", "type": "EnumProperty", "container": {"type": "ByteProperty"}, "enum": "/Script/Sample.ERarity"`), "null", `"/Script/Sample.Base"`, 1))

var jmapTable = table(row("A", append(assets.Fields{
	field("Slots", assets.Fixed{assets.Int(1), assets.Int(2)}), field("Places", mapOf([]assets.Name{"K"}, assets.Vector{1, 2, 3})),
	field("Set", assets.Set(assets.ArrayOf[assets.Byte](4))), field("List", assets.ArrayOf[assets.Float](0.5)),
}, sword...)...))

func TestAJmapGivesWhatAUsmapDoes(t *testing.T) {
	c, file := cook(t, unversionedFormat, Options{}, jmapTable)
	want := string(decoded(t, c, file))
	for _, data := range [][]byte{[]byte(swordJmap), []byte("\uFEFF\n" + swordJmap), gzipped(swordJmap)} {
		c, file = cook(t, unversionedFormat, usmapOf(data), jmapTable)
		wantJSON(t, decoded(t, c, file), want)
	}
}

func TestBadJmaps(t *testing.T) {
	packed := gzipped(swordJmap)
	deep := strings.Repeat(`"type": "ArrayProperty", "inner": {`, 40) + strings.Repeat("}", 40)
	for want, data := range map[string][]byte{
		"unexpected":   []byte(swordJmap[:len(swordJmap)/2]),
		"checksum":     slices.Concat(packed[:len(packed)-8], make([]byte, 8)),
		"no types":     []byte(`{"mainKey": "0x00"}`),
		"on nesting":   []byte(jmapOf(`"/Script/Sample.Row": ` + jmapStruct(`"A", `+deep))),
		"or counts":    []byte(jmapOf(`"/Script/Sample.Row": ` + jmapStruct(`"A", "array_dim": 2000000000`))),
		"MiB an objec": gzipped(`{"objects": {"` + strings.Repeat("x", 20<<20)),
	} {
		c, file := cook(t, unversionedFormat, usmapOf(data), jmapTable)
		wantParts(t, problemOf(t, c, file), "cannot be used as mappings", want)
	}
}

func FuzzJmap(f *testing.F) {
	f.Add([]byte(swordJmap))
	f.Add(gzipped(swordJmap))
	g := assets.NewGame(unversionedFormat, jmapTable)
	f.Fuzz(func(t *testing.T, data []byte) {
		wantWellFormed(t, []*Converter{newConverter(t, g, usmapOf(data))}, g.File(jmapTable.Name))
	})
}

// renamed gives the mappings of packages, with names changed to others of their length.
func renamed(packages []assets.Package, oldAndNew ...string) []byte {
	return []byte(strings.NewReplacer(oldAndNew...).Replace(string(assets.MappingsOf(packages...).Write(4, assets.Stored))))
}

func TestTheBytesChooseAmongTwins(t *testing.T) {
	wide, narrow := assets.Fields{field("Wide", assets.Int64(7))}, assets.Fields{field("Narrow", assets.Byte(7))}
	nested := func(name string, fields assets.Fields) assets.Field { return field("In", structOf(name, fields...)) }
	types := []assets.Package{
		assets.DataTable("/Game/A", "Ro1", []assets.Row{row("A", nested("Pa1", nil), field("Extra", assets.Str("x")))}),
		assets.DataTable("/Game/B", "Ro2", []assets.Row{row("A", field("Pad", assets.Int(1)), nested("Pa1", nil))}),
		assets.Asset("/Game/C", "Pa2", wide, nil), assets.Asset("/Game/D", "Pa3", narrow, nil),
	}
	options := usmapOf(renamed(types, "Ro1", "Row", "Ro2", "Row", "Pa1", "Par", "Pa2", "Par", "Pa3", "Par"))
	for name, fields := range map[string]assets.Fields{"Wide": wide, "Narrow": narrow} {
		c, file := cook(t, unversionedFormat, options, table(row("A", field("Pad", assets.Int(1)), nested("Par", fields))))
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"Pad": 1, "In": {"`+name+`": 7}}}}`)
	}
}

// extension returns the tail of a .usmap that has no enums, with a record for each struct.
func extension(id string, records ...[]byte) []byte {
	word := binary.LittleEndian.AppendUint32
	body := slices.Concat(word(word([]byte{0}, 0), uint32(len(records))), slices.Concat(records...))
	return append(word([]byte("CEXT\x00\x01\x00\x00\x00"+id), uint32(len(body))), body...)
}

func TestModulePathsChooseAmongTwins(t *testing.T) {
	// The names of two fields serve as the modules' names, and are numbers 3 and 5.
	types := []assets.Package{
		assets.Asset("/Game/A", "Ro1", assets.Fields{field("/Script/One", assets.Int(1))}, nil),
		assets.Asset("/Game/B", "Ro2", assets.Fields{field("/Script/Two", assets.Int(1))}, nil),
	}
	paths := extension("PPTH", []byte{0xFF, 0xFF, 0xFF, 0xFF}, []byte{3, 0, 0, 0}, []byte{5, 0, 0, 0})
	options := usmapOf(append(renamed(types, "Ro1", "Row", "Ro2", "Row"), paths...))
	for _, module := range []string{"/Script/One", "/Script/Two"} {
		c, file := cook(t, unversionedFormat, options, assets.DataTable("/Game/DT", module+".Row", []assets.Row{row("A", field("N", assets.Int(7)))}))
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"`+module+`": 7}}}`)
	}
}

func TestTwinEnumsNameOnlyWhatTheyAgreeOn(t *testing.T) {
	member := func(enum, name string, number uint8) assets.Enum {
		return assets.Enum{Type: enum, Member: name, Number: number}
	}
	p := table(row("A", field("Same", member("EK1", "Both", 1)), field("Other", member("EK1", "Mine", 2))))
	twin := assets.Asset("/Game/A", "A", assets.Fields{field("E", assets.ArrayOf(member("EK2", "Both", 1), member("EK2", "Theirs", 2)))}, nil)
	c, file := cook(t, unversionedFormat, usmapOf(renamed([]assets.Package{p, twin}, "EK2", "EK1")), p)
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct", "A"), `{"Same": {"class": "EK1", "value": "EK1::Both"}, "Other": {"class": "EK1", "value": 2}}`)
}

func TestWeakPointersThatADumpCallsSoft(t *testing.T) {
	soft := assets.SoftPath("/Game/A.A")
	timeline := assets.Asset("/Game/Timeline", "Timeline", assets.Fields{field("PropertySetObject", soft)}, nil)
	mapped := table(row("A", field("Soft", soft), field("Weak", soft), field("Null", soft), field("All", assets.ArrayOf(soft)), field("Empty", soft)))
	options := usmapOf(renamed([]assets.Package{mapped, timeline}))
	stored := table(row("A", field("Soft", soft), field("Weak", assets.Object("/Game/DT.DT")), field("Null", assets.Object("")),
		field("All", assets.ArrayOf[assets.Object]("", "", "/Script/Engine.Actor")), field("Empty", assets.SoftPath(""))))
	eachFormat(t, func(f assets.Format) bool { return f.Unversioned }, func(t *testing.T, f assets.Format) {
		c, file := cook(t, f, options, stored)
		wantJSON(t, decoded(t, c, file), `{"RowStruct": {"A": {"Soft": "/Game/A.A", "Weak": "/Game/DT.DT", "Null": null,
			"All": [null, null, "/Script/Engine.Actor"], "Empty": "None"}}}`)
	})
}

func wantOwnFormat(t *testing.T, data []byte, typeName string) {
	t.Helper()
	wantParts(t, string(at(t, data, "$exports", "A", "$error")), typeName, "has a format of its own")
	if bytes.Contains(data, []byte("mappings")) || bytes.Contains(data, []byte("$warning")) {
		t.Errorf("the mappings are blamed in %s", data)
	}
}

func besideASoundExport(class string, v assets.Value) assets.Package {
	return assets.Package{Name: "/Game/A", Exports: []assets.Export{
		{Name: "A", Class: class, Properties: assets.Fields{field("Data", v)}}, {Name: "B", Class: "Sound", Properties: sword[:1]},
	}}
}

func TestMappingsAreNotBlamedForAFormatOfItsOwn(t *testing.T) {
	garbage := assets.Int(0x7F7F7F7F)
	for _, class := range []string{"NNEModelData", "RigHierarchy"} {
		c, file := cook(t, unversionedFormat, Options{}, besideASoundExport(class, garbage))
		wantOwnFormat(t, decoded(t, c, file), class)
	}
	for _, name := range []string{"StateTreeInstanceData", "WorldConditionQueryDefinition", "KLevelSetElem"} {
		c, file := cook(t, unversionedFormat, Options{}, besideASoundExport("Holder", native(name, garbage)),
			assets.Asset("/Game/T", name, nil, nil), assets.Asset("/Game/S", "StateTreeInstanceStorage", nil, nil))
		wantOwnFormat(t, decoded(t, c, file), name)
	}

	// A dump with the flags of structs tells of the game's own too.
	p := besideASoundExport("Holder", native("Packed", garbage))
	flags := func(high byte) []byte { return []byte{1, 0, high, 0, 0, 0, 0, 0, 0} }
	usmap := append(renamed([]assets.Package{p, assets.Asset("/Game/T", "Packed", nil, nil)}), extension("EATR", flags(0), flags(0), flags(8), flags(0))...)
	jmap := jmapOf(`"/Script/Sample.Holder": `+jmapStruct(`"Data", "type": "StructProperty", "struct": "/Script/Sample.Packed"`),
		`"/Script/Sample.Sound": `+jmapStruct(`"Price", "type": "IntProperty"`),
		`"/Script/Sample.Packed": `+strings.Replace(jmapStruct(), "STRUCT_Native", "STRUCT_Native | STRUCT_SerializeNative", 1))
	for _, dump := range [][]byte{usmap, []byte(jmap)} {
		c, file := cook(t, unversionedFormat, usmapOf(dump), p)
		wantOwnFormat(t, decoded(t, c, file), "Packed")
	}
}

func TestStateTreesAndWorldConditions(t *testing.T) {
	storage, shared := structOf("StateTreeInstanceStorage", sword[0]), structOf("WorldConditionQuerySharedDefinition", sword[1])
	query := structOf("WorldConditionQueryDefinition", sword[3])
	types := assets.Asset("/Game/Types", "Types", assets.Fields{field("A", storage), field("B", shared), field("C", query)}, nil)
	c, file := cook(t, unversionedFormat, Options{},
		table(row("A", field("Tree", native("StateTreeInstanceData", storage)), field("Query", native(query.Type, query, assets.Int(1), shared)))), types)
	wantJSON(t, at(t, decoded(t, c, file), "RowStruct", "A"), `{"Tree": {"Price": 200}, "Query": {"Min": 5, "SharedDefinition": {"Title": "Short"}}}`)
}
