package warning

import (
	"errors"
	"fmt"
	"hash/maphash"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// maxNamed is how many files of one cause get a line each.
	maxNamed = 10
	// maxCounted bounds the messages that are told apart, and so counted.
	maxCounted = 1 << 22
)

// A Tally groups messages of the form "PATH: cause" by their cause. Its zero value
// is ready, and it is safe for concurrent use.
type Tally struct {
	mu     sync.Mutex
	seen   map[uint64]struct{}
	groups map[string]*group
}

type group struct {
	// first holds the messages that sort first, so that no line depends on timing.
	first []error
	count int
}

// A shared is a cause with one remedy for all its files, which get one line among them.
type shared interface {
	error
	IsShared()
}

// named returns how many files of a cause get a line each.
func named(err error) int {
	if _, isShared := errors.AsType[shared](err); isShared {
		return 1
	}
	return maxNamed
}

var seed = maphash.MakeSeed()

// particulars matches what differs between files that fail alike: quoted names and
// numbers. A number inside a name, as in pakchunk2.ucas, tells causes apart.
var particulars = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|\b(0x[0-9A-Fa-f]+|[0-9]+)\b`) })

// causeOf leaves out the file, and any other of its stem, such as its package.
func causeOf(message string) string {
	file, cause, _ := strings.Cut(message, ": ")
	stem, _, _ := strings.Cut(path.Base(file), ".")
	for _, before := range [...]string{": ", "made from "} {
		cause = strings.ReplaceAll(": "+cause, before+stem+".", before)
	}
	return particulars().ReplaceAllLiteralString(cause, "")
}

func byText(a, b error) int { return strings.Compare(a.Error(), b.Error()) }

// Add returns how many messages now have this one's cause, or 0 for a repeat.
func (t *Tally) Add(err error) int {
	hash := maphash.String(seed, err.Error())
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, isRepeat := t.seen[hash]; isRepeat || len(t.seen) == maxCounted {
		return 0
	}
	if t.seen == nil {
		t.seen = map[uint64]struct{}{}
		t.groups = map[string]*group{}
	}
	t.seen[hash] = struct{}{}
	cause := causeOf(err.Error())
	if common, isShared := errors.AsType[shared](err); isShared {
		cause = common.Error()
	}
	if t.groups[cause] == nil && len(t.groups) >= maxWarnings {
		cause = otherCauses
	}
	if t.groups[cause] == nil {
		t.groups[cause] = &group{}
	}
	g := t.groups[cause]
	g.count++
	at, _ := slices.BinarySearchFunc(g.first, err, byText)
	g.first = slices.Insert(g.first, at, err)[:min(g.count, maxNamed)]
	return g.count
}

// otherCauses is the group of the messages that come once there are too many groups.
const otherCauses = "\x00"

// Lines returns the messages, sorted, with one in place of all of a large group.
func (t *Tally) Lines() (lines []error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for cause, g := range t.groups {
		switch {
		case g.count <= named(g.first[0]):
			lines = append(lines, g.first...)
		case cause == otherCauses:
			lines = append(lines, fmt.Errorf("%w (and %d more files, for other causes)", g.first[0], g.count-1))
		default:
			lines = append(lines, fmt.Errorf("%w (%d files in all)", g.first[0], g.count))
		}
	}
	slices.SortFunc(lines, byText)
	return lines
}
