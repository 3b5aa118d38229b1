// Package mounttest is the suite that every way of showing a tree must pass: each
// front end through a real mount, and the library.
package mounttest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/mount"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/views"
)

// A ShowFunc shows a game in a folder with some flags of package views, until the test ends.
type ShowFunc func(t *testing.T, source string, flags views.Options) fs.FS

const (
	table   = "G/Content/Data/Items"
	large   = "G/large.bin"
	crowded = "G/Crowded"
	// crowd is enough names that a listing takes several requests.
	crowd = 3000
)

// A sample is the game of the suite, shown.
type sample struct {
	fs.FS
	large   []byte
	modTime time.Time
}

// Run puts a way of showing a tree through the suite.
func Run(t *testing.T, show ShowFunc) {
	s := newSample(t, show)
	for name, test := range map[string]func(*testing.T){
		"conforms to io/fs": s.conforms, "ignores case": s.ignoresCase, "lists a large folder": s.listsLargeFolder,
		"gives attributes": s.givesAttributes, "reads any range": s.readsAnyRange, "fails only a bad file": s.failsOnlyBadFile,
		"hides its own folder": s.hidesOwnFolder,
	} {
		t.Run(name, test)
	}
}

// RunMounted is Run for a front end, whose mounts must also refuse writes and come
// and go cleanly.
func RunMounted(t *testing.T, front mount.FrontEnd) {
	if err := front.Available(); err != nil {
		fixture.Skip(t, err.Error())
	}
	var dir string
	Run(t, func(t *testing.T, source string, flags views.Options) fs.FS {
		dir = serve(t, front, mount.Config{Sources: []string{source}, Options: game.Options{Views: flags, NoCache: true}})
		return os.DirFS(dir)
	})
	t.Run("refuses writes", func(t *testing.T) { refusesWrites(t, dir) })
}

func serve(t *testing.T, front mount.FrontEnd, c mount.Config) string {
	var err error
	c.Dir, err = mount.PrepareMountPoint(front, t.TempDir(), func(err error) { t.Error(err) })
	must(t, err)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	ignore := func(error) {}
	host := mount.Host{Warn: ignore, Fail: ignore, Idle: func() {}}
	host.Ready = func() error {
		ended <- nil
		return nil
	}
	go func() { ended <- mount.Serve(ctx, front, c, host) }()
	err = <-ended
	t.Cleanup(func() {
		stop()
		if err == nil {
			must(t, <-ended)
		}
		if state := front.Inspect(c.Dir); state != mount.Unmounted {
			t.Errorf("after the mount has ended, its state is %d", state)
		}
	})
	must(t, err)
	if state := front.Inspect(c.Dir); state != mount.Live {
		t.Errorf("while it is mounted, its state is %d", state)
	}
	return c.Dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSample(t *testing.T, show ShowFunc) sample {
	s := sample{large: make([]byte, 3<<20+17), modTime: time.Date(2024, 2, 29, 12, 0, 0, 0, time.UTC)}
	_, _ = rand.NewChaCha8([32]byte{}).Read(s.large)
	rows := []assets.Row{{Name: "Sword", Fields: assets.Fields{{Name: "Price", Value: assets.Int(200)}}}}
	files := []pack.File{
		{Path: table + ".uasset", Data: assets.DataTable("/Game/Data/Items", "Row", rows).Write(assets.Format{Release: 503, Zen: true}).Main},
		{Path: "G/Content/empty"}, {Path: "G/Content/Ünïcode 名前.txt", Data: []byte("text")}, {Path: large, Data: s.large},
	}
	for i := range crowd {
		files = append(files, pack.File{Path: fmt.Sprintf("%s/a rather long name, number %04d", crowded, i)})
	}
	dir := t.TempDir()
	must(t, pack.IoStore{Method: "Zlib"}.Write(filepath.Join(dir, "game.utoc"), files...))
	must(t, pack.IoStore{}.Write(filepath.Join(dir, "bad.utoc"), pack.File{Path: "G/bad.bin", Data: []byte("lost")}))
	must(t, os.Remove(filepath.Join(dir, "bad.ucas")))
	for _, name := range []string{"game.utoc", "game.ucas"} {
		must(t, os.Chtimes(filepath.Join(dir, name), s.modTime, s.modTime))
	}
	s.FS = show(t, dir, views.Options{views.CSV.Name: views.On, views.Exports.Name: views.On})
	return s
}

func (s sample) read(t *testing.T, name string) string {
	t.Helper()
	data, err := fs.ReadFile(s.FS, name)
	must(t, err)
	return string(data)
}

func (s sample) conforms(t *testing.T) {
	content, err := fs.Sub(s.FS, "G/Content")
	must(t, err)
	must(t, fstest.TestFS(content, "empty", "Ünïcode 名前.txt", "Data/Items.json", "Data/Items.csv", "Data/Items.exports/Items.bin"))
	if _, err := fs.Stat(s.FS, table+".absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an absent file gives %v", err)
	}
}

func (s sample) ignoresCase(t *testing.T) {
	for _, name := range []string{table + ".json", table + ".exports/Items.json"} {
		if text := s.read(t, strings.ToUpper(name)); !strings.Contains(text, `"Price": 200`) {
			t.Errorf("%s has %q", name, text)
		}
	}
}

func (s sample) listsLargeFolder(t *testing.T) {
	entries, err := fs.ReadDir(s.FS, crowded)
	must(t, err)
	distinct := slices.CompactFunc(slices.Clone(entries), func(a, b fs.DirEntry) bool { return a.Name() == b.Name() })
	if len(entries) != crowd || len(distinct) != crowd {
		t.Errorf("%d entries with %d names, want %d", len(entries), len(distinct), crowd)
	}
}

func (s sample) givesAttributes(t *testing.T) {
	for _, name := range []string{large, table + ".json", table + ".csv", table + ".exports/Items.bin"} {
		info, err := fs.Stat(s.FS, name)
		must(t, err)
		if info.Size() != int64(len(s.read(t, name))) || !info.ModTime().Equal(s.modTime) || info.Mode() != 0o444 {
			t.Errorf("%s is %s", name, fs.FormatFileInfo(info))
		}
	}
}

func (s sample) readsAnyRange(t *testing.T) {
	file, err := s.Open(large)
	must(t, err)
	defer file.Close()
	parallel.Workers(8, 200, func(_, i int) {
		random := rand.New(rand.NewPCG(uint64(i), 0))
		start := random.IntN(len(s.large))
		got := make([]byte, 1+random.IntN(200_000))
		want := s.large[start:min(start+len(got), len(s.large))]
		n, err := file.(io.ReaderAt).ReadAt(got, int64(start))
		if !bytes.Equal(got[:n], want) || err != nil && !errors.Is(err, io.EOF) {
			t.Errorf("%d bytes at %d: got %d, %v", len(got), start, n, err)
		}
	})
}

func (s sample) failsOnlyBadFile(t *testing.T) {
	if data, err := fs.ReadFile(s.FS, "G/bad.bin"); err == nil {
		t.Errorf("a file whose data is missing has %q", data)
	}
	if s.read(t, large) != string(s.large) {
		t.Error("another file has the wrong bytes")
	}
}

func (s sample) hidesOwnFolder(t *testing.T) {
	if top, err := fs.Glob(s.FS, "*"); err != nil || !slices.Equal(top, []string{"G"}) {
		t.Errorf("the root lists %q, %v", top, err)
	}
	if s.read(t, ".uefs/containers/game.utoc/"+table+".json") != s.read(t, table+".json") {
		t.Error("a container's own tree has other JSON")
	}
	var status game.Status
	must(t, json.Unmarshal([]byte(s.read(t, ".uefs/status.json")), &status))
	if len(status.Containers) != 2 {
		t.Errorf("the status is %+v", status)
	}
}

func refusesWrites(t *testing.T, dir string) {
	file := filepath.Join(dir, large)
	other := filepath.Join(dir, "G", "new")
	for action, err := range map[string]error{
		"write": os.WriteFile(file, nil, 0o666), "create": os.WriteFile(other, nil, 0o666), "mkdir": os.Mkdir(other, 0o777),
		"remove": os.Remove(file), "rename": os.Rename(file, other), "truncate": os.Truncate(file, 0), "chmod": os.Chmod(file, 0o777),
		"touch": os.Chtimes(file, time.Now(), time.Now()), "link": os.Symlink(file, other),
	} {
		if !errors.Is(err, syscall.EROFS) {
			t.Errorf("%s gives %v, want a read-only filesystem", action, err)
		}
	}
}
