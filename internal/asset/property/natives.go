package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset/value"
)

// natives are the engine's structs with a layout of their own, by name in lower
// case. They are listed in init because some lead back to this table.
var natives = map[string]native{}

func register(read native, names ...string) {
	for _, name := range names {
		natives[strings.ToLower(name)] = read
	}
}

func init() {
	registerGeometry()
	registerIntegerVectors()
	registerCurves()
	register(record(value.LinearColor, same(f32.read, "R", "G", "B", "A")...), "LinearColor")
	register(number{value.Color, 4}.read, "Color")
	register(number{value.DateTime, 8}.read, "DateTime")
	register(number{value.Timespan, 8}.read, "Timespan")
	register((*decoder).guid, "Guid")
	register((*decoder).softPath, "SoftObjectPath", "SoftClassPath", "StringAssetReference", "StringClassReference")
	register((*decoder).names, "GameplayTagContainer")
	register(frameNumber, "FrameNumber")
	register(plain(part{"PackedBits", u32.read}), "NavAgentSelector")
	register(plain(part{"DisplayName", (*decoder).nameValue}), "SmartName")
	register(perPlatform(f32.read), "PerPlatformFloat")
	register(perPlatform(i32.read), "PerPlatformInt")
	register(perPlatform((*decoder).bool32), "PerPlatformBool")
	register(perQuality(f32), "PerQualityLevelFloat")
	register(perQuality(i32), "PerQualityLevelInt")
	registerEngineStructs()
}

// A part is a field of a native struct.
type part struct {
	name string
	read native
}

func same(read native, names ...string) []part {
	parts := make([]part, len(names))
	for i, name := range names {
		parts[i] = part{name, read}
	}
	return parts
}

func record(kind value.Kind, parts ...part) native {
	return func(d *decoder) {
		at := d.open(kind)
		d.parts(parts)
		d.close(at)
	}
}

// parts reads fields into the open struct.
func (d *decoder) parts(parts []part) {
	for _, p := range parts {
		d.field(p.name, p.read)
	}
}

func arrayOf(item native) native { return func(d *decoder) { d.collect(value.Array, 1, item) } }

// listOf reads a struct that is stored as a property list, whatever its name.
func listOf(name string) native {
	t := structNamed(name)
	return func(d *decoder) {
		if d.descend() {
			d.list(t)
		} else {
			d.open(value.Null)
		}
		d.depth--
	}
}

// either chooses a layout by whether the release has a change.
func either(change dialect, with, without native) native {
	return func(d *decoder) {
		if d.has(change) {
			with(d)
		} else {
			without(d)
		}
	}
}

// A stage is the fields that a change added to a struct, or with no change those that it always had.
type stage struct {
	change dialect
	parts  []part
}

// growing reads a struct that has gained fields.
func growing(stages ...stage) native {
	return func(d *decoder) {
		at := d.open(value.Struct)
		for _, s := range stages {
			if s.change == 0 || d.has(s.change) {
				d.parts(s.parts)
			}
		}
		d.close(at)
	}
}

func plain(parts ...part) native { return record(value.Struct, parts...) }

func vector(item native, names ...string) native {
	return record(value.Vector, same(item, names...)...)
}

func quaternion(parts native) native {
	return func(d *decoder) {
		at := len(d.tape)
		parts(d)
		d.tape[at].Bits = value.IsQuaternion
	}
}

// real reads a coordinate, which UE5 widened.
func (d *decoder) real() {
	if d.has(wideReals) {
		f64.read(d)
	} else {
		f32.read(d)
	}
}

func registerGeometry() {
	for suffix, item := range map[string]native{"": (*decoder).real, "f": f32.read, "d": f64.read} {
		// add registers a struct under its plain name, or its name with a width.
		add := func(read native, plainName, sizedName string) {
			if suffix != "" {
				plainName = sizedName + suffix
			}
			register(read, plainName)
		}
		two, three, four := vector(item, "X", "Y"), vector(item, "X", "Y", "Z"), vector(item, "X", "Y", "Z", "W")
		add(three, "Vector", "Vector3")
		add(four, "Vector4", "Vector4")
		add(quaternion(four), "Quat", "Quat4")
		add(four, "Plane", "Plane4")
		add(vector(item, "Pitch", "Yaw", "Roll"), "Rotator", "Rotator3")
		add(plain(part{"Center", three}, part{"W", item}), "Sphere", "Sphere3")
		add(plain(part{"Min", three}, part{"Max", three}, part{"IsValid", u8.read}), "Box", "Box3")
		add(plain(same(four, "XPlane", "YPlane", "ZPlane", "WPlane")...), "Matrix", "Matrix44")
		if suffix != "" { // a plain Transform is a list
			register(plain(part{"Rotation", quaternion(four)}, part{"Translation", three}, part{"Scale3D", three}), "Transform3"+suffix)
		}
		// Vector2D and Box2D are the plain names, whatever the case of the D.
		if suffix != "d" {
			add(two, "Vector2D", "Vector2")
			add(plain(part{"Min", two}, part{"Max", two}, part{"bIsValid", u8.read}), "Box2D", "Box2")
		}
	}
	three := natives["vector"]
	register(plain(same(three, "v1", "v2")...), "TwoVectors")
	register(plain(append(same(three, "Center", "AxisX", "AxisY", "AxisZ"), same((*decoder).real, "ExtentX", "ExtentY", "ExtentZ")...)...), "OrientedBox")
	register(natives["vector2f"], "DeprecateSlateVector2D")
	register(either(quantizedVectorLists, listOf("Vector"), three),
		"Vector_NetQuantize", "Vector_NetQuantize10", "Vector_NetQuantize100", "Vector_NetQuantizeNormal")
}

func registerIntegerVectors() {
	for prefix, item := range map[string]number{"Int": i32, "Int32": i32, "Int64": i64, "Uint": u32, "Uint32": u32, "Uint64": u64} {
		register(vector(item.read, "X", "Y"), prefix+"Point", prefix+"Vector2")
		register(vector(item.read, "X", "Y", "Z"), prefix+"Vector", prefix+"Vector3")
		register(vector(item.read, "X", "Y", "Z", "W"), prefix+"Vector4")
	}
}

// byteEnum reads a byte as one of the names, or else as a number.
func byteEnum(members ...string) native { return namedByte(value.String, members) }

// ordinal is byteEnum for the enums that FModel shows as numbers.
func ordinal(members ...string) native { return namedByte(value.Ordinal, members) }

func namedByte(kind value.Kind, members []string) native {
	return func(d *decoder) {
		if stored := d.U8(); int(stored) < len(members) {
			d.put(value.Node{Kind: kind, Text: members[stored], Bits: uint64(stored)})
		} else {
			d.put(value.Node{Kind: value.Uint, Bits: uint64(stored)})
		}
	}
}

var (
	interpMode  = part{"InterpMode", byteEnum("RCIM_Linear", "RCIM_Constant", "RCIM_Cubic", "RCIM_None")}
	tangentMode = part{"TangentMode", byteEnum("RCTM_Auto", "RCTM_User", "RCTM_Break", "RCTM_None", "RCTM_SmartAuto")}
	weightMode  = part{"TangentWeightMode",
		byteEnum("RCTWM_WeightedNone", "RCTWM_WeightedArrive", "RCTWM_WeightedLeave", "RCTWM_WeightedBoth")}
)

func registerCurves() {
	register(plain(same(f32.read, "Time", "Value")...), "SimpleCurveKey")
	register(plain(append([]part{interpMode, tangentMode, weightMode}, same(f32.read,
		"Time", "Value", "ArriveTangent", "ArriveTangentWeight", "LeaveTangent", "LeaveTangentWeight")...)...), "RichCurveKey")
	register(plain(part{"Time", f32.read}, part{"Value", (*decoder).nameValue}), "NameCurveKey")
	register(plain(part{"Time", f32.read}, part{"Value", (*decoder).stringValue}), "StringCurveKey")
	register(plain(), "KeyHandleMap", "KeyHandleLookupTable", "MovieSceneKeyHandleMap")
}

func mapOf(key, item native) native {
	pair := func(d *decoder) {
		key(d)
		item(d)
	}
	return func(d *decoder) { d.collect(value.Map, 1, pair) }
}

func perPlatform(item native) native {
	overrides := mapOf((*decoder).nameValue, item)
	return func(d *decoder) {
		at, cooked := d.put(value.Node{Kind: value.Struct, Bits: value.IsPerPlatform}), d.Bool32() || d.zero
		if d.field("Default", item); !cooked {
			d.field("PerPlatform", overrides)
		}
		d.close(at)
	}
}

func perQuality(item number) native {
	read := plain(part{"Default", item.read}, part{"PerQuality", mapOf(i32.read, item.read)})
	return func(d *decoder) {
		d.Bool32() // cooked
		read(d)
	}
}
