package tree

import (
	"io"
	"strconv"
	"strings"
	"time"
)

// A View generates a file or a folder for each stored file that it applies to.
// Its functions are called concurrently, and must give the same result every
// time, since sizes outlive content.
type View struct {
	// Extensions are the endings of the stored files that may qualify. Where
	// two share a stem, the earlier ending gets the short name.
	Extensions []string
	// Suffix takes the place of the stored file's extension. Empty keeps it.
	Suffix string
	// Replaces hides a stored file of the same name, instead of yielding to it.
	Replaces bool
	// Applies settles whether a file qualifies, and should remember the answer.
	// An error means that the file could not be read to find out.
	Applies func(Stored) (bool, error)
	// Companion, if set, finds a second stored file that the content comes from.
	Companion func(Stored) (Stored, bool)
	// Open makes the file. A view of folders sets Members instead.
	Open func(Stored) (Content, error)
	// Members lists the folder's files, under names that differ without case.
	Members func(Stored) ([]Member, error)
}

// A Member is a file in a generated folder.
type Member struct {
	Name string
	Open func() (Content, error)
}

// Content is the bytes of a file, with its attributes.
type Content struct {
	Data    *io.SectionReader
	ModTime time.Time
	// Held is about how much memory Data keeps alive.
	Held int64
	// Problem is set when Data only explains why the file could not be made.
	Problem error
}

// Attr returns the content's attributes.
func (c *Content) Attr() Attr { return Attr{Size: c.Data.Size(), ModTime: c.ModTime} }

// considers returns the place of the file's ending among the view's, or -1.
func (v *View) considers(s Stored) int {
	if !s.IsDir() {
		name := s.Name()
		for i, extension := range v.Extensions {
			if len(name) > len(extension) && HasSuffix(name, extension) {
				return i
			}
		}
	}
	return -1
}

func (v *View) appliesTo(s Stored) bool {
	if v.considers(s) < 0 {
		return false
	}
	applies, _ := v.Applies(s) // the view reports unreadable files itself
	return applies
}

// nameFor gives X.json where that is free, else X.uasset.json, else
// X.uasset#2.json and so on. It depends on stored names alone.
func (v *View) nameFor(s Stored) string {
	switch {
	case v.Suffix == "":
		return s.Name()
	case v.Replaces:
		return s.Stem() + v.Suffix
	}
	dir, name := s.Parent(), v.fit(s.Stem())
	if _, taken := dir.Child(name); !taken && !v.shortNameIsSpokenFor(s) {
		return name
	}
	name = v.fit(s.Name())
	for n := 2; ; n++ {
		if _, taken := dir.Child(name); !taken {
			return name
		}
		name = v.fit(s.Name() + "#" + strconv.Itoa(n))
	}
}

func (v *View) shortNameIsSpokenFor(s Stored) bool {
	for _, earlier := range v.Extensions[:v.considers(s)] {
		if _, found := s.Sibling(earlier); found {
			return true
		}
	}
	// The short name of X.uasset.uasset is the long name of X.uasset.
	stem := s.Stem()
	if dot := strings.LastIndexByte(stem, '.'); dot >= 0 {
		plain, _, _ := strings.Cut(stem[dot:], "#")
		other, found := s.Parent().Child(stem[:dot] + plain)
		return found && v.considers(other) >= 0
	}
	return false
}

func (v *View) fit(stem string) string {
	name := stem + v.Suffix
	if len(name) > maxName {
		return tagged(name, name)
	}
	return name
}

// origin finds the stored file for which the view generates name.
func (v *View) origin(dir Stored, name string) (Stored, bool) {
	if !HasSuffix(name, v.Suffix) {
		return Stored{}, false
	}
	gives := func(s Stored) bool {
		return v.considers(s) >= 0 && compareFolded(v.nameFor(s), name) == 0 && v.appliesTo(s)
	}
	stem := name[:len(name)-len(v.Suffix)]
	if s, found := dir.Child(stem); found && gives(s) {
		return s, true
	}
	if v.Suffix == "" {
		return Stored{}, false
	}
	for _, extension := range v.Extensions {
		if s, found := dir.Child(stem + extension); found && gives(s) {
			return s, true
		}
	}
	if strings.ContainsAny(stem, "#~") { // numbered or shortened: cannot be undone
		for s := range dir.Children() {
			if gives(s) {
				return s, true
			}
		}
	}
	return Stored{}, false
}
