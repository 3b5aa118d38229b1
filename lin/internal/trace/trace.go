// Package trace reads the reads.json that an emulator plugin records while the
// game boots. The file is streamed, and only a digest of it is kept.
package trace

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/go-faster/jx"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits. A trace of 500 MB has about 2 million records and seeks.
const (
	maxEvents    = 1 << 23
	maxNames     = 1 << 20
	maxNameBytes = 64 << 20
	maxHandles   = 1024
	// maxToken bounds a key or a name, give or take a buffer.
	maxToken   = 1 << 20
	bufferSize = 64 << 10
)

// A Trace covers one boot: common.lin, then one map. Any part may be empty.
type Trace struct {
	// Files are the packages' paths, in order of opening. FileOps counts the
	// operations before each.
	Files   []string
	FileOps []uint32
	// Loads names the top-level loads, and Queued every object as it was created.
	Loads, Queued []string
	Archives      []Archive

	Steps []Step
	// MapStep is the first step in the map's stream, or -1 if the trace does not say.
	MapStep int

	// Records has a list for each handle, in order of first use.
	Records [][]Record
}

// An Archive is a reader that the game made for a file, after Op operations.
type Archive struct {
	Address, Op uint32
	Path        string
}

type decoder struct {
	Trace
	json  *jx.Decoder
	input *meter

	handleOrder []uint32
	// recordHandles are in step with Records, until those are sorted.
	recordHandles []uint32
	changes       []handleChange
	ops           uint32
	events, names int
	nameBytes     int
}

// A refusal is a fault in what the JSON says, as opposed to its syntax.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// Read decodes a trace of either schema. Keys may come in any order, and unknown
// ones are passed over.
func Read(r io.Reader) (*Trace, error) {
	d := &decoder{input: &meter{from: asUTF8(r)}}
	d.json = jx.Decode(d.input, bufferSize)
	if d.json.Next() != jx.Object && d.input.failure == nil {
		return nil, errors.New("not a trace: it does not hold a JSON object")
	}
	var section string
	err := d.object(func(key []byte) error {
		section = string(key)
		return d.section(section)
	})
	if err == nil && !errors.Is(d.json.Skip(), io.EOF) {
		err = refuse("more follows its end")
	}
	if err != nil {
		return nil, d.explain(section, err)
	}
	if len(d.Loads) == 0 && (len(d.Files) == 0 || len(d.Steps)+len(d.Records) == 0) {
		return nil, errors.New("not a trace: it has neither object_load_order, nor file_load_order with file_reads or raw_io_ops")
	}
	d.findMapStep()
	d.sortRecords()
	return &d.Trace, nil
}

// explain drops the JSON library's long chain of contexts.
func (d *decoder) explain(section string, err error) error {
	if d.input.failure != nil {
		return d.input.failure
	}
	if r, refused := errors.AsType[refusal](err); refused {
		return fmt.Errorf("at %.40q: %w", section, r.error)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return fmt.Errorf("the trace is cut short, in %.40q", section)
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return fmt.Errorf("the trace is malformed, in %.40q: %w", section, err)
}

func (d *decoder) section(key string) error {
	switch key {
	case "file_load_order":
		return d.texts(&d.Files)
	case "object_load_order":
		return d.texts(&d.Loads)
	case "gobj_loaded_order":
		return d.texts(&d.Queued)
	case "file_load_op_index":
		return d.numbers(&d.FileOps)
	case "file_ptr_order":
		return d.numbers(&d.handleOrder)
	case "archive_opens":
		return d.array(d.archive)
	case "raw_io_ops":
		return d.array(d.operation)
	case "file_reads":
		return d.object(d.handle)
	}
	return d.skip()
}

func (d *decoder) archive() error {
	var a Archive
	err := d.object(func(key []byte) (err error) {
		switch string(key) {
		case "archive_ptr":
			return d.number(&a.Address)
		case "op_index":
			return d.number(&a.Op)
		case "filename":
			a.Path, err = d.text()
			return err
		}
		return d.skip()
	})
	d.Archives = append(d.Archives, a)
	return errors.Join(err, d.countName())
}

func (d *decoder) handle(key []byte) error {
	handle, err := strconv.ParseInt(string(key), 10, 64)
	if err != nil {
		return refuse("%.40q is not a file handle", key)
	}
	if len(d.Records) == maxHandles {
		return refuse("it passes the limit of %d file handles", maxHandles)
	}
	var records []Record
	err = d.array(func() error {
		records = append(records, Record{})
		return d.record(&records[len(records)-1])
	})
	if len(records) > 0 {
		d.Records, d.recordHandles = append(d.Records, records), append(d.recordHandles, uint32(handle))
	}
	return err
}

// sortRecords puts the lists in the order of file_ptr_order, and any others last.
func (d *decoder) sortRecords() {
	var sorted [][]Record
	for _, handle := range slices.Concat(d.handleOrder[:min(len(d.handleOrder), maxHandles)], d.recordHandles) {
		if i := slices.Index(d.recordHandles, handle); i >= 0 && d.Records[i] != nil {
			sorted, d.Records[i] = append(sorted, d.Records[i]), nil
		}
	}
	d.Records = sorted
}

// asUTF8 undoes what Windows editors and PowerShell's redirection do to a file.
func asUTF8(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if first, _ := buffered.Peek(1); len(first) == 1 && first[0] >= 0xEF {
		return transform.NewReader(buffered, unicode.BOMOverride(transform.Nop))
	}
	return buffered
}
