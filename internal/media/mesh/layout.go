package mesh

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset"
)

var le = binary.LittleEndian

// A layout is one way in which a mesh may have been written.
type layout struct {
	release asset.Release
	// hasMobileLOD is set by a project setting, which adds a field before the LODs.
	hasMobileLOD bool
	// sectionExtra is the bytes that a game has added to each section.
	sectionExtra int
}

const maxSectionExtra = 32

// distinctReleases has the newest release of each run that writes meshes alike.
var distinctReleases = []asset.Release{508, 507, 506, 505, 504, 503, 502, 501, 500, 427, 426, 425, 424, 423, 422, 421, 418, 416}

// layouts yields the likeliest first. Games mix in parts of other releases, so the
// header's are not the only ones.
func layouts(p *asset.Package) iter.Seq[layout] {
	return func(yield func(layout) bool) {
		each := func(releases []asset.Release, variant layout) bool {
			for _, variant.release = range releases {
				if !yield(variant) {
					return false
				}
			}
			return true
		}
		more := each(p.Releases, layout{}) && each(p.Releases, layout{hasMobileLOD: true}) && each(distinctReleases, layout{})
		for extra := 1; more && extra <= maxSectionExtra; extra++ {
			more = each(p.Releases, layout{sectionExtra: extra})
		}
	}
}

// The bytes that are searched for the fields of a mesh, and of each of its morph targets.
const (
	maxSearch      = 16 << 20
	maxMorphSearch = 16 << 10
)

// search yields each position, up to about end, at which matches accepts the next
// width bytes, of those that start with prefix. A failure to read is left in r.
func search(r *asset.ExportReader, end int64, prefix []byte, width int, matches func([]byte) bool) iter.Seq[int64] {
	return func(yield func(int64) bool) {
		const firstStep, longestStep = 4 << 10, 256 << 10
		var hits []int64
		for start, step := int64(0), firstStep; start < min(end, r.Size()); step = min(4*step, longestStep) {
			r.Restart(start)
			window := r.Peek(max(step, 2*width))
			if len(window) < width {
				return
			}
			hits = hits[:0]
			for at := 0; ; at++ {
				skipped := bytes.Index(window[at:], prefix)
				at += skipped
				if skipped < 0 || at+width > len(window) {
					break
				}
				if matches(window[at : at+width]) {
					hits = append(hits, start+int64(at))
				}
			}
			start += int64(len(window) - width + 1)
			for _, hit := range hits {
				if !yield(hit) {
					return
				}
			}
		}
	}
}

func firstOf(positions iter.Seq[int64]) (first int64, found bool) {
	for position := range positions {
		return position, true
	}
	return 0, false
}

// starts yields where an export's own fields may begin: at a strip that follows
// the end of the properties, and that next follows.
func starts(p *asset.Package, r *asset.ExportReader, end int64, next ...byte) iter.Seq[int64] {
	var listEnd []byte
	if !p.Unversioned() {
		none := slices.IndexFunc(p.Names, func(name string) bool { return strings.EqualFold(name, "None") })
		listEnd = le.AppendUint64(nil, uint64(uint32(none)))
	}
	prefix := le.AppendUint32(listEnd, 0) // the object has no GUID
	isStart := func(b []byte) bool {
		b = b[len(prefix):]
		return isGlobalStrip(b[0]) && b[1] == 0 && bytes.Equal(b[2:], next)
	}
	return func(yield func(int64) bool) {
		for hit := range search(r, end, prefix, len(prefix)+2+len(next), isStart) {
			if !yield(hit + int64(len(prefix))) {
				return
			}
		}
	}
}
