package property

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
)

// A question is which struct a name means, or else whether a field is a weak pointer.
type question struct {
	twin    string
	pointer *schema.Field
}

// A choice is a question with the answer of one attempt.
type choice struct {
	question
	answer, answers int
}

// maxAttempts bounds the combinations of answers that are tried for one export.
const maxAttempts = 64

// choose answers a question: as before if it was met, and else as planned.
func (d *decoder) choose(q question, answers int) int {
	for _, c := range d.choices {
		if c.question == q {
			return c.answer
		}
	}
	if q.twin == "" && len(d.choices) >= maxAttempts {
		return 0
	}
	answer := 0
	if at := len(d.choices); at < len(d.plan) {
		answer = min(d.plan[at], answers-1)
	}
	d.spend(len(d.choices))
	d.choices = append(d.choices, choice{q, answer, answers})
	return answer
}

// nextPlan returns the answers to try after these, or nil. Once some attempt has
// fitted, only twins are still in question.
func (d *decoder) nextPlan(fitted bool) []int {
	for last, c := range slices.Backward(d.choices) {
		if c.answer+1 == c.answers || fitted && c.twin == "" {
			continue
		}
		plan := make([]int, last+1)
		for i := range plan {
			plan[i] = d.choices[i].answer
		}
		plan[last]++
		return plan
	}
	return nil
}

// fitsWithChoices takes a field that reads well as a path for a weak pointer only
// if the export's exact end proves it.
func (d *decoder) fitsWithChoices() bool {
	overruled := slices.ContainsFunc(d.choices, func(c choice) bool { return c.twin == "" && c.answer > 0 })
	return d.ok() && (!overruled || d.result.NativeBytes == 0)
}

// isBetterThan compares two attempts that fit.
func (d *decoder) isBetterThan(other *decoder) bool {
	if endsExactly := d.result.NativeBytes == 0; endsExactly != (other.result.NativeBytes == 0) {
		return endsExactly
	}
	return d.result.Doubt == "" && other.result.Doubt != ""
}

// settleChoices decodes an export with other answers than those of its first attempt.
func settleChoices(first *decoder, attempt func(plan []int) *decoder) *decoder {
	var best *decoder
	fits, spent, asked := 0, 0, dialect(0)
	d, untried := first, true
	for attempts := 1; untried; attempts++ {
		spent += d.spent
		asked |= d.asked
		if d.fitsWithChoices() {
			fits++
			if best == nil || d.isBetterThan(best) {
				best = d
			}
		}
		plan := d.nextPlan(best != nil)
		untried = plan != nil
		if !untried || attempts == maxAttempts || spent > first.budget {
			break
		}
		d = attempt(plan)
	}
	if best == nil {
		best = first
	} else if fits > 1 || untried {
		best.result.addDoubt(best.twinDoubt())
	}
	best.asked = asked
	best.wasted = spent - best.spent
	return best
}

func (d *decoder) twinDoubt() string {
	var names []string
	for _, c := range d.choices {
		if c.twin != "" {
			names = append(names, c.twin)
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("the mappings have several types named %.300s, and the bytes do not tell which is meant; "+
		"a dump with module paths may settle it", strings.Join(names, ", "))
}

// chooseTwin picks among the layouts that a type may have.
func (d *decoder) chooseTwin(twins []*schema.Layout) *schema.Layout {
	first := twins[0]
	differs := func(l *schema.Layout) bool {
		d.spend(len(l.Fields))
		return l.Parent != first.Parent || l.Slots != first.Slots || !reflect.DeepEqual(l.Fields, first.Fields)
	}
	if !slices.ContainsFunc(twins[1:], differs) {
		return first
	}
	d.twinsMet++
	return twins[d.choose(question{twin: first.Name}, len(twins))]
}

// softOrWeak reads a pointer of which the mappings do not tell the kind. Only a weak
// one can be stored as a zero, and only a soft one holds a path.
func (d *decoder) softOrWeak() {
	start := d.mark()
	if !d.zero {
		d.softPath()
		isPath := d.ok() && judgePath(d.tape[start.nodes:]) < impossible
		if isPath && (!d.unversioned || d.choose(question{pointer: d.slotField}, 2) == 0) {
			return
		}
		d.rewind(&start)
	}
	d.object()
}
