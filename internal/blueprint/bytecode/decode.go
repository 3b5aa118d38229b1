package bytecode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/asset"
)

// MaxDepth bounds the nesting of expressions. The compiler's own reach about 12.
const MaxDepth = 100

// The sizes in memory of the operands that the engine widens.
const (
	pointerSize = 8
	nameSize    = 12
)

var (
	errTooDeep = fmt.Errorf("its expressions nest deeper than the limit of %d", MaxDepth)
	// ErrTooLong means that a Decoder has made as many expressions as it may.
	ErrTooLong = errors.New("the package's scripts are longer than the limit")
)

// A Format is what differs in bytecode between releases of the engine.
type Format struct {
	// FieldPaths is set if a property is a list of names, and not an export.
	// PathOwners is set if a package index follows that list.
	FieldPaths, PathOwners bool
	// WideReals is set if vectors, rotators and transforms hold doubles.
	WideReals bool
	// TextNotes is set if the kinds of text are numbered as in 5.8.
	TextNotes bool
}

// A Decoder decodes the scripts of one package.
type Decoder struct {
	Format
	Package *asset.Package
	// NameOf returns the name of the target of a package index.
	NameOf func(index int32) string
	// Budget is the number of expressions that may still be made.
	Budget int

	in asset.Cursor
	// widened is the position in memory less that on disk.
	widened int
	depth   int
	// spare and spareArgs are allocated in bulk, and operands is a stack of the
	// lists that are being read.
	spare     []Expr
	spareArgs []*Expr
	operands  []*Expr
}

// Decode decodes a whole script, and fails unless its sizes and offsets prove
// the result. The last statement is a Return.
func (d *Decoder) Decode(script []byte, memorySize int) ([]Statement, error) {
	d.in = asset.NewCursor(script, d.Package.Names)
	d.widened = 0
	var statements []Statement
	for ended := false; !ended; {
		offset := d.offset()
		ended = d.peek() == tokenEndOfScript
		statements = append(statements, Statement{offset, d.expression()})
		if err := d.in.Err(); err != nil {
			return nil, err
		}
	}
	if d.in.Len() > 0 {
		return nil, fmt.Errorf("%d bytes follow the end of its script", d.in.Len())
	}
	if int(d.offset()) != memorySize {
		return nil, fmt.Errorf("its script takes %d bytes in memory, not the %d that it states", d.offset(), memorySize)
	}
	if err := checkTargets(statements); err != nil {
		return nil, err
	}
	return statements, nil
}

// Find returns the number of the statement that starts at an offset.
func Find(script []Statement, offset uint64) (int, bool) {
	return slices.BinarySearchFunc(script, offset, func(s Statement, offset uint64) int {
		return cmp.Compare(uint64(s.Offset), offset)
	})
}

func checkTargets(script []Statement) error {
	for _, s := range script {
		for e := range s.All() {
			if !e.Op.HasTarget() {
				continue
			}
			if _, found := Find(script, e.Bits); !found {
				return fmt.Errorf("it jumps to %d, where no statement starts", e.Bits)
			}
		}
	}
	return nil
}

func (d *Decoder) offset() uint32 { return uint32(d.in.Pos() + d.widened) }

// peek returns the next token, or 0 at the end of the data.
func (d *Decoder) peek() byte {
	if d.in.Len() == 0 {
		return 0
	}
	return d.in.Rest()[0]
}

func (d *Decoder) expression() *Expr {
	if d.depth == MaxDepth {
		d.in.Fail(errTooDeep)
	}
	token := d.in.U8()
	if d.in.Err() != nil {
		return &Expr{}
	}
	d.depth++
	e := d.token(token)
	d.depth--
	return e
}

// operand reads an expression that is inside another.
func (d *Decoder) operand() *Expr {
	e := d.expression()
	if e.Op.IsControl() {
		d.in.Fail(errors.New("it has a jump inside an expression"))
	}
	return e
}

// node allocates an expression.
func (d *Decoder) node(e Expr, args ...*Expr) *Expr {
	const batch = 128
	d.Budget--
	if d.Budget < 0 {
		d.in.Fail(ErrTooLong)
	}
	if len(d.spare) == 0 {
		d.spare = make([]Expr, batch)
	}
	if len(d.spareArgs) < len(args) {
		d.spareArgs = make([]*Expr, max(batch, len(args)))
	}
	e.Args = d.spareArgs[:len(args):len(args)]
	d.spareArgs = d.spareArgs[copy(e.Args, args):]
	made := &d.spare[0]
	d.spare = d.spare[1:]
	*made = e
	return made
}

// list allocates an expression whose operands, after any that are given, run up
// to a closing token.
func (d *Decoder) list(e Expr, closing byte, first ...*Expr) *Expr {
	start := len(d.operands)
	d.operands = append(d.operands, first...)
	for d.in.Err() == nil && d.peek() != closing {
		operand := d.operand()
		d.operands = append(d.operands, operand)
	}
	d.in.Skip(1)
	made := d.node(e, d.operands[start:]...)
	d.operands = d.operands[:start]
	return made
}

func (d *Decoder) index() int32 {
	index := d.in.I32()
	if !d.Package.InRange(index) {
		d.in.Fail(errors.New("a reference is out of range"))
		return 0
	}
	return index
}

func (d *Decoder) object() int32 {
	d.widened += pointerSize - 4
	return d.index()
}

func (d *Decoder) name() string {
	d.widened += nameSize - 8
	return d.in.FName()
}

// property returns the name of a property, or "" for none.
func (d *Decoder) property() string {
	if !d.FieldPaths {
		return d.NameOf(d.object())
	}
	start := d.in.Pos()
	var first string
	for i := range d.in.Count(8) {
		name := d.in.FName()
		if i == 0 {
			first = name
		}
	}
	if d.PathOwners {
		d.index()
	}
	d.widened += pointerSize - (d.in.Pos() - start)
	return first
}

// expectOffset fails unless an offset that the script states is the present one.
func (d *Decoder) expectOffset(stated uint32) {
	if stated != d.offset() {
		d.in.Fail(errors.New("an expression is not of the size that it states"))
	}
}
