package tree

import (
	"fmt"
	"io/fs"
	"strconv"
)

// Members are the names in a generated folder.
type Members struct {
	names  []string
	byName map[string]int
	// leftOut holds, by number, why a member could not be made.
	leftOut map[int]error
}

// NewMembers takes over a list of names, which it makes safe and distinct.
// leftOut holds, by number, the cause for each member that is not to be listed.
func NewMembers(names []string, leftOut map[int]error) *Members {
	m := &Members{names, make(map[string]int, len(names)), leftOut}
	repeats := 1
	for i := range names {
		if !isPlainName(names[i]) {
			names[i] = safeMemberName(names[i])
		}
		for wanted := names[i]; m.has(names[i]); {
			repeats++
			names[i] = withMark(wanted, "~"+strconv.Itoa(repeats))
		}
		m.byName[foldAsSystem(names[i])] = i
	}
	return m
}

// Name returns a member's name as it is listed.
func (m *Members) Name(member int) string { return m.names[member] }

func (m *Members) has(name string) bool {
	_, found := m.byName[foldAsSystem(name)]
	return found
}

// safeMemberName also deals with what would lead out of the folder.
func safeMemberName(name string) string {
	if name == "" || name == "." || name == ".." {
		return tagged("_", name)
	}
	return safeName(name, onWindows)
}

func (t *Tree) members(folder Generated) (*Members, error) {
	members, err := t.generator.Members(folder)
	if err == nil && len(members.names) > t.maxMembers() {
		return nil, fmt.Errorf("%d files are more than a generated folder can hold; read the package itself", len(members.names))
	}
	return members, err
}

func (t *Tree) memberEntry(folder Generated, members *Members, member int) Entry {
	return Entry{Name: members.names[member], Node: t.generated(folder.Origin, folder.Output, member).Node}
}

func (t *Tree) lookupMember(folder Generated, name string) (Entry, error) {
	members, err := t.members(folder)
	if err != nil {
		return Entry{}, err
	}
	member, found := members.byName[foldAsSystem(name)]
	if !found {
		return Entry{}, fs.ErrNotExist
	}
	if cause := members.leftOut[member]; cause != nil {
		return Entry{}, AbsentError{cause}
	}
	return t.memberEntry(folder, members, member), nil
}

func (t *Tree) listMembers(folder Generated, from Cursor, yield func(Entry, Cursor) bool) error {
	members, err := t.members(folder)
	if err != nil {
		return err
	}
	for at := from; at < Cursor(len(members.names)); at++ {
		if members.leftOut[int(at)] == nil && !yield(t.memberEntry(folder, members, int(at)), at+1) {
			break
		}
	}
	return nil
}

// foldAsSystem makes equal the names that one folder on this system could not both hold.
func foldAsSystem(name string) string {
	if onWindows {
		return FoldAsWindows(name)
	}
	return Fold(name)
}
