package asset

// The two steps of loading an export.
const (
	commandCreate    = 0
	commandSerialise = 1
)

// A Wait says which step of a dependency must come before which step of an
// export. The values are in the order of a legacy header's lists.
type Wait uint8

// The four kinds of wait.
const (
	SerialiseBeforeSerialise Wait = iota
	CreateBeforeSerialise
	SerialiseBeforeCreate
	CreateBeforeCreate
	Waits = iota
)

func waitOf(dependency, export uint32) Wait {
	wait := SerialiseBeforeSerialise
	if dependency == commandCreate {
		wait = CreateBeforeSerialise
	}
	if export == commandCreate {
		wait += SerialiseBeforeCreate
	}
	return wait
}

// A Dependency makes an export wait for the object at a package index.
type Dependency struct {
	Export, On int32
	Wait       Wait
}

// Dependencies returns those that a zen header records. UE4 records none, and
// 5.0 to 5.2 only those on other packages.
func (p *Package) Dependencies() ([]Dependency, error) {
	var (
		list []Dependency
		err  error
	)
	switch p.Layout {
	case Zen50:
		list, err = p.Zen.outerArcs()
	case Zen53, Zen56:
		list, err = p.Zen.dependencyLists(len(p.Exports))
	}
	if err != nil {
		return nil, malformed("in its dependencies, %v", err)
	}
	for _, d := range list {
		if d.On == 0 || !p.InRange(d.On) || uint32(d.Export) >= uint32(len(p.Exports)) {
			return nil, malformed("it depends on an object that is not in the package")
		}
	}
	return list, nil
}

// LoadOrder returns the load order that headers up to 5.2 record in place of
// the true dependencies, as a chain in which each step waits for the last.
func (p *Package) LoadOrder() (chain []Dependency) {
	order := p.Zen.order
	for ; len(order) >= 16; order = order[8:] {
		before, after := le.Uint32(order), le.Uint32(order[8:])
		if before != after && max(before, after) < uint32(len(p.Exports)) {
			chain = append(chain, Dependency{Export: int32(after), On: int32(before + 1), Wait: waitOf(le.Uint32(order[4:]), le.Uint32(order[12:]))})
		}
	}
	return chain
}

// FirstSerialised returns the export whose data comes first, or -1.
func (p *Package) FirstSerialised() int {
	first := -1
	for i := range p.Exports {
		if first < 0 || p.Exports[i].Offset < p.Exports[first].Offset {
			first = i
		}
	}
	return first
}

func (z *Zen) dependencyLists(exports int) ([]Dependency, error) {
	headers := NewCursor(z.header[z.graph:z.dependencies], nil)
	entries := NewCursor(z.header[z.dependencies:z.importedNames], nil)
	list := make([]Dependency, 0, entries.Len()/4)
	for export := range int32(exports) {
		first := int(headers.I32())
		for i := range Waits {
			count := int(headers.U32())
			if count == 0 {
				continue
			}
			if count > cap(list)-len(list) { // lists that overlap could swell without end
				return nil, errCount
			}
			entries.SetPos(4 * first)
			for range count {
				list = append(list, Dependency{Export: export, On: entries.I32(), Wait: CreateBeforeCreate - Wait(i)})
			}
			first += count
		}
	}
	if headers.Err() != nil {
		return nil, headers.Err()
	}
	return list, entries.Err()
}

// outerArcs gives each arc to the first entry of the bundle that it leads to.
func (z *Zen) outerArcs() ([]Dependency, error) {
	const innerArcSize, outerArcSize = 8, 9
	c := NewCursor(z.header[z.graph:], nil)
	var firsts []int64
	for counted := int64(0); 8*counted < int64(len(z.order)) && c.Err() == nil; counted += int64(c.U32()) {
		c.Skip(8)
		firsts = append(firsts, int64(c.U32()))
	}
	c.Array(innerArcSize)
	var list []Dependency
	for c.Len() >= 4 {
		for range c.Count(outerArcSize) {
			slot, command, bundle := c.I32(), c.U8(), int64(c.U32())
			if slot < 0 || bundle >= int64(len(firsts)) || 8*firsts[bundle]+8 > int64(len(z.order)) {
				return nil, errShort
			}
			entry := z.order[8*firsts[bundle]:]
			list = append(list, Dependency{Export: int32(le.Uint32(entry)), On: -1 - slot, Wait: waitOf(uint32(command), le.Uint32(entry[4:]))})
		}
	}
	return list, c.Err()
}
