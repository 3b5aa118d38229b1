package tree

// Has reports whether a number that came from outside is a node of the tree. Every
// other method takes that for granted.
func (t *Tree) Has(n Node) bool {
	if n.space() >= firstLayerSpace+len(t.alone) {
		return false
	}
	inPackages := n.space() == packagesSpace
	if inPackages {
		n = n.inSpace(mergedSpace)
	}
	s, err := t.Stored(n)
	if err != nil || int64(s.at) >= int64(s.index.Len()) || n.IsGenerated() && !t.couldGenerate(n, s) {
		return false
	}
	entry, err := t.Find(t.Path(n))
	return err == nil && entry.Node == n && (entry.IsDir || !inPackages)
}

func (t *Tree) couldGenerate(n Node, origin Stored) bool {
	if origin.IsDir() || len(t.outputsIn(origin)) == 0 || n.variant() > len(t.outputs) && len(t.folders) == 0 {
		return false
	}
	file := t.decode(n, origin)
	makes, _ := t.makes(origin, file.Output)
	if !makes || file.Member == NoMember {
		return makes
	}
	members, err := t.members(t.generated(origin, file.Output, NoMember))
	return err == nil && file.Member < len(members.names)
}
