package diff

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/uefs/uefs/internal/tree"
)

// compareAsset makes one entry of an asset's stored files and its document, and
// returns whether there was one to make.
func (c *comparison) compareAsset() (reported bool) {
	document, covered := c.document, c.scope.covers(c.name(c.head))
	ownSelected := slices.ContainsFunc(c.own, func(e *entry) bool { return c.scope.selects(e.path) })
	if selected := c.scope.selects(document.path); !selected && !ownSelected && (!covered || !c.scope.selects(c.path(c.head))) {
		return false
	}
	hasBytes := covered && c.head.has(Old) && c.head.has(New)
	if !hasBytes {
		// Files that came or went without their document have lines of their own.
		with := func(e *entry) bool { return !e.inBoth() && !document.inBoth() && e.only() == document.only() }
		c.compareFiles(slices.DeleteFunc(slices.Clone(c.own), with))
		c.own = slices.DeleteFunc(c.own, func(e *entry) bool { return !with(e) })
	}
	parts, err := c.differing(c.own)
	if err != nil {
		c.add(File{Path: document.path, Status: NotCompared, Err: err})
		return true
	}
	if !document.inBoth() && !c.head.has(document.only().other()) {
		f := c.oneSided(document)
		f.Parts = parts
		c.add(f)
		return true
	}
	if hasBytes && len(parts) == 0 && !c.reconvert {
		return false
	}

	f := File{Path: document.path, Status: Changed, Parts: parts}
	found, err := c.compareDocuments(len(parts) > 0)
	_, undecoded := errors.AsType[undecodedError](err)
	switch {
	case undecoded && hasBytes && len(parts) == 0:
		c.record(func(r *Report) { r.Undecoded = append(r.Undecoded, f.Path) })
		return false
	case undecoded && hasBytes:
		f.Notes = []string{fmt.Sprintf("compared by its bytes: %v", err)}
	case err != nil:
		f = File{Path: f.Path, Status: NotCompared, Err: err}
	case found.differs() || len(parts) > 0 && ownSelected:
		if len(parts) > 0 {
			f.Exports, found.hasNative = c.nativeChanges()
		}
		found.describe(&f)
	default:
		return false
	}
	if c.isMedia {
		f.noteParts()
	}
	c.add(f)
	return true
}

// compareDocuments trusts extracted JSON, as its mappings may be gone. It turns to
// the packages beside it if that JSON holds no table, or misses an edit of theirs.
func (c *comparison) compareDocuments(bytesDiffer bool) (finding, error) {
	found, err := c.compareValues(c.document)
	_, undecoded := errors.AsType[undecodedError](err)
	if suspect := undecoded || err == nil && bytesDiffer && !found.differs(); !suspect || c.document.fresh == [2]tree.Node{} {
		return found, err
	}
	anew := *c.document
	for _, side := range sides {
		anew.nodes[side] = cmp.Or(anew.fresh[side], anew.nodes[side])
	}
	if again, err := c.compareValues(&anew); err == nil {
		return again, nil
	}
	return found, err
}

// differing returns the paths of the entries that are not the same on both sides.
func (c *comparison) differing(entries []*entry) (paths []string, err error) {
	for _, e := range entries {
		same := false
		if e.inBoth() {
			if same, err = c.sameBytes(e); err != nil {
				return nil, err
			}
		}
		if !same {
			paths = append(paths, e.path)
		}
	}
	return paths, nil
}
