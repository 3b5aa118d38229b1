package trace

import "math"

// A Step is a seek and all the reads up to the next one. Most operations are
// reads of a byte or four, so this is a small part of the trace's size.
type Step struct {
	// Op counts the operations before it.
	Op       uint32
	From, To uint32
	// Length totals the reads.
	Length uint32
	// Archive is the address of the reader that seeks, or 0.
	Archive uint32
	// Seeks is false only where a trace or a stream starts with a read.
	Seeks, Reads bool
}

// A Row is the part of an export's row that is the same in memory as on disk.
type Row struct{ Class, Super, Outer, Flags, Size, Offset uint32 }

// A Record is a run of bytes that was read for one export.
type Record struct {
	Row
	Position, Length uint32
	// Ignore marks bytes that the game went back over.
	Ignore bool
}

type handleChange struct {
	handle uint32
	step   int
}

// An operation is one item of raw_io_ops.
type operation struct {
	Step
	handle uint32
}

func (d *decoder) operation() error {
	err := d.object(func(kind []byte) error {
		op := operation{Step: Step{Op: d.ops, Seeks: string(kind) == "Seek", Reads: string(kind) == "Read"}}
		if !op.Seeks && !op.Reads {
			return d.skip()
		}
		if err := d.operands(&op); err != nil {
			return err
		}
		return d.add(op)
	})
	d.ops++
	return err
}

func (d *decoder) operands(op *operation) error {
	const length, from, to = 1, 2, 4
	var seen int
	err := d.object(func(key []byte) error {
		switch string(key) {
		case "len":
			seen |= length
			return d.number(&op.Length)
		case "from":
			seen |= from
			return d.number(&op.From)
		case "to":
			seen |= to
			return d.number(&op.To)
		case "file_ptr":
			return d.number(&op.handle)
		case "seek_archive":
			return d.number(&op.Archive)
		}
		return d.skip()
	})
	if err == nil && (op.Reads && seen != length || op.Seeks && seen != from|to) {
		return refuse("operation %d must be a Read with len, or a Seek with from and to", op.Op)
	}
	return err
}

func (d *decoder) add(op operation) error {
	// Two changes are enough to find the switch: the first may only name common.lin.
	n := len(d.changes)
	changed := op.handle != 0 && n < 2 && (n == 0 || d.changes[n-1].handle != op.handle)
	if changed {
		d.changes = append(d.changes, handleChange{op.handle, len(d.Steps)})
	}
	// The reads that follow a seek are in the stream that the first of them names.
	if last := len(d.Steps) - 1; op.Reads && last >= 0 && (!changed || !d.Steps[last].Reads) {
		if changed {
			d.changes[n].step = last
		}
		step := &d.Steps[last]
		step.Reads, step.Length = true, uint32(min(uint64(step.Length)+uint64(op.Length), math.MaxUint32))
		return nil
	}
	d.Steps = append(d.Steps, op.Step)
	return d.countEvent()
}

func (d *decoder) findMapStep() {
	switch {
	case len(d.changes) > 0 && len(d.handleOrder) > 1 && d.changes[0].handle == d.handleOrder[1]:
		d.MapStep = d.changes[0].step
	case len(d.changes) > 1:
		d.MapStep = d.changes[1].step
	default:
		d.MapStep = -1
	}
}

func (d *decoder) record(r *Record) error {
	const export, length, position = 1, 2, 4
	var seen int
	err := d.object(func(key []byte) (err error) {
		switch string(key) {
		case "export":
			seen |= export
			return d.row(&r.Row)
		case "len":
			seen |= length
			return d.number(&r.Length)
		case "start_offset":
			seen |= position
			return d.number(&r.Position)
		case "ignore":
			r.Ignore, err = d.json.Bool()
			return err
		}
		return d.skip()
	})
	if err != nil {
		return err
	}
	if seen != export|length|position {
		return refuse("a record lacks export, len or start_offset")
	}
	return d.countEvent()
}

// row leaves out object_name, which indexes the running game's names and not the package's.
func (d *decoder) row(r *Row) error {
	return d.object(func(key []byte) error {
		switch string(key) {
		case "class_index":
			return d.number(&r.Class)
		case "super_index":
			return d.number(&r.Super)
		case "package_index":
			return d.number(&r.Outer)
		case "object_flags":
			return d.number(&r.Flags)
		case "serial_size":
			return d.number(&r.Size)
		case "serial_offset":
			return d.number(&r.Offset)
		}
		return d.skip()
	})
}
