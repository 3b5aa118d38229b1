package container_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
)

// changes turn a container's file into its next version, or into nothing.
var changes = map[string]func(path string, next []byte) error{
	"rewritten": func(path string, next []byte) error { return os.WriteFile(path, next, 0o644) },
	"patched in place": func(path string, next []byte) error {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		for off := 0; off < len(next) && err == nil; off += 1000 {
			_, err = file.Write(next[off:min(off+1000, len(next))])
		}
		return errors.Join(err, file.Close())
	},
	"cut":     func(path string, next []byte) error { return os.Truncate(path, int64(len(next)/2)) },
	"removed": func(path string, _ []byte) error { return os.Remove(path) },
	"replaced": func(path string, next []byte) error {
		return errors.Join(os.WriteFile(path+".new", next, 0o644), os.Rename(path+".new", path))
	},
}

var longAgo = time.Unix(1_600_000_000, 0)

// backdate keeps a change from falling within the same tick of a coarse clock.
func backdate(t *testing.T, path string) { must(t, os.Chtimes(path, longAgo, longAgo)) }

func TestChangedFilesGiveOldBytesOrAnError(t *testing.T) {
	old, updated := pack.File{Path: "File", Data: prose(1, 400_000)}, pack.File{Path: "File", Data: prose(2, 400_000)}
	for _, method := range []string{"", "Oodle"} { // under either, both versions are laid out alike
		nextPaths := bothFormats(t, method, updated)
		for name, change := range changes {
			for i, path := range bothFormats(t, method, old) {
				backdate(t, dataOf(path))
				c := mustOpen(t, path)
				must(t, c.Changed())
				read := func(off int) {
					got := make([]byte, 50_000)
					_, err := c.ReadAt(0, got, int64(off))
					if err == nil && !bytes.Equal(got, old.Data[off:off+len(got)]) || err != nil && !errors.Is(err, tree.ErrChanged) {
						t.Errorf("%s, %s: other bytes than the old at %d, or %v", path, name, off, err)
					}
				}
				var readers sync.WaitGroup
				for reader := range 3 {
					readers.Go(func() {
						for turn := range 20 {
							read((reader + turn) % 7 * 50_000)
						}
					})
				}
				must(t, change(dataOf(path), mustRead(t, dataOf(nextPaths[i]))))
				readers.Wait()
				read(350_000)
				wantError(t, c.Changed(), tree.ErrChanged, dataOf(path), "remount")
				var streamed bytes.Buffer
				if _, err := c.Stream(0, &streamed); !bytes.HasPrefix(old.Data, streamed.Bytes()) || err != nil && !errors.Is(err, tree.ErrChanged) {
					t.Errorf("%s, %s: the stream has new bytes, or %v", path, name, err)
				}
			}
		}
	}
}

func TestAChangedTOCGivesNoNewNamesOrHashes(t *testing.T) {
	path := writeStore(t, pack.IoStore{}, pack.File{Path: "Old", Data: []byte("old")})
	backdate(t, path)
	c := mustOpen(t, path)
	list(t, c)
	stamp := c.Stamp()
	must(t, pack.IoStore{}.Write(path, pack.File{Path: "New", Data: []byte("new")}))
	wantError(t, c.List(new(folders)), tree.ErrChanged, "Test.utoc")
	_, err := c.Stream(0, io.Discard)
	wantError(t, err, tree.ErrChanged)
	if _, vouched := c.Digest(0); vouched || mustOpen(t, path).Stamp() == stamp {
		t.Error("the new version passes for the old")
	}
}

func TestTimeIsThatOfTheNewestFile(t *testing.T) {
	path := writeStore(t, pack.IoStore{}, sampleFiles()...)
	backdate(t, path)
	must(t, os.Chtimes(dataOf(path), longAgo, longAgo.Add(time.Hour)))
	if got := mustOpen(t, path).ModTime(); !got.Equal(longAgo.Add(time.Hour)) {
		t.Errorf("got %v", got)
	}
}
