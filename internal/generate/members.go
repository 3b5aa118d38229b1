package generate

import (
	"cmp"
	"context"
	"fmt"

	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// memberOverhead is about what a member takes, besides its name.
const memberOverhead = 256

// A folder is a generated one, listed.
type folder struct {
	members []views.Member
	names   *tree.Members
}

// Members implements tree.Generator.
func (g *Generator) Members(of tree.Generated) (*tree.Members, error) {
	folder, err := g.folder(of)
	if err != nil {
		return nil, err
	}
	return folder.names, nil
}

// folder returns a folder, given that or one of its members.
func (g *Generator) folder(of tree.Generated) (*folder, error) {
	const isFolder = 1 << 63 // which no node has
	key := isFolder | uint64(of.Output)<<40 | of.Origin.ID()
	h, err := g.held.Load(context.Background(), key, func() (held, int, error) {
		listed, weight, err := g.list(of)
		return held{folder: listed}, weight, err
	})
	return h.folder, err
}

func (g *Generator) list(of tree.Generated) (listed *folder, weight int, err error) {
	defer tree.Recover(&err)
	c, err := g.claimOf(of)
	if err != nil {
		return nil, 0, err
	}
	f := g.newFile(of.Origin)
	members, err := c.Members(f)
	if err := cmp.Or(f.Err(), err); err != nil {
		return nil, 0, err
	}
	names := make([]string, len(members))
	leftOut := map[int]error{}
	for i, member := range members {
		names[i] = member.Name
		weight += len(member.Name) + memberOverhead
		if member.Err != nil {
			leftOut[i] = member.Err
			g.leftOut(fmt.Errorf("%s: %q is left out: %w", of.Origin.Path(), member.Name, member.Err))
		}
	}
	return &folder{members, tree.NewMembers(names, leftOut)}, weight + entryOverhead, nil
}
