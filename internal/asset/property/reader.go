package property

import (
	"errors"
	"fmt"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// Limits on decoding, all far above what games ship.
const (
	// MaxDepth bounds the nesting of values, and so ends cycles in structs.
	MaxDepth = 128
	// MaxValues bounds the values in one row, or in one export that is no table.
	// An array of numbers counts as one.
	MaxValues = 2 << 20
	// MaxArraySlots bounds a fixed-size array.
	MaxArraySlots = 4096
	// MaxExportSize bounds a table, in bytes.
	MaxExportSize = 1 << 30
	// MaxPropertiesSize bounds the properties of any other export, in bytes.
	MaxPropertiesSize = 64 << 20
	// maxLookupCost bounds the work on the Blueprint types and StringTables that
	// one package uses, in the units of a Reader's budget.
	maxLookupCost = 256 << 20
)

// Options are what a Reader needs besides packages.
type Options struct {
	// Mappings is called only when they are needed. It may return nil.
	Mappings func() *schema.Mappings
	// Translate, if set, returns the text to show for a namespace and key.
	Translate func(namespace, key string) (string, bool)
	// Warn is told of a StringTable or Blueprint type that is there but cannot be read.
	Warn func(error)
	// Texts, if set, spares decoding a StringTable again for each package that uses it.
	Texts *TextCache
}

// A session is what the readers of one conversion share.
type session struct {
	Options
	job *asset.Job
	// root is the package being converted, which may not be the copy that wins.
	root    *asset.Package
	games   []game
	natives map[string]native
	layouts map[typeName]layout
	enums   map[typeName]*enum
	tables  map[string]*sourceTexts
	// blueprints are the packages of the Blueprint types found so far, by type
	// name in lower case, and searched the packages whose imports gave them.
	blueprints map[string]string
	searched   map[uint64]bool
	// lookupBudget is spent on other exports, and lookupDepth counts those open.
	lookupBudget, lookupDepth int
}

// A Reader decodes the exports of one package. It is not safe for concurrent use.
type Reader struct {
	*session
	pkg        *asset.Package
	references map[int32]*reference
	budget     int
	// hasRows holds the verdicts of HasRows.
	hasRows map[int]bool
	// countsFrames is the verdict of timeRange, once it has one.
	countsFrames *bool
}

// NewReader reads pkg. Its budget is roughly the bytes that the values may take
// as text; failed trials spend it too, so it bounds time as well as memory.
func NewReader(job *asset.Job, pkg *asset.Package, budget int, options Options) *Reader {
	s := &session{
		Options:      options,
		job:          job,
		root:         pkg,
		games:        gamesOf(pkg),
		natives:      map[string]native{},
		layouts:      map[typeName]layout{},
		enums:        map[typeName]*enum{},
		tables:       map[string]*sourceTexts{},
		blueprints:   map[string]string{},
		searched:     map[uint64]bool{},
		lookupBudget: maxLookupCost,
	}
	return s.reader(pkg, budget)
}

func (s *session) reader(pkg *asset.Package, budget int) *Reader {
	return &Reader{session: s, pkg: pkg, references: map[int32]*reference{}, hasRows: map[int]bool{}, budget: budget}
}

// A reference is a package index, resolved.
type reference struct {
	node value.Node
	// asType is for use where the target is a struct, class or enum. It has no
	// name if the target is null or unresolved.
	asType schema.Type
}

func (r *Reader) reference(index int32) *reference {
	ref := r.references[index]
	if ref != nil {
		return ref
	}
	ref = &reference{asType: schema.Type{Kind: schema.Struct}}
	switch object := r.job.Object(r.pkg, index); {
	case object.Unresolved:
		ref.node = value.Node{Kind: value.Unresolved, Text: object.Path()}
	case !object.IsNull():
		ref.node = value.Node{Kind: value.Object, Text: object.Path(), Bits: uint64(index)}
		ref.asType.Name, ref.asType.Package = object.Name, object.Package()
	}
	r.references[index] = ref
	return ref
}

// Reference returns the value of a package index. The caller must not change it.
func (r *Reader) Reference(index int32) *value.Node { return &r.reference(index).node }

// A Target is what a reference leads to.
type Target struct {
	Object, Class asset.Object
	// Export is its number within its package: -1 if it has none, or that is absent.
	Export int
}

// Describe follows a reference.
func (r *Reader) Describe(index int32) Target {
	_, export, found := r.job.Locate(r.pkg, index)
	if !found {
		export = -1
	}
	return Target{r.job.Object(r.pkg, index), r.job.Class(r.pkg, index), export}
}

// lookUp decodes an export that another one depends on.
func (s *session) lookUp(pkg *asset.Package, export int, body body) (*Export, error) {
	if s.lookupDepth >= schema.MaxAncestors {
		return nil, errTooDeep
	}
	s.lookupDepth++
	granted := s.lookupBudget
	r := s.reader(pkg, granted)
	e, err := r.read(export, pkg.Exports[export].Size, body)
	s.lookupBudget -= granted - r.budget
	s.lookupDepth--
	return e, err
}

// find returns an export of any package: the top-level one of a name, or else a
// struct inside a class, as an animation Blueprint has.
func (s *session) find(packageName, name string) (pkg *asset.Package, export int, err error) {
	pkg = s.root
	if !strings.EqualFold(packageName, pkg.Name) {
		if pkg, err = s.job.OpenByName(packageName); err != nil {
			return nil, 0, err
		}
	}
	if export, found := pkg.FindExport(name); found {
		return pkg, export, nil
	}
	for i := range pkg.Exports {
		if e := &pkg.Exports[i]; strings.EqualFold(e.Name, name) && e.Outer > 0 && pkg.Exports[e.Outer-1].TopLevel() {
			if class := s.job.Object(pkg, e.Class); class.Unresolved || strings.HasSuffix(class.Name, "Struct") {
				return pkg, i, nil
			}
		}
	}
	return nil, 0, errors.New("its package does not hold it")
}

// lookUpByName is lookUp for what find returns.
func (s *session) lookUpByName(packageName, name string, body body) (*Export, error) {
	pkg, export, err := s.find(packageName, name)
	if err != nil {
		return nil, err
	}
	return s.lookUp(pkg, export, body)
}

// doWithout reports a failed lookup that costs only some text.
func (s *session) doWithout(name, consequence string, err error) {
	if !errors.Is(err, asset.ErrAbsent) {
		s.Warn(fmt.Errorf("%s: cannot be read, so %s: %w", name, consequence, err))
	}
}
