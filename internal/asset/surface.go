package asset

import (
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"slices"
)

// A Surface is what the conversion of other packages can see of one.
type Surface struct {
	// Exports is a hash of the names, classes and places of the exports that
	// others may refer to.
	Exports uint64
	// Defines is set if others read its data too: it is a StringTable, or a
	// Blueprint struct, enum or class.
	Defines bool
}

// Surface reads a package's header, and no other package.
func (l *Library) Surface(f File) (s Surface, err error) {
	job := l.NewIsolatedJob()
	p, err := job.Open(f)
	if err != nil {
		return s, err
	}
	hash := fnv.New64a()
	fmt.Fprintf(hash, "%q\n", p.Name)
	for i := range p.Exports {
		e := &p.Exports[i]
		if e.Flags&ObjectPublic == 0 && e.Outer != 0 {
			continue
		}
		class := job.Object(p, e.Class)
		fmt.Fprintf(hash, "%d %q %q %x\n", i, job.Object(p, int32(i+1)).Path(), class.Path(), e.Hash)
		kind, _ := job.TableKind(p, i)
		// A class comes with its defaults, which show even where its own class has no name.
		s.Defines = s.Defines || kind == StringTable || e.Flags&ObjectClassDefault != 0 ||
			slices.Contains([]string{"UserDefinedStruct", "UserDefinedEnum", blueprintClass.Name}, class.Name)
	}
	s.Exports = hash.Sum64()
	return s, nil
}

// Linkage returns a hash of what container headers add to references: the
// redirects, and the import lists of 5.0 to 5.2. Two are comparable if made
// with one seed.
func (l *Library) Linkage(seed maphash.Seed) (sum uint64) {
	listed, redirected := map[uint64]bool{}, map[uint64]bool{}
	for _, s := range l.stores() {
		for _, p := range s.packages {
			if imports, _ := s.imports(p.id); !listed[p.id] && len(imports) > 0 {
				sum += maphash.Comparable(seed, [2]uint64{p.id, maphash.Bytes(seed, imports)})
			}
			listed[p.id] = true
		}
		for from, to := range s.redirects {
			if !redirected[from] {
				sum += maphash.Comparable(seed, [2]uint64{from, to})
			}
			redirected[from] = true
		}
	}
	return sum
}
