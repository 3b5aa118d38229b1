package blueprint

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/synth/assets"
)

var le = binary.LittleEndian

// A builder makes a package of one class, /Game/BP.BP_C, from scripts that are
// written by hand. It is for the tokens, releases and faults that no fixture has.
type builder struct {
	pkg   *asset.Package
	data  []byte
	names map[string]uint32
}

// code is bytes of a script, with the size that they take in memory.
type code struct {
	disk   []byte
	memory int
}

func join(parts ...code) code {
	var all code
	for _, part := range parts {
		all.disk = append(all.disk, part.disk...)
		all.memory += part.memory
	}
	return all
}

func raw(data ...byte) code                { return code{data, len(data)} }
func u32(n int) code                       { return raw(le.AppendUint32(nil, uint32(n))...) }
func f32(f float32) code                   { return u32(int(math.Float32bits(f))) }
func f64(f float64) code                   { return raw(le.AppendUint64(nil, math.Float64bits(f))...) }
func op(token byte, operands ...code) code { return join(raw(token), join(operands...)) }
func str(text string) code                 { return op(0x1F, raw([]byte(text)...), raw(0)) }
func integer(n int) code                   { return op(0x1D, u32(n)) }

var ending = raw(0x04, 0x0B, 0x53)

func newBuilder(release asset.Release) *builder {
	b := &builder{names: map[string]uint32{}}
	b.pkg = &asset.Package{Name: "/Game/BP", Releases: []asset.Release{release}}
	parent := b.native("/Script/Engine.Actor")
	body := join(b.start(), u32(int(parent)), raw(make([]byte, 4+4+8+4+4+4)...), b.name("Engine"), u32(0), u32(0), u32(0), b.name("None"), u32(1), u32(2))
	b.export(asset.Export{Name: "BP_C", Class: b.native("/Script/Engine.BlueprintGeneratedClass"), Super: parent}, body)
	b.export(asset.Export{Name: "Default__BP_C", Class: 1, Flags: asset.ObjectClassDefault}, b.start())
	return b
}

// start is an empty list of properties.
func (b *builder) start() code {
	if b.pkg.Releases[0] >= 504 {
		return join(raw(0), b.name("None"), u32(0))
	}
	return join(b.name("None"), u32(0))
}

func (b *builder) export(e asset.Export, body code) {
	e.Offset = int64(len(b.data))
	e.Size = int64(len(body.disk))
	b.data = append(b.data, body.disk...)
	b.pkg.Exports = append(b.pkg.Exports, e)
}

func (b *builder) name(text string) code {
	if _, known := b.names[text]; !known {
		b.names[text] = uint32(len(b.pkg.Names))
		b.pkg.Names = append(b.pkg.Names, text)
	}
	return code{join(u32(int(b.names[text])), u32(0)).disk, 12}
}

// native returns the package index of an import such as "/Script/Engine.Actor.Tick".
func (b *builder) native(path string) int32 {
	var outer int32
	for name := range strings.SplitSeq(path, ".") {
		wanted := asset.Import{Name: name, Outer: outer}
		at := slices.Index(b.pkg.Imports, wanted)
		if at < 0 {
			at = len(b.pkg.Imports)
			b.pkg.Imports = append(b.pkg.Imports, wanted)
		}
		outer = int32(-1 - at)
	}
	return outer
}

func (b *builder) object(path string) code { return code{u32(int(b.native(path))).disk, 8} }
func (b *builder) property(name string) code {
	return code{join(u32(1), b.name(name), u32(1)).disk, 8}
}
func (b *builder) local(name string) code    { return op(0x00, b.property(name)) }
func (b *builder) variable(name string) code { return op(0x01, b.property(name)) }
func (b *builder) let(place, value code) code {
	return op(0x0F, b.property("None"), place, value)
}

func (b *builder) call(name string, args ...code) code {
	return op(0x1B, b.name(name), join(args...), raw(0x16))
}

func (b *builder) math(name string, args ...code) code {
	return op(0x68, b.object("/Script/Engine.KismetMathLibrary."+name), join(args...), raw(0x16))
}

// function adds a function with no fields.
func (b *builder) function(name string, script code) {
	body := join(b.start(), u32(0), u32(0), u32(0), u32(script.memory), u32(len(script.disk)), script, u32(0), u32(0), u32(0))
	b.export(asset.Export{Name: name, Class: b.native("/Script/CoreUObject.Function"), Outer: 1}, body)
}

// open lays the tables over a package whose one export ends with the data.
func (b *builder) open(t testing.TB) (*asset.Job, *asset.Package) {
	t.Helper()
	cooked := assets.Asset(b.pkg.Name, "Holder", nil, b.data).Write(assets.Format{Release: 427})
	job, holder := open(t, assettest.New(), assets.NewFile("Game/Content/BP.uasset", cooked.Main, cooked.Exports))
	start := holder.Exports[0].Offset + holder.Exports[0].Size - int64(len(b.data))
	holder.Releases = b.pkg.Releases
	holder.Names = b.pkg.Names
	holder.Imports = b.pkg.Imports
	holder.Exports = slices.Clone(b.pkg.Exports)
	for i := range holder.Exports {
		holder.Exports[i].Offset += start
	}
	return job, holder
}

func (b *builder) write(t testing.TB) Document {
	t.Helper()
	job, pkg := b.open(t)
	return write(t, job, pkg)
}

// A line is a statement that may jump. Its target is the number of a line.
type line struct {
	token  byte
	target int
	code
}

func do(c code) line                         { return line{code: c} }
func jump(target int) line                   { return line{token: 0x06, target: target} }
func push(target int) line                   { return line{token: 0x4C, target: target} }
func unless(condition code, target int) line { return line{0x07, target, condition} }

// offsetsOf returns where each line starts, and then where the last ends.
func offsetsOf(lines []line) []int {
	offsets := make([]int, len(lines)+1)
	for i, l := range lines {
		offsets[i+1] = offsets[i] + l.memory
		if l.token != 0 {
			offsets[i+1] += 1 + 4
		}
	}
	return offsets
}

// assemble returns the script of lines. A target one past the last is the final return.
func assemble(lines ...line) code {
	offsets := offsetsOf(lines)
	parts := make([]code, 0, 2*len(lines)+1)
	for _, l := range lines {
		if l.token != 0 {
			parts = append(parts, op(l.token, u32(offsets[l.target])))
		}
		parts = append(parts, l.code)
	}
	return join(append(parts, ending)...)
}

// bodyOf returns the lines between the braces of a heading, without their first indent.
func bodyOf(t testing.TB, text []byte, heading string) string {
	t.Helper()
	_, rest, found := strings.Cut(string(text), heading+" {")
	if !found {
		t.Fatalf("no %q in:\n%s", heading, text)
	}
	body, _, _ := strings.Cut(rest, "\n}\n")
	return strings.TrimPrefix(strings.ReplaceAll(body, "\n  ", "\n"), "\n")
}
