package pack

import (
	"cmp"
	"crypto/sha1"
	"math"
	"slices"
	"strings"
)

// finish writes the indexes and the footer.
func (w *pakWriter) finish() {
	ivs := [][]byte{w.indexSealer.nextIV(), w.indexSealer.nextIV(), w.indexSealer.nextIV()}
	var index record
	switch {
	case w.Version >= 10:
		index = w.primaryIndex(ivs[1], ivs[2])
	case w.Frozen:
		index = w.frozenIndex()
	default:
		index.text(w.MountPoint)
		index.u32(len(w.entries))
		for i := range w.entries {
			index.text(w.entries[i].path)
			index.bytes(w.fullRecord(&w.entries[i]))
		}
	}
	w.out.write(w.footer(w.writeIndex(index, ivs[0]), slices.Concat(ivs...)))
}

// writeIndex returns the offset, size and hash that refer to the index.
func (w *pakWriter) writeIndex(index, iv []byte) (r record) {
	var hash [sha1.Size]byte
	if !w.NoIndexHash {
		hash = sha1.Sum(w.indexSealer.pad(index))
	}
	sealed := w.indexSealer.seal(index, iv, 0)
	r.u64(w.out.position())
	r.u64(int64(len(sealed)))
	r.bytes(hash[:])
	w.out.write(sealed)
	return r
}

func (w *pakWriter) footer(index, ivs []byte) (r record) {
	if w.Version >= 7 {
		r.bytes(w.guid)
	}
	if w.Version >= 4 {
		r.u8(bitOf(w.indexSealer.aes != nil))
	}
	r.u32(int(cmp.Or(w.Variant.Magic, 0x5A6F12E1)))
	r.u32(w.Version | w.Variant.VersionHigh<<16)
	r.bytes([]byte(w.Variant.AfterVersion))
	r.bytes(index)
	r.bytes([]byte(w.Variant.AfterHash))
	if w.Version == 9 {
		r.u8(bitOf(w.Frozen))
	}
	if w.Version >= 8 {
		r.padded(w.Method, methodNameSize)
		r.zeros((4 - bitOf(w.UE422)) * methodNameSize)
	}
	if w.Version >= 14 {
		r.u32(-1) // chunk number
	}
	if w.Version >= 15 {
		r.u8(cipherNumber(w.Key != nil, w.CTR))
		r.padded(string(ivs), 3*ivSize)
	}
	r.bytes([]byte(w.Variant.AfterNames))
	return r
}

// primaryIndex writes the two indexes of names, to which it refers.
func (w *pakWriter) primaryIndex(hashIV, directoryIV []byte) (r record) {
	const salt = 0x75656673
	var packed, full, fullIVs, hashes record
	locations, fullCount := make([]int, len(w.entries)), 0
	hashes.u32(len(w.entries))
	for i := range w.entries {
		switch e := &w.entries[i]; {
		case e.deleted && !w.FullRecords:
			locations[i] = math.MinInt32
		case w.FullRecords || len(e.blocks) > math.MaxUint16:
			fullCount++
			locations[i] = -fullCount
			full.bytes(w.fullRecord(e))
			fullIVs.padded(string(e.iv), ivSize*bitOf(w.CTR))
		default:
			locations[i] = len(packed)
			packed.bytes(packedRecord(e))
		}
		hashes.u64(int64(pathHash(w.entries[i].path, salt)))
		hashes.u32(locations[i])
	}
	hashes.bytes(w.directoryIndex(w.folders(func(path string) bool { return strings.HasSuffix(path, ".ini") }), locations))

	r.text(w.MountPoint)
	r.u32(len(w.entries))
	r.u64(salt)
	r.u32(1)
	r.bytes(w.writeIndex(hashes, hashIV))
	r.u32(bitOf(!w.NoDirectory))
	if !w.NoDirectory {
		r.bytes(w.writeIndex(w.directoryIndex(w.folders(nil), locations), directoryIV))
	}
	r.u32(len(packed))
	r.bytes(packed)
	r.u32(fullCount)
	r.bytes(full)
	r.bytes(fullIVs)
	return r
}

// pathHash is FNV-1a from a salted start, which hash/fnv does not offer.
func pathHash(path string, salt uint64) uint64 {
	hash := 0xcbf29ce484222325 + salt
	for _, b := range lowerUTF16(path) {
		hash = (hash ^ uint64(b)) * 0x100000001b3
	}
	return hash
}

func packedRecord(e *pakEntry) (r record) {
	const unit, follows = 2048, 63
	units := e.blockSize / unit
	if e.blockSize%unit != 0 || units > follows {
		units = follows
	}
	narrow := func(n int64) int { return bitOf(n <= math.MaxUint32) }
	number := func(n int64) {
		if narrow(n) == 1 {
			r.u32(int(n))
		} else {
			r.u64(n)
		}
	}
	r.u32(units | len(e.blocks)<<6 | bitOf(e.encrypted)<<22 | e.method<<23 | narrow(e.stored)<<29 | narrow(e.size)<<30 | narrow(e.offset)<<31)
	if units == follows {
		r.u32(e.blockSize)
	}
	number(e.offset)
	number(e.size)
	r.bytes(e.iv)
	if e.method != 0 {
		number(e.stored)
	}
	if len(e.blocks) > 1 || e.encrypted {
		for _, b := range e.blocks {
			r.u32(int(b.end - b.start))
		}
	}
	return r
}

// A pakFolder has a path with a trailing slash, and the numbers of its entries.
type pakFolder struct {
	path    string
	entries []int
}

// folders groups the entries that keep accepts, or all if it is nil.
func (w *pakWriter) folders(keep func(path string) bool) (folders []pakFolder) {
	numbers := make(map[string]int)
	for i := range w.entries {
		if keep != nil && !keep(w.entries[i].path) {
			continue
		}
		path, _ := split(w.entries[i].path)
		if path == "" {
			path = "/"
		}
		if _, known := numbers[path]; !known {
			numbers[path] = len(folders)
			folders = append(folders, pakFolder{path: path})
		}
		folders[numbers[path]].entries = append(folders[numbers[path]].entries, i)
	}
	return folders
}

func (w *pakWriter) name(entry int) string {
	_, name := split(w.entries[entry].path)
	return name
}

func (w *pakWriter) directoryIndex(folders []pakFolder, locations []int) (r record) {
	if w.Flat {
		return w.flatIndex(folders, locations)
	}
	r.u32(len(folders))
	for _, folder := range folders {
		r.text(folder.path)
		r.u32(len(folder.entries))
		for _, entry := range folder.entries {
			if name := w.name(entry); w.Version >= 12 {
				r.u32(len(name))
				r.bytes([]byte(name))
			} else {
				r.text(name)
			}
			r.u32(locations[entry])
		}
	}
	return r
}

// flatIndex leaves the tables for searching as zeros.
func (w *pakWriter) flatIndex(folders []pakFolder, locations []int) (r record) {
	const restart = 2
	var firstFiles, nameStarts, places, folderText, names record
	files, previous := 0, ""
	for i, folder := range folders {
		kept := 0
		for i%restart != 0 && kept < min(len(previous), len(folder.path)) && previous[kept] == folder.path[kept] {
			kept++
		}
		folderText.u32(kept)
		folderText.u32(len(folder.path) - kept)
		folderText.bytes([]byte(folder.path[kept:]))
		firstFiles.u32(files)
		for _, entry := range folder.entries {
			nameStarts.u32(len(names))
			names.bytes([]byte(w.name(entry)))
			places.u32(locations[entry])
		}
		files, previous = files+len(folder.entries), folder.path
	}
	firstFiles.u32(files)
	nameStarts.u32(len(names))
	r.padded("QDFP", 4)
	for _, field := range []int{len(folders), files, restart, len(folderText), len(names), files, 0} {
		r.u32(field)
	}
	r.zeros(12*files + 4*((len(folders)+restart-1)/restart+1))
	return slices.Concat(r, firstFiles, nameStarts, places, folderText, names)
}
