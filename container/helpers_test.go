package container_test

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
)

func keysOf(t testing.TB, texts ...string) *container.Keys {
	t.Helper()
	keys := new(container.Keys)
	for _, text := range texts {
		if err := keys.Add(text); err != nil {
			t.Fatal(err)
		}
	}
	return keys
}

// openAll opens containers until the test ends, and returns the warnings too.
func openAll(t testing.TB, paths []string, keys ...string) (results []container.Result, warnings []string) {
	t.Helper()
	results = container.Open(paths, container.Options{
		Keys: keysOf(t, keys...),
		Warn: func(err error) { warnings = append(warnings, err.Error()) },
	})
	for _, r := range results {
		if r.Container != nil {
			t.Cleanup(func() { r.Container.Close() })
		}
	}
	return results, warnings
}

func open(t testing.TB, path string, keys ...string) (container.Result, []string) {
	t.Helper()
	results, warnings := openAll(t, []string{path}, keys...)
	return results[0], warnings
}

// mustOpen allows neither an error nor a warning.
func mustOpen(t testing.TB, path string, keys ...string) *container.Container {
	t.Helper()
	r, warnings := open(t, path, keys...)
	if r.Err != nil || len(warnings) > 0 {
		t.Fatalf("opening %s: %v, warnings %q", path, r.Err, warnings)
	}
	return r.Container
}

// A listing maps each path, less its leading "../", to its file.
type listing struct {
	files   map[string]int
	deleted []string
}

func clean(dir string, name []byte) string { return path.Join("/", dir, string(name))[1:] }

func (l *listing) File(dir string, name []byte, file int) { l.files[clean(dir, name)] = file }
func (l *listing) Deleted(dir string, name []byte)        { l.deleted = append(l.deleted, clean(dir, name)) }

func list(t testing.TB, c *container.Container) *listing {
	t.Helper()
	l := &listing{files: map[string]int{}}
	if err := c.List(l); err != nil {
		t.Fatal(err)
	}
	return l
}

func readFile(c *container.Container, file int) ([]byte, error) {
	data := make([]byte, c.Size(file)+1)
	n, err := c.ReadAt(file, data, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data[:n], err
}

// contents reads every named file, by range and as a stream.
func contents(t testing.TB, c *container.Container) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	for name, file := range list(t, c).files {
		data, err := readFile(c, file)
		if err != nil {
			t.Fatalf("reading %s: %v", name, err)
		}
		var streamed bytes.Buffer
		if _, err := c.Stream(file, &streamed); err != nil || !bytes.Equal(streamed.Bytes(), data) {
			t.Fatalf("streaming %s gives other bytes than reading it, or fails: %v", name, err)
		}
		files[name] = data
	}
	return files
}

// wantError requires one line of the given kind that mentions each of the words.
func wantError(t testing.TB, err, kind error, words ...string) {
	t.Helper()
	if !errors.Is(err, kind) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want one line of the kind %q", err, kind)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q does not mention %q", err, word)
		}
	}
}
