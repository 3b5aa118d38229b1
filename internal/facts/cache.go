// Package facts is the index cache: it keeps, between runs, what is slow to learn
// about a container. It holds no keys and none of the files' content, and is
// disposable: whatever is wrong with a part of it, that part is ignored.
//
// An entry is all the facts about one version of one container. A section is the
// facts of one name in an entry, under one variant: whatever else they depend on,
// such as options. Each section is a file of its own, read when it is first wanted.
package facts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/blake2b"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/version"
)

const (
	magic = "uefs index 2\n"
	// The folder's oldest sections go once it passes either bound.
	maxBytes    = 256 << 20
	maxSections = 16384

	checksumSize = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Cache is safe for concurrent use.
type Cache struct {
	// dir is empty if facts last only as long as the process.
	dir string
	// program identifies the build, whose facts no other reads.
	program string

	mu       sync.Mutex
	sections []*section
}

// InMemory returns a cache that neither reads nor writes any file.
func InMemory() *Cache { return &Cache{} }

// ForUser returns the cache in the user's cache folder, or InMemory if there is none.
func ForUser() *Cache {
	home, homeErr := os.UserCacheDir()
	program, programErr := os.Executable()
	if homeErr != nil || programErr != nil {
		return InMemory()
	}
	// Builds between releases share a version, so the program's own file counts too.
	return &Cache{dir: filepath.Join(home, "uefs", "index"), program: version.String() + diskfile.StampOf(program)}
}

// An Entry is the facts about one container.
type Entry struct {
	cache *Cache
	stamp string
}

// Entry returns the entry of the container that a stamp identifies.
func (c *Cache) Entry(stamp string) Entry { return Entry{c, stamp} }

// A section is one file of the cache.
type section struct {
	path string
	// header starts the file. It covers all that the facts depend on.
	header []byte
	encode func(data []byte) []byte
	// unsaved is set by a new fact, and wrong by one that proved false.
	unsaved, wrong atomic.Bool
}

// open registers a section, and returns what was saved of it, if that is intact.
func (e Entry) open(s *section, name, variant string) []byte {
	c := e.cache
	if c.dir == "" {
		return nil
	}
	container := blake2b.Sum256([]byte(e.stamp))
	key := blake2b.Sum256(fmt.Appendf(nil, "%q %x %q %q", c.program, container, name, variant))
	s.path = filepath.Join(c.dir, fmt.Sprintf("%x.%s.%x", container[:8], name, key[:8]))
	s.header = append([]byte(magic), key[:]...)
	return s.load()
}

// register makes Save write a section, which must be ready for use.
func (e Entry) register(s *section) {
	e.cache.mu.Lock()
	defer e.cache.mu.Unlock()
	if s.path != "" {
		e.cache.sections = append(e.cache.sections, s)
	}
}

func (s *section) load() []byte {
	if info, err := os.Stat(s.path); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return nil
	}
	data, err := os.ReadFile(s.path)
	end := len(data) - checksumSize
	if err != nil || end < 0 {
		return nil
	}
	body, isOurs := bytes.CutPrefix(data[:end], s.header)
	if !isOurs || crc32.Checksum(data[:end], castagnoli) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	now := time.Now()
	_ = os.Chtimes(s.path, now, now) // only orders the evictions
	return body
}

// Save writes the sections that have new facts, if isCurrent then says that the
// sources are still what was opened. The cache only saves time, so a failure is
// passed over.
func (c *Cache) Save(isCurrent func() bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var due []*section
	for _, s := range c.sections {
		if s.wrong.Load() {
			_ = os.Remove(s.path)
		} else if s.unsaved.Swap(false) {
			due = append(due, s)
		}
	}
	if len(due) == 0 || !isCurrent() || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	for _, s := range due {
		_ = s.save()
	}
	c.evict()
}

// save replaces the file in one step, so that a reader never sees a part and two
// writers leave one whole section.
func (s *section) save() error {
	data := s.encode(slices.Clone(s.header))
	data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))
	temporary, err := os.CreateTemp(filepath.Dir(s.path), "new-")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), s.path)
}

func (c *Cache) evict() {
	listed, _ := os.ReadDir(c.dir) // what cannot be listed cannot be evicted
	var files []fs.FileInfo
	for _, file := range listed {
		if info, err := file.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range files {
		total += info.Size()
		if total > maxBytes || i >= maxSections {
			_ = os.Remove(filepath.Join(c.dir, info.Name()))
		}
	}
}
