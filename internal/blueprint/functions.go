package blueprint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/class"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

// code writes the events of the present class, and then its other functions.
func (p *printer) code() {
	functions := slices.Clone(p.owner.Functions)
	slices.SortStableFunc(functions, func(a, b *class.Function) int { return strings.Compare(a.Name, b.Name) })
	written := p.events(functions)
	for _, f := range functions {
		if !written[f] && p.err == nil {
			p.function(f)
		}
	}
}

func (p *printer) function(f *class.Function) {
	if f.HasSignature && f.Flags&functionDelegate != 0 {
		p.write("\n")
		p.signature(f, "delegate")
		p.write("\n")
		return
	}
	p.write("\n")
	p.signature(f, "function")
	p.write(" {\n")
	p.indent++
	if f.Err != nil {
		p.notDecoded("the function "+strconv.Quote(f.Name), f.Err)
		p.indent--
		p.write("}\n")
		return
	}
	p.scope = newScope(f)
	p.part = &part{name: identifier(f.Name)}
	p.declareLocals(f)
	program, isStructured := flow.Function(f.Script, p.flowNames())
	if !isStructured && len(f.Script) > 0 {
		p.line("// as stored, since its jumps cannot be followed")
	}
	p.indent--
	if !isStructured {
		p.scope.showsOffsets = true
		p.block(flow.Listing(f.Script))
		p.write("}\n")
		return
	}
	p.part.body = program.Entries[0].Body
	others := p.otherParts([]*part{p.part}, program, p.part.name+"#")
	p.block(p.part.body)
	p.write("}\n")
	p.writeOthers(others)
}

// declareLocals writes the locals that the function's author declared.
func (p *printer) declareLocals(f *class.Function) {
	for _, field := range f.Fields {
		if field.Flags&flagParameter == 0 && !p.scope.isTemporary(field.Name) {
			p.startLine()
			p.write("var ")
			p.declaration(&field)
			p.write("\n")
		}
	}
}

// others are the parts of a script that are no entry's own.
type others struct{ shared, unreached []*part }

// otherParts makes those parts, and names the labels of all.
func (p *printer) otherParts(entries []*part, program flow.Program, prefix string) others {
	p.scope.carried = program.Carried
	var made others
	for i, section := range program.Unreached {
		made.unreached = append(made.unreached, &part{name: prefix + "Unreached" + strconv.Itoa(i+1), body: section.Body})
	}
	made.shared = p.scope.sharedParts(slices.Concat(entries, made.unreached), program.Shared)
	for _, in := range slices.Concat(entries, made.shared, made.unreached) {
		p.scope.numberLabels(in)
	}
	return made
}

func (p *printer) writeOthers(parts others) {
	for _, in := range parts.shared {
		p.write("\nshared " + in.name)
		p.body(in)
	}
	for _, in := range parts.unreached {
		p.write("\nunreached " + in.name)
		p.body(in)
	}
}

// body writes a part after its heading.
func (p *printer) body(in *part) {
	p.part = in
	p.braced(in.body)
	p.write("\n")
}

// callee returns the name of the function that a call runs.
func (p *printer) callee(call *expr) string {
	if call.Object == 0 {
		return call.Name
	}
	return p.object(call.Object).Name
}

// overrider returns the class's own function whose parent a call runs, or nil.
func (p *printer) overrider(call *expr) *class.Function {
	if call.Op != bytecode.Call || call.Object == 0 || call.Args[0].Op != bytecode.Self {
		return nil
	}
	if own := p.functions[p.callee(call)]; own != nil && own.Export != call.Object {
		return own
	}
	return p.overriders[call.Object]
}

// flowNames tells the passes about the script of the present scope.
func (p *printer) flowNames() flow.Names {
	return flow.Names{
		IsTemporary: p.scope.isTemporary,
		IsOutput: func(call *expr, local string) bool {
			return strings.HasPrefix(local, "CallFunc_"+p.callee(call)+"_") && !p.scope.assigned[local]
		},
		WritesVariables: func(call *expr) bool {
			if call.Op != bytecode.Call || call.Args[0].Op != bytecode.Self {
				return false
			}
			if own := p.functions[p.callee(call)]; own != nil {
				return own.Flags&functionPure == 0
			}
			return call.Object != 0 && !p.object(call.Object).IsScript() && !p.object(call.Object).Unresolved
		},
		IsInequality: func(e *expr) bool {
			op, _ := p.operation(e)
			return op != nil && strings.HasSuffix(op.symbol, "!=")
		},
	}
}
