package property

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A shape is a way to divide a container's bytes. The types of one fixed size share
// a shape, and only their values tell them apart.
type shape struct {
	// size is 0 for a shape of one form, which is read to find its end.
	size  int
	forms []form
	// judge gives the cost of a value of no fixed size.
	judge func(value.Value) cost
}

// A form is a type that the items of a vague container may have.
type form struct {
	// t is nil for the structs that are not listed here.
	t *schema.Type
	// rarity is the cost of choosing the type. Those of two sides add up to less
	// than the margin, so that rarity alone settles nothing between known types.
	rarity cost
	cost   func(data []byte) cost
	// hint is a word that the name of such a property often holds.
	hint string
	// neverKey is set for a type that the engine cannot hash.
	neverKey bool
}

const (
	common cost = iota
	usual
	occasional
	unusual
	rare
	// unlisted is the rarity of a native struct of which nothing is known.
	unlisted = margin + occasional
)

func variable(t *schema.Type, rarity cost, judge func(value.Value) cost) *shape {
	return &shape{forms: []form{{t: t, rarity: rarity}}, judge: judge}
}

var (
	byteShapes = []*shape{
		variable(&schema.Type{Kind: schema.Enum}, common, judgeMember),
		variable(&schema.Type{Kind: schema.Byte}, common, func(value.Value) cost { return 6 }),
	}
	narrowShapes = structShapes(4)
	wideShapes   = append(structShapes(4, 8), variable(structNamed("InstancedStruct"), unusual, judgeCarrier))
)

// structShapes lists the structs that are found in containers, with coordinates of
// each width.
func structShapes(widths ...int) []*shape {
	shapes := []*shape{
		variable(&anyList, common, judgeList),
		variable(structNamed("SoftObjectPath"), usual, judgePath),
		variable(structNamed("GameplayTagContainer"), occasional, judgeTags),
	}
	add := func(size int, name string, f form) {
		at := slices.IndexFunc(shapes, func(s *shape) bool { return s.size == size })
		if at < 0 {
			at = len(shapes)
			shapes = append(shapes, &shape{size: size, forms: []form{{rarity: unlisted, cost: unknownCost}}})
		}
		f.t = structNamed(name)
		shapes[at].forms = append(shapes[at].forms, f)
	}
	add(16, "Guid", form{rarity: common, cost: guidCost})
	add(4, "Color", form{rarity: occasional, cost: colorCost, hint: "color"})
	add(16, "LinearColor", form{rarity: occasional, cost: linearColorCost, hint: "color"})
	add(4, "FrameNumber", form{rarity: rare, cost: integersCost, hint: "frame"})
	add(8, "IntPoint", form{rarity: occasional, cost: integersCost})
	add(12, "IntVector", form{rarity: unusual, cost: integersCost})
	add(8, "DateTime", form{rarity: rare, cost: dateCost, hint: "date"})
	add(8, "Timespan", form{rarity: rare, cost: timespanCost, hint: "timespan"})
	add(8, "PerPlatformFloat", form{rarity: rare, cost: perPlatformCost, neverKey: true})
	for _, width := range widths {
		reals := realsOf(width)
		suffix, vector2 := "f", "Vector2f"
		if width == 8 {
			suffix, vector2 = "d", "Vector2D"
		}
		add(2*width, vector2, form{rarity: occasional, cost: reals.vectorCost})
		add(3*width, "Vector3"+suffix, form{rarity: usual, cost: reals.vectorCost})
		add(3*width, "Rotator3"+suffix, form{rarity: occasional, cost: reals.rotatorCost, hint: "rotat", neverKey: true})
		add(4*width, "Vector4"+suffix, form{rarity: rare, cost: reals.vectorCost, hint: "vector"})
		add(4*width, "Quat4"+suffix, form{rarity: rare, cost: reals.quaternionCost, hint: "rotat", neverKey: true})
		add(6*width+1, "Box3"+suffix, form{rarity: rare, cost: reals.boxCost, neverKey: true})
	}
	return shapes
}

// shapesFor returns the shapes that one side of a tag allows.
func (d *decoder) shapesFor(t *schema.Type) []*shape {
	switch {
	case t == nil:
		return []*shape{variable(nil, common, nil)}
	case !isVague(t):
		return []*shape{variable(new(*t), common, nil)} // the tag's own types do not last
	case t.Kind == schema.Byte:
		return byteShapes
	}
	shapes := narrowShapes
	if d.has(wideReals) {
		shapes = wideShapes
	}
	for _, g := range d.games {
		shapes = slices.Concat(shapes, g.shapes)
	}
	return shapes
}

// judgeList takes a tag as proof. An empty list is only a name, which numbers may be too.
func judgeList(v value.Value) cost {
	if len(v) == 1 {
		return 6
	}
	return 0
}

func judgeCarrier(v value.Value) cost {
	switch held := v.Field(value.CarriedKey); {
	case v[0].Kind == value.Null:
		return 6
	case held != nil && held[0].Kind == value.Undecoded:
		return impossible
	}
	return 0
}

// isLabel reports whether a name could be a gameplay tag or an enum's member.
func isLabel(name string) bool {
	return !strings.HasPrefix(name, "/") && schema.KindOf(name) == schema.Unknown
}

func judgeMember(v value.Value) cost {
	switch {
	case v[0].Kind == value.Enum, strings.Contains(v[0].Text, "::"):
		return 1
	case isLabel(v[0].Text):
		return 6
	}
	return impossible
}

func judgeTags(v value.Value) cost {
	total := cost(1)
	for _, tag := range v[1:] {
		switch {
		case isNone(tag.Text) || !isLabel(tag.Text):
			return impossible
		case strings.Contains(tag.Text, "."):
			total++
		default:
			total += 8
		}
	}
	return total
}

func judgePath(v value.Value) cost {
	path := v[0].Text[:v[0].Bits]
	pkg, object, _ := strings.Cut(path, ".")
	switch {
	case isNone(v[0].Text):
		return 2
	case strings.HasPrefix(pkg, "/") && object != "" && !strings.Contains(object, "/"):
		return 1
	}
	return impossible
}
