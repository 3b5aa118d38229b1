package blueprint

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// everyToken returns statements with the tokens that the fixtures lack, and their text.
func everyToken(b *builder) (lines []line, text []string) {
	component := f32
	if b.pkg.Releases[0] >= 500 {
		component = func(f float32) code { return f64(float64(f)) }
	}
	shift := byte(0)
	if b.pkg.Releases[0] >= 508 {
		shift = 1
	}
	x, y := b.local("X"), b.local("Y")
	pawn := b.object("/Script/Engine.Pawn")
	add := func(want string, statement code) {
		lines = append(lines, do(statement))
		text = append(text, want)
	}
	value := func(want string, e code) { add("X = "+want, b.let(x, e)) }
	on := func(token byte, object, member code) code {
		return op(token, object, u32(member.memory), b.property("None"), member)
	}
	value("defaults(self).V", op(0x02, b.property("V")))
	value("self.V", op(0x6C, b.property("V")))
	value("Y.V", on(0x1A, y, b.variable("V")))
	value("defaults(Y).V", on(0x12, y, b.variable("V")))
	value("within(Y, self.V[0])", on(0x19, y, op(0x6B, b.variable("V"), raw(0x25))))
	value("Y.Price", op(0x42, b.property("Price_11_312A09624CACB17FBF8C6BA9FA94E5C3"), y))
	value("[0, 1, 200, null]", op(0x65, b.property("None"), u32(4), raw(0x25, 0x26, 0x2C, 200, 0x2D, 0x66)))
	value("set{-1, 18446744073709551615}", op(0x3D, b.property("None"), u32(2), op(0x35, u32(-1), u32(-1)), op(0x36, u32(-1), u32(-1)), raw(0x3E)))
	value("map{1: true}", op(0x3F, b.property("None"), b.property("None"), u32(1), raw(0x26), op(0x11, b.property("B"), raw(1)), raw(0x40)))
	value(`"é\"\\\n\x1b\u202e"`, op(0x34, raw(0xE9, 0, '"', 0, '\\', 0, '\n', 0, 0x1B, 0, 0x2E, 0x20, 0, 0)))
	value(`property("P")`, op(0x33, b.property("P")))
	value(`soft("/Game/A.A")`, op(0x67, str("/Game/A.A")))
	value(`fieldPath("A:B")`, op(0x6D, str("A:B")))
	value("Vector3f{1.0, 0.1, 1e+30}", op(0x41, f32(1), f32(0.1), f32(1e30)))
	value("Rotator{1.0, 2.0, 3.5}", op(0x22, component(1), component(2), component(3.5)))
	value(`text("")`, op(0x29, raw(0)))
	value(`text("Hi", "Space", "Key")`, op(0x29, raw(1), str("Hi"), str("Key"), str("Space")))
	value(`text("Hi")`, op(0x29, raw(2+shift), str("Hi")))
	value(`tableText("Table", "Key")`, op(0x29, raw(4+shift), pawn, str("Table"), str("Key")))
	if shift == 1 {
		value(`text("Hi", "Space", "Key")`, op(0x29, raw(2), str("Hi"), str("Key"), str("Space"), str("Notes")))
	}
	value("cast<Pawn>(Y)", op(0x54, pawn, y))
	value("classCast<Pawn>(Y)", op(0x13, pawn, y))
	value("convert99(Y)", op(0x38, raw(99), y))
	value("Y", op(0x38, raw(3), op(0x18, u32(9), y)))
	value("X - (Y - X) * 2", b.math("Subtract_IntInt", x, b.math("Multiply_IntInt", b.math("Subtract_IntInt", y, x), integer(2))))
	value("X - (Y - X)", b.math("Subtract_IntInt", x, b.math("Subtract_IntInt", y, x)))
	value("(X || Y) && !(X < Y)", b.math("BooleanAND", b.math("BooleanOR", x, y), b.math("Not_PreBool", b.math("Less_IntInt", x, y))))
	value("KismetMathLibrary.Not_Int(Y)", b.math("Not_Int", y))
	value("KismetMathLibrary.EqualEqual_VectorVector(X, Y, 0.5)", b.math("EqualEqual_VectorVector", x, y, op(0x1E, f32(0.5))))
	add("X = delegate(self.`On Hit`)", op(0x44, x, op(0x4B, b.name("On Hit"))))
	add("`self` = map{0: 1}", op(0x3B, b.local("self"), u32(1), raw(0x25, 0x26, 0x3C)))
	add("X -= Y", op(0x62, x, y))
	add("unbindAll(X)", op(0x5D, x))
	add("assert(X)", op(0x09, raw(1, 0, 0), x))
	add("abortTransactionUnless(X)", op(0x72, x))
	add("abortTransaction()", raw(0x73))
	add("endTransaction(7, 1)", op(0x71, u32(7), raw(1)))
	markers := join(raw(0x15, 0x4A, 0x50, 0x5A, 0x5E), op(0x0C, u32(1)), op(0x6A, raw(1)), op(0x6A, raw(4), b.name("N")))
	return append(lines, do(markers)), text
}

func TestTokensThatNoFixtureHas(t *testing.T) {
	for _, release := range []asset.Release{425, 500, 504, 508} {
		b := newBuilder(release)
		lines, want := everyToken(b)
		b.function("F", assemble(lines...))
		if release > 500 {
			b.pkg.Releases = []asset.Release{508, 506, 503} // the data must tell which
		}
		if diff := cmp.Diff(strings.Join(want, "\n"), bodyOf(t, b.write(t).Text, "function F()")); diff != "" {
			t.Errorf("%v: %s", release, diff)
		}
	}
}

func TestLayout(t *testing.T) {
	b := newBuilder(427)
	a, x := b.local("A"), b.variable("X")
	one, two := b.local("CallFunc_One_ReturnValue_7"), b.local("CallFunc_Two_ReturnValue")
	say := func(text string) line { return do(b.call("Say", str(text))) }
	differs := func(n int) code { return b.math("NotEqual_IntInt", a, integer(n)) }
	pop := do(raw(0x4D))
	cases := map[string]struct {
		script code
		want   string
	}{
		"Inlined": {
			assemble(do(b.let(one, b.call("One"))), do(b.let(two, b.call("Two"))), do(b.call("Use", one, two))),
			"self.Use(self.One(), self.Two())",
		},
		"OutOfOrder": {
			assemble(do(b.let(one, b.call("One"))), do(b.let(two, b.call("Two"))), do(b.call("Use", two, one))),
			"$One = self.One()\nself.Use(self.Two(), $One)",
		},
		"CopyIsNoReference": {assemble(do(b.let(one, x)), do(b.call("Append", one))), "$One = self.X\nself.Append($One)"},
		"OutputIsRead": {
			assemble(do(b.let(one, b.call("One", b.local("CallFunc_One_Item")))), do(b.call("Use", b.local("CallFunc_One_Item"), one))),
			"$One = self.One($One_Item)\nself.Use($One_Item, $One)",
		},
		"OwnFunctionMayWrite": {
			assemble(do(b.let(one, b.call("Inlined"))), do(b.call("Use", x, one))),
			"$One = self.Inlined()\nself.Use(self.X, $One)",
		},
		"Unread": {assemble(do(b.let(one, b.call("One")))), "self.One()"},
		"Switch": {
			assemble(unless(differs(0), 4), unless(differs(1), 6), say("other"), jump(7), say("0"), jump(7), say("1"), say("end")),
			"if (A == 0) {\n  self.Say(\"0\")\n} else if (A == 1) {\n  self.Say(\"1\")\n} else {\n  self.Say(\"other\")\n}\nself.Say(\"end\")",
		},
		"Sequence": {assemble(push(7), push(5), say("first"), pop, pop, say("second"), pop), "self.Say(\"first\")\nself.Say(\"second\")"},
		"Loop": {
			assemble(unless(a, 4), unless(x, 4), say("turn"), jump(0), say("end")),
			"while (A) {\n  if (!self.X) {\n    break\n  }\n  self.Say(\"turn\")\n}\nself.Say(\"end\")",
		},
		"Subroutine": {
			assemble(push(8), push(3), jump(6), say("between"), jump(6), pop, say("twice"), pop),
			"push L1\ngoto L2\nL1:\nself.Say(\"between\")\nL2:\nself.Say(\"twice\")\npop",
		},
		"Computed": {
			assemble(say("a"), do(op(0x4E, a))),
			"// as stored, since its jumps cannot be followed\n@0:\nself.Say(\"a\")\n@17:\ngoto at A\n@27:\nreturn\n@29:\nreturn",
		},
	}
	for name, c := range cases {
		b.function(name, c.script)
	}
	b.function("Dead", assemble(jump(2), say("never")))
	text := b.write(t).Text
	for name, c := range cases {
		if diff := cmp.Diff(c.want, bodyOf(t, text, "function "+name+"()")); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if got := bodyOf(t, text, "unreached Dead#Unreached1"); got != `self.Say("never")` {
		t.Errorf("the unreached code is %q", got)
	}
}

// events makes an event graph with code that two events share. padding comes
// before it, and counter is that of its temporary.
func events(t *testing.T, padding int, counter string) []byte {
	b := newBuilder(427)
	kept := b.local("CallFunc_Make_ReturnValue" + counter)
	lines := []line{do(op(0x4E, b.local("EntryPoint")))}
	enter := func(event string, copies ...code) {
		entry := offsetsOf(lines)[len(lines)]
		b.function(event, join(join(copies...), b.call("ExecuteUbergraph_BP", integer(entry)), ending))
	}
	enter("Early")
	for range padding {
		lines = append(lines, do(b.call("Pad")))
	}
	lines = append(lines, do(raw(0x04, 0x0B)))
	enter("OnHit", op(0x64, b.property("K2Node_Event_Damage"+counter), b.local("Damage")))
	lines = append(lines, do(b.let(kept, b.call("Make", b.local("K2Node_Event_Damage"+counter)))), jump(len(lines)+3))
	enter("OnUse")
	lines = append(lines, do(b.call("Use", b.local("K2Node_Event_Damage"+counter))), do(b.call("Both", kept)))
	b.function("ExecuteUbergraph_BP", assemble(lines...))
	return b.write(t).Text
}

func TestEventsDoNotMoveWithOtherCode(t *testing.T) {
	const want = `event OnHit() {
  $Make = self.Make(Damage)
  goto OnHit#1
}

event OnUse() {
  self.Use(OnHit::Damage)
  goto OnHit#1
}

shared OnHit#1 {
  self.Both(OnHit::$Make)
}
`
	for _, text := range [][]byte{events(t, 0, ""), events(t, 5, "_3")} {
		if !bytes.HasSuffix(text, []byte(want)) {
			t.Errorf("got:\n%s", text)
		}
	}
}

func TestABadFunctionSparesTheOthers(t *testing.T) {
	deep := raw(0x27)
	for range bytecode.MaxDepth {
		deep = op(0x38, raw(1), deep)
	}
	for cause, script := range map[string]func(b *builder) code{
		"unknown token 0xFE":           func(*builder) code { return join(raw(0xFE), ending) },
		"the data ends too soon":       func(*builder) code { return raw(0x04, 0x0B) },
		"1 bytes follow the end":       func(*builder) code { return join(ending, raw(0x0B)) },
		"3 bytes in memory, not the 9": func(*builder) code { return code{ending.disk, 9} },
		"it jumps to 2, where no":      func(*builder) code { return join(op(0x06, u32(2)), ending) },
		"nest deeper than the limit":   func(*builder) code { return join(deep, ending) },
		"a jump inside an expression":  func(*builder) code { return join(raw(0x04, 0x4D), ending) },
		"a reference is out of range":  func(*builder) code { return join(op(0x20, code{u32(99).disk, 8}), ending) },
		"name index is out of range":   func(*builder) code { return join(op(0x21, code{join(u32(99), u32(0)).disk, 12}), ending) },
		"a text is not a string":       func(*builder) code { return join(op(0x29, raw(2, 0x27)), ending) },
		"not of the size that it states": func(b *builder) code {
			return join(op(0x19, raw(0x17), u32(1), b.property("None"), b.variable("V")), ending)
		},
	} {
		b := newBuilder(427)
		b.function("Bad", script(b))
		b.function("Good", assemble(do(b.call("Hello"))))
		document := b.write(t)
		if got := bodyOf(t, document.Text, "function Bad()"); !strings.HasPrefix(got, "// not decoded: ") || !strings.Contains(got, cause) {
			t.Errorf("%s: got %q", cause, got)
		}
		if document.Problem == nil || !strings.Contains(document.Problem.Error(), `the function "Bad" is not decoded`) {
			t.Errorf("%s: the problem is %v", cause, document.Problem)
		}
		if got := bodyOf(t, document.Text, "function Good()"); got != "self.Hello()" {
			t.Errorf("%s: the other function is %q", cause, got)
		}
	}
}

func TestEventsOfABadGraph(t *testing.T) {
	for want, graph := range map[string]func(b *builder) code{
		"// not decoded: its code is in ExecuteUbergraph_BP":                        func(*builder) code { return raw(0xFE) },
		"// not decoded: it enters the event graph at 3, where no statement starts": func(b *builder) code { return join(op(0x4E, b.local("E")), ending) },
	} {
		b := newBuilder(427)
		b.function("ExecuteUbergraph_BP", graph(b))
		b.function("OnHit", assemble(do(b.call("ExecuteUbergraph_BP", integer(3)))))
		document := b.write(t)
		if got := bodyOf(t, document.Text, "event OnHit()"); got != want || document.Problem == nil {
			t.Errorf("got %q and the problem %v", got, document.Problem)
		}
	}
}

func TestABadClassKeepsItsFunctions(t *testing.T) {
	b := newBuilder(427)
	b.pkg.Exports[0].Size -= 4
	b.function("Good", assemble(do(b.call("Hello"))))
	document := b.write(t)
	const want = "class BP_C extends '/Script/Engine.Actor'\n  // not decoded: its layout is not that of any known release\n\nfunction Good() {\n  self.Hello()\n}\n"
	if string(document.Text) != want || document.Problem == nil {
		t.Errorf("got %q and the problem %v", document.Text, document.Problem)
	}
}

func TestLimits(t *testing.T) {
	b := newBuilder(427)
	var nested, pushes []line
	const count = 2000
	for i := range count {
		nested = append(nested, unless(b.call("Test"), 2*count), do(b.call("Step")))
		pushes = append(pushes, unless(b.call("Test"), 2*i+3), push(2*count+1))
	}
	b.function("Nested", assemble(nested...))
	b.function("Pushes", assemble(append(append([]line{push(2*count + 2)}, pushes...), do(raw(0x4D)))...))
	text := b.write(t).Text
	if steps := bytes.Count(text, []byte("self.Step()")); steps != count || bytes.Contains(text, bytes.Repeat([]byte(" "), 100)) {
		t.Errorf("%d steps, or too deep an indent", steps)
	}
	if got := bytes.Count(text, []byte("push L")); got != count {
		t.Errorf("%d pushes are kept, want %d", got, count)
	}

	b = newBuilder(427)
	use := b.local(strings.Repeat("x", 1<<20))
	b.function("Wide", join(code{bytes.Repeat(use.disk, 70), 70 * use.memory}, ending))
	job, pkg := b.open(t)
	if _, err := tryWrite(job, pkg); !errors.Is(err, errTooLong) {
		t.Errorf("got %v", err)
	}
}

// FuzzScript gives bytes to the decoder as a function and as an event graph.
func FuzzScript(f *testing.F) {
	seed := newBuilder(427)
	lines, _ := everyToken(seed)
	for _, l := range append(lines, do(assemble(push(4), unless(raw(0x27), 3), jump(1), do(raw(0x4D))))) {
		f.Add(l.disk, uint16(l.memory-len(l.disk)))
	}
	f.Fuzz(func(t *testing.T, script []byte, widened uint16) {
		b := newBuilder(427)
		everyToken(b) // for its names
		body := join(code{script, len(script) + int(int16(widened))}, ending)
		b.function("F", body)
		b.function("ExecuteUbergraph_BP", join(op(0x4E, b.local("X")), body))
		b.function("Event", assemble(do(b.call("ExecuteUbergraph_BP", integer(10)))))
		if text := b.write(t).Text; !bytes.Contains(text, []byte("\nfunction F() {\n")) {
			t.Errorf("got %q", text)
		}
	})
}

// FuzzExports overwrites a part of the exports of real packages.
func FuzzExports(f *testing.F) {
	var files []asset.File
	for _, release := range []string{"ue4.15", "ue4.24"} {
		files = append(files, assettest.Folder(f, "old-blueprints/"+release).Packages[0])
	}
	_, unversioned := find(f, "ue5 pak", "ModActor")
	files = append(files, assettest.Twin(f, "UE5.6/BP_ThirdPersonCharacter"), unversioned.File)
	for i := range files {
		f.Add(uint8(i), uint16(300), []byte{1, 0, 0, 0})
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, patch []byte) {
		file := files[int(which)%len(files)]
		exports := assettest.Bytes(t, file.Exports)
		copy(exports[int(at)%len(exports):], patch)
		file.Exports = assettest.Section(exports)
		job, pkg := open(t, assettest.New(), file)
		if document, err := tryWrite(job, pkg); err == nil && !bytes.Contains(document.Text, []byte("_C extends ")) {
			t.Errorf("got %q", document.Text)
		}
	})
}

// BenchmarkLength writes one function of loops and switches at two lengths.
func BenchmarkLength(b *testing.B) {
	for _, turns := range []int{300, 3000} {
		made := newBuilder(427)
		lines := []line{push(8*turns + 1)}
		for i := range turns {
			at := len(lines)
			result := made.local("CallFunc_Get_ReturnValue_" + strconv.Itoa(i))
			lines = append(lines,
				unless(made.call("More"), at+7), push(at), do(made.let(result, made.call("Get"))),
				do(op(0x4F, made.math("Less_IntInt", result, integer(i)))), unless(made.variable("Stay"), 8*turns+1),
				do(made.call("Use", str("turn"))), do(raw(0x4D)), do(made.call("Done")))
		}
		made.function("F", assemble(lines...))
		job, pkg := made.open(b)
		b.Run(strconv.Itoa(8*turns), func(b *testing.B) {
			for b.Loop() {
				write(b, job, pkg)
			}
		})
	}
}
