package blueprint

import (
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/class"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

// A part is what is printed under one heading.
type part struct {
	name string
	body []flow.Node
	// stems counts its temporaries by their stem, and shared the parts named after it.
	stems  map[string]int
	shared int
}

// A localName is a name that is unique within a part.
type localName struct {
	part *part
	text string
}

// A scope names the labels and locals of one script.
type scope struct {
	// parameters are those of the function, which are never temporaries.
	parameters map[string]bool
	locals     map[string]localName
	// labels has no text for one that starts a part.
	labels map[flow.Label]localName
	// assigned holds the locals that some statement assigns, and carried those
	// that may take a value from one part to another.
	assigned, carried map[string]bool
	// showsOffsets is set for a script that is printed as it is stored.
	showsOffsets bool
}

func newScope(f *class.Function) *scope {
	s := &scope{
		parameters: map[string]bool{}, locals: map[string]localName{},
		labels: map[flow.Label]localName{}, assigned: map[string]bool{},
	}
	for _, field := range f.Fields {
		if field.Flags&flagParameter != 0 {
			s.parameters[field.Name] = true
		}
	}
	for _, statement := range f.Script {
		if statement.Op == bytecode.Assign && statement.Args[0].Op == bytecode.Local {
			s.assigned[statement.Args[0].Name] = true
		}
	}
	return s
}

func (s *scope) isTemporary(local string) bool {
	_, is := temporaryStem(local)
	return is && !s.parameters[local]
}

func (s *scope) isUnsetDefault(e *expr) bool {
	return e.Op == bytecode.Local && strings.HasPrefix(e.Name, "K2Node_Select") && s.isTemporary(e.Name) && !s.assigned[e.Name]
}

// walk calls visit for nodes and all inside them, in the order of the text.
func walk(nodes []flow.Node, visit func(*flow.Node)) {
	for i := range nodes {
		visit(&nodes[i])
		walk(nodes[i].Body, visit)
		walk(nodes[i].Else, visit)
	}
}

// numberLabels names the labels of a part in order.
func (s *scope) numberLabels(in *part) {
	count := 0
	walk(in.body, func(n *flow.Node) {
		if n.Kind == flow.Mark {
			count++
			s.labels[n.Label] = localName{in, "L" + strconv.Itoa(count)}
		}
	})
}

// sharedParts returns a part for each shared section, named after the part that
// first leads to it.
func (s *scope) sharedParts(own []*part, shared []flow.Section) []*part {
	if len(shared) == 0 {
		return nil
	}
	unnamed := map[flow.Label][]flow.Node{}
	for _, section := range shared {
		unnamed[section.Label] = section.Body
	}
	var parts []*part
	var search func(body []flow.Node, first *part)
	search = func(body []flow.Node, first *part) {
		for _, label := range labelsIn(body) {
			section, found := unnamed[label]
			if !found {
				continue
			}
			delete(unnamed, label)
			first.shared++
			named := &part{name: first.name + "#" + strconv.Itoa(first.shared), body: section}
			s.labels[label] = localName{part: named}
			parts = append(parts, named)
			search(section, first)
		}
	}
	for _, first := range own {
		search(first.body, first)
	}
	return parts
}

// labelsIn returns the labels that code leads to, in the order of the text.
func labelsIn(body []flow.Node) []flow.Label {
	var labels []flow.Label
	walk(body, func(n *flow.Node) {
		if n.Kind == flow.Goto || n.Kind == flow.Push {
			labels = append(labels, n.Label)
		}
		if n.Expr == nil {
			return
		}
		for e := range n.Expr.All() {
			if e.Op == bytecode.Offset {
				labels = append(labels, flow.Label(e.Bits))
			}
		}
	})
	return labels
}

// qualified writes a name, after that of its part if that is not the present one.
func (p *printer) qualified(name localName) {
	switch {
	case name.text == "":
		p.write(name.part.name)
	case name.part == p.part || name.part == nil:
		p.write(name.text)
	default:
		p.write(name.part.name + "::" + name.text)
	}
}

func (p *printer) label(label flow.Label) {
	if p.scope.showsOffsets {
		p.write("@" + strconv.FormatUint(uint64(label), 10))
		return
	}
	p.qualified(p.scope.labels[label])
}

// local writes the name of a local of a script. A temporary belongs to the part
// that names it first, unless each part sets it before use and so has its own.
func (p *printer) local(stored string) {
	s := p.scope
	name, known := s.locals[stored]
	if !known || name.part != nil && name.part != p.part && !s.carried[stored] && s.assigned[stored] {
		name = localName{text: identifier(stored)}
		if s.isTemporary(stored) {
			name = p.part.newTemporary(stored)
		}
		s.locals[stored] = name
	}
	p.qualified(name)
}

func (in *part) newTemporary(stored string) localName {
	stem, _ := temporaryStem(stored)
	if in.stems == nil {
		in.stems = map[string]int{}
	}
	in.stems[stem]++
	text := "$" + identifier(stem)
	if count := in.stems[stem]; count > 1 {
		text += "#" + strconv.Itoa(count)
	}
	return localName{in, text}
}
