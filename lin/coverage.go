package lin

import (
	"fmt"
	"path/filepath"

	"github.com/uefs/uefs/lin/internal/rebuild"
	"github.com/uefs/uefs/lin/internal/replay"
)

// Coverage says how much of the streams a replay accounts for. Offsets count
// inflated bytes.
type Coverage struct {
	// Method is "loader" with no trace, the key of the trace that was followed, or "merged".
	Method string `json:"method"`
	// TableEnd is the offset past the file table in common.lin.
	TableEnd int              `json:"table_end"`
	Streams  []StreamCoverage `json:"streams"`
	// Packages are in order of opening.
	Packages []PackageCoverage `json:"packages"`
	// Failure is nil if the replay came to the end of every stream.
	Failure *Failure `json:"failure"`
	// Notes are about matters that did not stop it.
	Notes []string `json:"notes"`
}

// StreamCoverage is that of one .lin.
type StreamCoverage struct {
	File     string `json:"file"`
	Size     int    `json:"size"`
	Consumed int    `json:"consumed"`
}

// PackageCoverage is that of one package.
type PackageCoverage struct {
	Path string `json:"path"`
	// Exports counts the rows of its table, and Complete those that have their bytes.
	Exports  int `json:"exports"`
	Complete int `json:"complete"`
	// Guessed names the complete exports whose bytes could be another's.
	Guessed []string `json:"guessed"`
	// HeaderEnd is the offset past its header in Stream. Merged packages have neither.
	Stream    string `json:"stream,omitempty"`
	HeaderEnd int    `json:"header_end,omitempty"`
}

// A Failure is where a replay stopped.
type Failure struct {
	File   string `json:"file"`
	Offset int    `json:"offset"`
	// Export is the one being read, if any.
	Export string `json:"export"`
	Cause  string `json:"cause"`
	// Guessing is set if the level was complete, and only guesswork went wrong.
	Guessing bool `json:"guessing"`
}

// String gives the place and the cause, but not the file.
func (f *Failure) String() string {
	place := fmt.Sprintf("at stream offset %#x", f.Offset)
	if f.Export != "" {
		place += ", in " + f.Export
	}
	return place + ": " + f.Cause
}

func cover(r *replay.Replay, method string, images []*rebuild.Image) Coverage {
	c := Coverage{Method: method, TableEnd: r.Table.End, Packages: coverPackages(images), Notes: append([]string{}, r.Notes...)}
	add := func(s *replay.Stream, used int) {
		if s != nil {
			c.Streams = append(c.Streams, StreamCoverage{filepath.Base(s.Path), max(s.End(), s.Declared()), used})
		}
	}
	common, level := r.Used()
	add(r.Common, common)
	add(r.Map, level)
	for i, p := range r.Packages {
		c.Packages[i].Stream, c.Packages[i].HeaderEnd = c.Streams[0].File, p.HeaderEnd
		if p.InMap {
			c.Packages[i].Stream = c.Streams[1].File
		}
	}
	if r.Failure != nil {
		c.Failure = publish(r.Failure)
	}
	return c
}

func publish(f *replay.Failure) *Failure {
	return &Failure{filepath.Base(f.Stream.Path), f.Offset, f.Export, f.Cause.Error(), f.Guessing}
}

func coverPackages(images []*rebuild.Image) []PackageCoverage {
	packages := []PackageCoverage{}
	for _, image := range images {
		if image.Header == nil {
			continue
		}
		p := PackageCoverage{Path: image.Path, Exports: len(image.Header.Exports), Complete: len(image.Parts), Guessed: []string{}}
		for _, part := range image.Parts {
			if part.Guessed {
				p.Guessed = append(p.Guessed, image.Header.Path(int(part.Export)))
			}
		}
		packages = append(packages, p)
	}
	return packages
}

// A stoppedError words a failure for the user, and keeps its cause's kind.
type stoppedError struct {
	text  string
	cause error
}

func (e *stoppedError) Error() string { return e.text }
func (e *stoppedError) Unwrap() error { return e.cause }

// describeFailure gives nil for the end of guesswork, which is to be expected.
func describeFailure(f *replay.Failure, method string) error {
	if f == nil || f.Guessing {
		return nil
	}
	remedy := "check that the trace was recorded on these very files"
	switch {
	case f.Damaged:
		remedy = "copy the file from the disc again"
	case method == methodLoader:
		remedy = "with no trace only the retail NTSC game replays, so use the map's own common.lin, or give a --trace"
	}
	return &stoppedError{fmt.Sprintf("%s: the replay stops %s; what follows is left out; %s", f.Stream.Path, publish(f), remedy), f.Cause}
}
