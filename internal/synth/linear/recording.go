package linear

import (
	"bytes"
	"compress/zlib"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Recording is all that one boot read.
type Recording struct {
	Common, Map Stream
	// Completed are the exports in the order in which they finished, of which
	// LevelEnd came before the later loads.
	Completed []Export
	LevelEnd  int

	mapName   string
	stream    *Stream
	archives  []*archive
	sideFiles []File
	current   *row

	events []event
	// openedAt counts the events before each archive, and mapAt those before the map.
	openedAt      []int
	mapAt         int
	loads, queued []string
}

// An Export is an object that was read.
type Export struct {
	// File is its package's path, and Name its own inside that.
	File, Name, Class string
	Span
}

// An event is a read, or else a seek to a position.
type event struct {
	archive            *archive
	export             *row
	position, length   int
	to                 int
	isSeek, isSideFile bool
}

// A Stream is the content of a .lin.
type Stream struct{ Prefix, Body []byte }

func newRecording(files []File, mapName string) *Recording {
	r := &Recording{mapName: mapName}
	var table buffer
	table.ci(len(files))
	offset := 0
	for _, f := range files {
		table.str(strings.ReplaceAll(f.Path, "/", `\`))
		table.u32(offset, len(f.Data), 0)
		offset += (len(f.Data) + 15) &^ 15
	}
	size := offset + len(table) + 20
	for stream, name := range map[*Stream]string{&r.Common: "", &r.Map: mapName} {
		(*buffer)(&stream.Prefix).u32(size)
		(*buffer)(&stream.Prefix).str(name)
	}
	body := buffer{0xA3, 0xC5, 0xE3, 0x9F}
	body.u32(offset, size, 1, 0)
	r.Common.Body, r.stream = append(body, table...), &r.Common
	return r
}

func (r *Recording) switchToMap() { r.stream, r.mapAt = &r.Map, len(r.events) }

func (r *Recording) openArchive(f File) *archive {
	a := &archive{File: f, onRead: r.keep}
	a.readHeader()
	a.onRead = r.read
	r.archives, r.openedAt = append(r.archives, a), append(r.openedAt, len(r.events))
	return a
}

func (r *Recording) keep(a *archive, n int) {
	r.stream.Body = append(r.stream.Body, a.Data[a.position:][:n]...)
}

func (r *Recording) read(a *archive, n int) {
	r.keep(a, n)
	r.events = append(r.events, event{archive: a, export: r.current, position: a.position, length: n})
	r.current.spans = append(r.current.spans, Span{a.position, n})
}

func (r *Recording) seek(a *archive, to int) {
	r.events = append(r.events, event{archive: a, export: r.current, position: a.position, to: to, isSeek: true})
	a.position = to
}

func (r *Recording) readSideFile(files []File, ending string) {
	if i := slices.IndexFunc(files, func(f File) bool { return strings.HasSuffix(f.Path, ending) }); i >= 0 {
		a := r.current.home
		r.stream.Body, r.sideFiles = append(r.stream.Body, files[i].Data...), append(r.sideFiles, files[i])
		r.events = append(r.events, event{archive: a, export: r.current, position: a.position, length: len(files[i].Data), isSideFile: true})
	}
}

// File compresses a stream in blocks of a size. As in the game, the size that it
// declares falls a little short.
func (s Stream) File(blockSize int) []byte {
	return Compress([]int{len(s.Body), 0x1B0000, 0x6740, 0xD38}, slices.Concat(s.Prefix, s.Body, []byte{0xB3}), blockSize)
}

var deflaters = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

// Compress makes a .lin of any leading numbers and stream.
func Compress(numbers []int, stream []byte, blockSize int) []byte {
	var file buffer
	var stored bytes.Buffer
	z := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(z)
	block := func(data []byte) {
		stored.Reset()
		z.Reset(&stored)
		_, _ = z.Write(data) // a bytes.Buffer cannot fail
		_ = z.Close()
		file.u32(len(data), stored.Len())
		file.u8(stored.Bytes()...)
	}
	for _, number := range numbers {
		var b buffer
		b.u32(number)
		block(b)
	}
	for data := range slices.Chunk(stream, blockSize) {
		block(data)
	}
	return file
}

// GameBlock is the size of the game's blocks.
const GameBlock = 0x4000

// Write saves common.lin and the map's .lin in a folder.
func (r *Recording) Write(dir string) error {
	return errors.Join(os.MkdirAll(dir, 0o777),
		os.WriteFile(filepath.Join(dir, "common.lin"), r.Common.File(GameBlock), 0o666),
		os.WriteFile(filepath.Join(dir, r.mapName+".lin"), r.Map.File(GameBlock), 0o666))
}

// Rebuilt gives, by path, the files that some recordings of one game hold: the
// originals with zeros for what was never read, and size 0 in the rows of that.
func Rebuilt(recordings ...*Recording) map[string][]byte {
	files, copies := map[string][]byte{}, map[string][]*archive{}
	for _, r := range recordings {
		for _, a := range r.archives {
			copies[a.Path] = append(copies[a.Path], a)
		}
		for _, f := range r.sideFiles {
			files[f.Path] = f.Data
		}
	}
	for path, archives := range copies {
		a := archives[0]
		file, spans := make(buffer, a.exportsAt), slices.Clone(a.header)
		for i, e := range a.exports {
			before := len(spans)
			for _, other := range archives {
				spans = append(spans, other.exports[i].spans...)
			}
			if file.u8(e.stored...); len(spans) == before {
				file.ci(0)
			} else {
				file.ci(e.Size)
				file.ci(e.Offset)
			}
		}
		for _, s := range spans {
			copy(file[s.Offset:], a.Data[s.Offset:][:s.Size])
		}
		files[path] = file
	}
	return files
}
