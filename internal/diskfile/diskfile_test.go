package diskfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/tree"
)

var longAgo = time.Unix(1_600_000_000, 0)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T, p *pool, content string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o644))
	must(t, os.Chtimes(path, longAgo, longAgo))
	file, err := p.add(path)
	must(t, err)
	t.Cleanup(func() { file.Close() })
	return file
}

func read(file *File) (string, error) {
	data := make([]byte, file.Size())
	n, err := file.ReadAt(data, 0)
	return string(data[:n]), err
}

func TestFilesShareTheirDescriptors(t *testing.T) {
	p := newPool(func() int { return 2 })
	files := map[string]*File{"a": create(t, p, "a"), "b": create(t, p, "b"), "c": create(t, p, "c")}
	for _, want := range []string{"a", "b", "c", "a", "b", "c"} {
		if got, err := read(files[want]); got != want || err != nil || p.open.Len() > 2 {
			t.Errorf("got %q, %v with %d open, want %q", got, err, p.open.Len(), want)
		}
	}
	for _, file := range files {
		must(t, file.Close())
	}
	if _, err := read(files["a"]); !errors.Is(err, fs.ErrClosed) || p.open.Len() > 0 {
		t.Errorf("after Close: %v, with %d open", err, p.open.Len())
	}
}

func TestAFileThatChangedWhileClosedIsNotReopened(t *testing.T) {
	for name, change := range map[string]func(path string) error{
		"removed":   os.Remove,
		"rewritten": func(path string) error { return os.WriteFile(path, []byte("new"), 0o644) },
		"a folder":  func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o755)) },
	} {
		file := create(t, processPool, "old")
		must(t, change(file.Name()))
		if got, err := read(file); got != "" || !errors.Is(err, tree.ErrChanged) || file.Changed() == nil {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestRestoringTheTimeDoesNotUndoAChange(t *testing.T) {
	file := create(t, processPool, "old")
	_, err := read(file)
	must(t, err)
	must(t, os.WriteFile(file.Name(), []byte("new"), 0o644))
	for range 2 {
		if got, err := read(file); got != "" || !errors.Is(err, tree.ErrChanged) {
			t.Errorf("got %q, %v", got, err)
		}
		must(t, os.Chtimes(file.Name(), longAgo, longAgo))
	}
}

func TestOnlyRegularFilesOpen(t *testing.T) {
	for _, path := range []string{t.TempDir(), os.DevNull} {
		if _, err := Open(path); !errors.Is(err, ErrNotRegular) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestADescriptorThatFailedIsReplaced(t *testing.T) {
	file := create(t, processPool, "old")
	_, err := read(file)
	must(t, err)
	must(t, file.handle.Close()) // as broken as one of a server that went away
	if _, err := read(file); err == nil || errors.Is(err, tree.ErrChanged) {
		t.Errorf("the first read gives %v", err)
	}
	if got, err := read(file); got != "old" || err != nil {
		t.Errorf("the next read gives %q, %v", got, err)
	}
}

func TestAnErrorThatPassesIsNoChange(t *testing.T) {
	file := create(t, processPool, "old")
	folder := filepath.Dir(file.Name())
	must(t, os.Rename(folder, folder+".away"))
	must(t, os.Symlink(folder, folder)) // a loop
	_, err := read(file)
	for _, err := range []error{err, file.Changed()} {
		if err == nil || errors.Is(err, tree.ErrChanged) {
			t.Errorf("meanwhile: %v", err)
		}
	}
	must(t, os.Remove(folder))
	must(t, os.Rename(folder+".away", folder))
	if got, err := read(file); got != "old" || err != nil || file.Changed() != nil {
		t.Errorf("afterwards: %q, %v", got, err)
	}
}

func TestDotDotFollowsASymbolicLink(t *testing.T) {
	root := t.TempDir()
	must(t, os.MkdirAll(root+"/real/work", 0o755))
	must(t, os.Symlink("real/work", root+"/work"))
	must(t, os.WriteFile(root+"/real/file", []byte("right"), 0o644))
	must(t, os.WriteFile(root+"/file", []byte("wrong"), 0o644))
	t.Chdir(root + "/work")
	file, err := Open("../file")
	must(t, err)
	defer file.Close()
	if got, err := read(file); got != "right" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestManyReadersStayWithinTheBudget(t *testing.T) {
	p := newPool(func() int { return 2 })
	var readers sync.WaitGroup
	for _, want := range []string{"a", "b", "c", "d", "e"} {
		file := create(t, p, want)
		for range 3 {
			readers.Go(func() {
				for range 100 {
					got, err := read(file)
					p.mu.Lock()
					held := p.open.Len()
					p.mu.Unlock()
					if got != want || err != nil || held > 2 {
						t.Errorf("got %q, %v with %d open, want %q", got, err, held, want)
					}
				}
			})
		}
	}
	readers.Wait()
}
