package tree

import (
	"fmt"
	"math"
	"strings"
	"unsafe"
)

const (
	deleteRecord = -1
	// maxListedBytes bounds the text of one listing, since a small index can
	// describe very many long paths.
	maxListedBytes = 1 << 30
)

var errListingTooLarge = fmt.Errorf("its paths take more than %d MiB", maxListedBytes>>20)

// A listing holds one source's cleaned names until they are merged.
type listing struct {
	dirs    []string
	dirByID map[string]uint32
	files   []listedFile
	names   []byte
	dirText int

	lastStoredDir string
	lastDir       uint32
	lastDirErr    error

	refused      int
	firstRefusal error
}

type listedFile struct {
	dir     uint32
	name    uint32
	number  int32
	nameLen uint8
}

func newListing(files int) *listing {
	const typicalName = 32
	return &listing{
		dirs:    []string{""},
		dirByID: map[string]uint32{"": 0},
		files:   make([]listedFile, 0, files),
		names:   make([]byte, 0, files*typicalName),
	}
}

// asString reads bytes as a string without a copy. They must not change meanwhile.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func (l *listing) name(f listedFile) string {
	return asString(l.names[f.name : f.name+uint32(f.nameLen)])
}

func (l *listing) File(dir string, name []byte, file int) {
	if file <= math.MaxInt32 {
		l.add(dir, asString(name), int32(file))
	}
}

func (l *listing) Deleted(dir string, name []byte) { l.add(dir, asString(name), deleteRecord) }

func (l *listing) add(storedDir, storedName string, number int32) {
	dir, name, err := l.place(storedDir, storedName)
	if err == nil && len(l.names)+l.dirText > maxListedBytes {
		err = errListingTooLarge
	}
	if err != nil {
		l.refused++
		if l.firstRefusal == nil {
			l.firstRefusal = fmt.Errorf("%.200q: %w", Join(strings.TrimSuffix(storedDir, "/"), storedName), err)
		}
		return
	}
	l.files = append(l.files, listedFile{dir, uint32(len(l.names)), number, uint8(len(name))})
	l.names = append(l.names, name...)
}

func (l *listing) place(storedDir, storedName string) (dir uint32, name string, err error) {
	if isPlainName(storedName) {
		if storedDir != l.lastStoredDir {
			l.lastStoredDir = strings.Clone(storedDir)
			var clean string
			clean, l.lastDirErr = cleanPath(storedDir)
			l.lastDir = l.internDir(clean)
		}
		if len(l.dirs[l.lastDir])+len(storedName) >= maxPath {
			return 0, "", errTooLong
		}
		return l.lastDir, storedName, l.lastDirErr
	}
	if strings.Trim(storedName, `/\`) == "" || storedName == "." {
		return 0, "", errNameless
	}
	clean, err := cleanPath(storedDir + "/" + storedName)
	if err != nil {
		return 0, "", err
	}
	if clean == "" {
		return 0, "", errNameless
	}
	slash := strings.LastIndexByte(clean, '/')
	return l.internDir(clean[:max(slash, 0)]), clean[slash+1:], nil
}

func (l *listing) internDir(clean string) uint32 {
	id, known := l.dirByID[clean]
	if !known && l.dirText <= maxListedBytes {
		id = uint32(len(l.dirs))
		l.dirByID[clean] = id
		l.dirs = append(l.dirs, clean)
		l.dirText += len(clean)
	}
	return id
}

// addUnnamed lists the files that got no path under "chunks".
func (l *listing) addUnnamed(source Source) {
	labeller, ok := source.(Labeller)
	if !ok {
		return
	}
	named := make([]bool, source.Len())
	for _, f := range l.files {
		if f.number != deleteRecord {
			named[f.number] = true
		}
	}
	for number := range named {
		if named[number] {
			continue
		}
		if label := labeller.Label(number); label != "" {
			l.add("chunks", label, int32(number))
		}
	}
}
