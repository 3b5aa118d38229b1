package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/uefs/uefs/internal/fixture"
)

func read(t *testing.T, text string) *Trace {
	t.Helper()
	trace, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return trace
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestThePublishedFragments(t *testing.T) {
	var parts map[string]json.RawMessage
	if err := json.Unmarshal(fixture.Read(t, "lin/trace-fragments.json"), &parts); err != nil {
		t.Fatal(err)
	}
	const frame = `{"file_load_order": ["..\\System\\Core.u"], "raw_io_ops": %s, "file_reads": {"1": %s}}`
	first := read(t, fmt.Sprintf(frame, parts["first_raw_io_ops"], parts["file_reads_records"]))
	equal(t, first.Steps, []Step{{From: 0x10883, To: 0x1B05, Length: 3, Seeks: true, Reads: true}})
	function := Row{Class: 1<<32 - 2, Outer: 3, Flags: 0x70004, Size: 0x2C, Offset: 0x6432}
	equal(t, first.Records, [][]Record{{{function, 0x6451, 1, true}, {function, 0x6451, 2, false}}})
	equal(t, read(t, fmt.Sprintf(frame, parts["later_raw_io_ops"], "[]")).Steps, []Step{
		{Length: 4, Reads: true},
		{Op: 4, From: 0x6452, To: 0x6451, Length: 3, Seeks: true, Reads: true},
		{Op: 8, From: 0x6454, To: 0x6453, Seeks: true},
	})
}

const sample = `{
 "file_load_order": ["..\\Sounds\\Été.uax"],
 "file_ptr_order": [3489726464, 7],
 "raw_io_ops": [
  {"Seek": {"to": 1, "from": 2, "file_ptr": 0, "seek_archive": 9}}, {"Read": {"len": 0}},
  {"Seek": {"from": 1, "to": 2}}, {"Read": {"file_ptr": 7, "len": 3, "archive_open": -1}}
 ],
 "file_reads": {
  "7": [{"export": {"serial_size": 2}, "len": 1, "start_offset": 5}],
  "3489726464": [{"export": {"serial_size": 1}, "len": 1, "start_offset": 5, "ignore": false}]
 },
 "archive_opens": [{"archive_ptr": 9, "filename": "a.u", "op_index": 2}]
}`

func TestTheKeysOf2026(t *testing.T) {
	equal(t, read(t, sample), &Trace{
		Files:    []string{`..\Sounds\Été.uax`},
		Archives: []Archive{{9, 2, "a.u"}},
		Steps:    []Step{{From: 2, To: 1, Archive: 9, Seeks: true, Reads: true}, {Op: 2, From: 1, To: 2, Length: 3, Seeks: true, Reads: true}},
		MapStep:  1,
		Records:  [][]Record{{{Row{Size: 1}, 5, 1, false}}, {{Row{Size: 2}, 5, 1, false}}},
	})
}

func TestEverySpellingOfATraceReadsAlike(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(sample)
		return text
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal([]byte(sample), &members)
	sorted, _ := json.Marshal(members)
	for name, text := range map[string]string{
		"BOM": "\uFEFF" + sample, "UTF-16LE": utf16(unicode.LittleEndian), "UTF-16BE": utf16(unicode.BigEndian),
		"CRLF": "\r\n" + strings.ReplaceAll(sample, "\n", "\r\n\t") + "\r\n", "sorted keys": string(sorted),
		"escapes":        strings.NewReplacer("É", `\u00c9`, `"len"`, `"l\u0065n"`).Replace(sample),
		"signed handles": strings.ReplaceAll(sample, "3489726464", "-805240832"),
		"unknown keys":   strings.ReplaceAll(sample, `"len"`, `"new": [{"len": 1.5}], "len"`),
		"nulls":          `{"object_load_order": null, "comment": "` + strings.Repeat("x", 2*maxToken) + `",` + sample[1:],
	} {
		t.Run(name, func(t *testing.T) { equal(t, read(t, text), read(t, sample)) })
	}
	trace, _ := Read(iotest.OneByteReader(strings.NewReader(sample)))
	equal(t, trace, read(t, sample))
}

func TestABadTraceSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                           "does not hold a JSON object",
		"[]":                         "does not hold a JSON object",
		`{"name": "x"}`:              "it has neither object_load_order",
		sample[:200]:                 `cut short, in "raw_io_ops"`,
		sample + sample:              "more follows its end",
		`{"file_load_order": [1]}`:   `malformed, in "file_load_order"`,
		`{"file_reads": {"x": []}}`:  `"x" is not a file handle`,
		`{"file_reads":{"1": [{}]}}`: "a record lacks export",

		`{"raw_io_ops": [{"Seek": {"to": 1}}]}`:                        "operation 0 must be",
		`{"raw_io_ops": [{"Read": {"len": 4294967296}}]}`:              "out of range",
		`{"object_load_order": ["` + strings.Repeat("x", 2*maxToken):   "passes the limit of 1 MiB",
		`{"file_ptr_order": [` + strings.Repeat("1,", maxNames) + "1]": "limit of 1048576 entries",
		`{"x": ` + strings.Repeat("[", 1<<20):                          "malformed",
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %.200v, want %q", text, err, want)
		}
	}
	if _, err := Read(io.MultiReader(strings.NewReader(sample[:99]), iotest.ErrReader(io.ErrClosedPipe))); err != io.ErrClosedPipe { //nolint:errorlint // it must pass as it is
		t.Errorf("a failed read gives %v", err)
	}
}

func TestReadsTakeNoMemory(t *testing.T) {
	reads := bytes.Repeat([]byte(`{"Read":{"len":2}},`), 50_000)
	trace := read(t, fmt.Sprintf(`{"file_load_order":["a"],"raw_io_ops":[%s{"Seek":{"to":1,"from":2}}]}`, reads))
	equal(t, trace.Steps, []Step{{Length: 100_000, Reads: true}, {Op: 50_000, From: 2, To: 1, Seeks: true}})
}
