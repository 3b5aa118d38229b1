// Package pak reads .pak files, versions 1 to 15.
package pak

import (
	"fmt"
	"slices"
	"sync/atomic"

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
	// unproven are the ways to read a variant footer, of which a key will prove one.
	unproven []footer
	catalog
}

// A catalog is what LoadIndex finds.
type catalog struct {
	entries []entry
	methods []method // those in use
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

	// headers are the layouts of the data headers of stored and of compressed files.
	headers [2]headerLayout
	// checkedHeaders has a bit for each file whose header agrees with the index.
	checkedHeaders []atomic.Uint32
	// dataEnd is where the first index starts.
	dataEnd int64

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
	if err != nil {
		err = a.chooseVariant(searchFooters(tail, file.Size()), err)
	}
	f, s := &a.footer, &a.summary
	s.Version = f.version
	if err != nil {
		return a, err
	}
	s.KeyGUID = f.keyGUID
	s.Encrypted = f.indexEncrypted
	s.Indexed = true
	s.Partitions = 1
	if f.namesItsMethods() {
		s.Methods = slices.DeleteFunc(slices.Clone(f.methods), func(name string) bool { return name == "" })
	}
	return a, nil
}

// chooseVariant takes the footer whose index matches its hash. Those with an
// encrypted index are left for LoadIndex to prove. With neither, it returns refusal.
func (a *Archive) chooseVariant(variants []footer, refusal error) error {
	for _, f := range variants {
		if f.index.size > fault.MaxIndexSize {
			continue
		}
		sum, err := a.hashRange(f.index.offset, f.index.size)
		if err != nil {
			return err
		}
		if sum == f.index.hash {
			a.footer = f
			a.footer.indexEncrypted = false
			a.unproven = nil
			return nil
		}
		if f.indexEncrypted {
			a.unproven = append(a.unproven, f)
		}
	}
	if len(a.unproven) == 0 {
		return refusal
	}
	a.footer = a.unproven[0]
	return nil
}

// summarize completes the summary from the entries.
func (a *Archive) summarize() error {
	s := &a.summary
	s.Chunks, s.Size, s.StoredSize = len(a.entries), 0, 0
	s.Encrypted = s.Encrypted || a.dataEncrypted
	for i := range a.entries {
		s.Size += a.entries[i].size
		s.StoredSize += a.entries[i].stored
	}
	return fault.CheckContent(s.Size, a.file.Size())
}

// Summary implements format.Archive.
func (a *Archive) Summary() format.Summary { return a.summary }

// Files implements format.Archive.
func (a *Archive) Files() diskfile.Set { return diskfile.Set{a.file} }

// Warnings implements format.Archive.
func (a *Archive) Warnings() []error {
	var warnings []error
	if unnamed := a.summary.Chunks - a.summary.Files; unnamed > 0 {
		warnings = append(warnings, fmt.Errorf("%s: it was packed without the names of %d files, which are shown only by hash, under .uefs/containers", a.file.Name(), unnamed))
	}
	if a.footer.isVariant && a.summary.StoredSize > 0 && !a.headers[0].proven {
		warnings = append(warnings, fmt.Errorf("%s: it is a game's own variant, and nothing in it quickly proves where its files start; run `uefs verify` before you trust a mount of it", a.file.Name()))
	}
	return warnings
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
