// Package pak reads .pak files, versions 1 to 15.
package pak

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/diskfile"
)

// An Archive is one pak, whose files are numbered in the order of its index. It
// holds 40 bytes for a file of one block, and leaves names and hashes on disk.
type Archive struct {
	format.Secret
	footer  footer
	summary format.Summary
	reader  *block.Reader
	file    *diskfile.File
	methods []*block.Method
	// methodIDs are the same for one method in any pak.
	methodIDs []uint32
	catalog
}

// A catalog is what LoadIndex finds.
type catalog struct {
	entries []entry
	spans   []span
	ivs     []byte
	// spanBudget keeps names that share one long entry from multiplying it.
	spanBudget int64

	// names is the index that List reads again, and walk its parser.
	names *format.Index
	walk  walker
	// With no directory index, files are those of the path-hash index.
	pathHashes []uint64
	byLocation map[int64]int

	dataEncrypted bool
	telling       []int // encrypted files whose names promise a structure
	samples       []int // the files on which keys are tested, the telling ones first
}

// Open is a format.Opener.
func Open(file *diskfile.File, reader *block.Reader) (format.Archive, error) {
	a := &Archive{reader: reader, file: file, summary: format.Summary{Format: "pak"}}
	if err := block.CheckNotPointer(file); err != nil {
		return a, err
	}
	length := min(file.Size(), footerSearch)
	tail, err := format.ReadTable(file, file.Size()-length, length)
	if err != nil {
		return a, err
	}
	a.footer, err = parseFooter(tail, file.Size())
	f, s := &a.footer, &a.summary
	if s.Version = f.version; err != nil {
		return a, err
	}
	s.KeyGUID, s.Encrypted, s.Indexed, s.Partitions = f.keyGUID, f.indexEncrypted, true, 1
	s.Methods = slices.DeleteFunc(slices.Clone(f.methods), func(name string) bool { return name == "" })
	if f.version < versionMethodNames {
		f.methods = oldMethodNames()
	}
	for _, name := range f.methods {
		a.methods = append(a.methods, a.reader.Method(name))
		a.methodIDs = append(a.methodIDs, crc32.ChecksumIEEE([]byte(strings.ToLower(name))))
	}
	return a, nil
}

// summarize completes the summary from the entries.
func (a *Archive) summarize() error {
	s := &a.summary
	s.Chunks, s.Size, s.StoredSize = len(a.entries), 0, 0
	s.Encrypted = s.Encrypted || a.dataEncrypted
	for i := range a.entries {
		e := &a.entries[i]
		s.Size += e.size
		s.StoredSize += e.stored
		if e.method != 0 && !slices.Contains(s.Methods, a.methods[e.method-1].Name) {
			s.Methods = append(s.Methods, a.methods[e.method-1].Name)
		}
	}
	return fault.CheckContent(s.Size, a.file.Size())
}

// Summary implements format.Archive.
func (a *Archive) Summary() format.Summary { return a.summary }

// Files implements format.Archive.
func (a *Archive) Files() diskfile.Set { return diskfile.Set{a.file} }

// Warnings implements format.Archive.
func (a *Archive) Warnings() []error {
	if unnamed := a.summary.Chunks - a.summary.Files; unnamed > 0 {
		return []error{fmt.Errorf("%s: it was packed without the names of %d files, which are shown only by hash, under .uefs/containers", a.file.Name(), unnamed)}
	}
	return nil
}

// Len implements format.Archive.
func (a *Archive) Len() int { return len(a.entries) }

// Size implements format.Archive.
func (a *Archive) Size(file int) int64 { return a.entries[file].size }

// DiskOrder implements format.Archive.
func (a *Archive) DiskOrder(file int) uint64 { return uint64(a.entries[file].offset) }

// Label implements format.Archive: the hash of the path that was left out.
func (a *Archive) Label(file int) string {
	if a.pathHashes == nil {
		return ""
	}
	return fmt.Sprintf("%016x.pathhash", a.pathHashes[file])
}
