package linear

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Schema chooses the parts of a trace.
type Schema struct {
	Records, Operations, Loads bool
	// Handles, OpIndex, Archives and Queue are the additions of 2026.
	Handles, OpIndex, Archives, Queue bool
	// LipSync is how records show a lip-sync file, which is not known of real traces.
	LipSync LipSync
}

// LipSync is a way to record a lip-sync file.
type LipSync int

// It has a record of its own, is part of its sound's, or has none.
const (
	OwnRecord LipSync = iota
	InSoundsRecord
	NoRecord
)

const (
	commonHandle = 0xD0010000
	mapHandle    = 0xD0020000
	firstArchive = 0x00800000
)

type traceWriter struct {
	*Recording
	Schema
	*bufio.Writer
	addresses map[*archive]int
}

// WriteTrace writes the reads.json of the boot.
func (r *Recording) WriteTrace(to io.Writer, schema Schema) error {
	w := &traceWriter{r, schema, bufio.NewWriter(to), map[*archive]int{}}
	for i, a := range r.archives {
		w.addresses[a] = firstArchive + 0x600*i
	}
	gamePath := func(i int) string { return `..\` + strings.ReplaceAll(r.archives[i].Path, "/", `\`) }
	w.printf(`{"file_ptr_order":[%d,%d]`, int64(commonHandle), int64(mapHandle))
	w.list(w.Operations, "raw_io_ops", len(r.events), w.operation)
	if w.Records {
		w.printf(`,"file_reads":{"unused":null`)
		w.records(mapHandle, r.events[r.mapAt:])
		w.records(commonHandle, r.events[:r.mapAt])
		w.printf("}")
	}
	w.list(w.Records || w.Operations, "file_load_order", len(r.archives), func(i int) { w.printf("%q", gamePath(i)) })
	w.list(w.Loads, "object_load_order", len(r.loads), func(i int) { w.printf("%q", r.loads[i]) })
	w.list(w.OpIndex, "file_load_op_index", len(r.archives), func(i int) { w.printf("%d", r.openedAt[i]) })
	w.list(w.Queue, "gobj_loaded_order", len(r.queued), func(i int) { w.printf("%q", r.queued[i]) })
	w.list(w.Archives, "archive_opens", len(r.archives), func(i int) {
		w.printf(`{"archive_ptr":%d,"filename":%q,"op_index":%d}`, w.addresses[r.archives[i]], gamePath(i), r.openedAt[i])
	})
	w.printf("}\n")
	return w.Flush()
}

// printf leaves errors to Flush.
func (w *traceWriter) printf(format string, args ...any) { fmt.Fprintf(w.Writer, format, args...) }

func (w *traceWriter) list(wanted bool, key string, n int, item func(i int)) {
	if !wanted {
		return
	}
	w.printf(",%q:[", key)
	for i := range n {
		if i > 0 {
			w.printf(",")
		}
		item(i)
	}
	w.printf("]")
}

func (w *traceWriter) operation(i int) {
	e := w.events[i]
	if e.isSeek {
		w.printf(`{"Seek":{"to":%d,"from":%d`, e.to, e.position)
	} else {
		w.printf(`{"Read":{"len":%d`, e.length)
	}
	if handle := int64(commonHandle); w.Handles {
		if i >= w.mapAt {
			handle = mapHandle
		}
		w.printf(`,"file_ptr":%d`, handle)
	}
	if w.Archives && e.isSeek {
		w.printf(`,"seek_archive":%d,"archive_open":-1`, w.addresses[e.archive])
	}
	w.printf("}}")
}

type record struct {
	event
	ignore bool
}

// records joins reads into runs. A seek back marks the bytes that it goes over.
func (w *traceWriter) records(handle int64, events []event) {
	var runs []record
	joins := false
	for _, e := range events {
		switch last := len(runs) - 1; {
		case e.isSeek:
			if joins && e.export == runs[last].export && e.to < e.position && e.to >= runs[last].position {
				back := e.position - e.to
				runs[last].length -= back
				runs = append(runs, record{event{export: e.export, position: e.to, length: back}, true})
			}
			joins = false
		case e.isSideFile && w.LipSync == NoRecord:
		case joins && (!e.isSideFile || w.LipSync == InSoundsRecord):
			runs[last].length += e.length
		default:
			runs, joins = append(runs, record{event: e}), true
		}
	}
	runs = slices.DeleteFunc(runs, func(r record) bool { return r.length == 0 })
	w.list(true, fmt.Sprint(handle), len(runs), func(i int) {
		r, e := runs[i], runs[i].export
		w.printf(`{"export":{"class_index":%d,"super_index":%d,"package_index":%d,"object_name":%d,"object_flags":%d,"serial_size":%d,"serial_offset":%d},`+
			`"len":%d,"ignore":%t,"spliced":true,"start_offset":%d}`, e.class, e.super, e.outer, 5000+i, e.flags, e.Size, e.Offset, r.length, r.ignore, r.position)
	})
}
