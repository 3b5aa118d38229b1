package values

import (
	"strconv"
	"strings"
	"unicode"
)

// A place is one step of the way to the values being compared.
type place struct {
	Step
	// export is the name of an element of an fmodel document.
	export string
	// opens is set if the value there is an object.
	opens  bool
	copied bool
}

// describe writes a path without the keys that only frame the data, so that a
// table's paths start at the row in either style.
func describe(trail []place) (path, row string) {
	frames := func(i int, key string) bool {
		return i+1 < len(trail) && trail[i].opens && trail[i].Step == Step{key, -1}
	}
	var text strings.Builder
	export, skip := "", 0
	switch {
	case frames(0, "$exports"):
		export, skip = trail[1].Key, 2
	case len(trail) > 0 && trail[0].export != "":
		export, skip = trail[0].export, 1
	}
	switch {
	case skip == 0 && (frames(0, "RowStruct") || frames(0, "$curves") || frames(0, "$strings")):
		skip, row = 1, trail[1].Key
	case skip == 0 && frames(0, "$properties") && frames(1, "RowStruct"): // a table among --exports
		skip, row = 2, trail[2].Key
	case skip == 0 && (frames(0, "$properties") || frames(0, "")): // "" is the namespace of most translations
		skip = 1
	case skip == 1 && frames(1, "Rows"):
		export, skip, row = "", 2, trail[2].Key
	case skip == 1 && frames(1, "StringTable") && frames(2, "KeysToEntries"):
		export, skip, row = "", 3, trail[3].Key
	case skip == 1 && frames(1, "Properties"), skip == 2 && frames(2, "$properties"):
		skip++
	}
	if export != "" {
		writeKey(&text, export)
	}
	for _, at := range trail[skip:] {
		if at.Index >= 0 {
			text.WriteString("[" + strconv.Itoa(at.Index) + "]")
		} else {
			writeKey(&text, at.Key)
		}
	}
	if text.Len() == 0 {
		return ".", row
	}
	return text.String(), row
}

// writeKey quotes a key that would not read as one step.
func writeKey(path *strings.Builder, key string) {
	if path.Len() > 0 {
		path.WriteByte('.')
	}
	misleads := func(r rune) bool { return strings.ContainsRune(`."[] \`, r) || !unicode.IsPrint(r) }
	if key == "" || strings.ContainsFunc(key, misleads) {
		key = strconv.Quote(key)
	}
	path.WriteString(key)
}
