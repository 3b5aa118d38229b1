//go:build linux

package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/uefs/uefs"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/views"
)

var soakFor = flag.Duration("soak", 2*time.Second, "how long TestSoak reads; from a minute on, it uses more data than the caches hold, "+
	"and checks that memory is flat over its second half, which needs 8m or so: the caches take about four to fill")

// A soak is a mount and what its files must hold.
type soak struct {
	*user
	dir   string
	paths []string
	want  map[string][]byte
	// byKind has the paths by their extension, so that rare kinds are read as often as others.
	byKind map[string][]string
	kinds  []string
}

func newSoak(t *testing.T, bigSize, tables int, withFixtures bool) *soak {
	s := &soak{user: newUser(t), want: map[string][]byte{}, byKind: map[string][]string{}}
	s.needs("rsync", "grep")
	files := map[string][]pack.File{}
	for i := range 206 {
		file := pack.File{Path: fmt.Sprintf("G/small/%d.bin", i), Data: noise(uint64(i), 1+i*997%40_000)}
		if i >= 200 {
			file = pack.File{Path: fmt.Sprintf("G/big/%d.bin", i), Data: noise(uint64(i), bigSize+i)}
		}
		kind := []string{"utoc", "pak"}[i%2]
		files[kind], s.want[file.Path] = append(files[kind], file), file.Data
	}
	for i := range tables {
		rows := make([]assets.Row, 500)
		for j := range rows {
			rows[j] = assets.Row{Name: fmt.Sprint("Row", j), Fields: assets.Fields{{Name: "Text", Value: assets.Str(noise(uint64(i+j), 400))}}}
		}
		table := assets.DataTable(fmt.Sprint("/Game/T", i), "Row", rows)
		files["utoc"] = append(files["utoc"], pack.File{Path: table.Path("G") + ".uasset", Data: table.Write(assets.Format{Release: 503, Zen: true}).Main})
	}
	s.ioStore("Paks/a.utoc", pack.IoStore{Method: "Zstd", Key: []byte(testKey), PartitionSize: 16 << 20}, files["utoc"]...)
	must(t, pack.Pak{Method: "LZ4", Key: []byte(testKey)}.Write(s.path("Paks/b.pak"), files["pak"]...))
	s.uefs("extract", "--no-cache", "--key", testKey, "Paks", "tables", "*.json").exits(0)
	for path, content := range contents(t, s.path("tables")) {
		s.want[path] = []byte(content)
	}
	s.dir = s.mount(slices.Concat(s.addEveryView(withFixtures), []string{"--key", testKey, "Paks"})...)
	s.paths = slices.Sorted(maps.Keys(s.want))
	return s
}

// addEveryView returns the flags that turn on every view and lay assets of each kind
// over the game. A lone reader with no cache says what their files must hold.
func (s *soak) addEveryView(withFixtures bool) (flags []string) {
	sample := filepath.Join(fixture.Root(), "testdata/sample")
	sources := []string{s.path("Paks"), sample + "/Lantern"}
	chosen := map[string]string{views.JSONFor.Name: views.JSONForAll}
	if withFixtures {
		for _, folder := range []string{"ue5.8/IoStore/Tagged/Oodle", "ue5.8/Pak", "wild/ue4.27-pak-zlib-table", "meshes", "sounds", "textures"} {
			sources = append(sources, fixture.Path(s.t, folder))
		}
	}
	for _, flag := range views.Flags() {
		if flag.IsSwitch() {
			chosen[flag.Name] = views.On
		}
	}
	alone, err := uefs.Open(sources, uefs.Options{Keys: []string{testKey}, KeyFiles: []string{sample + "/keys.txt"}, Flags: chosen, NoCache: true})
	must(s.t, err)
	defer alone.Close()
	must(s.t, fs.WalkDir(alone, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || s.want[name] != nil {
			return err
		}
		data, err := fs.ReadFile(alone, name)
		if len(data) > 0 {
			s.want[name] = data
			s.byKind[path.Ext(name)] = append(s.byKind[path.Ext(name)], name)
		}
		return err
	}))
	for _, kind := range []string{".json", ".csv", ".bin", ".uexp", ".png", ".dds", ".wav", ".glb"} {
		if len(s.byKind[kind]) == 0 {
			s.t.Fatalf("the game has no %s", kind)
		}
	}
	s.kinds = slices.Sorted(maps.Keys(s.byKind))
	s.t.Logf("kinds of file: %s", s.kinds)
	for name, value := range chosen {
		flags = append(flags, "--"+name+"="+value)
	}
	for _, source := range sources[1:] {
		flags = append(flags, "--with="+source)
	}
	return append(flags, "--keys="+sample+"/keys.txt")
}

// pick opens a file and drops its pages, so that reads reach the daemon.
func (s *soak) pick(random *rand.Rand) (*os.File, []byte, error) {
	path := s.paths[random.IntN(len(s.paths))]
	switch random.IntN(4) {
	case 0:
		path = fmt.Sprintf("G/big/%d.bin", 200+random.IntN(6))
	case 1, 2:
		ofKind := s.byKind[s.kinds[random.IntN(len(s.kinds))]]
		path = ofKind[random.IntN(len(ofKind))]
	}
	file, err := os.Open(s.dir + "/" + path)
	if err == nil {
		err = unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
	}
	return file, s.want[path], err
}

func someRange(random *rand.Rand, size int) (from, to int) {
	from = random.IntN(size)
	return from, min(size, from+1+random.IntN(300_000))
}

func (s *soak) readAtRandom(random *rand.Rand) error {
	file, want, err := s.pick(random)
	if err != nil {
		return err
	}
	defer file.Close()
	from, to := someRange(random, len(want))
	got := make([]byte, to-from)
	if _, err := file.ReadAt(got, int64(from)); err != nil || !bytes.Equal(got, want[from:to]) {
		return errors.Join(fmt.Errorf("%s reads wrongly at %d", file.Name(), from), err)
	}
	return nil
}

func (s *soak) mapAtRandom(random *rand.Rand) error {
	file, want, err := s.pick(random)
	if err != nil {
		return err
	}
	defer file.Close()
	mapped, err := unix.Mmap(int(file.Fd()), 0, len(want), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return err
	}
	if from, to := someRange(random, len(want)); !bytes.Equal(mapped[from:to], want[from:to]) {
		err = fmt.Errorf("%s maps wrongly at %d", file.Name(), from)
	}
	return errors.Join(err, unix.Munmap(mapped))
}

func (s *soak) grep(random *rand.Rand) error {
	path := fmt.Sprintf("G/small/%d.bin", 1+random.IntN(199))
	found, err := s.command("grep", "-rlF", string(s.want[path][:32]), s.dir+"/G/small").Output()
	if err != nil || strings.TrimSpace(string(found)) != s.dir+"/"+path {
		return errors.Join(fmt.Errorf("grep finds %q, not %s", found, path), err)
	}
	return nil
}

func (s *soak) rsync(*rand.Rand) error {
	output, err := s.command("rsync", "-rcni", s.dir+"/G/Content/", s.path("tables/G/Content/"), "--include=T[0-9]*.json", "--exclude=*").CombinedOutput()
	if err != nil || len(output) > 0 {
		return errors.Join(fmt.Errorf("rsync sees differences: %s", output), err)
	}
	return nil
}

func (s *soak) readAndDie(random *rand.Rand) error {
	reader := s.command("cat", fmt.Sprintf("%s/G/big/%d.bin", s.dir, 200+random.IntN(6)))
	if err := reader.Start(); err != nil {
		return err
	}
	time.Sleep(time.Duration(random.IntN(20)) * time.Millisecond)
	_ = reader.Process.Signal([]os.Signal{os.Interrupt, os.Kill}[random.IntN(2)])
	_ = reader.Wait()
	return nil
}

// run keeps 32 readers busy, and counts the tasks that they finish.
func (s *soak) run(seed uint64, length time.Duration) int64 {
	tasks := slices.Concat(
		slices.Repeat([]func(*rand.Rand) error{s.readAtRandom}, 18), slices.Repeat([]func(*rand.Rand) error{s.mapAtRandom}, 8),
		slices.Repeat([]func(*rand.Rand) error{s.grep, s.rsync, s.readAndDie}, 2))
	var readers sync.WaitGroup
	var done atomic.Int64
	end := time.Now().Add(length)
	for i, task := range tasks {
		readers.Go(func() {
			for random := rand.New(rand.NewPCG(seed, uint64(i))); ; {
				if err := task(random); err != nil {
					s.t.Error(err)
				}
				if done.Add(1); s.t.Failed() || time.Now().After(end) {
					return
				}
			}
		})
	}
	readers.Wait()
	return done.Load()
}

func usageOf(t *testing.T, pid int) (descriptors, residentMiB int) {
	open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	must(t, err)
	pages, err := strconv.Atoi(strings.Fields(readFile(t, fmt.Sprintf("/proc/%d/statm", pid)))[1])
	must(t, err)
	return len(open), pages * os.Getpagesize() >> 20
}

func TestSoak(t *testing.T) {
	isLong, rounds, bigSize, tables := *soakFor >= time.Minute, 2, 1<<20, 2
	if isLong {
		rounds, bigSize, tables = 10, 64<<20, 300
	}
	s := newSoak(t, bigSize, tables, isLong)
	contents(t, s.dir) // opens every data file
	pid := statusOf(t, s.dir).PID
	descriptorsAtFirst, _ := usageOf(t, pid)
	var resident []int
	for round := range rounds {
		tasks := s.run(uint64(round), *soakFor/time.Duration(rounds))
		descriptors, memory := usageOf(t, pid)
		resident = append(resident, memory)
		t.Logf("round %d: %d tasks, %d MiB resident, %d descriptors", round+1, tasks, memory, descriptors)
		equal(t, "descriptors", descriptors, descriptorsAtFirst)
	}
	if early, late := slices.Max(resident[:rounds/2]), slices.Max(resident[rounds/2:]); isLong && late > early*11/10 {
		t.Errorf("memory grew from %d to %d MiB", early, late)
	}
	counters := statusOf(t, s.dir).Counters
	t.Logf("the daemon served %d reads, %d MiB", counters.Reads, counters.BytesRead>>20)
	equal(t, "failed requests", counters.Errors, 0)
}
