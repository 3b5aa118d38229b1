// Package indexcache keeps, between runs, what is slow to learn about a game:
// which packages are tables, and how long the generated files are. It holds no
// keys and no game data, and is disposable: whatever is wrong with an entry,
// it is ignored.
package indexcache

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/uefs/uefs/internal/tree"
)

const (
	magic = "uefs index 1\n"
	// The folder's oldest entries go once it passes either bound.
	maxBytes   = 256 << 20
	maxEntries = 64

	sizeRecord = 24
	checksum   = 4
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Key covers everything that an entry's facts depend on.
type Key [32]byte

// Facts is what an entry holds.
type Facts struct {
	// Verdicts has one byte for each file of each layer.
	Verdicts []byte
	Sizes    map[tree.Node]tree.Size
}

// An Entry is the place of one key's facts.
type Entry struct {
	dir string
	key Key
}

// For returns a key's entry in the user's cache folder, if there is one.
func For(key Key) (Entry, bool) {
	home, err := os.UserCacheDir()
	return Entry{filepath.Join(home, "uefs", "index"), key}, err == nil
}

func (e Entry) path() string { return filepath.Join(e.dir, hex.EncodeToString(e.key[:16])) }

func (e Entry) header() []byte { return append([]byte(magic), e.key[:]...) }

// Load returns the facts, if they are sound and cover so many files.
func (e Entry) Load(files int) (Facts, bool) {
	if info, err := os.Stat(e.path()); err != nil || !info.Mode().IsRegular() || info.Size() > maxBytes {
		return Facts{}, false
	}
	data, err := os.ReadFile(e.path())
	if err != nil || len(data) < checksum {
		return Facts{}, false
	}
	data, sum := data[:len(data)-checksum], binary.LittleEndian.Uint32(data[len(data)-checksum:])
	body, ours := bytes.CutPrefix(data, e.header())
	if !ours || crc32.Checksum(data, castagnoli) != sum || len(body) < files || (len(body)-files)%sizeRecord != 0 {
		return Facts{}, false
	}
	facts := Facts{body[:files], make(map[tree.Node]tree.Size, (len(body)-files)/sizeRecord)}
	for record := range slices.Chunk(body[files:], sizeRecord) {
		facts.Sizes[tree.Node(binary.LittleEndian.Uint64(record))] = tree.Size{
			Bytes:    int64(binary.LittleEndian.Uint64(record[8:])),
			UnixNano: int64(binary.LittleEndian.Uint64(record[16:])),
		}
	}
	now := time.Now()
	_ = os.Chtimes(e.path(), now, now) // only orders the evictions
	return facts, true
}

// Save replaces the entry in one step, so that a reader never sees a part and
// two writers leave one whole entry.
func (e Entry) Save(facts Facts) error {
	data := slices.Grow(e.header(), len(facts.Verdicts)+len(facts.Sizes)*sizeRecord+checksum)
	data = append(data, facts.Verdicts...)
	for node, size := range facts.Sizes {
		if len(data)+sizeRecord+checksum > maxBytes {
			break
		}
		data = binary.LittleEndian.AppendUint64(data, uint64(node))
		data = binary.LittleEndian.AppendUint64(data, uint64(size.Bytes))
		data = binary.LittleEndian.AppendUint64(data, uint64(size.UnixNano))
	}
	data = binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, castagnoli))

	if err := os.MkdirAll(e.dir, 0o700); err != nil {
		return err
	}
	temporary, err := os.CreateTemp(e.dir, "new-")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if closeErr := temporary.Close(); err == nil {
		err = closeErr
	}
	if err == nil {
		err = os.Rename(temporary.Name(), e.path())
	}
	e.evict()
	return err
}

// Discard removes the entry.
func (e Entry) Discard() { _ = os.Remove(e.path()) }

func (e Entry) evict() {
	listed, _ := os.ReadDir(e.dir) // what cannot be listed cannot be evicted
	var files []fs.FileInfo
	for _, file := range listed {
		if info, err := file.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for i, info := range files {
		if total += info.Size(); total > maxBytes || i >= maxEntries {
			_ = os.Remove(filepath.Join(e.dir, info.Name()))
		}
	}
}
