package assets

import (
	"path"
	"strconv"
)

// BlueprintStruct is the package of a struct made in the editor, with the types
// and default values of fields. Its layout is that from 4.25 in every format.
func BlueprintStruct(name string, fields Fields) Package {
	return single(name, Export{Class: "/Script/Engine.UserDefinedStruct", body: func(w *writer) {
		w.i32(0)   // no parent
		w.count(0) // no children
		w.count(len(fields))
		for _, f := range fields {
			w.fieldDefinition(f.Name, f.Value.typ(), len(slotsOf(f.Value)))
		}
		w.zeros(4 + 4 + 4) // script sizes, struct flags
		w.list(fields)
	}})
}

func (w *writer) fieldDefinition(name string, t propertyType, slots int) {
	w.typeName(t.kind)
	if w.name(name); w.Release < 508 {
		w.u32(1) // object flags
	}
	w.count(slots)
	w.zeros(4 + 8 + 2) // element size, property flags, replication index
	w.name("None")
	w.u8(0)
	switch t.kind {
	case "Bool":
		w.raw([]byte{1, 0, 1, 0xFF, 1, 1})
	case "Object", "SoftObject":
		w.i32(w.index("/Script/CoreUObject.Object"))
	case "Struct":
		w.i32(w.typeIndex(t.path, "UserDefinedStruct"))
	case "Byte":
		w.i32(w.typeIndex(t.path, "UserDefinedEnum"))
	case "Enum":
		w.i32(w.typeIndex(t.path, "UserDefinedEnum"))
		w.fieldDefinition("UnderlyingType", propertyType{kind: "Byte"}, 1)
	}
	for _, part := range t.parts {
		w.fieldDefinition(name, part, 1)
	}
}

// BlueprintEnum is the package of an enum made in the editor. Its members are
// NewEnumerator0 and so on, with the values 0 and so on.
func BlueprintEnum(name string, labels ...string) Package {
	var members []Name
	var texts []Text
	for i, label := range labels {
		members = append(members, Name("NewEnumerator"+strconv.Itoa(i)))
		texts = append(texts, Text{Key: name + strconv.Itoa(i), Source: label})
	}
	return single(name, Export{
		Class:      "/Script/Engine.UserDefinedEnum",
		Properties: Fields{{"DisplayNameMap", Map{ArrayOf(members...), ArrayOf(texts...)}}},
		body: func(w *writer) {
			if w.Release < 418 {
				w.i32(0) // the next field
			}
			w.count(len(members))
			for i, member := range members {
				w.name(path.Base(name) + "::" + string(member))
				if w.u8(uint8(i)); w.Release >= 415 {
					w.zeros(7)
				}
			}
			if w.u8(1); w.Release >= 508 {
				w.u8(0)
			}
		},
	})
}
