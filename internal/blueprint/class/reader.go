package class

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

var errLayout = errors.New("its layout is not that of any known release")

// A reader reads the exports of a package under one reading.
type reader struct {
	*source
	reading
	scripts bytecode.Decoder
}

// spend counts a field or a child against the limit, and reports whether to go on.
func (r *reader) spend(in *asset.Cursor) bool {
	r.scripts.Budget--
	if r.scripts.Budget < 0 {
		in.Fail(bytecode.ErrTooLong)
	}
	return in.Err() == nil
}

func (r *reader) index(in *asset.Cursor) int32 {
	index := in.I32()
	if !r.pkg.InRange(index) {
		in.Fail(errLayout)
		return 0
	}
	return index
}

// class finds the layout behind the class's properties, which cannot be skipped
// without mappings. It starts with four zeros and the parent's package index.
func (r *reader) class(export int) *Class {
	header := &r.pkg.Exports[export]
	unread := Class{Name: header.Name, Export: int32(export + 1), Parent: header.Super}
	in := r.open(export)
	data := in.Rest()
	start := binary.LittleEndian.AppendUint32(make([]byte, 4), uint32(header.Super))
	for tries, from := 0, 0; tries < maxStarts; tries++ {
		at := bytes.Index(data[from:], start)
		if at < 0 {
			break
		}
		trial := in
		trial.SetPos(from + at + len(start))
		c := unread
		r.classBody(&trial, &c)
		if trial.Err() == nil {
			return &c
		}
		// The first failure that is more than a misfit explains best.
		if _, isUnknown := errors.AsType[unknownType](trial.Err()); isUnknown {
			unread.Err = cmp.Or(unread.Err, trial.Err())
		}
		from += at + 1
	}
	unread.Err = cmp.Or(unread.Err, errLayout)
	return &unread
}

func (r *reader) classBody(in *asset.Cursor, c *Class) {
	c.Err = nil
	c.Variables = r.members(in)
	if in.U64() != 0 { // the sizes of a script
		in.Fail(errLayout)
	}
	in.Array(8 + 4) // the functions by name
	c.Flags = in.U32()
	r.index(in) // the class that must hold its objects
	in.FName()  // the file of its settings
	r.index(in) // the editor's asset
	for range in.Count(4 + 4 + 4) {
		c.Interfaces = append(c.Interfaces, r.index(in))
		in.Skip(4) // where its pointer lies
		in.Bool32()
	}
	in.Bool32()
	none := in.FName()
	in.Bool32()
	c.Defaults = r.index(in)
	if none != "None" || c.Defaults <= 0 || r.pkg.Exports[c.Defaults-1].Flags&asset.ObjectClassDefault == 0 {
		in.Fail(errLayout)
	}
}

// flagReplicated marks a function that has two more bytes after its flags.
const flagReplicated = 0x40

func (r *reader) function(export int) *Function {
	header := &r.pkg.Exports[export]
	f := &Function{Name: header.Name, Export: int32(export + 1)}
	in := r.open(export)
	r.fieldStart(&in)
	overrides := r.index(&in)
	fields := r.members(&in)
	memorySize := int(in.I32())
	script := in.Array(1)
	flags := in.U32()
	if flags&flagReplicated != 0 {
		in.Skip(2)
	}
	in.Skip(4 + 4) // a shortcut into the event graph, which cooks leave null
	if in.Len() > 0 {
		in.Fail(fmt.Errorf("%w (%d bytes are left over)", errLayout, in.Len()))
	}
	if in.Err() != nil {
		f.Err = in.Err()
		return f
	}
	f.HasSignature = true
	f.Overrides = overrides
	f.Fields = fields
	f.Flags = flags
	f.MemorySize = memorySize
	f.DiskSize = len(script)
	if len(script) > 0 || memorySize != 0 {
		f.Script, f.Err = r.scripts.Decode(script, memorySize)
	}
	return f
}

// fieldStart reads what a function and a property export start with: an empty
// list of properties and, in old releases, the next sibling, which it returns.
func (r *reader) fieldStart(in *asset.Cursor) (sibling int32) {
	const lastFragment, skipMask = 0x100, 0x7F
	if r.controlByte {
		in.Skip(1)
	}
	var empty bool
	if r.pkg.Unversioned() {
		fragment := in.U16()
		for fragment&^skipMask == 0 && in.Err() == nil {
			fragment = in.U16()
		}
		empty = fragment&^skipMask == lastFragment
	} else {
		empty = in.FName() == "None"
	}
	if !empty {
		in.Fail(errLayout)
	}
	if in.Bool32() {
		in.Skip(16) // a GUID
	}
	if r.siblings {
		return r.index(in)
	}
	return 0
}
