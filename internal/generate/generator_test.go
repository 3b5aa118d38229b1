package generate_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/generate"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// open opens a game of some files, with no views but the given ones.
func open(t *testing.T, defined []views.View, files ...pack.File) *game.Game {
	t.Helper()
	table := views.Table
	t.Cleanup(func() { views.Table = table })
	views.Table = slices.Clone(table)
	for i, v := range defined {
		v.Name = fmt.Sprint("test", i)
		v.Flags = []views.Flag{{Name: "test"}}
		if v.Extensions == nil {
			v.Extensions = []string{".in"}
		}
		views.Table = append(views.Table, func() *views.View { return &v })
	}
	path := filepath.Join(t.TempDir(), "a.pak")
	if err := (pack.Pak{}).Write(path, files...); err != nil {
		t.Fatal(err)
	}
	g, err := game.Open(t.Context(), []string{path}, game.Options{NoCache: true, Views: views.Options{"test": views.On}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return g
}

func inputs(count int) (files []pack.File) {
	for i := range count {
		files = append(files, pack.File{Path: fmt.Sprint(i, ".in"), Data: fmt.Append(nil, i)})
	}
	return files
}

type opener = func(context.Context, *views.File, string) (tree.Content, error)

func saying(text string) opener {
	return func(context.Context, *views.File, string) (tree.Content, error) {
		return tree.BytesContent([]byte(text), time.Time{}), nil
	}
}

func read(ctx context.Context, g *game.Game, path string) (string, error) {
	entry, err := g.Tree.Find(path)
	if err != nil {
		return "", err
	}
	data := make([]byte, 64)
	n, err := g.Tree.ReadAt(ctx, entry.Node, data, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(data[:n]), err
}

func wantContent(t *testing.T, g *game.Game, path, want string) {
	t.Helper()
	if got, err := read(t.Context(), g, path); got != want || err != nil {
		t.Errorf("%s has %q, %v; want %q", path, got, err, want)
	}
}

func TestViewsShareASuffixAndChooseOneForEachFile(t *testing.T) {
	byNumber := func(f *views.File) ([]views.Sibling, error) {
		return map[string][]views.Sibling{"0": {{Suffix: ".wav"}}, "1": {{Suffix: ".ogg"}}}[f.Stored.Stem()], nil
	}
	g := open(t, []views.View{
		{Suffixes: []string{".wav", ".ogg"}, Examine: byNumber, Open: saying("first")},
		{Suffixes: []string{".wav"}, Extensions: []string{".in", ".wem"}, Open: saying("second")},
	}, append(inputs(2), pack.File{Path: "0.wem"})...)
	var got []string
	g.Tree.Walk(t.Context(), nil, func(f tree.File) {
		if content, _ := read(t.Context(), g, f.Path); f.Node.IsGenerated() {
			got = append(got, f.Path+"="+content)
		}
	})
	if want := []string{"0.wav=first", "0.wem.wav=second", "1.ogg=first", "1.wav=second"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCostlyWorkDelaysNoOtherAndCanBeCancelled(t *testing.T) {
	count := 3 * parallel.Cores()
	started := make(chan struct{}, count)
	endless := func(ctx context.Context, _ *views.File, _ string) (tree.Content, error) {
		started <- struct{}{}
		<-ctx.Done()
		return tree.Content{}, ctx.Err()
	}
	g := open(t, []views.View{
		{Suffixes: []string{".slow"}, Open: endless, Costly: func(views.Options) bool { return true }},
		{Suffixes: []string{".quick"}, Open: saying("quick")},
	}, inputs(count)...)
	ctx, cancel := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	for i := range count {
		readers.Go(func() {
			if _, err := read(ctx, g, fmt.Sprint(i, ".slow")); !errors.Is(err, context.Canceled) {
				t.Errorf("a cancelled read gives %v", err)
			}
		})
	}
	for range parallel.Cores() {
		<-started
	}
	wantContent(t, g, "0.quick", "quick")
	wantContent(t, g, "0.in", "0")
	cancel()
	readers.Wait()
}

func TestViewReadsAnothersFileWithEveryWorkerTaken(t *testing.T) {
	inner := views.View{Suffixes: []string{".inner"}, Open: saying("inner")}
	var allTaken sync.WaitGroup
	allTaken.Add(parallel.Cores())
	outer := func(ctx context.Context, f *views.File, _ string) (tree.Content, error) {
		allTaken.Done()
		allTaken.Wait()
		return f.OpenSibling(ctx, &inner, f.Stored, ".inner")
	}
	g := open(t, []views.View{inner, {Suffixes: []string{".outer"}, Open: outer}}, inputs(parallel.Cores())...)
	parallel.For(parallel.Cores(), func(i int) { wantContent(t, g, fmt.Sprint(i, ".outer"), "inner") })
}

func TestReadersShareOneConversionWithinABudget(t *testing.T) {
	const files = 40
	var conversions atomic.Int64
	large := func(context.Context, *views.File, string) (tree.Content, error) {
		conversions.Add(1)
		content := tree.BytesContent([]byte("text"), time.Time{})
		content.Held = 6 << 20
		return content, nil
	}
	g := open(t, []views.View{{Suffixes: []string{".out"}, Open: large}}, inputs(files)...)
	for i := range files {
		parallel.Workers(8, 8, func(int, int) { wantContent(t, g, fmt.Sprint(i, ".out"), "text") })
	}
	first, _ := g.Tree.Find("0.out")
	if attr, known := g.Tree.KnownStat(first.Node); !known || attr.Size != 4 || conversions.Load() != files {
		t.Errorf("%d conversions; the first size is %d, %v", conversions.Load(), attr.Size, known)
	}
	wantContent(t, g, "0.out", "text")
	if conversions.Load() != files+1 {
		t.Error("the oldest content was kept past the budget")
	}
}

func TestWrongSizeOrAPanicIsAnErrorNotACutFile(t *testing.T) {
	tooShort := func(*views.File) ([]views.Sibling, error) { return []views.Sibling{{Suffix: ".cut", Size: 3}}, nil }
	g := open(t, []views.View{
		{Suffixes: []string{".cut"}, Examine: tooShort, Open: saying("content")},
		{Suffixes: []string{".panic"}, Open: func(context.Context, *views.File, string) (tree.Content, error) { panic("a fault") }},
	}, inputs(1)...)
	if _, err := read(t.Context(), g, "0.cut"); !errors.Is(err, generate.ErrStaleSize) {
		t.Errorf("a wrong size gives %v", err)
	}
	if _, err := read(t.Context(), g, "0.panic"); err == nil || !strings.Contains(err.Error(), "a fault") {
		t.Errorf("a panic gives %v", err)
	}
}

func TestReadErrorThatPassesIsNotRemembered(t *testing.T) {
	failure := error(&asset.ReadError{Err: errors.New("the disk is away")})
	examine := func(*views.File) ([]views.Sibling, error) { return []views.Sibling{{Suffix: ".out"}}, failure }
	g := open(t, []views.View{{Suffixes: []string{".out"}, Examine: examine, Open: saying("back")}}, inputs(1)...)
	if _, err := read(t.Context(), g, "0.out"); !errors.Is(err, failure) || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("while the disk is away: %v", err)
	}
	failure = nil
	wantContent(t, g, "0.out", "back")
}

func TestAWalkExaminesEachOfManyFailuresOnce(t *testing.T) {
	const files = 20_000
	var examined atomic.Int64
	examine := func(*views.File) ([]views.Sibling, error) {
		examined.Add(1)
		return nil, errors.New("its .ubulk is in none of the sources")
	}
	g := open(t, []views.View{{Suffixes: []string{".out"}, Examine: examine, Open: saying("")}}, inputs(files)...)
	gaps := g.Tree.Walk(t.Context(), nil, func(tree.File) {})
	if len(gaps) != files || examined.Load() != files {
		t.Errorf("%d gaps after %d examinations, want %d of each", len(gaps), examined.Load(), files)
	}
}
