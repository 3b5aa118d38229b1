package blueprint

import "github.com/uefs/uefs/internal/blueprint/flow"

// block writes nodes one level further in.
func (p *printer) block(nodes []flow.Node) {
	p.indent++
	for i := 0; i < len(nodes) && p.err == nil; i++ {
		p.statement(&nodes[i])
	}
	p.indent--
}

var keywords = map[flow.Kind]string{
	flow.Break: "break", flow.Continue: "continue", flow.Pop: "pop", flow.Return: "return",
	flow.Goto: "goto ", flow.Push: "push ", flow.ComputedGoto: "goto at",
}

func (p *printer) statement(n *flow.Node) {
	p.startLine()
	p.write(keywords[n.Kind])
	switch n.Kind {
	case flow.Do:
		p.expression(n.Expr)
	case flow.Return, flow.ComputedGoto:
		if n.Expr != nil {
			p.write(" ")
			p.expression(n.Expr)
		}
	case flow.Mark:
		p.label(n.Label)
		p.write(":")
	case flow.Goto, flow.Push:
		p.label(n.Label)
	case flow.If:
		p.ifChain(n)
	case flow.While:
		p.guarded("while", n.Expr, n.Body)
	}
	p.write("\n")
}

// guarded writes a keyword, a condition and a body, up to its closing brace.
func (p *printer) guarded(keyword string, condition *expr, body []flow.Node) {
	p.write(keyword + " (")
	if condition == nil {
		p.write("true")
	} else {
		p.expression(condition)
	}
	p.write(")")
	p.braced(body)
}

func (p *printer) braced(body []flow.Node) {
	p.write(" {\n")
	p.block(body)
	p.startLine()
	p.write("}")
}

func (p *printer) ifChain(n *flow.Node) {
	p.guarded("if", n.Expr, n.Body)
	for len(n.Else) == 1 && n.Else[0].Kind == flow.If {
		n = &n.Else[0]
		p.guarded(" else if", n.Expr, n.Body)
	}
	if len(n.Else) > 0 {
		p.write(" else")
		p.braced(n.Else)
	}
}
