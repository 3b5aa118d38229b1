package material

import (
	"bytes"
	"encoding/binary"
	"math"

	"github.com/uefs/uefs/internal/asset"
)

// maxScan bounds the bytes of an instance that are searched for its parameters.
const maxScan = 64 << 10

var (
	le = binary.LittleEndian
	// globalParameter follows the name of a parameter that belongs to no layer.
	globalParameter = []byte{2, 0xFF, 0xFF, 0xFF, 0xFF}
	// allStored comes before the name when the parameter's three fields, and the
	// three of its name, are all stored. A value of zero would not be.
	allStored = []byte{0, 7, 0, 7}
)

// scanInstance finds an instance's parent and parameters by their bytes, for
// unversioned properties that have no mappings.
func (f *Finder) scanInstance(l *link) {
	r := l.pkg.ReadExport(l.export)
	data := r.Peek(maxScan)
	f.note(r.Err())
	l.parent = f.firstMaterialIn(l.pkg, data)
	const nameSize, colorSize = 8, 16
	for at := nameSize; at < len(data); at += len(globalParameter) {
		skipped := bytes.Index(data[at:], globalParameter)
		if skipped < 0 {
			return
		}
		at += skipped
		names := asset.NewCursor(data[at-nameSize:], l.pkg.Names)
		name := names.FName()
		stored := data[at+len(globalParameter):]
		if names.Err() != nil || len(stored) < colorSize {
			continue
		}
		// A zen package's import of one that is absent has the class Object.
		if index := int32(le.Uint32(stored)); index < 0 && f.isAssetOf(l.pkg, index, "Texture2D", "Object") {
			l.addTexture(name, index)
		} else if color, isColor := colorAt(stored); isColor && bytes.HasSuffix(data[:at-nameSize], allStored) {
			l.colors = append(l.colors, colorParameter{name, color})
		}
	}
}

// firstMaterialIn returns the imported material that data refers to first. An
// instance may import another, for Nanite, but stores its parent before that.
func (f *Finder) firstMaterialIn(p *asset.Package, data []byte) int32 {
	var first int32
	for slot := range min(len(p.Imports), MaxObjects) {
		index := int32(-1 - slot)
		if !f.isAssetOf(p, index, "Material", "MaterialInstanceConstant") {
			continue
		}
		if at := bytes.Index(data, le.AppendUint32(nil, uint32(index))); at >= 0 {
			first = index
			data = data[:at]
		}
	}
	return first
}

// colorAt tells four floats from a scalar parameter's one, which a GUID follows.
func colorAt(b []byte) (color [3]float32, isColor bool) {
	const least, most = 1e-6, 1e4
	var channels [4]float32
	for i := range channels {
		channels[i] = math.Float32frombits(le.Uint32(b[4*i:]))
		if isEveryday := channels[i] == 0 || channels[i] > least && channels[i] < most; !isEveryday {
			return color, false
		}
	}
	return [3]float32(channels[:3]), true
}
