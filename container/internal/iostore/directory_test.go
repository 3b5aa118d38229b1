package iostore

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/container/internal/fault"
)

// encodeDirectory takes the fields of the folder and file records in a row.
func encodeDirectory(folders, files []uint32, names ...string) (data []byte) {
	number := func(n uint32) { data = binary.LittleEndian.AppendUint32(data, n) }
	text := func(s string) {
		number(uint32(len(s) + 1))
		data = append(append(data, s...), 0)
	}
	table := func(fields []uint32, recordSize int) {
		number(uint32(4 * len(fields) / recordSize))
		for _, field := range fields {
			number(field)
		}
	}
	text("../../..")
	table(folders, folderRecordSize)
	table(files, fileRecordSize)
	number(uint32(len(names)))
	for _, name := range names {
		text(name)
	}
	return data
}

const testChunks = 4

type paths struct {
	names  []string
	chunks []int
}

func (p *paths) File(dir string, name []byte, chunk int) {
	p.names, p.chunks = append(p.names, dir+string(name)), append(p.chunks, chunk)
}

func (*paths) Deleted(string, []byte) {}

func walkAll(data []byte) (p paths, err error) {
	d, err := parseDirectory(data)
	if err == nil {
		_, err = d.walk(testChunks, &p)
	}
	return p, err
}

var validDirectory = encodeDirectory(
	[]uint32{none, 1, none, 0, 0, none, 2, 1, 1, none, none, 2},
	[]uint32{2, none, 3, 2, none, 1, 0, none, 0}, "A", "B", "x")

func TestDirectoryGivesWholePaths(t *testing.T) {
	p, err := walkAll(validDirectory)
	if err != nil || !slices.Equal(p.names, []string{"../../../x", "../../../A/x", "../../../B/A"}) || !slices.Equal(p.chunks, []int{3, 1, 0}) {
		t.Errorf("got %v, %v", p, err)
	}
}

func TestHostileDirectoriesAreRefused(t *testing.T) {
	// Both reuse one long name: for folders within folders, and for siblings.
	var deep, wide []uint32
	for i := range uint32(5000) {
		deep = append(deep, 0, i+1, none, none)
		wide = append(wide, 0, none, i+1, none)
	}
	long := strings.Repeat("n", 30000)
	for want, data := range map[string][]byte{
		"a cycle":                   encodeDirectory([]uint32{none, 1, none, none, 0, 0, none, none}, nil, "A"),
		"has a cycle":               encodeDirectory([]uint32{none, none, none, 0}, []uint32{0, 0, 0}, "A"),
		"record 7 of 1":             encodeDirectory([]uint32{none, 7, none, none}, nil),
		"name 1 of 1":               encodeDirectory([]uint32{none, none, none, 0}, []uint32{1, none, 0}, "A"),
		"chunk 4 of 4":              encodeDirectory([]uint32{none, none, none, 0}, []uint32{0, none, 4}, "A"),
		"cut short":                 validDirectory[:len(validDirectory)-1],
		"the length of a path":      encodeDirectory(deep, nil, long),
		"total length of its paths": encodeDirectory(wide, nil, long),
	} {
		if _, err := walkAll(data); !errors.Is(err, fault.ErrDamaged) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzDirectoryIndex(f *testing.F) {
	f.Add(validDirectory)
	f.Add(encodeDirectory(nil, nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := walkAll(data)
		if err != nil && !errors.Is(err, fault.ErrDamaged) {
			t.Fatalf("an error of no kind: %v", err)
		}
		if len(p.chunks) > len(data)/fileRecordSize || slices.ContainsFunc(p.chunks, func(n int) bool { return n < 0 || n >= testChunks }) {
			t.Fatalf("%d bytes list the chunks %v", len(data), p.chunks)
		}
	})
}
