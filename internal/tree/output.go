package tree

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
)

// An Output is the generated files or folders of one suffix. Their names depend
// on stored names alone, so finding one reads no other package.
type Output struct {
	// Suffix takes the place of the origin's extension. Empty keeps it.
	Suffix string
	// Extensions are the endings of the stored files that may be origins. Where
	// two share a stem, the earlier ending gets the short name.
	Extensions []string
	// Replaces hides a stored file of the same name, instead of yielding to it.
	Replaces bool
	IsFolder bool
}

// extensionIndex returns the place of the file's ending among the output's, or -1.
func (o *Output) extensionIndex(s Stored) int {
	if !s.IsDir() {
		name := s.Name()
		for i, extension := range o.Extensions {
			if len(name) > len(extension) && HasSuffix(name, extension) {
				return i
			}
		}
	}
	return -1
}

// nameFor gives X.json where that is free, else X.uasset.json, else
// X.uasset#2.json and so on.
func (o *Output) nameFor(s Stored) string {
	switch {
	case o.Suffix == "":
		return s.Name()
	case o.Replaces:
		return s.Stem() + o.Suffix
	}
	dir := s.Parent()
	name := o.fit(s.Stem())
	if _, taken := dir.Child(name); !taken && !o.shortNameIsReserved(s) {
		return name
	}
	name = o.fit(s.Name())
	for n := 2; ; n++ {
		if _, taken := dir.Child(name); !taken {
			return name
		}
		name = o.fit(s.Name() + "#" + strconv.Itoa(n))
	}
}

func (o *Output) shortNameIsReserved(s Stored) bool {
	for _, earlier := range o.Extensions[:o.extensionIndex(s)] {
		if _, found := s.Sibling(earlier); found {
			return true
		}
	}
	// The short name of X.uasset.uasset is the long name of X.uasset.
	stem := s.Stem()
	if dot := strings.LastIndexByte(stem, '.'); dot >= 0 {
		plain, _, _ := strings.Cut(stem[dot:], "#")
		other, found := s.Parent().Child(stem[:dot] + plain)
		return found && o.extensionIndex(other) >= 0
	}
	return false
}

func (o *Output) fit(stem string) string {
	name := stem + o.Suffix
	if len(name) > maxName {
		return tagged(name, name)
	}
	return name
}

// OriginOf finds the stored file whose output would have a name, if it had one.
func (o *Output) OriginOf(dir Stored, name string) (Stored, bool) {
	for origin := range o.origins(dir, name) {
		return origin, true
	}
	return Stored{}, false
}

// origins yields several files only for an output that Replaces.
func (o *Output) origins(dir Stored, name string) iter.Seq[Stored] {
	return func(yield func(Stored) bool) {
		if !HasSuffix(name, o.Suffix) {
			return
		}
		stops := func(s Stored) bool {
			return o.extensionIndex(s) >= 0 && compareFolded(o.nameFor(s), name) == 0 && !yield(s)
		}
		stem := name[:len(name)-len(o.Suffix)]
		if s, found := dir.Child(stem); found && stops(s) || o.Suffix == "" {
			return
		}
		for _, extension := range o.Extensions {
			if s, found := dir.Child(stem + extension); found && stops(s) {
				return
			}
		}
		if !strings.ContainsAny(stem, "#~") {
			return
		}
		for s := range dir.Children() { // a numbered or shortened name cannot be undone
			if stops(s) {
				return
			}
		}
	}
}

// origin finds the stored file from which an output of some name is generated.
// The error says why one that has the name is not.
func (t *Tree) origin(dir Stored, name string, output int) (origin Stored, found bool, cause error) {
	for s := range t.outputs[output].origins(dir, name) {
		makes, err := t.generator.Makes(s, output)
		if makes {
			return s, true, nil
		}
		cause = cmp.Or(cause, err)
	}
	return Stored{}, false, cause
}

// makes reports whether the tree lists an output of a file. One that Replaces has
// no second name to fall back on when a folder or a twin has the first.
func (t *Tree) makes(s Stored, output int) (bool, error) {
	o := &t.outputs[output]
	if o.extensionIndex(s) < 0 {
		return false, nil
	}
	makes, err := t.generator.Makes(s, output)
	if !makes || !o.Replaces || o.Suffix == "" {
		return makes, err
	}
	name := o.nameFor(s)
	if stored, found := s.Parent().Child(name); found && stored.IsDir() {
		return false, nil
	}
	origin, _, _ := t.origin(s.Parent(), name, output)
	return origin == s, nil
}

func (t *Tree) isReplaced(s Stored) bool {
	for output := range t.outputsIn(s) {
		if t.outputs[output].Replaces && !s.IsDir() {
			if _, found, _ := t.origin(s.Parent(), s.Name(), output); found {
				return true
			}
		}
	}
	return false
}

// Outputs returns the kinds of generated file that the tree has.
func (t *Tree) Outputs() []Output { return t.outputs }

// Candidates returns what might be generated from a file. It reads nothing.
func (t *Tree) Candidates(s Stored) (entries []Entry) {
	for output := range t.outputs {
		if t.outputs[output].extensionIndex(s) >= 0 {
			entries = append(entries, t.generatedEntry(s, output))
		}
	}
	return entries
}

// GeneratedFrom returns what is generated from a file, and a Gap for each output
// that it would or might have.
func (t *Tree) GeneratedFrom(s Stored) (entries []Entry, gaps []Gap) {
	for output := range t.outputs {
		makes, err := t.makes(s, output)
		if makes {
			entries = append(entries, t.generatedEntry(s, output))
		} else if err != nil {
			gaps = append(gaps, t.gapFor(s, output, s.Parent().Path(), err))
		}
	}
	return entries, gaps
}

func (t *Tree) gapFor(s Stored, output int, dirPath string, cause error) Gap {
	return Gap{Container: s.index.layers[s.Layer()].Name, Path: Join(dirPath, t.outputs[output].nameFor(s)), Err: cause}
}

// Inputs returns the stored files that a generated one is made from.
func (t *Tree) Inputs(n Node) []Stored {
	origin, err := t.Stored(n)
	if err != nil || !n.IsGenerated() {
		return nil
	}
	return t.generator.Inputs(t.decode(n, origin))
}
