package property

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/value"
)

// This file holds what is peculiar to Mortal Kombat 1. It follows the game's
// published description; none of it has been run on the game's files.

const (
	mk1StructPointer = "StructPtrBase"
	// mk1DialogueTable may store a second block of rows that replaces the first.
	mk1DialogueTable = "MKDialogueTable"
)

// mayBeMK1 keeps other games' structs of the same names from being misread.
func mayBeMK1(pkg *asset.Package) bool {
	return !pkg.Unversioned() && slices.Contains(pkg.Releases, 427)
}

// mk1Struct returns the reader of one of the game's native structs, or nil.
func mk1Struct(name string) native {
	switch {
	case name == mk1StructPointer, name == "MKFormulaDataPtr", name == "FightWinConditionPtr",
		name == "BuffPropertyModificationPtr", name == "MKInventoryItemPtrBase",
		strings.HasPrefix(name, "MK") && strings.HasSuffix(name, "ItemConstPtr"):
		return mk1Carrier("ScriptStruct", true)
	case name == "MKLootDropItemPicker":
		return mk1Carrier("mLootStruct", false)
	case name == "MKLootDropItemPrerequisitePicker":
		return mk1Carrier("mPreReqStruct", false)
	case strings.HasSuffix(name, "GameParameter"):
		return mk1GameParameter
	}
	return nil
}

// mk1Carrier reads a list and then a second struct, whose type is in a field of
// that list or, if indexed, in a reference between the two.
func mk1Carrier(typeField string, indexed bool) native {
	return func(d *decoder) {
		at := len(d.tape)
		d.list(&anyList)
		target := d.reference(0)
		var others value.Value
		for field := range d.tape[at:].Children() {
			switch kind := field[0].Kind; {
			case field[0].Name != typeField || kind == value.Undecoded:
				others = append(others, field...)
			case kind == value.Object:
				target = d.reference(int32(field[0].Bits))
			case kind == value.Unresolved:
				target = &reference{node: field[0], asType: anyList}
			}
		}
		if d.tape = d.tape[:at]; indexed {
			target = d.index()
		}
		switch {
		case target.node.Kind != value.Null:
			d.carried(target, d.composite)
		case len(others) > 0:
			d.open(value.Struct)
		default:
			d.open(value.Null)
		}
		d.spend(len(others))
		d.tape = append(d.tape, others...)
		d.close(at)
	}
}

func mk1GameParameter(d *decoder) {
	at, kind := d.open(value.Struct), d.FName()
	d.stringField("Type", kind)
	read := (*decoder).object
	switch strings.ToLower(kind) {
	case "bool":
		read = (*decoder).bool32
	case "float":
		read = f32.read
	case "int32":
		read = i32.read
	case "fvector":
		read = natives["vector"]
	case "fname":
		read = (*decoder).nameValue
	case "object", "uobject*":
	default:
		d.Fail(errUnknownType)
	}
	d.field("Value", read)
	d.Skip(6)
	d.field("Name", (*decoder).nameValue)
	d.close(at)
}
