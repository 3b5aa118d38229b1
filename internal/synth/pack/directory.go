package pack

import "strings"

const none = -1

// A directory is an IoStore directory index under construction.
type directory struct {
	folders  []folder
	byPath   map[string]int
	files    record
	names    record
	numberOf map[string]int
}

type folder struct{ name, child, sibling, file int }

func newDirectory() *directory {
	return &directory{folders: []folder{{none, none, none, none}}, byPath: map[string]int{"": 0}, numberOf: map[string]int{}}
}

// split keeps the slash with the folder, so that no odd path is ever cleaned.
func split(path string) (folder, name string) {
	cut := strings.LastIndexByte(path, '/') + 1
	return path[:cut], path[cut:]
}

func (d *directory) add(path string, chunk int) {
	const fileRecordSize = 12
	parentPath, name := split(path)
	parent := d.folder(parentPath)
	number := len(d.files) / fileRecordSize
	d.files.u32(d.name(name))
	d.files.u32(d.folders[parent].file)
	d.files.u32(chunk)
	d.folders[parent].file = number
}

func (d *directory) folder(path string) int {
	number, known := d.byPath[path]
	if !known {
		parentPath, name := split(path[:len(path)-1])
		parent := d.folder(parentPath)
		number = len(d.folders)
		d.folders = append(d.folders, folder{d.name(name), none, d.folders[parent].child, none})
		d.folders[parent].child, d.byPath[path] = number, number
	}
	return number
}

func (d *directory) name(name string) int {
	number, known := d.numberOf[name]
	if !known {
		number = len(d.numberOf)
		d.numberOf[name] = number
		d.names.text(name)
	}
	return number
}

func (d *directory) encode(mountPoint string) (r record) {
	r.text(mountPoint)
	r.u32(len(d.folders))
	for _, f := range d.folders {
		for _, field := range []int{f.name, f.child, f.sibling, f.file} {
			r.u32(field)
		}
	}
	r.u32(len(d.files) / 12)
	r.bytes(d.files)
	r.u32(len(d.numberOf))
	r.bytes(d.names)
	return r
}
