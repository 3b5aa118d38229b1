package property

import (
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// OwnDefaults decodes the values that an unversioned default object gives to its
// class's own variables. Those are its first slots, so the class's parents need
// no mappings. It returns the values in order, and whether they are all: the
// first that does not decode hides those after it.
func (r *Reader) OwnDefaults(export int, variables []schema.Field) (values []value.Value, complete bool, err error) {
	data, err := r.load(export, min(r.pkg.Exports[export].Size, MaxPropertiesSize))
	if err != nil {
		return nil, false, err
	}
	var slots []slot
	for i := range variables {
		for index := range variables[i].Count {
			slots = append(slots, slot{&variables[i], index})
		}
	}
	// No exact end proves a dialect here, so only what the best agree on is kept.
	var tried []*decoder
	decided := true
	for dialect := range dialectsOf(r.pkg) {
		if dialect&bent != 0 || repeats(dialect, tried) {
			continue
		}
		d := &decoder{Reader: r, Cursor: asset.NewCursor(data, r.pkg.Names), dialect: dialect, unversioned: true, export: export}
		tried = append(tried, d)
		found, all := d.leadingValues(slots)
		switch {
		case len(tried) == 1, all && !complete:
			values = found
			complete = all
			decided = true
		case all == complete:
			same := 0
			for same < min(len(values), len(found)) && slices.Equal(values[same], found[same]) {
				same++
			}
			decided = decided && same == len(values)
			values = values[:same]
		}
	}
	return values, complete && decided, nil
}

// leadingValues reads an unversioned list as far as slots go, and reports whether
// it got that far.
func (d *decoder) leadingValues(slots []slot) (values []value.Value, complete bool) {
	fragments, zeroMask := d.header()
	next, bit := 0, 0
	for _, f := range slices.Clone(fragments) {
		next += f.skipped()
		for end := min(next+f.stored(), len(slots)); next < end && d.ok(); next++ {
			d.slotValue(d.class(), slots[next], f.hasZeros() && zeroMask[bit/8]>>(bit%8)&1 != 0)
			if f.hasZeros() {
				bit++
			}
			if d.ok() {
				values = append(values, d.take())
			}
		}
	}
	return values, d.ok()
}
