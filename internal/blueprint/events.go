package blueprint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/class"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

// eventGraphPrefix starts the name of the event graph. Its flag is of no use,
// since releases before 4.21 do not set it.
const eventGraphPrefix = "ExecuteUbergraph"

// A stub is the function of an event.
type stub struct {
	*class.Function
	entry uint64
	// copies assign its parameters to locals of the event graph.
	copies []*expr
}

// callsGraph reports whether e is a call of the event graph.
func (p *printer) callsGraph(e *expr, graph *class.Function) bool {
	return e.Op == bytecode.Call && (e.Object == graph.Export || e.Object == 0 && e.Name == graph.Name)
}

// stubOf returns false for a function that does anything but what a stub does.
func (p *printer) stubOf(f, graph *class.Function) (stub, bool) {
	made := stub{Function: f}
	entered := false
	for _, s := range f.Script {
		switch {
		case s.Op == bytecode.Nothing:
		case entered:
			return made, s.Op == bytecode.Return && len(s.Args) == 0
		case s.Op == bytecode.Assign && s.Args[0].Op == bytecode.GraphLocal && s.Args[1].Op == bytecode.Local:
			made.copies = append(made.copies, s.Expr)
		case p.callsGraph(s.Expr, graph) && len(s.Args) == 2 && s.Args[0].Op == bytecode.Self && s.Args[1].Op == bytecode.Int:
			made.entry = s.Args[1].Bits
			entered = true
		default:
			return made, false
		}
	}
	return made, false
}

// stubsOf returns the stubs of an event graph. It returns false if other code
// calls the graph or uses its locals, since only offsets then show where that leads.
func (p *printer) stubsOf(graph *class.Function, functions []*class.Function) ([]stub, bool) {
	var stubs []stub
	for _, f := range functions {
		if made, is := p.stubOf(f, graph); is {
			stubs = append(stubs, made)
			continue
		}
		for _, s := range f.Script {
			for e := range s.All() {
				if e.Op == bytecode.GraphLocal || p.callsGraph(e, graph) {
					return nil, false
				}
			}
		}
	}
	return stubs, true
}

// events writes the event graph as one part for each event, if it can. It
// returns the functions that it has dealt with.
func (p *printer) events(functions []*class.Function) map[*class.Function]bool {
	at := slices.IndexFunc(functions, func(f *class.Function) bool { return strings.HasPrefix(f.Name, eventGraphPrefix) })
	if at < 0 {
		return nil
	}
	graph := functions[at]
	stubs, ok := p.stubsOf(graph, functions)
	if !ok {
		return nil
	}
	written := map[*class.Function]bool{}
	var entries []flow.Label
	var entering, lost []stub
	for _, s := range stubs {
		written[s.Function] = true
		if _, found := bytecode.Find(graph.Script, s.entry); found {
			entries = append(entries, flow.Label(s.entry))
			entering = append(entering, s)
		} else {
			lost = append(lost, s)
		}
	}
	if graph.Err == nil {
		p.scope = newScope(graph)
		program, isStructured := flow.EventGraph(graph.Script, entries, p.flowNames())
		if !isStructured {
			return nil
		}
		written[graph] = true
		p.eventParts(entering, program)
	}
	for _, s := range lost {
		p.lostEvent(s, graph)
	}
	return written
}

func (p *printer) lostEvent(s stub, graph *class.Function) {
	p.write("\n")
	p.signature(s.Function, "event")
	p.write(" {\n")
	if graph.Err != nil {
		p.write("  // not decoded: its code is in " + identifier(graph.Name) + "\n}\n")
		return
	}
	p.indent++
	p.notDecoded("the event "+strconv.Quote(s.Name), fmt.Errorf("it enters the event graph at %d, where no statement starts", int64(s.entry)))
	p.indent--
	p.write("}\n")
}

func (p *printer) eventParts(stubs []stub, program flow.Program) {
	writers := map[string]int{}
	for _, s := range stubs {
		for _, assignment := range s.copies {
			writers[assignment.Args[0].Name]++
		}
	}
	parts := make([]*part, len(stubs))
	for i, s := range stubs {
		parts[i] = &part{name: identifier(s.Name)}
		parts[i].body = append(p.bindParameters(s, parts[i], writers), program.Entries[i].Body...)
	}
	others := p.otherParts(parts, program, "")
	for i, s := range stubs {
		p.write("\n")
		p.signature(s.Function, "event")
		p.body(parts[i])
	}
	p.writeOthers(others)
}

// bindParameters gives each local that only one event sets the name of the
// parameter that it is set to. It returns the assignments of the others.
func (p *printer) bindParameters(s stub, in *part, writers map[string]int) []flow.Node {
	var kept []flow.Node
	bound := map[string]bool{}
	for _, assignment := range s.copies {
		local := assignment.Args[0].Name
		parameter := assignment.Args[1].Name
		name := localName{in, identifier(parameter)}
		if writers[local] == 1 && !p.scope.assigned[local] && !bound[parameter] {
			bound[parameter] = true
			p.scope.locals[local] = name
			continue
		}
		// No local of the graph has a NUL in its name, so this key is free.
		key := s.Name + "\x00" + parameter
		p.scope.locals[key] = name
		args := []*expr{{Op: bytecode.Local, Name: local}, {Op: bytecode.Local, Name: key}}
		kept = append(kept, flow.Node{Kind: flow.Do, Expr: &expr{Op: bytecode.Assign, Args: args}})
	}
	return kept
}
