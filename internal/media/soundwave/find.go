package soundwave

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/audio"
)

var le = binary.LittleEndian

const (
	guidSize = 16
	// maxSearch bounds the properties, cue points and analysis data before the audio.
	maxSearch = 64 << 20
	// maxFormats is the most of the inline form. A cook has one.
	maxFormats = 16
	// maxChunks bounds the chunks of a stream, which have up to 256 KiB each.
	maxChunks = 1 << 16
	// maxTried bounds the bulks that one search reads, counting false starts.
	maxTried = 1 << 20
	// maxEarly bounds the readings that are kept though they end too soon.
	maxEarly = 4
	// maxSearchedExports bounds the exports of other classes that are searched in one package.
	maxSearchedExports = 4
)

// The flags of a chunk.
const (
	chunkCooked        = 1
	chunkHasFirstFrame = 2
	chunkFlags         = 7
)

// formatPrefixes start the names of the formats that play. UE4 adds the platform's settings.
var formatPrefixes = []string{"OGG", "BINKA", "ADPCM", "PCM", "OPUS", "RADA"}

func isKnownFormat(name string) bool {
	return slices.ContainsFunc(formatPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// A reading is a stream as an export refers to it, if the search is right.
type reading struct {
	format   string
	streamed bool
	chunks   []chunk
}

// A chunk is a bulk of which the first audioSize bytes count, or all if that is negative.
type chunk struct {
	bulk      asset.Bulk
	audioSize int64
}

func (s reading) join(job *asset.Job, p *asset.Package) (*io.SectionReader, error) {
	ranges := make([]asset.Range, len(s.chunks))
	for i, c := range s.chunks {
		payload, err := job.OpenBulk(p, c.bulk)
		if err != nil {
			return nil, err
		}
		if c.audioSize > payload.Size() {
			return nil, audio.Damaged("chunk %d claims %d bytes of audio, and has %d", i, c.audioSize, payload.Size())
		}
		ranges[i] = audio.Whole(payload)
		if c.audioSize >= 0 {
			ranges[i].Size = c.audioSize
		}
		if i == 0 {
			ranges[i].From, err = audio.KeepHead(payload)
		}
		if err != nil {
			return nil, err
		}
	}
	return asset.Concat(ranges...), nil
}

// A search looks for a count and then the name of a format, which both forms have,
// and keeps the reading that ends where the export does.
type search struct {
	r     *asset.ExportReader
	names []string
	// exportName may look like a format's.
	exportName string
	tried      int
	// early are the readings of a known format that leave bytes over, as the right
	// one does where a game appends its own.
	early []reading
	// sawFormat is set once a count and a known format's name have been met.
	sawFormat bool
}

func newSearch(p *asset.Package, export int) *search {
	return &search{r: p.ReadExport(export), names: p.Names, exportName: p.Exports[export].Name}
}

// find tries the places of the names that wanted accepts.
func (s *search) find(wanted func(name string) bool) (reading, bool) {
	const window, patternSize = 4 << 10, 8
	var places []int64
	for start := int64(0); start < min(s.r.Size(), maxSearch) && s.tried < maxTried; start += window - patternSize + 1 {
		s.r.Restart(start)
		data := s.r.Peek(window)
		places = places[:0]
		for i := 0; i+patternSize <= len(data); i++ {
			if le.Uint32(data[i:])-1 >= maxChunks {
				continue
			}
			if name := le.Uint32(data[i+4:]); name < uint32(len(s.names)) && wanted(s.names[name]) {
				places = append(places, start+int64(i))
			}
		}
		for _, place := range places {
			if found, exact := s.tryForms(place); exact {
				return found, true
			}
		}
	}
	return reading{}, false
}

func (s *search) tryForms(place int64) (reading, bool) {
	for _, read := range []func() (reading, bool){
		s.readInline,
		func() (reading, bool) { return s.readStreamed(true) },
		func() (reading, bool) { return s.readStreamed(false) }, // up to 4.18
	} {
		s.r.Restart(place)
		found, valid := read()
		isKnown := isKnownFormat(found.format) && found.format != s.exportName
		s.sawFormat = s.sawFormat || isKnown
		switch {
		case !valid || s.r.Err() != nil:
		case s.r.Len() == 0:
			return found, true
		case isKnown && len(s.early) < maxEarly:
			s.early = append(s.early, found)
		}
	}
	return reading{}, false
}

func (s *search) bulk() (asset.Bulk, bool) {
	s.tried++
	b := s.r.Bulk()
	return b, s.r.Err() == nil && s.tried <= maxTried && (b.Count == b.StoredSize || b.IsCompressed())
}

// readInline keeps the first format that plays, or else the first.
func (s *search) readInline() (found reading, valid bool) {
	count := s.r.U32()
	if count > maxFormats {
		return found, false
	}
	for i := range count {
		format := s.r.FName()
		bulk, valid := s.bulk()
		if i == 0 || isKnownFormat(format) && !isKnownFormat(found.format) {
			found = reading{format: format, chunks: []chunk{{bulk, -1}}}
		}
		if !valid {
			return found, false
		}
	}
	s.r.Skip(guidSize)
	return found, true
}

func (s *search) readStreamed(hasAudioSize bool) (reading, bool) {
	count := s.r.U32()
	found := reading{format: s.r.FName(), streamed: true}
	for range count {
		flags := s.r.U32()
		if flags&chunkCooked == 0 || flags > chunkFlags {
			return found, false
		}
		bulk, valid := s.bulk()
		size := int64(s.r.U32())
		audioSize := size
		if hasAudioSize {
			audioSize = int64(s.r.U32())
		}
		if !valid || size != bulk.Count || audioSize > size {
			return found, false
		}
		if flags&chunkHasFirstFrame != 0 {
			s.r.Skip(4)
		}
		found.chunks = append(found.chunks, chunk{bulk, audioSize})
	}
	return found, true
}
