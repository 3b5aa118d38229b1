package tree

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// FoldAsWindows is Fold that also ignores the case of other letters, as Windows does.
func FoldAsWindows(name string) string {
	const lastWithCase = 0xFFFF // its table is of 16-bit units
	return strings.Map(func(r rune) rune {
		upper := unicode.ToUpper(r)
		if r < utf8.RuneSelf || upper < utf8.RuneSelf || r > lastWithCase {
			return r
		}
		return upper
	}, Fold(name))
}

// splitAfterNonASCII cuts a name at the first dot after its last character outside
// ASCII, so that a package, its side files and its siblings have one stem. A name
// that is all ASCII has none.
func splitAfterNonASCII(name string) (stem, ending string) {
	last := len(name) - 1
	for last >= 0 && name[last] < utf8.RuneSelf {
		last--
	}
	if last < 0 {
		return "", name
	}
	dot := strings.IndexByte(name[last:], '.')
	if dot < 0 {
		return name, ""
	}
	return name[:last+dot], name[last+dot:]
}

// renameWindowsTwins parts names such as É.txt and é.txt, which are two to the engine
// and one to Windows. The first keeps its name. It returns those that it renamed.
func renameWindowsTwins(children []claim) (renamed []claim) {
	if !slices.ContainsFunc(children, hasNonASCIIName) {
		return nil
	}
	keepers := map[string]string{} // the spelling that keeps each stem
	for _, c := range slices.Backward(children) {
		stem, _ := splitAfterNonASCII(c.name)
		keepers[FoldAsWindows(stem)] = Fold(stem)
	}
	marks := map[string]string{}
	lastMark := 1
	for i := range children {
		c := &children[i]
		stem, ending := splitAfterNonASCII(c.name)
		if keepers[FoldAsWindows(stem)] == Fold(stem) {
			continue
		}
		for marks[Fold(stem)] == "" {
			lastMark++
			mark := "~" + strconv.Itoa(lastMark)
			if _, isTaken := keepers[FoldAsWindows(stem+mark)]; !isTaken {
				marks[Fold(stem)] = mark
			}
		}
		marked := stem + marks[Fold(stem)] + ending
		if len(marked) > maxName {
			marked = tagged(c.name, marked)
		}
		c.name = marked
		renamed = append(renamed, *c)
	}
	slices.SortFunc(children, byName)
	return renamed
}

func hasNonASCIIName(c claim) bool { return utf8.RuneCountInString(c.name) < len(c.name) }
