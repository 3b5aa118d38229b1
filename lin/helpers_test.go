package lin_test

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/internal/synth/linear"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/lin"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%.3000s", what, difference)
	}
}

func says(t *testing.T, err error, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%q is missing from the error: %v", phrase, err)
		}
	}
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	return filepath.Join(dir, name)
}

// tryOpen opens one file, and gives the error of either level.
func tryOpen(t *testing.T, path, trace string) (*lin.Source, error) {
	t.Helper()
	results, err := lin.Open([]string{path}, lin.Options{Trace: trace})
	if err != nil {
		return nil, err
	}
	if source := results[0].Source; source != nil {
		t.Cleanup(func() { must(t, source.Close()) })
	}
	return results[0].Source, results[0].Err
}

func open(t *testing.T, path, trace string) *lin.Source {
	t.Helper()
	source, err := tryOpen(t, path, trace)
	must(t, err)
	return source
}

func readAll(t *testing.T, r io.Reader) []byte {
	t.Helper()
	data, err := io.ReadAll(r)
	must(t, err)
	return data
}

func contents(t *testing.T, s *lin.Source) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for file := range s.Len() {
		files[s.Path(file)] = readAll(t, tree.Reader(s, file))
	}
	return files
}

func holds(t *testing.T, s *lin.Source, want map[string][]byte) {
	t.Helper()
	got := contents(t, s)
	equal(t, "files", slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
	for path := range got {
		if !bytes.Equal(got[path], want[path]) {
			t.Errorf("%s differs from the original", path)
		}
	}
}

// isWhole checks that a replay used every byte of its streams.
func isWhole(t *testing.T, s *lin.Source, method string) {
	t.Helper()
	c := s.Coverage()
	if c.Failure != nil || s.Err() != nil {
		t.Fatalf("by %s: %v", c.Method, c.Failure)
	}
	equal(t, "method", c.Method, method)
	for _, stream := range c.Streams {
		equal(t, stream.File+": bytes consumed", stream.Consumed, stream.Size)
	}
}

// guessed lists exports as "file:name".
func guessed(s *lin.Source) (names []string) {
	for _, p := range s.Coverage().Packages {
		for _, name := range p.Guessed {
			names = append(names, p.Path+":"+name)
		}
	}
	slices.Sort(names)
	return names
}

// A boot is a recording on disk.
type boot struct {
	*linear.Recording
	t     *testing.T
	files []linear.File
	dir   string
	// path is the map's .lin.
	path string
}

func record(t *testing.T, files []linear.File, loads linear.Boot) *boot {
	t.Helper()
	b := &boot{Recording: linear.Record(files, loads), t: t, files: files, dir: t.TempDir()}
	b.path = filepath.Join(b.dir, loads.Map+".lin")
	b.save()
	return b
}

func generate(t *testing.T, plan linear.Plan, level string) *boot {
	t.Helper()
	game := linear.Generate(plan)
	return record(t, game.Files, game.Boots[level])
}

func (b *boot) save() {
	b.t.Helper()
	must(b.t, b.Write(b.dir))
}

func (b *boot) traceText(schema linear.Schema) []byte {
	var text bytes.Buffer
	must(b.t, b.WriteTrace(&text, schema))
	return text.Bytes()
}

// trace returns the path of one, or "" for the empty schema.
func (b *boot) trace(schema linear.Schema) string {
	if schema == (linear.Schema{}) {
		return ""
	}
	return write(b.t, b.dir, "reads.json", b.traceText(schema))
}

func (b *boot) open(schema linear.Schema) *lin.Source {
	b.t.Helper()
	return open(b.t, b.path, b.trace(schema))
}

func (b *boot) original(e linear.Export) []byte {
	return b.files[slices.IndexFunc(b.files, func(f linear.File) bool { return f.Path == e.File })].Data[e.Offset:][:e.Size]
}

func (b *boot) export(name string) linear.Export {
	b.t.Helper()
	i := slices.IndexFunc(b.Completed, func(e linear.Export) bool { return e.Name == name })
	if i < 0 {
		must(b.t, errors.New(name+" was not recorded"))
	}
	return b.Completed[i]
}

// soundExports checks each export that is not guessed against the original, and counts them.
func (b *boot) soundExports(s *lin.Source) (n int) {
	b.t.Helper()
	want, doubtful := linear.Rebuilt(b.Recording), guessed(s)
	for file := range s.Len() {
		for _, e := range s.Exports(file) {
			if slices.Contains(doubtful, s.Path(file)+":"+e.Name) {
				continue
			}
			_, offset, size := e.Data.Outer()
			if n++; !bytes.Equal(readAll(b.t, e.Data), want[s.Path(file)][offset:][:size]) {
				b.t.Errorf("%s in %s has wrong bytes", e.Name, s.Path(file))
			}
		}
	}
	return n
}

// A way is a trace that leaves one method possible.
type way struct {
	name, method string
	schema       linear.Schema
}

var (
	unguided = way{"no trace", "loader", linear.Schema{}}
	traced   = []way{
		{"records", "file_reads", linear.Schema{Records: true}},
		{"old operations", "raw_io_ops", linear.Schema{Operations: true}},
		{"new operations", "raw_io_ops", linear.Schema{Operations: true, Handles: true, OpIndex: true, Archives: true}},
		{"loads", "object_load_order", linear.Schema{Loads: true}},
	}
	everyWay = append([]way{unguided}, traced...)
)
