package tree

// A Node names a file or directory of a Tree, stored or generated. It is made
// of positions alone, so the same sources always give the same numbers, and it
// serves as the inode number. The top bit is never set.
//
// From the low bits up: the stored entry's position plus 1, the view that
// generates the node (0 for the entry itself), the member of a generated
// folder (0 for the folder itself), and the index that the entry is in.
type Node uint64

// Root is the top of the merged tree.
const Root Node = 1

const (
	positionBits = 26
	viewBits     = 3
	memberBits   = 20
	spaceBits    = 14

	viewShift   = positionBits
	memberShift = viewShift + viewBits
	spaceShift  = memberShift + memberBits

	maxEntries = 1<<positionBits - 1
	maxDirs    = 1 << 22
	maxViews   = 1<<viewBits - 1
	maxMembers = 1<<memberBits - 1
	maxLayers  = 1<<spaceBits - firstLayerSpace
)

const (
	mergedSpace = iota
	metaSpace
	firstLayerSpace
)

func (n Node) position() uint32 { return uint32(n&maxEntries) - 1 }
func (n Node) view() int        { return int(n>>viewShift&maxViews) - 1 }
func (n Node) member() int      { return int(n>>memberShift&maxMembers) - 1 }
func (n Node) space() int       { return int(n >> spaceShift) }

func (n Node) withView(view int) Node     { return n | Node(view+1)<<viewShift }
func (n Node) withMember(member int) Node { return n | Node(member+1)<<memberShift }
func (n Node) folder() Node               { return n &^ (maxMembers << memberShift) }

// IsGenerated reports whether a view makes the node.
func (n Node) IsGenerated() bool { return n.view() >= 0 }

func spaceRoot(space int) Node { return Node(space)<<spaceShift | Root }

func (s Stored) node() Node { return s.index.space + Node(s.at) + 1 }
