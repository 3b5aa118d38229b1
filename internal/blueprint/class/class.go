package class

import (
	"fmt"
	"io"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/blueprint/bytecode"
)

// Limits on one package, all far above what games ship.
const (
	// maxBytes bounds the classes, functions and fields together.
	maxBytes = 64 << 20
	// maxNodes bounds the expressions and fields together.
	maxNodes = 2 << 20
	// maxTypeDepth bounds containers within containers, and so ends cycles.
	maxTypeDepth = 8
	// maxStarts bounds the positions at which a class's layout is tried.
	maxStarts = 64
)

// A Class is a class export.
type Class struct {
	Name string
	// Export, Parent, Interfaces and Defaults, the default object, are package indexes.
	Export, Parent, Defaults int32
	Interfaces               []int32
	Flags                    uint32
	Variables                []Field
	Functions                []*Function
	// Err, if set, says why only Name, Export, Parent and Functions are known.
	Err error
}

// A Function is a function, an event or the signature of a dispatcher.
type Function struct {
	Name string
	// Export and Overrides are package indexes.
	Export, Overrides int32
	Flags             uint32
	// Fields are the parameters, in order, and the locals.
	Fields               []Field
	MemorySize, DiskSize int
	Script               []bytecode.Statement
	// HasSignature is set if Flags and Fields are known.
	HasSignature bool
	// Err, if set, says why there is no Script.
	Err error
}

// A Field is a variable, a parameter or a local.
type Field struct {
	Name string
	Type *Type
	// Count is more than 1 for an array of fixed size.
	Count int
	Flags uint64
	// Callback is the function that runs when a new value is replicated, or "".
	Callback string
}

// A Type is the type of a field.
type Type struct {
	Kind schema.Kind
	// Target is the package index of the class, struct, enum or signature, or 0.
	Target int32
	// Key is the type of a map's keys, and Item that of a container's values or
	// an enum's underlying type.
	Key, Item *Type
}

// Find returns the numbers of the exports that are Blueprint classes. It reads
// no export's data.
func Find(job *asset.Job, pkg *asset.Package) []int {
	var found []int
	for i := range pkg.Exports {
		e := &pkg.Exports[i]
		if e.Outer != 0 || !strings.HasSuffix(e.Name, "_C") || e.Flags&asset.ObjectClassDefault != 0 {
			continue
		}
		// A game's own kind of class has only a hash if the global container is absent.
		kind := job.Object(pkg, e.Class)
		if strings.HasSuffix(kind.Name, "GeneratedClass") || kind.Unresolved && e.Super != 0 {
			found = append(found, i)
		}
	}
	return found
}

// Read reads every class of a package. A class or function that does not decode
// has its Err set; Read itself fails only if bytes are missing or too many.
func Read(job *asset.Job, pkg *asset.Package) ([]*Class, error) {
	p := &source{job: job, pkg: pkg, data: map[int][]byte{}, functions: map[int32][]int{}}
	classes := Find(job, pkg)
	for i := range pkg.Exports {
		e := &pkg.Exports[i]
		if e.Outer > 0 && e.Class < 0 && p.nameOf(e.Class) == "Function" {
			p.functions[e.Outer] = append(p.functions[e.Outer], i)
		}
	}
	var best []*Class
	fewest := 0
	for _, candidate := range readingsOf(pkg) {
		read, failures := p.readAll(classes, candidate)
		if p.err != nil {
			return nil, p.err
		}
		if best == nil || failures < fewest {
			best = read
			fewest = failures
		}
		if fewest == 0 {
			break
		}
	}
	return best, nil
}

// A source is a package, with what all readings of it share.
type source struct {
	job *asset.Job
	pkg *asset.Package
	// functions holds export numbers by the package index of their class.
	functions map[int32][]int
	data      map[int][]byte
	loaded    int64
	// err is the first failure to get an export's bytes.
	err error
}

func (p *source) nameOf(index int32) string {
	object := p.job.Object(p.pkg, index)
	if object.Unresolved {
		return object.Path()
	}
	return object.Name
}

// open returns a cursor over an export, which is empty if that cannot be read.
func (p *source) open(export int) asset.Cursor {
	data, loaded := p.data[export]
	if !loaded && p.err == nil {
		data, p.err = p.load(export)
		p.data[export] = data
	}
	return asset.NewCursor(data, p.pkg.Names)
}

func (p *source) load(export int) ([]byte, error) {
	if err := p.pkg.CheckData(export); err != nil {
		return nil, err
	}
	size := p.pkg.Exports[export].Size
	p.loaded += size
	if p.loaded > maxBytes {
		return nil, fmt.Errorf("%w: its classes and functions are past the limit of %d bytes", asset.ErrUnsupported, maxBytes)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(p.pkg.ExportData(export), data); err != nil {
		return nil, &asset.ReadError{Err: err}
	}
	return data, nil
}

// readAll reads classes in one way, and counts the parts that do not decode.
func (p *source) readAll(exports []int, candidate reading) (classes []*Class, failures int) {
	r := &reader{source: p, reading: candidate}
	r.scripts = bytecode.Decoder{Format: candidate.Format, Package: p.pkg, NameOf: p.nameOf, Budget: maxNodes}
	for _, export := range exports {
		c := r.class(export)
		classes = append(classes, c)
		if c.Err != nil {
			failures++
		}
		for _, function := range p.functions[c.Export] {
			f := r.function(function)
			c.Functions = append(c.Functions, f)
			if f.Err != nil {
				failures++
			}
			if !f.HasSignature {
				failures++
			}
		}
	}
	if r.scripts.Budget < 0 && p.err == nil {
		p.err = fmt.Errorf("%w: it has more than the limit of %d expressions and fields", asset.ErrUnsupported, maxNodes)
	}
	return classes, failures
}
