package asset

import (
	"errors"
	"path"
	"slices"
	"strings"
)

// firstUnversionedProperties is the release that brought properties without tags.
const firstUnversionedProperties Release = 425

func parseLegacy(p *Package, h *head, hint Release) error {
	readings, err := legacyReadings(h)
	if err != nil {
		return err
	}
	var firstErr error
	for i := range readings {
		s := &readings[i]
		if s.fit < readings[0].fit {
			break // the header is damaged, and a worse reading would only hide that
		}
		if err = s.readTables(p, h); IsReadError(err) {
			return err
		} else if err == nil {
			s.describe(p, readings[i+1:], hint)
			return nil
		} else if firstErr == nil {
			firstErr = err
		}
	}
	if readings[0].tooOld && errors.Is(firstErr, ErrMalformed) {
		return errTooOld
	}
	return firstErr
}

func (s *legacySummary) describe(p *Package, others []legacySummary, hint Release) {
	possible := s.releases
	for i := range others {
		if s.sameAs(&others[i]) {
			possible = append(possible, others[i].releases...)
		}
	}
	p.Flags, p.Stamp, p.headerSize = s.flags, s.stamp, int(s.size)
	p.bulkStart = s.bulkStart
	if p.Unversioned() && possible[0] >= firstUnversionedProperties {
		possible = common(possible, releaseRange(firstUnversionedProperties, newestRelease))
	}
	if !slices.Contains(possible, hint) {
		hint = s.savedBy
	}
	p.setReleases(possible, hint)
	if p.Name = s.ownName(); p.Name == "" {
		p.Name = nameOfPath(p.File.Path, p.Names)
	}
	// A header that holds its exports itself ignores a stray .uexp.
	main := p.File.Main
	if more := p.File.Exports; more != nil && slices.ContainsFunc(p.Exports, func(e Export) bool { return e.Offset+e.Size > main.Size() }) {
		p.data = Concat(Range{main, 0, s.size}, Range{more, 0, more.Size()})
	}
}

func (s *legacySummary) readTables(p *Package, h *head) error {
	if s.compressed {
		return unsupported("it is compressed as a whole, as only early engines did")
	}
	if err := checkCounts(s.imports.count, s.exports.count); err != nil {
		return err
	}
	if err := h.extend(s.size); err != nil {
		return err
	}
	p.weight = 0
	for _, section := range [...]struct {
		name string
		table
		read func(*Package, *Cursor)
	}{{"names", s.names, s.readNames}, {"imports", s.imports, s.readImports}, {"exports", s.exports, s.readExports}, {"soft paths", s.softPaths, s.readSoftPaths}} {
		c := NewCursor(h.data[:s.size], p.Names)
		if section.count > 0 {
			c.SetPos(int(section.offset))
		}
		if section.read(p, &c); errors.Is(c.Err(), ErrUnsupported) {
			return c.Err()
		} else if c.Err() != nil {
			return malformed("in its %s, %v", section.name, c.Err())
		}
	}
	p.readDataResources(h.data[:s.size], s.dataResources)
	return nil
}

func (s *legacySummary) readNames(p *Package, c *Cursor) {
	if s.names.count > min(MaxNames, int64(c.Len()/4)) {
		c.Fail(errNameCount)
		return
	}
	// One pass finds the end, so that plain names can share one allocation.
	start, hashes := *c, s.since(verNameHashes, 4)
	for range s.names.count {
		c.rawString()
		c.Skip(hashes)
	}
	if c.Err() != nil {
		return
	}
	section := start.Sub(c.Pos() - start.Pos())
	text := string(section.Rest())
	p.Names, p.weight = make([]string, s.names.count), len(text)
	for i := range p.Names {
		at := section.Pos() + 4
		if raw := section.rawString(); raw.isASCII() {
			p.Names[i] = text[at:][:len(raw.Data)]
		} else {
			p.Names[i] = raw.String()
		}
		if section.Skip(hashes); len(p.Names[i]) > MaxNameLength {
			c.Fail(errNameLength)
		}
	}
}

func (s *legacySummary) readImports(p *Package, c *Cursor) {
	p.Imports = make([]Import, s.imports.count)
	for i := 0; i < len(p.Imports) && c.Err() == nil; i++ {
		m := Import{ID: NullID, ClassPackage: c.FName(), Class: c.FName(), Outer: c.I32(), Name: c.FName()}
		if s.importNamesPackage() {
			c.Skip(8)
		}
		if s.Number >= VerOptionalImports {
			c.Bool32()
		}
		if err := p.hold(m.ClassPackage, m.Class, m.Name); err != nil {
			c.Fail(err)
		}
		p.Imports[i] = m
	}
}

var errExportPlace = errors.New("an offset or size is impossible")

func (s *legacySummary) readExports(p *Package, c *Cursor) {
	p.Exports = make([]Export, s.exports.count)
	for i := 0; i < len(p.Exports) && c.Err() == nil; i++ {
		end := c.Pos() + int(s.exportSize())
		e := Export{Class: c.I32(), Super: c.I32()}
		if s.Number >= verTemplate {
			e.Template = c.I32()
		}
		e.Outer, e.Name, e.Flags = c.I32(), c.FName(), c.U32()
		if s.Number >= verWideExportSizes {
			e.Size, e.Offset = c.I64(), c.I64()
		} else {
			e.Size, e.Offset = int64(c.I32()), int64(c.I32())
		}
		for range 3 {
			c.Bool32()
		}
		if uint64(e.Size) > maxExportEnd || uint64(e.Offset) > maxExportEnd || e.Size > 0 && e.Offset < s.size {
			c.Fail(errExportPlace)
		}
		if err := p.hold(e.Name); err != nil {
			c.Fail(err)
		}
		c.SetPos(end)
		p.Exports[i] = e
	}
}

// readSoftPaths gives up quietly on a table that it cannot read, as only the
// values that index it are then lost.
func (s *legacySummary) readSoftPaths(p *Package, section *Cursor) {
	const leastSize = 20
	c := *section
	if p.SoftPaths = nil; !s.editor() || s.softPaths.count > int64(c.Len()/leastSize) {
		return
	}
	paths := make([]string, s.softPaths.count)
	for i := range paths {
		packageName, asset := c.FName(), c.FName()
		sub := c
		inner := sub.FString()
		if sub.Err() == nil {
			c.SetPos(sub.Pos())
		} else {
			inner = string(c.Array(1)) // from 5.6: UTF-8 with no NUL
		}
		if packageName != "None" {
			paths[i] = packageName
		}
		if asset != "None" {
			paths[i] += "." + asset
		}
		if inner != "" {
			paths[i] += ":" + inner
		}
		if c.Err() != nil || p.hold(paths[i]) != nil {
			return
		}
	}
	p.SoftPaths = paths
}

// nameOfPath names a package whose summary does not. Its name table nearly
// always holds the name, which settles what the path leaves open.
func nameOfPath(file string, names []string) string {
	stem := "/" + strings.TrimSuffix(file, path.Ext(file))
	root, tail := "Game", "/"+leaf(stem)
	parts := strings.Split(stem, "/")
	if i := slices.IndexFunc(parts, func(part string) bool { return strings.EqualFold(part, "Content") }); i > 0 && i < len(parts)-1 {
		tail = "/" + strings.Join(parts[i+1:], "/")
		inPlugin := slices.ContainsFunc(parts[:i-1], func(part string) bool { return strings.EqualFold(part, "Plugins") })
		if inPlugin || strings.EqualFold(parts[i-1], "Engine") {
			root = parts[i-1]
		}
	}
	likeliest, other := "/"+root+tail, ""
	for _, name := range names {
		switch {
		case len(name) <= len(tail) || name[0] != '/' || !strings.EqualFold(name[len(name)-len(tail):], tail):
		case strings.EqualFold(name, likeliest):
			return name
		case other == "" && !strings.HasPrefix(name, scriptPrefix):
			other = name
		}
	}
	if other != "" {
		return other
	}
	return likeliest
}
