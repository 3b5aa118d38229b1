package render

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// Unique renames the repeats among names, in place, to A#2, A#3 and so on,
// skipping names that are really taken. Names are equal if their folds are.
func Unique(names []string, fold func(string) string) {
	if !mayRepeat(names, fold) {
		return
	}
	// The next number to try for each name; 0 until the name is first met.
	next := make(map[string]int32, len(names))
	for _, name := range names {
		next[fold(name)] = 0
	}
	if len(next) == len(names) {
		return
	}
	for i, name := range names {
		number := next[fold(name)]
		for taken := number > 0; taken; number++ {
			names[i] = name + "#" + strconv.Itoa(int(number))
			_, taken = next[fold(names[i])]
		}
		next[fold(name)] = max(number, 2)
	}
}

// fewNames are quicker to compare in pairs than to hash.
const fewNames = 16

var nameSeed = maphash.MakeSeed()

// mayRepeat spares a long table a map of its row names, which outgrows the
// processor's caches and so costs more for each further row.
func mayRepeat(names []string, fold func(string) string) bool {
	if len(names) <= fewNames {
		var folded [fewNames]string
		for i, name := range names {
			if folded[i] = fold(name); slices.Contains(folded[:i], folded[i]) {
				return true
			}
		}
		return false
	}
	seen := make([]uint32, 1<<bits.Len(uint(len(names)*3/2)))
	for _, name := range names {
		hash := maphash.String(nameSeed, fold(name))
		at, mark := int(hash>>33)&(len(seen)-1), uint32(hash)|1
		for ; seen[at] != 0; at = (at + 1) & (len(seen) - 1) {
			if seen[at] == mark {
				return true
			}
		}
		seen[at] = mark
	}
	return false
}

func exact(name string) string { return name }

// authored strips the counter and GUID that the editor adds to the name of a
// Blueprint struct's field.
func authored(name string) string {
	const guidDigits = 32
	cut := len(name) - guidDigits - 1
	if cut < 3 || name[cut] != '_' || strings.Trim(name[cut+1:], "0123456789ABCDEFabcdef") != "" {
		return name
	}
	counted := strings.TrimRight(name[:cut], "0123456789")
	if len(counted) == cut || len(counted) < 2 || !strings.HasSuffix(counted, "_") {
		return name
	}
	return counted[:len(counted)-1]
}
