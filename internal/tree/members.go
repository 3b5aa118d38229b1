package tree

import (
	"fmt"
	"io/fs"
	"sync"
)

// memberCache remembers the last few generated folders.
type memberCache struct {
	mu     sync.Mutex
	recent [64]*memberList
	next   int
}

type memberList struct {
	folder Node
	list   []Member
	byName map[string]int
}

func (c *memberCache) find(folder Node) *memberList {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.recent {
		if m != nil && m.folder == folder {
			return m
		}
	}
	return nil
}

func (c *memberCache) add(m *memberList) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent[c.next] = m
	c.next = (c.next + 1) % len(c.recent)
}

func (t *Tree) members(folder Node) (m *memberList, err error) {
	if m = t.folders.find(folder); m != nil {
		return m, nil
	}
	defer Recover(&err)
	s, err := t.Stored(folder)
	if err != nil {
		return nil, err
	}
	list, err := t.views[folder.view()].Members(s)
	if err != nil {
		return nil, err
	}
	if len(list) >= maxMembers {
		return nil, fmt.Errorf("%d files are more than a generated folder can hold; read the package itself", len(list))
	}
	m = &memberList{folder, list, make(map[string]int, len(list))}
	for i := range list {
		if !isPlainName(list[i].Name) {
			list[i].Name = safeName(list[i].Name, onWindows)
		}
		m.byName[Fold(list[i].Name)] = i
	}
	t.folders.add(m)
	return m, nil
}

func (t *Tree) lookupMember(folder Node, name string) (Entry, error) {
	members, err := t.members(folder)
	if err != nil {
		return Entry{}, err
	}
	i, found := members.byName[Fold(name)]
	if !found {
		return Entry{}, fs.ErrNotExist
	}
	return Entry{Name: members.list[i].Name, Node: folder.withMember(i)}, nil
}

func (t *Tree) listMembers(folder Node, from Cursor, yield func(Entry, Cursor) bool) error {
	members, err := t.members(folder)
	if err != nil {
		return err
	}
	for at := from; at < Cursor(len(members.list)); at++ {
		if !yield(Entry{Name: members.list[at].Name, Node: folder.withMember(int(at))}, at+1) {
			break
		}
	}
	return nil
}
