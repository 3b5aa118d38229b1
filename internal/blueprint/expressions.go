package blueprint

import (
	"math"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

type expr = bytecode.Expr

func (p *printer) expression(e *expr) { p.operand(e, bindsAnyhow) }

// operand writes e, in parentheses unless it binds at least as strongly as needed.
func (p *printer) operand(e *expr, needed int) {
	if p.err != nil {
		return
	}
	for e.Op == bytecode.Resize {
		e = e.Args[0]
	}
	op, args := p.operation(e)
	if op == nil {
		p.term(e)
		return
	}
	if op.binds < needed {
		p.write("(")
		defer p.write(")")
	}
	if op.operands == 1 {
		p.write(op.symbol)
		p.operand(args[0], bindsPrefix)
		return
	}
	// A chain of one operator runs from the left. Any other mix of equals is spelt out.
	left := op.binds + 1
	if inner, _ := p.operation(args[0]); inner == op && op.binds != bindsComparison {
		left = op.binds
	}
	p.operand(args[0], left)
	p.write(" " + op.symbol + " ")
	p.operand(args[1], op.binds+1)
}

// operation returns the operator that e is printed with and its operands, or nil.
func (p *printer) operation(e *expr) (*operator, []*expr) {
	if e.Op == bytecode.Not {
		switch op, args := p.operation(e.Args[0]); {
		case op != nil && op.opposite != "":
			return &operator{symbol: op.opposite, binds: op.binds, operands: op.operands}, args
		case op != nil && op.symbol == "!":
			return &operator{binds: bindsPrefix, operands: 1}, args
		}
		return operators["Not"], e.Args
	}
	args, isStatic := p.staticArguments(e)
	if !isStatic {
		return nil, nil
	}
	// A further argument, such as a tolerance, needs the function's own name.
	if op := p.object(e.Object).operator; op != nil && op.operands == len(args) {
		return op, args
	}
	return nil, nil
}

// staticArguments returns the arguments of a call that has no object of its own.
func (p *printer) staticArguments(e *expr) ([]*expr, bool) {
	if e.Op == bytecode.Call && p.libraryOf(e.Args[0]) != "" {
		return e.Args[1:], true
	}
	return e.Args, e.Op == bytecode.StaticCall
}

// libraryOf returns the name of the class whose default object e is, or "".
func (p *printer) libraryOf(e *expr) string {
	if e.Op != bytecode.Object {
		return ""
	}
	class, isDefault := strings.CutPrefix(p.object(e.Object).Name, "Default__")
	if !isDefault {
		return ""
	}
	return identifier(class)
}

// list writes expressions between brackets.
func (p *printer) list(opening string, items []*expr, closing string) {
	p.write(opening)
	for i, item := range items {
		p.separate(i)
		p.expression(item)
	}
	p.write(closing)
}

// pairs writes keys and values by turns, each key with a colon.
func (p *printer) pairs(items []*expr) {
	for i := 0; i+1 < len(items); i += 2 {
		p.separate(i)
		p.expression(items[i])
		p.write(": ")
		p.expression(items[i+1])
	}
}

// dot writes e and a name that belongs to it.
func (p *printer) dot(e *expr, name string) {
	p.operand(e, bindsTightly)
	p.write(".")
	p.write(name)
}

var assignments = map[bytecode.Op]string{bytecode.Assign: " = ", bytecode.AddDelegate: " += ", bytecode.RemoveDelegate: " -= "}

// term writes an expression that is no operator.
func (p *printer) term(e *expr) {
	switch e.Op {
	case bytecode.Local:
		p.local(e.Name)
	case bytecode.GraphLocal:
		p.write("eventGraph." + identifier(e.Name))
	case bytecode.Variable:
		p.dot(e.Args[0], identifier(e.Name))
	case bytecode.Member:
		p.dot(e.Args[0], member(e.Name))
	case bytecode.Element:
		p.operand(e.Args[0], bindsTightly)
		p.list("[", e.Args[1:], "]")
	case bytecode.Select:
		p.selection(e.Args[0], e.Args[1:len(e.Args)-1], e.Args[len(e.Args)-1])
	case bytecode.Call, bytecode.StaticCall:
		p.call(e)
	case bytecode.Builtin, bytecode.Command:
		p.list(e.Name+"(", e.Args, ")")
	case bytecode.Within:
		p.list("within(", e.Args, ")")
	case bytecode.Assign, bytecode.AddDelegate, bytecode.RemoveDelegate:
		p.expression(e.Args[0])
		p.write(assignments[e.Op])
		p.expression(e.Args[1])
	case bytecode.Delegate:
		p.write("delegate(")
		p.dot(e.Args[0], identifier(e.Name))
		p.write(")")
	case bytecode.Defaults:
		p.list("defaults(", e.Args, ")")
	case bytecode.Cast:
		p.cast("cast<", e)
	case bytecode.ClassCast:
		p.cast("classCast<", e)
	case bytecode.Struct:
		p.structure(e)
	case bytecode.Array:
		p.list("[", e.Args, "]")
	case bytecode.Set:
		p.list("set{", e.Args, "}")
	case bytecode.Map:
		p.write("map{")
		p.pairs(e.Args)
		p.write("}")
	default:
		p.constant(e)
	}
}

func (p *printer) cast(opening string, e *expr) {
	p.write(opening)
	p.name(e.Object)
	p.list(">(", e.Args, ")")
}

func (p *printer) selection(index *expr, cases []*expr, otherwise *expr) {
	p.write("select(")
	p.expression(index)
	p.write(", ")
	p.pairs(cases)
	// The compiler's own default is a local that it never sets.
	if !p.scope.isUnsetDefault(otherwise) {
		p.write(", else: ")
		p.expression(otherwise)
	}
	p.write(")")
}

func (p *printer) call(e *expr) {
	args, isStatic := p.staticArguments(e)
	name := identifier(e.Name)
	function := p.object(e.Object)
	overrider := p.overrider(e)
	switch {
	case e.Op == bytecode.StaticCall && function.owner != "":
		p.write(function.owner + ".")
	case e.Op == bytecode.StaticCall:
	case isStatic:
		p.write(p.libraryOf(e.Args[0]) + ".")
	case overrider != nil:
		p.list("super."+identifier(overrider.Name)+"(", args[1:], ")")
		return
	default:
		p.dot(args[0], "")
		args = args[1:]
	}
	if e.Object != 0 {
		p.name(e.Object)
	} else {
		p.write(name)
	}
	p.list("(", args, ")")
}

// structure writes a struct constant. Of a latent action's it keeps where to
// resume, since its id shifts when a node is added.
func (p *printer) structure(e *expr) {
	if p.isLatentInfo(e) {
		p.write("resume ")
		if e.Args[0].Op == bytecode.Offset {
			p.label(flow.Label(e.Args[0].Bits))
		} else {
			p.write("nowhere")
		}
		return
	}
	if e.Name == "" {
		p.name(e.Object)
	}
	p.list(e.Name+"{", e.Args, "}")
}

func (p *printer) isLatentInfo(e *expr) bool {
	if len(e.Args) != 4 || e.Args[1].Op != bytecode.Int || e.Args[2].Op != bytecode.Name || e.Args[3].Op != bytecode.Self {
		return false
	}
	resume := e.Args[0]
	return strings.HasPrefix(e.Args[2].Name, eventGraphPrefix) &&
		(resume.Op == bytecode.Offset || resume.Op == bytecode.Int && int64(resume.Bits) == -1)
}

func (p *printer) constant(e *expr) {
	switch e.Op {
	case bytecode.Self:
		p.write("self")
	case bytecode.Null:
		p.write("null")
	case bytecode.Bool:
		p.write(strconv.FormatBool(e.Bits != 0))
	case bytecode.Int:
		p.write(strconv.FormatInt(int64(e.Bits), 10))
	case bytecode.Uint:
		p.write(strconv.FormatUint(e.Bits, 10))
	case bytecode.Float32:
		p.write(formatReal(float64(math.Float32frombits(uint32(e.Bits))), 32))
	case bytecode.Float64:
		p.write(formatReal(math.Float64frombits(e.Bits), 64))
	case bytecode.String:
		p.write(quote(e.Name, '"'))
	case bytecode.Name:
		p.write("name(" + quote(e.Name, '"') + ")")
	case bytecode.Property:
		p.write("property(" + quote(e.Name, '"') + ")")
	case bytecode.Object:
		p.path(e.Object)
	case bytecode.Offset:
		p.label(flow.Label(e.Bits))
	default:
		p.write("nothing")
	}
}

// formatReal returns the shortest text that reads back to f at its stored width,
// and that cannot be taken for an integer.
func formatReal(f float64, bits int) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(f, 'e', -1, bits)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', -1, bits) + ".0"
	}
	return strconv.FormatFloat(f, 'f', -1, bits)
}
