package property

import "github.com/uefs/uefs/internal/asset/schema"

// builtinLayouts stand in where mappings lack them. They hold only slots that are
// the same in every release, and suffice for most tables of Blueprint structs.
var builtinLayouts = func() map[string]*schema.Layout {
	of := func(kind schema.Kind) *schema.Type { return &schema.Type{Kind: kind} }
	array := func(item *schema.Type) *schema.Type { return &schema.Type{Kind: schema.Array, Item: item} }
	field := func(name string, t *schema.Type) schema.Field { return schema.Field{Name: name, Type: t, Count: 1} }
	object, name, guid, vector := of(schema.Object), of(schema.Name), structNamed("Guid"), structNamed("Vector")
	layouts := map[string]*schema.Layout{}
	for typeName, fields := range map[string][]schema.Field{
		"DataTable":          {field(RowStruct, object)},
		"CompositeDataTable": {field("ParentTables", array(object)), field("OldParentTables", array(object)), field(RowStruct, object)},
		"UserDefinedStruct": {
			field("Status", of(schema.Byte)), field("Guid", guid), field("PropertyIDs", array(structNamed("UserDefinedPropertyID"))),
		},
		"UserDefinedPropertyID": {field("ID", guid), field("Name", name)},
		"UserDefinedEnum":       {field("DisplayNameMap", &schema.Type{Kind: schema.Map, Key: name, Item: of(schema.Text)})},
		"Transform":             {field("Rotation", structNamed("Quat")), field("Translation", vector), field("Scale3D", vector)},
		"GameplayTag":           {field("TagName", name)},
		"DataTableRowHandle":    {field("DataTable", object), field("RowName", name)},
	} {
		for slot := range fields {
			fields[slot].Slot = slot
		}
		layouts[typeName] = &schema.Layout{Name: typeName, Slots: len(fields), Fields: fields}
	}
	return layouts
}()
