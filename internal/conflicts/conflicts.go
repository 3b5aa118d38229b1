package conflicts

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// A Conflict is a path that two mods supply with different bytes.
type Conflict struct {
	Path   string
	Winner string
	// Losers are in descending precedence.
	Losers []Loser
}

// A Loser is a container whose copy is not the one in use.
type Loser struct {
	Name string
	// Compared is set if Lost is the result of comparing values.
	Compared bool
	// Lost has the loser's values as Old, and the winner's as New.
	Lost []values.Change
	// Note says what Lost does not show.
	Note string
}

// A Report is the outcome of a search.
type Report struct {
	// Conflicts are sorted by path.
	Conflicts []Conflict
	// Gaps are the paths and containers that could not be compared.
	Gaps []tree.Gap
}

type search struct {
	*game.Game
	ctx context.Context
	// counted is set for the layers whose copies can conflict.
	counted, isMod []bool
}

// A contest is the copies of one file in the counted layers, in ascending precedence.
type contest struct {
	// shown is the file of the merged tree.
	shown  tree.Stored
	copies []tree.Stored
}

// Find compares the copies that mods, or with all set any containers, have of the
// files that a filter selects. It fails only if ctx ends.
func Find(ctx context.Context, g *game.Game, filter *tree.Filter, all bool) (Report, error) {
	s := &search{Game: g, ctx: ctx, isMod: FindMods(g.Install)}
	for _, isMod := range s.isMod {
		s.counted = append(s.counted, isMod || all)
	}
	var report Report
	copies := s.gatherCopies(&report)
	byHead := map[tree.Stored][]contest{}
	for shown, rivals := range copies {
		if head := headOf(shown); len(rivals) > 1 && s.selects(filter, shown, head) {
			byHead[head] = append(byHead[head], contest{shown, rivals})
		}
	}
	heads := slices.Collect(maps.Keys(byHead))
	tree.SortByDiskOrder(heads)
	found := make([]Conflict, len(heads))
	errs := make([]error, len(heads))
	parallel.For(len(heads), func(i int) {
		if ctx.Err() == nil {
			found[i], errs[i] = s.judge(heads[i], byHead[heads[i]])
		}
	})
	for i, conflict := range found {
		if errs[i] != nil {
			report.Gaps = append(report.Gaps, tree.Gap{Path: heads[i].Path(), Err: fmt.Errorf("not compared: %w", errs[i])})
		} else if len(conflict.Losers) > 0 {
			report.Conflicts = append(report.Conflicts, conflict)
		}
	}
	slices.SortFunc(report.Conflicts, func(a, b Conflict) int { return strings.Compare(a.Path, b.Path) })
	return report, context.Cause(ctx)
}

// gatherCopies lists the counted layers' files by the file that the merged tree has for them.
func (s *search) gatherCopies(report *Report) map[tree.Stored][]tree.Stored {
	copies := map[tree.Stored][]tree.Stored{}
	for layer, counted := range s.counted {
		if !counted || s.Tree.Layers()[layer].Unmerged {
			continue
		}
		own, err := s.Tree.Alone(layer)
		if err != nil {
			report.Gaps = append(report.Gaps, tree.Gap{Path: s.Layers[layer].Name, Err: err})
			continue
		}
		s.gatherBelow(own.Root(), s.Index.Root(), copies)
	}
	return copies
}

// gatherBelow passes over what the merged tree lacks: unnamed chunks, and deleted files.
func (s *search) gatherBelow(own, merged tree.Stored, copies map[tree.Stored][]tree.Stored) {
	for file := range own.Children() {
		shown, found := merged.Child(file.Name())
		switch {
		case !found || shown.IsDir() != file.IsDir():
		case file.IsDir():
			s.gatherBelow(file, shown, copies)
		default:
			shown = s.mainTwin(shown)
			copies[shown] = append(copies[shown], file)
		}
	}
}

// mainTwin gives one file to the chunks of one id. A mod that was cooked in a project
// of another name has the game's ids under other paths.
func (s *search) mainTwin(file tree.Stored) tree.Stored {
	chunk, isChunk := s.Layout.ChunkOf(file)
	if !isChunk || len(s.Layout.ContentFolders("Game")) < 2 {
		return file
	}
	path, _ := s.Layout.EnginePath(file)
	rest, inGame := strings.CutPrefix(path, "/Game/")
	if !inGame {
		return file
	}
	twins := []tree.Stored{}
	for _, folder := range s.Layout.ContentFolders("Game") {
		twin, found := folder.Find(rest)
		if !found {
			continue
		}
		if other, _ := s.Layout.ChunkOf(twin); other == chunk {
			twins = append(twins, twin)
		}
	}
	inProject := func(twin tree.Stored) bool { return strings.HasPrefix(twin.Path(), s.Layout.ContentPath("Game")+"/") }
	if len(twins) < 2 {
		return file
	}
	return twins[max(slices.IndexFunc(twins, inProject), 0)]
}

// headOf returns the package of a .uexp, and any other file itself.
func headOf(file tree.Stored) tree.Stored {
	if owner, found := layout.PackageOf(file); found && tree.HasSuffix(file.Name(), layout.ExportsEnding) {
		return owner
	}
	return file
}

// selects also takes a package by the name of a sibling, such as X.json.
func (s *search) selects(filter *tree.Filter, file, head tree.Stored) bool {
	if filter == nil || filter.WouldSelect(file.Path()) || filter.WouldSelect(head.Path()) {
		return true
	}
	for _, e := range s.Tree.Candidates(head) {
		if filter.WouldSelect(tree.Join(head.Parent().Path(), e.Name)) {
			generated, _ := s.Tree.GeneratedFrom(head) // what cannot be made has no name to be selected by
			if slices.Contains(generated, e) {
				return true
			}
		}
	}
	return false
}

// judge gives no losers if the counted copies of each file are equal.
func (s *search) judge(head tree.Stored, contests []contest) (c Conflict, err error) {
	defer tree.Recover(&err)
	winner := -1
	losers := map[int]bool{}
	for _, contest := range contests {
		best := contest.winner()
		differing, err := s.differing(contest, best)
		if err != nil {
			return Conflict{}, err
		}
		for _, file := range differing {
			losers[file.Layer()] = true
			winner = max(winner, best.Layer())
		}
	}
	delete(losers, winner)
	if winner < 0 {
		return Conflict{}, nil
	}
	c = Conflict{Path: head.Path(), Winner: s.Layers[winner].Name}
	table := s.newTable(head, contests)
	for _, layer := range slices.Backward(slices.Sorted(maps.Keys(losers))) {
		loser := Loser{Name: s.Layers[layer].Name}
		if err := table.findLost(&loser, layer); err != nil {
			return Conflict{}, err
		}
		c.Losers = append(c.Losers, loser)
	}
	return c, nil
}

// winner may be a container that is not counted, such as a later patch of the game.
func (c contest) winner() tree.Stored {
	if last := c.copies[len(c.copies)-1]; last.Layer() > c.shown.Layer() {
		return last
	}
	return c.shown
}

// differing returns the copies that are unlike the winner, unless all are alike.
func (s *search) differing(c contest, winner tree.Stored) (differing []tree.Stored, err error) {
	unlike := func(model tree.Stored) (files []tree.Stored, err error) {
		for _, file := range c.copies {
			same, err := sameBytes(s.ctx, file, model)
			if err != nil {
				return nil, err
			}
			if !same {
				files = append(files, file)
			}
		}
		return files, nil
	}
	last := c.copies[len(c.copies)-1]
	differing, err = unlike(last)
	if len(differing) == 0 || last.Layer() == winner.Layer() {
		return differing, err
	}
	return unlike(winner)
}
