package property

import (
	"errors"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// These are fixed values because trials fail often.
var (
	errTooDeep     = errors.New("values are nested too deeply")
	errReference   = errors.New("an object reference is out of range")
	errUnknownType = errors.New("a property has an unknown type")
	errTypeName    = errors.New("a tag has no type")
	errBadValue    = errors.New("a value is out of range")
)

const (
	none = "None"
	// nodeCost is what a value spends of the budget, besides its name and text.
	nodeCost = 16
)

// A decoder reads one export in one dialect. Each method that reads a value adds
// exactly one to the tape, even when it fails; failures are kept by the cursor.
type decoder struct {
	*Reader
	asset.Cursor
	export int
	tape   value.Value
	// types holds the types of the open tags, and fragments the headers of the
	// open unversioned lists.
	types     []schema.Type
	fragments []fragment

	dialect dialect
	// asked are the changes that mattered. A dialect that agrees on these would
	// give the same result.
	asked       dialect
	unversioned bool
	// zero is set while reading a value that is stored as no bytes at all.
	zero      bool
	depth     int
	spent     int
	undecoded int
	// usedTypes is set once mappings, or a Blueprint's types, have been relied on.
	usedTypes  bool
	inRows     bool
	doubt      string
	properties value.Value
	failedAt   place
	// unproven names the last struct that was read by a layout that may be wrong.
	unproven string
	// rowsProven is set once something other than their own end has proved a table's rows.
	rowsProven bool
	result     *Export

	guesses
	answers
	// fatal is a failure that no trial may undo.
	fatal error
}

// guesses are the state of a decoder that meets vague containers.
type guesses struct {
	surveying bool
	sites     map[siteKey]*site
	// site is the innermost that is being read, and entries the samples of those open.
	site    *site
	entries []entry
	// guessed are the sites shown although more than one reading remains.
	guessed []*site
	// guessCost is that of all the verdicts.
	guessCost cost
}

// answers are the state of a decoder that meets choices.
type answers struct {
	plan    []int
	choices []choice
	// slotField is the unversioned field that was last begun.
	slotField *schema.Field
	// twinsMet counts the lookups that a choice decided, and chosen holds their
	// layouts, which other attempts cannot share.
	twinsMet int
	chosen   map[typeName]layout
	// wasted is what the other attempts have spent.
	wasted int
}

func (d *decoder) ok() bool { return d.Err() == nil && d.fatal == nil }

func (d *decoder) has(change dialect) bool {
	d.asked |= change
	return d.dialect&change != 0
}

func (d *decoder) spend(cost int) {
	if d.spent += cost; d.spent > d.budget {
		d.fatal = ErrTooLarge
	}
}

// put adds a node and returns its place.
func (d *decoder) put(n value.Node) int {
	d.spend(nodeCost + d.depth + len(n.Text))
	if len(d.tape) >= MaxValues {
		d.fatal = ErrTooLarge
	}
	d.tape = append(d.tape, n)
	return len(d.tape) - 1
}

func (d *decoder) open(kind value.Kind) int { return d.put(value.Node{Kind: kind}) }

// close makes all that follows a node its children.
func (d *decoder) close(at int) { d.tape[at].Span = int32(len(d.tape) - at - 1) }

func (d *decoder) putString(text string) { d.put(value.Node{Kind: value.String, Text: text}) }

func (d *decoder) putBool(set bool) {
	n := value.Node{Kind: value.Bool}
	if set {
		n.Bits = 1
	}
	d.put(n)
}

// field names the value that read adds.
func (d *decoder) field(name string, read func(*decoder)) {
	at := len(d.tape)
	read(d)
	d.label(at, name)
}

func (d *decoder) label(at int, name string) {
	d.spend(len(name))
	d.tape[at].Name = name
}

func (d *decoder) stringField(name, text string) {
	d.label(d.put(value.Node{Kind: value.String, Text: text}), name)
}

// each reads a count, and then that many items of at least size bytes.
func (d *decoder) each(size int, read func(*decoder)) {
	for n := d.Count(size); n > 0 && d.ok(); n-- {
		read(d)
	}
}

// collect is each with a parent node.
func (d *decoder) collect(kind value.Kind, size int, read func(*decoder)) {
	at := d.open(kind)
	d.each(size, read)
	d.close(at)
}

// A mark is a point to return to when a trial fails.
type mark struct {
	cursor                    asset.Cursor
	nodes, undecoded, guessed int
}

func (d *decoder) mark() mark { return mark{d.Cursor, len(d.tape), d.undecoded, len(d.guessed)} }

func (d *decoder) rewind(m *mark) {
	d.Cursor, d.tape, d.undecoded = m.cursor, d.tape[:m.nodes], m.undecoded
	d.guessed = d.guessed[:m.guessed]
	if d.Err() == nil {
		d.failedAt = place{}
	}
}

// keep reports whether a trial used exactly the bytes left, and else undoes it.
func (d *decoder) keep(m *mark) bool {
	if d.fatal != nil || d.Err() == nil && d.Len() == 0 {
		return true
	}
	d.rewind(m)
	return false
}

// giveUp adds the bytes left as a value that could not be decoded.
func (d *decoder) giveUp(typeName string, t *schema.Type) {
	d.undecoded++
	at := d.put(value.Node{Kind: value.Undecoded, Text: typeName})
	d.putString(string(d.Bytes(d.Len())))
	if t.Kind == schema.Struct && t.Name != "" {
		d.putString(t.Name)
	}
	d.close(at)
}

// narrow confines reading to the next size bytes, and returns the cursor to
// restore afterwards.
func (d *decoder) narrow(size int) (after asset.Cursor) {
	inside := d.Sub(size)
	after, d.Cursor = d.Cursor, inside
	return after
}

// FName charges for a long name, which takes time and memory even if no value
// comes of it.
func (d *decoder) FName() string {
	name := d.Cursor.FName()
	if len(name) > 4*nodeCost {
		d.spend(len(name))
	}
	return name
}

func (d *decoder) name() string {
	if d.zero {
		return none
	}
	return d.FName()
}

func isNone(name string) bool { return len(name) == len(none) && strings.EqualFold(name, none) }

func (d *decoder) index() *reference {
	index := d.I32()
	if !d.pkg.InRange(index) {
		d.Fail(errReference)
		index = 0
	}
	known := len(d.references)
	target := d.reference(index)
	if len(d.references) > known {
		d.spend(len(target.node.Text))
	}
	return target
}

// descend enters a value that holds others; the caller then lowers d.depth.
func (d *decoder) descend() bool {
	if d.depth++; d.depth > MaxDepth {
		d.Fail(errTooDeep)
	}
	return d.ok()
}
