package diff

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// compareFiles reports each entry by itself.
func (c *comparison) compareFiles(entries []*entry) {
	for _, e := range entries {
		switch {
		case !c.scope.selects(e.path):
		case !e.inBoth():
			c.add(c.oneSided(e))
		default:
			if f, differs := c.compareFile(e); differs {
				c.add(f)
			}
		}
	}
}

// compareFile also shows the values or lines of a file that has some. Their
// spelling counts only in a file that a game ships, not in one that uefs wrote.
func (c *comparison) compareFile(e *entry) (f File, differs bool) {
	f = File{Path: e.path, Status: Changed, nodes: e.nodes}
	same, err := c.sameBytes(e)
	if err != nil {
		return File{Path: e.path, Status: NotCompared, Err: err}, true
	}
	ours := c.isOurs(e, Old) && c.isOurs(e, New)
	hasValues := tree.HasSuffix(e.path, views.JSONSuffix) || ours && tree.HasSuffix(e.path, views.CSVSuffix)
	switch {
	case same && (!hasValues || !ours):
		return f, false
	case !hasValues:
		return c.withLines(e, f, ours && isBlueprintText(e.path))
	}
	found, err := c.compareValues(e)
	undecoded, isUndecoded := errors.AsType[undecodedError](err)
	switch {
	case err == nil:
		found.describe(&f)
		return f, found.differs() || !ours
	case !isUndecoded, undecoded.standIn && ours && !isAsset(c.name(c.head)):
		return File{Path: e.path, Status: NotCompared, Err: err}, true
	}
	f.Notes = []string{fmt.Sprintf("compared by its bytes: %v", err)}
	if same || ours {
		return f, !same
	}
	return c.withLines(e, f, false) // such as JSON with comments
}

// withLines finishes the report of a file whose bytes differ. With onlyLines
// set, it differs only if a line does.
func (c *comparison) withLines(e *entry, f File, onlyLines bool) (File, bool) {
	isText, err := c.compareLines(e, &f)
	if err != nil {
		return File{Path: e.path, Status: NotCompared, Err: err}, true
	}
	return f, !onlyLines || !isText || len(f.Lines) > 0
}

func (c *comparison) isOurs(e *entry, side Side) bool {
	return e.nodes[side].IsGenerated() || c.games[side].Extracted != nil
}

func (c *comparison) oneSided(e *entry) File {
	side, lacking := e.only(), e.only().other()
	container, _ := c.games[side].Tree.Container(e.nodes[side])
	if err := cmp.Or(c.gaps.hides(lacking, e.path, container), c.gaps.hides(lacking, c.path(c.head), container)); err != nil {
		return File{Path: e.path, Status: NotCompared, Err: err}
	}
	f := File{Path: e.path, Status: [...]Status{Old: Removed, New: Added}[side], nodes: e.nodes}
	if name := c.gaps.unmatched[lacking]; name != "" {
		f.Notes = []string{fmt.Sprintf("%s may have it in %s, which did not open in full", lacking, name)}
	}
	if c.games[lacking].Extracted != nil && c.dirs[c.head.dir].on[lacking] == (tree.Stored{}) {
		c.record(func(r *Report) { r.Elsewhere++ })
	}
	return f
}
