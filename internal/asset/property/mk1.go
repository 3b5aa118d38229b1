package property

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// This file holds what is peculiar to Mortal Kombat 1. It follows the game's
// published description; none of it has been run on the game's files.

func mortalKombat1() game {
	return game{
		mayHaveMade: func(pkg *asset.Package) bool { return !pkg.Unversioned() && slices.Contains(pkg.Releases, 427) },
		native:      mk1Struct,
		fallback:    mk1AnyParameter,
		shapes:      mk1Shapes,
		afterRows:   mk1DialogueRows,
	}
}

const mk1StructPointer = "StructPtrBase"

var (
	// mk1AnyParameter stands for the game parameters, which may have any name.
	mk1AnyParameter = structNamed("GameParameterBase")
	mk1Shapes       = []*shape{
		variable(structNamed(mk1StructPointer), rare, judgeCarrier),
		variable(mk1AnyParameter, rare, judgeCarrier),
	}
)

// mk1DialogueRows reads a second block of rows, which replaces the first.
func mk1DialogueRows(d *decoder, e *Export, rowType *schema.Type) {
	if d.class().Name == "MKDialogueTable" {
		e.Rows = d.rows(d.Count(minRowSize), rowType)
	}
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
	case name == mk1AnyParameter.Name:
		return mk1GameParameter
	case strings.HasSuffix(name, "Parameter"):
		return func(d *decoder) { mk1ParameterOrList(d, name) }
	case name == "TimelinePredicateState":
		return plain(part{"Data", u64.readArray})
	case name == "CompiledTimelinePredicate":
		return plain(part{"Data", u8.readArray}, part{"Parameters", arrayOf(mk1TypedValue)})
	case name == "CompressedFloatTrackData":
		return plain(part{"Format", u8.read}, part{"Keys", bulk(4, frameNumber)}, part{"DataBuffer", bulk(1, u8.read)})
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

// mk1ValueReader returns the reader of a parameter's value, or nil for an unknown type.
func mk1ValueReader(typeName string) native {
	switch strings.ToLower(typeName) {
	case "bool":
		return (*decoder).bool32
	case "float":
		return f32.read
	case "int32":
		return i32.read
	case "fvector":
		return natives["vector"]
	case "fname":
		return (*decoder).nameValue
	case "object", "uobject*":
		return (*decoder).object
	}
	return nil
}

func mk1TypedValue(d *decoder) {
	at, typeName := d.open(value.Struct), d.FName()
	d.stringField("Type", typeName)
	if read := mk1ValueReader(typeName); read != nil {
		d.field("Value", read)
	} else {
		d.Fail(errUnknownType)
	}
	d.close(at)
}

func mk1GameParameter(d *decoder) {
	at := len(d.tape)
	mk1TypedValue(d)
	d.Skip(6)
	d.field("Name", (*decoder).nameValue)
	d.close(at)
}

// mk1ParameterOrList tells a game parameter from the many lists with such a name. A list
// starts with a field's name and a type's.
func mk1ParameterOrList(d *decoder, name string) {
	ahead := d.Cursor
	if mk1ValueReader(ahead.FName()) != nil && !isTypeName(ahead.FName()) {
		mk1GameParameter(d)
	} else {
		d.list(structNamed(name))
	}
}
