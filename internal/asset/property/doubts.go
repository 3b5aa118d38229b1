package property

import (
	"fmt"
	"math"
	"slices"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// Mappings from another build can fit the bytes and yet be wrong. This file has the
// signs of that. Sound assets can show them too, so they are no errors.

const anotherBuild = "; if the mappings are from another build, "

// withUnsavedTail are the engine's structs that end in a field that is never saved.
var withUnsavedTail = []string{"SlateBrush"}

// doubtTail looks at the slots that a struct in a row leaves out at its end. Rows
// store every saved field, so either those are never saved, or the mappings have a
// new field further up. That can be only if one of them would fit the last value.
func (d *decoder) doubtTail(owner *schema.Type, last slot, unstored []slot) {
	if d.doubt != "" || last.field == nil || schema.IsContent(owner.Package) || slices.Contains(withUnsavedTail, owner.Name) {
		return
	}
	d.spend(len(unstored) / nodeCost)
	for _, s := range unstored {
		if s.field != nil && s.field != last.field && storedAlike(s.field.Type, last.field.Type) {
			d.doubt = fmt.Sprintf("the rows do not store %s.%s%sthe fields before it may have each other's values", owner.Name, s.field.Name, anotherBuild)
			return
		}
	}
}

func storedAlike(a, b *schema.Type) bool {
	if a.Kind == schema.Struct && b.Kind == schema.Struct {
		return a.Name == b.Name
	}
	return a.Kind == b.Kind || storedWidth(a) != 0 && storedWidth(a) == storedWidth(b)
}

// storedWidth is that of a number, or of what is stored as one.
func storedWidth(t *schema.Type) int {
	switch {
	case t.Kind == schema.Bool:
		return 1
	case t.Kind == schema.Object:
		return 4
	case isEnum(t):
		return enumForm(t).width
	}
	return numberOf(t).width
}

// doubtFloat looks for the tiny number that a small integer is when read as a float.
func (d *decoder) doubtFloat(owner *schema.Type, n *value.Node) {
	smallestNormal := 0x1p-1022
	if n.Kind == value.Float32 {
		smallestNormal = 0x1p-126
	}
	if size := math.Abs(n.Float()); size != 0 && size < smallestNormal && d.doubt == "" && !schema.IsContent(owner.Package) {
		d.doubt = fmt.Sprintf("%s.%s holds a float too small to be meant%sit may be an integer", owner.Name, n.Name, anotherBuild)
	}
}

// doubtEnd looks at the bytes after the properties of a DataAsset, which seldom has
// native data.
func (d *decoder) doubtEnd(left int64) {
	if left > 0 && d.doubt == "" && slices.Contains(d.Mappings().Ancestry(d.class().Name), "DataAsset") {
		d.doubt = "bytes follow the properties of a DataAsset" + anotherBuild + "the properties may be misread"
	}
}
