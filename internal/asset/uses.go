package asset

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// maxSearchedData bounds the bytes of a package's exports that are searched for soft
	// references, and shallowSearch those where its names hint at none.
	maxSearchedData = 16 << 20
	shallowSearch   = 64 << 10

	// From firstNamedSoftPaths a soft path is a name and not a string, and from
	// firstSplitSoftPaths it is two: the package's and the asset's.
	firstNamedSoftPaths Release = 418
	firstSplitSoftPaths Release = 501

	// softConstant starts a soft path in bytecode: that token, and then a string's.
	softConstant = "\x67\x1F"
)

// A Use is one package's reference to another of a game's content.
type Use struct {
	ID uint64
	// Name is empty for an import that a UE4 zen header gives only by its id.
	Name string
	// Doubtful marks a name that only looks like a package's.
	Doubtful bool
}

func useOf(name string) Use { return Use{ID: PackageID(name), Name: name} }

// isContentPackage rules out modules, and text that only starts with a slash.
func isContentPackage(name string) bool {
	return isContent(name) && strings.Count(name, "/") >= 2 && !strings.HasSuffix(name, "/") && !strings.ContainsAny(name, " :")
}

// HardUses returns the packages that one imports. From 5.0 to 5.2 only the
// container's header lists them, and known is then false unless there are none.
func (p *Package) HardUses() (uses []Use, known bool) {
	if p.Zen == nil {
		for _, i := range p.Imports {
			if i.Outer == 0 && isContent(i.Name) {
				uses = append(uses, useOf(i.Name))
			}
		}
		return uses, true
	}
	for _, name := range p.Zen.packageNames {
		uses = append(uses, useOf(name))
	}
	if len(p.Zen.packageIDs) > 0 {
		uses = p.graphUses()
	}
	return uses, p.Layout != Zen50 || !slices.ContainsFunc(p.Imports, func(i Import) bool { return i.ID.kind() == idPackage })
}

// graphUses names the ids in a UE4 zen header. Those also cover each translation of an
// import, which the package does not name, and which are left out if it names the rest.
func (p *Package) graphUses() (uses []Use) {
	byID := p.packageNames(0)
	if slices.ContainsFunc(p.Zen.packageIDs, func(id uint64) bool { return byID[id] == "" }) {
		byID = p.PackageNames()
	}
	named := map[string]bool{withoutNumber(p.Name): true, withoutNumber(p.Zen.SourceName): true}
	for _, id := range p.Zen.packageIDs {
		uses = append(uses, Use{ID: id, Name: byID[id]})
		named[withoutNumber(byID[id])] = true
	}
	isNameless := func(use Use) bool { return use.Name == "" }
	isLeftOver := func(name string) bool { return isBareName(name) && !named[withoutNumber(name)] }
	if slices.ContainsFunc(p.Names, isLeftOver) || !slices.ContainsFunc(uses, func(use Use) bool { return !isNameless(use) }) {
		return uses
	}
	return slices.DeleteFunc(uses, isNameless)
}

func isBareName(name string) bool { return isContentPackage(name) && !strings.Contains(name, ".") }

// PackageNames returns, by id, what a package's names may call other packages. A name
// such as /Game/X_2 is stored without its number, so the low numbers are tried.
func (p *Package) PackageNames() map[uint64]string {
	const numbersTried = 128
	return p.packageNames(numbersTried)
}

func (p *Package) packageNames(numbersTried uint32) map[uint64]string {
	const maxTrials = 1 << 18
	byID := map[uint64]string{}
	for _, name := range p.Names {
		name, _, _ = strings.Cut(name, ".")
		if !isContent(name) {
			continue
		}
		byID[PackageID(name)] = name
		for number := uint32(1); number <= numbersTried && len(byID) < maxTrials; number++ {
			byID[PackageID(numbered(name, number))] = numbered(name, number)
		}
	}
	return byID
}

// SoftUses returns the packages whose paths a package holds. Some may be among its
// HardUses too, and some repeated. It fails only if bytes cannot be read.
func (p *Package) SoftUses() ([]Use, error) {
	s := softSearch{p: p, bare: map[uint32]*bareName{}, added: map[string]bool{p.Name: true}}
	for _, path := range p.SoftPaths {
		s.addPath(path)
	}
	limit := s.sortNames()
	isOld := slices.Min(p.Releases) < firstNamedSoftPaths
	isBlueprint := slices.ContainsFunc(p.Exports, func(e Export) bool { return strings.HasSuffix(e.Name, classSuffix) })
	isSplit := slices.Max(p.Releases) >= firstSplitSoftPaths && len(s.bare) > 0
	if isOld || isBlueprint {
		limit = maxSearchedData
	}
	var data []byte
	whole := false
	if isOld || isBlueprint || isSplit {
		var err error
		data, whole, err = p.searchedData(limit)
		if err != nil {
			return nil, err
		}
		s.findStrings(data, isOld)
	}
	if isSplit {
		s.findPairs(data)
	}
	for index, name := range p.Names {
		bare := s.bare[uint32(index)]
		isOnlyAStem := bare != nil && (bare.numbered || isSplit && whole && !bare.inData)
		if bare != nil && !bare.explained && !isOnlyAStem {
			s.add(name, true)
		}
	}
	return s.uses, nil
}

type softSearch struct {
	p *Package
	// bare holds, by their index, the names that are like a package's and no more.
	bare  map[uint32]*bareName
	added map[string]bool
	uses  []Use
}

type bareName struct {
	// explained is set if the package's own name or an import accounts for it.
	explained bool
	// inData is set if the exports hold it with no number, and numbered if they hold a
	// soft path that gives it one.
	inData, numbered bool
}

func (s *softSearch) addPath(path string) {
	name, _, _ := strings.Cut(path, ".")
	s.add(name, false)
}

func (s *softSearch) add(name string, doubtful bool) {
	if isContentPackage(name) && !s.added[name] {
		s.added[name] = true
		s.uses = append(s.uses, Use{ID: PackageID(name), Name: name, Doubtful: doubtful})
	}
}

// sortNames takes the names that are whole paths, and notes the bare ones. It returns
// how much of the data those are worth searching.
func (s *softSearch) sortNames() (limit int64) {
	explained := map[string]bool{}
	hard, _ := s.p.HardUses()
	for _, use := range append(hard, useOf(s.p.Name)) {
		explained[use.Name] = true
		explained[withoutNumber(use.Name)] = true
	}
	limit = shallowSearch
	for index, name := range s.p.Names {
		if strings.Contains(name, ".") {
			s.addPath(name)
		} else if isContentPackage(name) {
			bare := &bareName{explained: explained[name]}
			s.bare[uint32(index)] = bare
			if !bare.explained {
				limit = maxSearchedData
			}
		}
	}
	return limit
}

func withoutNumber(name string) string {
	stem, cut := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "_")
	if !cut {
		return name
	}
	return stem
}

// searchedData returns the start of the exports' bytes, and whether that is all of them.
func (p *Package) searchedData(limit int64) (data []byte, whole bool, err error) {
	start := int64(p.headerSize)
	end := start
	for i, e := range p.Exports {
		if err := p.CheckData(i); err != nil {
			return nil, false, err
		}
		end = max(end, e.Offset+e.Size)
	}
	data = make([]byte, min(end-start, limit))
	if len(data) > 0 {
		err = ReadFull(p.data, data, start)
	}
	return data, end-start <= limit, err
}

// findPairs looks for a bare name that is followed by its asset's. Only there is the
// number of a name such as /Game/X_2.
func (s *softSearch) findPairs(data []byte) {
	byIndex := make([]*bareName, len(s.p.Names))
	for index, bare := range s.bare {
		byIndex[index] = bare
	}
	for at := 0; at+8 <= len(data); at++ {
		index := le.Uint32(data[at:])
		if uint64(index) >= uint64(len(byIndex)) || byIndex[index] == nil {
			continue
		}
		bare := byIndex[index]
		number := le.Uint32(data[at+4:])
		bare.inData = bare.inData || number == 0
		if at+20 > len(data) || !s.namesAssetOf(data[at+8:], s.p.Names[index], number) || !startsWithSubPath(data[at+16:]) {
			continue
		}
		bare.numbered = bare.numbered || number > 0
		// Small integers can fall into this shape, so it proves nothing of a name that has another cause.
		s.add(numbered(s.p.Names[index], number), bare.explained)
	}
}

// startsWithSubPath reports whether data starts with the string that ends a soft path.
func startsWithSubPath(data []byte) bool {
	length := le.Uint32(data)
	if length > MaxNameLength || int(length) > len(data)-4 {
		return false
	}
	text := bytes.TrimSuffix(data[4:4+length], []byte{0})
	return !bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' })
}

// namesAssetOf reports whether data starts with the name of a package's asset or class.
func (s *softSearch) namesAssetOf(data []byte, stem string, number uint32) bool {
	index := le.Uint32(data)
	if uint64(index) >= uint64(len(s.p.Names)) {
		return false
	}
	name, own := s.p.Names[index], le.Uint32(data[4:])
	if own == number && strings.EqualFold(name, leaf(stem)) {
		return true
	}
	class, isClass := strings.CutSuffix(name, classSuffix)
	return isClass && own == 0 && strings.EqualFold(class, numbered(leaf(stem), number))
}

// findStrings takes the soft paths of bytecode and, in an old package, every string
// that is an object's path.
func (s *softSearch) findStrings(data []byte, isOld bool) {
	for at := 4; at < len(data); at++ {
		next := bytes.IndexByte(data[at:], '/')
		if next < 0 {
			return
		}
		at += next
		counted := le.Uint32(data[at-4:])
		isConstant := string(data[at-2:at]) == softConstant
		if !isConstant && (!isOld || counted > MaxNameLength) {
			continue
		}
		text, _, ends := bytes.Cut(data[at:min(len(data), at+MaxNameLength)], []byte{0})
		if ends && (isConstant || int(counted) == len(text)+1) && isASCII(text) && bytes.IndexByte(text, '.') > 0 {
			s.addPath(string(text))
		}
		at += len(text)
	}
}
