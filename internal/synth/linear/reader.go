package linear

import "strings"

// A reader runs a grammar over one object.
type reader struct {
	*archive
	engine *engine
	object *row
	// code is how many bytes of it there are in memory, and codeRead how many so far.
	code, codeRead int
}

func (r *reader) raw(n int) {
	r.take(n)
	r.codeRead += n
}

func (r *reader) count(int) int     { return r.ci() }
func (r *reader) number(...int) int { return r.i32() }
func (r *reader) ref() *row         { return r.engine.resolve(r.archive, r.ci()) }

func (r *reader) when(condition bool, grammar string) {
	if condition {
		run(r, grammar)
	}
}

func (r *reader) word(word, role string) {
	switch word {
	case "ref":
		r.object.links[role] = r.ref()
		r.codeRead += 4
	case "name":
		r.name()
		r.codeRead += 4
	case "str":
		r.str()
	case "ci":
		r.ci()
	case "preload":
		r.engine.preload(r.object.links[role])
	case "frame":
		if r.object.flags&flagFrame != 0 {
			run(r, "ref:node ref 8 4")
			r.when(r.object.links["node"] != nil, "preload:node ci")
		}
	case "tags":
		if r.object.class != 0 {
			r.tags(r.object.links["class"])
		}
	case "mip":
		end, start := r.i32(), r.position
		r.engine.seek(r.archive, start)
		r.take(r.ci())
		r.engine.seek(r.archive, start)
		r.engine.seek(r.archive, end)
	case "triangles":
		r.engine.seek(r.archive, r.i32())
	case "lipsync":
		if flag, path := r.i32(), r.str(); flag != 0 && path != "" {
			r.engine.readSideFile(r.engine.files, strings.ReplaceAll(path, `\`, "/"))
		}
	case "actors":
		actors := r.i32()
		r.take(4)
		for range actors {
			r.ref()
		}
	default:
		r.scriptWord(word)
	}
}

func (r *reader) scriptWord(word string) {
	switch word {
	case "dimension":
		r.take(2)
		r.when(r.version != gameVersion, "2")
	case "propertyflags":
		flags := r.i32()
		r.name()
		r.when(flags&replicatedProperty != 0, "2")
		r.when(flags&commentedProperty != 0, "str")
	case "structflags":
		r.when(r.version > gameVersion, "4")
	case "functionflags":
		r.when(r.i32()&replicatedFunction != 0, "2")
	case "hidden":
		r.when(r.version >= 99, "[name]")
	case "defaults":
		r.tags(r.object)
	case "link":
		r.link()
	case "code":
		for r.code, r.codeRead = r.i32(), 0; r.codeRead < r.code; {
			r.expression()
		}
	default:
		r.operand(word)
	}
}

func (r *reader) link() {
	r.engine.preload(r.object.links["super"])
	for child := r.object.links["child"]; child != nil; child = child.links["next"] {
		if r.engine.preload(child); child.links["outer"] != r.object {
			break
		}
		for p := child; p != nil; p = p.links["inner"] {
			if p.classNamed() == "StructProperty" {
				r.engine.preload(p.links["struct"])
			}
			r.engine.preload(p.links["inner"])
		}
	}
}

func (r *reader) expression() int {
	r.raw(1)
	token := int(r.Data[r.position-1])
	run(r, operandsOf(token, r.version))
	return token
}

func (r *reader) operand(word string) {
	switch word {
	case "expr":
		r.expression()
	case "args":
		for token := 0; token != endOfArgs; {
			token = r.expression()
		}
		if start := r.position; r.codeRead < r.code {
			isDebug := r.take(1)[0] == debugToken && r.i32() == 100
			r.engine.seek(r.archive, start)
			r.when(isDebug, "expr")
		}
	case "case":
		r.codeRead += 2
		r.when(r.u16() != 0xFFFF, "expr")
	case "labels":
		for label := ""; label != "None"; r.codeRead += 4 {
			label = r.name()
			r.raw(4)
		}
	case "text", "widetext":
		width := map[string]int{"text": 1, "widetext": 2}[word]
		for r.raw(width); r.Data[r.position-1]|r.Data[r.position-width] != 0; {
			r.raw(width)
		}
	default:
		panic("no way to read " + word)
	}
}

func (r *reader) tags(owner *row) {
	for name := r.name(); name != "None"; name = r.name() {
		info := r.take(1)[0]
		kind := info & 15
		r.when(kind == kindStruct, "name")
		size := []int{1, 2, 4, 12, 16, 0, 0, 0}[info>>4&7]
		switch info >> 4 & 7 {
		case 5:
			size = int(r.take(1)[0])
		case 6:
			size = r.u16()
		case 7:
			size = r.i32()
		}
		if kind == kindBool {
			continue
		}
		if info >= 0x80 {
			r.take([]int{0, 0, 1, 3}[r.take(1)[0]>>6])
		}
		switch property, end := owner.property(name), r.position+size; {
		case kind == kindObject || kind == kindClass:
			if property != nil || r.engine.boot.FollowsStrays {
				r.ref()
			}
			r.take(end - r.position)
		case (kind == kindArray || kind == kindStruct) && r.version >= gameVersion && property.isKnown():
			r.item(property)
		default:
			r.take(size)
		}
	}
}

func (r *row) property(name string) *row {
	for owner := r; owner != nil; owner = owner.links["super"] {
		for child := owner.links["child"]; child != nil; child = child.links["next"] {
			if child.name == name && strings.HasSuffix(child.classNamed(), "Property") {
				return child
			}
		}
	}
	return nil
}

func (r *row) isKnown() bool {
	switch {
	case r == nil:
		return false
	case r.classNamed() == "ArrayProperty":
		return r.links["inner"].isKnown()
	}
	return r.classNamed() != "StructProperty" || r.links["struct"] != nil
}

var plainItems = map[string]string{
	"ByteProperty": "1", "IntProperty": "4", "FloatProperty": "4", "NameProperty": "name", "StrProperty": "str",
	"ObjectProperty": "ref", "ClassProperty": "ref", "Vector": "12", "Rotator": "12", "Color": "4",
}

func (r *reader) item(property *row) {
	switch of := property.links["struct"]; {
	case property.classNamed() == "ArrayProperty":
		for range r.ci() {
			r.item(property.links["inner"])
		}
	case of == nil:
		run(r, plainItems[property.classNamed()])
	case plainItems[of.name] != "":
		run(r, plainItems[of.name])
	default:
		r.tags(of)
	}
}
