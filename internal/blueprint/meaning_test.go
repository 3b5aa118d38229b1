package blueprint

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
	"github.com/uefs/uefs/internal/blueprint/class"
	"github.com/uefs/uefs/internal/blueprint/flow"
)

// checkMeaning runs every function of a package before and after the passes, and
// returns how many there are and how long the traces were.
func checkMeaning(t *testing.T, job *asset.Job, pkg *asset.Package, seeds uint64) (functions, traced int) {
	t.Helper()
	stored := readClasses(t, job, pkg)
	for i, c := range readClasses(t, job, pkg) { // a second copy, for the passes to change
		p := &printer{job: job, pkg: pkg, objects: map[int32]*object{}}
		p.setOwner(c)
		for j, f := range c.Functions {
			p.scope = newScope(f)
			entries := []flow.Label{0}
			program, ok := flow.Function(f.Script, p.flowNames())
			if strings.HasPrefix(f.Name, eventGraphPrefix) && !ok {
				entries = nil
				stubs, _ := p.stubsOf(f, stored[i].Functions)
				for _, s := range stubs {
					entries = append(entries, flow.Label(s.entry))
				}
				program, ok = flow.EventGraph(f.Script, entries, p.flowNames())
			}
			if !ok {
				continue
			}
			functions++
			for seed := range seeds {
				traced += compareRuns(t, stored[i].Functions[j], program, entries, seed)
			}
		}
	}
	return functions, traced
}

// compareRuns runs each entry in turn on one object, and then its latent actions.
func compareRuns(t *testing.T, f *class.Function, program flow.Program, entries []flow.Label, seed uint64) (traced int) {
	t.Helper()
	marks := map[flow.Label]*step{}
	for _, section := range slices.Concat(program.Entries, program.Shared, program.Unreached) {
		start := link(section.Body, nil, nil, nil, marks)
		marks[section.Label] = start
	}
	named, emptyPop := outcomesOf(f)
	before := &machine{seed: seed, locals: map[string]uint64{}}
	after := &machine{seed: seed, locals: map[string]uint64{}}
	run := func(entry, label flow.Label) bool {
		start, found := marks[label]
		if !found {
			t.Fatalf("%s: no mark for the entry %d", f.Name, entry)
		}
		before.trace = nil
		after.trace = nil
		want, wantEnded := before.runStored(f.Script, entry)
		got, gotEnded := after.runStructured(start, marks, emptyPop)
		if wantEnded && len(before.trace) < maxTrace-maxInOneStatement {
			before.finish(want, named)
			after.finish(got, named)
		} else {
			gotEnded = false
			wantEnded = false
			common := min(len(before.trace), len(after.trace))
			before.trace = before.trace[:common]
			after.trace = after.trace[:common]
		}
		if gotEnded != wantEnded || !slices.Equal(before.trace, after.trace) {
			t.Fatalf("%s, entry %d, seed %d:\nstored     %q\nstructured %q", f.Name, entry, seed, before.trace, after.trace)
		}
		traced += len(before.trace)
		return wantEnded
	}
	for i, entry := range entries {
		ended := run(entry, program.Entries[i].Label)
		for n := 0; ended && n < min(len(before.resumes), 3) && strings.HasPrefix(f.Name, eventGraphPrefix); n++ {
			ended = run(before.resumes[n], before.resumes[n])
		}
		before.resumes = nil
		if !ended { // the two stopped at different places
			clear(before.locals)
			clear(after.locals)
		}
	}
	return traced
}

// maxInOneStatement is more calls than the passes put in one statement.
const maxInOneStatement = 120

// outcomesOf returns the locals that the author named, and the value of the final return.
func outcomesOf(f *class.Function) (named []string, result *expr) {
	scope := newScope(f)
	for _, s := range f.Script {
		for e := range s.All() {
			if e.Op == bytecode.Local && !scope.isTemporary(e.Name) && e.Name != "ReturnValue" && !slices.Contains(named, e.Name) {
				named = append(named, e.Name)
			}
			if e.Op == bytecode.Return && len(e.Args) > 0 {
				result = e.Args[0]
			}
		}
	}
	return named, result
}

func TestThePassesKeepTheMeaningOfEveryFixture(t *testing.T) {
	for _, f := range folders {
		t.Run(f.name, func(t *testing.T) {
			functions, traced := 0, 0
			f.each(t, func(job *asset.Job, pkg *asset.Package) {
				checked, length := checkMeaning(t, job, pkg, 4)
				functions += checked
				traced += length
			})
			if functions != f.functions || traced < 4*functions {
				t.Errorf("ran %d functions of %d, with %d steps", functions, f.functions, traced)
			}
		})
	}
}

// tangle makes a function from choices, with jumps and temporaries that no compiler would write.
func tangle(choices []byte) *builder {
	b := newBuilder(427)
	next := func(n int) int {
		if len(choices) == 0 {
			return 0
		}
		choice := int(choices[0]) % n
		choices = choices[1:]
		return choice
	}
	// Most temporaries are written once and read soon after, so that many can be inlined.
	var unread []code
	written := 0
	fresh := func() code {
		written++
		unread = append(unread, b.local("CallFunc_T_"+strconv.Itoa(written%12)))
		return unread[len(unread)-1]
	}
	temporary := func() code {
		if len(unread) == 0 || next(8) == 0 {
			return b.local("CallFunc_T_" + strconv.Itoa(next(3)))
		}
		at := max(len(unread)-1-next(2), 0)
		read := unread[at]
		unread = slices.Delete(unread, at, at+1)
		return read
	}
	var value func(depth int) code
	value = func(depth int) code {
		switch kind := next(9); {
		case kind < 3 || depth == 0:
			return temporary()
		case kind == 3:
			return b.variable("V")
		case kind == 4:
			return b.local("Named")
		case kind == 5:
			return integer(next(3))
		case kind == 6:
			return op(0x42, b.property("M"), value(depth-1))
		case kind == 7:
			return op(0x2F, b.object("/Script/Engine.Pair"), u32(8), value(depth-1), value(depth-1), raw(0x30))
		}
		return b.math("Add_IntInt", value(depth-1), value(depth-1))
	}
	firstKind := 7 * next(2) // half of the functions have no jumps
	count := 1 + next(30)
	lines := []line{push(count + 1)}
	for range count {
		target := 1 + next(count+1)
		switch firstKind + next(16-firstKind) {
		case 0:
			lines = append(lines, jump(target))
		case 1, 2:
			lines = append(lines, unless(b.call("Test", value(1)), target))
		case 3:
			lines = append(lines, unless(b.math("NotEqual_IntInt", value(0), value(1)), target))
		case 4:
			lines = append(lines, push(target))
		case 5:
			lines = append(lines, do(raw(0x4D)))
		case 6:
			lines = append(lines, do(op(0x4F, b.call("Test", value(1)))))
		case 7:
			lines = append(lines, do(b.let(op(0x42, b.property("M"), value(0)), value(1))))
		case 8, 9:
			lines = append(lines, do(b.call("Use", value(2), value(1))))
		case 10, 11, 12:
			assigned := value(2)
			lines = append(lines, do(b.let(fresh(), assigned)))
		default:
			assigned := b.call("Make", value(1))
			lines = append(lines, do(b.let(fresh(), assigned)))
		}
	}
	b.function("F", assemble(lines...))
	return b
}

func checkTangle(t *testing.T, choices []byte) {
	t.Helper()
	b := tangle(choices)
	job, pkg := b.open(t)
	if functions, _ := checkMeaning(t, job, pkg, 3); functions != 1 {
		t.Fatal("the function was not structured")
	}
	if problem := b.write(t).Problem; problem != nil {
		t.Fatal(problem)
	}
}

func TestThePassesKeepTheMeaningOfTangles(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	choices := make([]byte, 200)
	for range 500 {
		_, _ = random.Read(choices)
		checkTangle(t, choices)
	}
}

func FuzzPasses(f *testing.F) {
	f.Add([]byte("\x08\x01\x0d\x01\x03\x02\x08\x00\x01\x04\x01\x05\x02\x03\x04\x01\x05"))
	f.Fuzz(checkTangle)
}
