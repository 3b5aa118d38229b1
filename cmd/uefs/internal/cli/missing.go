package cli

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/nearest"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// notInTree explains a plain path that selects nothing.
func notInTree(g *game.Game, name string) error {
	advice := missingFlags(g, name)
	if advice == "" {
		advice = suggesting(nearestPaths(g, name, func(tree.Stored) bool { return true }))
	}
	return fmt.Errorf("%s: no such file in the tree%s", name, cmp.Or(advice, "; `uefs ls` shows what there is"))
}

// switchesFor returns the switches that give the tree a name: that of its ending,
// and that of a generated folder on its way.
func switchesFor(name string) (switches []string) {
	for part := range strings.FieldsFuncSeq(name, isSlash) {
		if flag, found := views.SwitchFor(part); found && !slices.Contains(switches, flag) {
			switches = append(switches, flag)
		}
	}
	return switches
}

func isSlash(r rune) bool { return r == '/' || r == '\\' }

// missingFlags is advice on the flags that would give the tree a name or a glob.
func missingFlags(g *game.Game, name string) string {
	if switches := slices.DeleteFunc(switchesFor(name), g.Views.IsOn); len(switches) > 0 {
		return needing(switches)
	}
	isZen := func(s tree.Stored) bool {
		_, isChunk := g.Layout.ChunkOf(s)
		return isChunk
	}
	switch {
	case tree.HasSuffix(name, views.JSONSuffix) && g.Views[views.JSONFor.Name] != views.JSONForAll && len(originsOf(g, name)) > 0:
		return needing([]string{views.JSONFor.Name + " " + views.JSONForAll})
	case tree.HasSuffix(name, layout.ExportsEnding) && !g.Views.IsOn(views.Legacy.Name) && slices.ContainsFunc(originsOf(g, name), isZen):
		return needing([]string{views.Legacy.Name})
	}
	return ""
}

func needing(flags []string) string {
	return "; such files need --" + strings.Join(flags, " and --")
}

// originsOf returns the assets that have a name or a glob, but for its ending.
func originsOf(g *game.Game, name string) (origins []tree.Stored) {
	var patterns []string
	for _, v := range views.All() {
		if v.HasSuffix(name) {
			for _, extension := range v.Extensions {
				patterns = append(patterns, tree.StemOf(name)+extension)
			}
		}
	}
	return storedMatching(g, patterns...)
}

// storedMatching returns the stored files that patterns select. It reads no package.
func storedMatching(g *game.Game, patterns ...string) (files []tree.Stored) {
	filter, _ := tree.NewFilter(patterns) // what is not valid selects nothing
	if filter == nil {
		return nil
	}
	filter.AddMeanings(g.Catalog.Meanings)
	g.Tree.WalkStored(context.Background(), filter, func(s tree.Stored) { files = append(files, s) })
	return files
}

// nearestPaths suggests files or folders whose names are like the last part of a
// path. It answers an object path with object paths.
func nearestPaths(g *game.Game, name string, qualifies func(tree.Stored) bool) (paths []string) {
	object, isObjectPath := catalog.ParseObjectPath(name)
	if isObjectPath {
		name = object.Package
	}
	stem, _, _ := strings.Cut(path.Base(strings.ReplaceAll(name, `\`, "/")), ".")
	search := nearest.To[tree.Stored](stem)
	for position := 1; position < g.Index.Len(); position++ {
		s := g.Index.At(position)
		if _, _, isSideFile := layout.SplitSideFile(s.Name()); !isSideFile && qualifies(s) {
			search.Offer(s.Stem(), s)
		}
	}
	for _, s := range search.Found() {
		enginePath, found := g.Layout.EnginePath(s)
		switch {
		case !found || !isObjectPath:
			paths = append(paths, s.Path())
		case layout.IsPackage(s):
			paths = append(paths, tree.StemOf(enginePath))
		default:
			paths = append(paths, enginePath)
		}
	}
	return paths
}

func suggesting(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return "; nearest: " + strings.Join(names, ", ")
}
