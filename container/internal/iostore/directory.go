package iostore

import (
	"encoding/binary"

	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/tree"
)

const (
	folderRecordSize = 16
	fileRecordSize   = 12
	none             = 0xFFFFFFFF
)

// A directory is the decrypted directory index: linked lists of folders and of
// files, which refer to a table of names.
type directory struct {
	mountPoint     string
	folders, files []byte
	text           []byte
	names          []uint32 // where each name starts in text
	scratch        []byte
	budget         fault.PathBudget
}

func parseDirectory(data []byte) (*directory, error) {
	c := format.NewCursor(data)
	d := &directory{mountPoint: string(c.Text()), text: data, budget: fault.NewPathBudget(len(data))}
	d.folders = c.Array(folderRecordSize)
	d.files = c.Array(fileRecordSize)
	d.names = make([]uint32, c.Count(4))
	for i := range d.names {
		d.names[i] = uint32(c.Pos())
		c.StoredString()
	}
	if c.Err() != nil {
		return nil, fault.Damaged("its directory index is cut short")
	}
	if files := int64(len(d.files) / fileRecordSize); files > fault.MaxFiles {
		return nil, fault.Exceeds("the number of files", files, fault.MaxFiles)
	}
	return d, nil
}

// name returns text that is valid until the next call.
func (d *directory) name(number uint32) ([]byte, error) {
	if int64(number) >= int64(len(d.names)) {
		return nil, fault.Damaged("its directory index refers to name %d of %d", number, len(d.names))
	}
	c := format.NewCursor(d.text[d.names[number]:])
	raw, wide := c.StoredString()
	name := format.DecodeText(&d.scratch, raw, wide)
	return name, d.budget.Spend(len(name))
}

// A table is an array of linked records, each of which may be visited once.
type table struct {
	records []byte
	size    int
	visited []bool
}

func newTable(records []byte, size int) table {
	return table{records, size, make([]bool, len(records)/size)}
}

func (t *table) visit(number uint32) ([]byte, error) {
	if int64(number) >= int64(len(t.visited)) {
		return nil, fault.Damaged("its directory index refers to record %d of %d", number, len(t.visited))
	}
	if t.visited[number] {
		return nil, fault.Damaged("its directory index has a cycle")
	}
	t.visited[number] = true
	return t.records[int(number)*t.size:][:t.size], nil
}

func field(record []byte, number int) uint32 { return binary.LittleEndian.Uint32(record[4*number:]) }

// walk checks every link and counts the files, reporting them to l unless that
// is nil. It keeps its own stack, so depth costs no more than the path's bytes.
func (d *directory) walk(chunks int, l tree.Lister) (count int, err error) {
	if len(d.folders) == 0 {
		return 0, nil
	}
	type pending struct {
		folder     uint32
		parentPath int // its length
	}
	folders, files := newTable(d.folders, folderRecordSize), newTable(d.files, fileRecordSize)
	path := []byte(d.mountPoint)
	stack := []pending{{0, len(path)}}
	for len(stack) > 0 {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		record, err := folders.visit(next.folder)
		if err != nil {
			return 0, err
		}
		name, child, sibling, firstFile := field(record, 0), field(record, 1), field(record, 2), field(record, 3)
		if path, err = d.enter(path[:next.parentPath], name); err != nil {
			return 0, err
		}
		if sibling != none {
			stack = append(stack, pending{sibling, next.parentPath})
		}
		if child != none {
			stack = append(stack, pending{child, len(path)})
		}
		n, err := d.walkFiles(&files, firstFile, path, chunks, l)
		if err != nil {
			return 0, err
		}
		count += n
	}
	return count, nil
}

// enter appends a folder's name, if it has one, and ends the path with a slash.
func (d *directory) enter(path []byte, number uint32) ([]byte, error) {
	if number != none {
		name, err := d.name(number)
		if err != nil {
			return nil, err
		}
		path = append(path, name...)
	}
	if len(path) > 0 && path[len(path)-1] != '/' {
		path = append(path, '/')
	}
	return path, d.budget.Spend(len(path))
}

func (d *directory) walkFiles(files *table, number uint32, path []byte, chunks int, l tree.Lister) (count int, err error) {
	var folder string
	if l != nil && number != none {
		folder = string(path)
	}
	for ; number != none; count++ {
		record, err := files.visit(number)
		if err != nil {
			return 0, err
		}
		name, err := d.name(field(record, 0))
		if err != nil {
			return 0, err
		}
		chunk := field(record, 2)
		if int64(chunk) >= int64(chunks) {
			return 0, fault.Damaged("its directory index refers to chunk %d of %d", chunk, chunks)
		}
		if l != nil {
			l.File(folder, name, int(chunk))
		}
		number = field(record, 1)
	}
	return count, nil
}

// List implements format.Archive.
func (a *Archive) List(l tree.Lister) error {
	if a.index.Size == 0 {
		return nil
	}
	data, err := a.index.Read()
	if err != nil {
		return err
	}
	d, err := parseDirectory(data)
	if err != nil {
		return err
	}
	_, err = d.walk(a.Len(), l)
	return err
}
