package tree

import "slices"

// A Node names a file or directory of a Tree, stored or generated. It is made
// of positions alone, so the same sources and options always give the same
// numbers, and it serves as the inode number. The top bit is never set.
//
// From the low bits up: the stored entry's position plus 1, the variant, and the
// index that the entry is in. Variant 0 is the entry itself. The next ones are the
// tree's outputs, and the rest are shared among the members of those that are folders.
type Node uint64

// Root is the top of the merged tree.
const Root Node = 1

const (
	positionBits = 26
	variantBits  = 23
	spaceBits    = 14

	variantShift = positionBits
	spaceShift   = variantShift + variantBits

	maxEntries = 1<<positionBits - 1
	maxDirs    = 1 << 22
	maxVariant = 1<<variantBits - 1
	maxLayers  = 1<<spaceBits - firstLayerSpace
)

const (
	mergedSpace = iota
	metaSpace
	// packagesSpace numbers the merged tree's folders again, for .uefs/packages.
	packagesSpace
	firstLayerSpace
)

// NoMember stands for a generated file or folder itself.
const NoMember = -1

func (n Node) position() uint32 { return uint32(n&maxEntries) - 1 }
func (n Node) variant() int     { return int(n >> variantShift & maxVariant) }
func (n Node) space() int       { return int(n >> spaceShift) }

// IsGenerated reports whether a view makes the node.
func (n Node) IsGenerated() bool { return n.variant() > 0 }

func spaceRoot(space int) Node { return Node(space)<<spaceShift | Root }

func (s Stored) node() Node { return s.index.space + Node(s.at) + 1 }

// generated numbers an output of a stored file, or one of its members.
func (t *Tree) generated(origin Stored, output, member int) Generated {
	variant := 1 + output
	if member != NoMember {
		variant = 1 + len(t.outputs) + member*len(t.folders) + slices.Index(t.folders, output)
	}
	return Generated{origin.node() | Node(variant)<<variantShift, origin, output, member}
}

// decode is the inverse of generated.
func (t *Tree) decode(n Node, origin Stored) Generated {
	number := n.variant() - 1
	if number < len(t.outputs) {
		return Generated{n, origin, number, NoMember}
	}
	number -= len(t.outputs)
	return Generated{n, origin, t.folders[number%len(t.folders)], number / len(t.folders)}
}

// maxMembers is how many members of one folder have a variant.
func (t *Tree) maxMembers() int { return (maxVariant - len(t.outputs)) / len(t.folders) }
