package diff

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/tree"
)

// gaps keeps a file from being called added or removed when the other side may
// have it in a container that did not open, or only in part.
type gaps struct {
	// failed holds each side's gaps by the container's own name, and by path.
	failed [2]map[string]*tree.Gap
	// unmatched names a gap that has no namesake on the other side, so that any
	// file might have moved there.
	unmatched [2]string
}

func containerKey(name string) string { return tree.Fold(path.Base(name)) }

func (g *gaps) init(games [2]*Build) (all []Gap) {
	for _, side := range sides {
		g.failed[side] = map[string]*tree.Gap{}
		for _, gap := range games[side].Gaps {
			all = append(all, Gap{side, gap})
			isNamesake := func(c *install.Container) bool { return containerKey(c.Name) == containerKey(gap.Container) }
			if !slices.ContainsFunc(games[side].Containers, isNamesake) { // a loose file or a folder
				g.failed[side]["/"+tree.Fold(gap.Container)] = &gap
				continue
			}
			g.failed[side][containerKey(gap.Container)] = &gap
			if !slices.ContainsFunc(games[side.other()].Containers, isNamesake) {
				g.unmatched[side] = gap.Container
			}
		}
	}
	return all
}

// hides returns why a side cannot be said to have, or to lack, the file that
// the other side has in a container.
func (g *gaps) hides(side Side, file, container string) error {
	if len(g.failed[side]) == 0 {
		return nil
	}
	gap := g.failed[side][containerKey(container)]
	if g.failed[side.other()][containerKey(container)] != nil {
		gap = nil // two containers share the name
	}
	for path := "/" + tree.Fold(file); gap == nil && path != ""; path = path[:strings.LastIndexByte(path, '/')] {
		gap = g.failed[side][path]
	}
	if gap == nil {
		return nil
	}
	return fmt.Errorf("in %s, %s did not open in full", side, gap.Container)
}
