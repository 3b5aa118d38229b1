// Package console writes messages, questions and progress bars to standard error.
package console

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/uefs/uefs/internal/tree"
)

// A Console is safe for concurrent use.
type Console struct {
	mu sync.Mutex
	// to is a bar's writer while one is shown, so that lines go above it.
	to     io.Writer
	stderr *os.File
}

// New returns a console that writes to stderr.
func New(stderr *os.File) *Console { return &Console{to: stderr, stderr: stderr} }

// Note prints one line.
func (c *Console) Note(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintln(c.to, "uefs:", Message(text))
}

// Warn prints what is amiss but stops nothing.
func (c *Console) Warn(err error) {
	hasWarned.Store(true)
	c.Note("warning: " + err.Error())
}

var hasWarned atomic.Bool

// HasWarned reports whether this process has printed a warning.
func HasWarned() bool { return hasWarned.Load() }

// Error prints a failure.
func (c *Console) Error(err error) { c.Note(err.Error()) }

// IsTerminal reports whether f can show colours and bars, and readies it for them.
func IsTerminal(f *os.File) bool {
	return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f)
}

// strayKey matches a key that was typed in place of a path or a flag. A folder
// that is named by a hash has a slash before it.
var strayKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[ "'=:])((0[xX])?[0-9a-fA-F]{64}\b|[0-9a-zA-Z][0-9a-zA-Z+/]{42}=)`)
})

// Message makes text one printable line with no key in it.
func Message(text string) string {
	return Printable(strayKey().ReplaceAllString(strings.ReplaceAll(text, "\n", "; "), "$1<key>"))
}

// Printable escapes whatever could steer a terminal.
func Printable(text string) string {
	var safe strings.Builder
	copied := 0
	for i := 0; i < len(text); {
		r, width := utf8.DecodeRuneInString(text[i:])
		if (r < ' ' || r > '~') && tree.Unprintable(r, width) {
			safe.WriteString(text[copied:i])
			for _, c := range []byte(text[i : i+width]) {
				fmt.Fprintf(&safe, `\x%02x`, c)
			}
			copied = i + width
		}
		i += width
	}
	if copied == 0 {
		return text
	}
	return safe.String() + text[copied:]
}

// Size writes a number of bytes for people.
func Size(bytes int64) string {
	if bytes < 1024 {
		return fmt.Sprintf("%d B", bytes)
	}
	value, unit := float64(bytes)/1024, 0
	for ; value >= 1024; unit++ {
		value /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", value, "KMGTPE"[unit])
}

// Count writes a number with its noun, which takes an s in the plural.
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
