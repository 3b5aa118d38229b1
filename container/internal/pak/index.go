package pak

import (
	"bytes"
	"crypto/sha1"
	"errors"
	"math"
	"strings"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/container/internal/format"
	"github.com/uefs/uefs/internal/tree"
)

// A location says where an index keeps a file's record, unless it is one of these.
const (
	locationDeleted = math.MinInt32
	locationUnused  = math.MaxInt32
)

// A visitor is given each path of an index, in two parts that are valid only
// during the call.
type visitor func(folder, name []byte, location int64) error

// A walker parses one kind of index.
type walker func(index []byte, visit visitor) error

// A resolver returns the record at a location.
type resolver func(location int64) (record, error)

var (
	errIndexCut  = fault.Damaged("its index is cut short or malformed")
	errIndexHash = fault.Damaged("its index does not match its stored hash")
)

// IndexEncrypted implements format.Archive.
func (a *Archive) IndexEncrypted() bool { return a.footer.indexEncrypted }

// LoadIndex implements format.Archive.
func (a *Archive) LoadIndex(key *block.Key) error {
	if len(a.unproven) == 0 {
		return a.loadIndex(key)
	}
	for _, f := range a.unproven {
		a.footer = f
		if err := a.loadIndex(key); !errors.Is(err, fault.ErrWrongKey) && !errors.Is(err, errIndexHash) {
			a.summary.Version = f.version
			a.summary.KeyGUID = f.keyGUID
			return err
		}
	}
	return fault.ErrWrongKey
}

func (a *Archive) loadIndex(key *block.Key) error {
	f := &a.footer
	index := a.index(primaryIndex, f.index, key)
	if f.indexEncrypted && !f.frozen {
		if err := index.CheckKey(); err != nil {
			return err
		}
	}
	data, err := index.Read()
	switch {
	case err != nil:
		return err
	case f.frozen && f.indexEncrypted && !f.index.matches(data):
		return fault.ErrWrongKey
	case !f.frozen && !f.index.matches(data):
		return errIndexHash
	}
	const freeSpans = 1 << 20
	a.catalog = catalog{names: index, dataEnd: f.index.offset, spanBudget: freeSpans + int64(len(data))/2}
	switch {
	case f.version >= versionSplitIndex:
		err = a.loadSplit(data, key)
	case f.frozen:
		err = a.loadFrozen(data)
	default:
		err = a.loadSimple(data)
	}
	if err != nil {
		return err
	}
	if err := a.summarize(); err != nil {
		return err
	}
	return a.findHeaderLayouts()
}

func (a *Archive) index(number int, s section, key *block.Key) *format.Index {
	index := &format.Index{File: a.file, Offset: s.offset, Size: s.size, Cipher: block.Cipher{Key: key}}
	if a.footer.isCounter {
		index.Cipher.IV = &a.footer.ivs[number]
	}
	return index
}

// matches takes a hash of zeros as absent.
func (s *section) matches(data []byte) bool {
	return s.hash == [sha1.Size]byte{} || s.hash == sha1.Sum(data)
}

// walkNames is walk within the limits on paths.
func (a *Archive) walkNames(index []byte, visit visitor) error {
	budget := fault.NewPathBudget(len(index))
	return a.walk(index, func(folder, name []byte, location int64) error {
		if err := budget.Spend(len(folder) + len(name)); err != nil || location == locationUnused {
			return err
		}
		return visit(folder, name, location)
	})
}

// loadNamed adds a file for each path, of which about count are expected.
func (a *Archive) loadNamed(index []byte, count int, resolve resolver) error {
	const shortestName = 8
	a.entries = make([]entry, 0, min(count, len(index)/shortestName, fault.MaxFiles))
	err := a.walkNames(index, func(_, name []byte, location int64) error {
		if location == locationDeleted {
			return nil
		}
		err := a.addAt(location, resolve)
		if err == nil {
			a.noteTelling(len(a.entries)-1, name)
		}
		return err
	})
	a.summary.Files = len(a.entries)
	a.names.Keep(index)
	return err
}

func (a *Archive) addAt(location int64, resolve resolver) error {
	r, err := resolve(location)
	if err != nil {
		return err
	}
	return a.add(&r)
}

// loadSimple reads the index of versions 1 to 9: a record after each path.
func (a *Archive) loadSimple(index []byte) error {
	c := format.NewCursor(index)
	a.summary.MountPoint = string(c.Text())
	a.walk = a.walkSimple
	count := c.Count(1)
	a.footer.chooseRecordLayout(c, count, true, 0)
	return a.loadNamed(index, count, func(location int64) (record, error) {
		c.SetPos(int(location))
		return a.footer.readRecord(&c), nil // the walk has read it once
	})
}

func (a *Archive) walkSimple(index []byte, visit visitor) error {
	c := format.NewCursor(index)
	c.StoredString()
	for range c.Count(1) {
		path := c.Text()
		location := int64(c.Pos())
		if a.footer.readRecord(&c).flags&flagDeleted != 0 {
			location = locationDeleted
		}
		if c.Err() != nil {
			break
		}
		cut := bytes.LastIndexByte(path, '/') + 1
		if err := visit(path[:cut], path[cut:], location); err != nil {
			return err
		}
	}
	return cutShort(&c)
}

func cutShort(c *format.Cursor) error {
	if c.Err() != nil {
		return errIndexCut
	}
	return nil
}

// List implements format.Archive.
func (a *Archive) List(l tree.Lister) error {
	if a.walk == nil {
		return nil
	}
	index, err := a.names.Read()
	if err != nil {
		return err
	}
	mountPoint := a.summary.MountPoint
	if mountPoint != "" && !strings.HasSuffix(mountPoint, "/") {
		mountPoint += "/"
	}
	dir, next := mountPoint, 0
	return a.walkNames(index, func(folder, name []byte, location int64) error {
		folder = bytes.TrimPrefix(folder, []byte("/"))
		if dir[len(mountPoint):] != string(folder) {
			dir = mountPoint + string(folder)
		}
		switch {
		case location == locationDeleted:
			l.Deleted(dir, name)
		case a.byLocation != nil:
			if file, ok := a.byLocation[location]; ok {
				l.File(dir, name, file)
			}
		case next == len(a.entries):
			return tree.ErrChanged
		default:
			l.File(dir, name, next)
			next++
		}
		return nil
	})
}
