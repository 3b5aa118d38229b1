package blueprint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/blueprint/class"
)

// MaxText bounds the text of one package, in bytes.
const MaxText = 64 << 20

var errTooLong = fmt.Errorf("%w: its text would pass the limit of %d bytes", asset.ErrUnsupported, MaxText)

// Has reports whether a package holds a Blueprint class. It reads no export's data.
func Has(job *asset.Job, pkg *asset.Package) bool { return len(class.Find(job, pkg)) > 0 }

// A Document is the text of a package's classes.
type Document struct {
	Text []byte
	// Problem, if set, names the first class or function that Text shows as not decoded.
	Problem error
}

// Write makes the text of a package. values decodes the defaults of its variables.
// It fails if the bytes cannot be had or a limit is passed; a class or function
// that does not decode is a Problem.
func Write(job *asset.Job, pkg *asset.Package, values *property.Reader) (Document, error) {
	classes, err := class.Read(job, pkg)
	if err != nil {
		return Document{}, err
	}
	p := &printer{job: job, pkg: pkg, values: values, objects: map[int32]*object{}}
	p.out = make([]byte, 0, likelySize(classes))
	slices.SortStableFunc(classes, func(a, b *class.Class) int { return strings.Compare(a.Name, b.Name) })
	for _, c := range classes {
		p.class(c)
	}
	if err := cmp.Or(p.err, job.Err()); err != nil {
		return Document{}, err
	}
	return Document{Text: p.finish(), Problem: p.problem()}, nil
}

// likelySize guesses the length of the text, so that its buffer seldom has to grow.
func likelySize(classes []*class.Class) int {
	const line = 64
	size := 0
	for _, c := range classes {
		size += line * (1 + len(c.Variables) + len(c.Functions))
		for _, f := range c.Functions {
			size += f.DiskSize / 2
		}
	}
	return size
}

// StandIn returns the document that takes the place of one that Write could not make.
func StandIn(cause error) Document {
	return Document{Text: []byte(notDecodedComment(cause) + "\n"), Problem: cause}
}

func notDecodedComment(cause error) string { return "// not decoded: " + escape(cause.Error(), 0) }

// A printer writes the text of one package.
type printer struct {
	job     *asset.Job
	pkg     *asset.Package
	values  *property.Reader
	objects map[int32]*object

	out    []byte
	indent int
	// failures are the causes of what is shown as not decoded.
	failures []error
	// err ends the printing.
	err error
	// hasHashes is set once a native name has been printed as a hash.
	hasHashes bool

	// owner is the class being printed, and functions are its own by name.
	owner     *class.Class
	functions map[string]*class.Function
	// overriders holds them by the package index of the function that they override.
	overriders map[int32]*class.Function
	// scope names the labels and locals of the script being printed, and part is
	// the heading that the present line is under.
	scope *scope
	part  *part
}

func (p *printer) write(text string) {
	if len(p.out) > MaxText {
		p.err = cmp.Or(p.err, errTooLong)
		return
	}
	p.out = append(p.out, text...)
}

func (p *printer) startLine() {
	for range p.indent {
		p.write("  ")
	}
}

func (p *printer) line(text string) {
	p.startLine()
	p.write(text)
	p.write("\n")
}

// notDecoded writes a comment in the place of something, and notes it for the caller.
func (p *printer) notDecoded(what string, cause error) {
	p.line(notDecodedComment(cause))
	p.failures = append(p.failures, fmt.Errorf("%s is not decoded: %w", what, cause))
}

func (p *printer) problem() error {
	switch len(p.failures) {
	case 0:
		return nil
	case 1:
		return p.failures[0]
	}
	return fmt.Errorf("%w (and %d more)", p.failures[0], len(p.failures)-1)
}

func (p *printer) finish() []byte {
	if p.hasHashes {
		p.write("\n// Names that start with 0x are hashes. The game's global.utoc and global.ucas hold their text.\n")
	}
	return p.out
}

// Heading returns the name of the class, function, event or other part that a
// line of a Document starts, and "" for any other line.
func Heading(line string) string {
	if strings.HasPrefix(line, " ") {
		return ""
	}
	match := heading.FindStringSubmatch(line)
	if match == nil {
		return ""
	}
	return match[1]
}

var heading = regexp.MustCompile("^(?:[a-z]+ )*?(?:class|interface|function|event|delegate|shared|unreached) ((?:`(?:[^`\\\\]|\\\\.)*`|[^ (])+)")
