//go:build linux || darwin

package fsnode

import (
	"sync"

	"github.com/uefs/uefs/internal/tree"
)

// aliasBit marks a kernel node id that is not simply a tree.Node.
const aliasBit = 1 << 63

// An alias is a second kernel identity for a node, with the same inode number.
// The kernel keeps one name for a directory, so each other spelling needs an
// alias or would move it; and each snapshot of a volatile file needs its own
// size and pages.
type alias struct {
	node     tree.Node
	spelling spelling
	snapshot tree.Content
	lookups  uint64
}

type spelling struct {
	parent uint64
	name   string
}

// aliases is the only state that the kernel's Forget has to release.
type aliases struct {
	mu         sync.Mutex
	byID       map[uint64]*alias
	bySpelling map[spelling]uint64
	last       uint64
}

func newAliases() *aliases {
	return &aliases{byID: map[uint64]*alias{}, bySpelling: map[spelling]uint64{}, last: aliasBit}
}

// resolve returns the node behind a kernel id, and its snapshot if it has one.
func (a *aliases) resolve(id uint64) (tree.Node, *tree.Content) {
	if id&aliasBit == 0 {
		return tree.Node(id), nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	found := a.byID[id]
	if found.snapshot.Data == nil {
		return found.node, nil
	}
	return found.node, &found.snapshot
}

func (a *aliases) forSpelling(node tree.Node, s spelling) uint64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	id, known := a.bySpelling[s]
	if !known {
		a.last++
		id = a.last
		a.bySpelling[s], a.byID[id] = id, &alias{node: node, spelling: s}
	}
	a.byID[id].lookups++
	return id
}

func (a *aliases) forSnapshot(node tree.Node, snapshot tree.Content) uint64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.last++
	a.byID[a.last] = &alias{node: node, snapshot: snapshot, lookups: 1}
	return a.last
}

func (a *aliases) forget(id, lookups uint64) {
	if id&aliasBit == 0 {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if found := a.byID[id]; found != nil {
		if found.lookups -= min(lookups, found.lookups); found.lookups == 0 {
			delete(a.byID, id)
			delete(a.bySpelling, found.spelling)
		}
	}
}
