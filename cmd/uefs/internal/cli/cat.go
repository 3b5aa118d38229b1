package cli

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

func (a *app) catCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "cat [flags] SOURCE PATH...",
		Short: "Write files to standard output",
		Long: `Write files to standard output, checking their stored hashes. A table that cannot
be decoded is printed as {"$error": ...}, and the exit status is 1.

A PATH that names no file is tried as a pattern, as in uefs ls. A generated file
that is named in full needs no flag. The engine's path of a package or of an
object in it, such as /Game/UI/Icons.Icons, gives the package's JSON.`,
		Example: `  uefs cat Paks/ MK12/Content/Disk/Char/SubZero/Inventory/SubZero_Skins.json
  uefs cat Paks/ SubZero_Skins.json | jq '.RowStruct | keys'
  uefs cat Paks/ /Game/UI/Icons.png > icons.png`,
		Args: operands("SOURCE", "PATH..."),
	}
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		for _, path := range slices.DeleteFunc(slices.Clone(args[1:]), tree.HasWildcards) {
			for _, flag := range switchesFor(path) {
				_ = flags.views[flag].Set(views.On) // a switch takes that
			}
		}
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		c := concatenator{app: a, game: g}
		defer c.close()
		for _, path := range args[1:] {
			if err := c.write(path); err != nil {
				return err
			}
		}
		return outcome(c.failed, false)
	}
	return command
}

type concatenator struct {
	*app
	game *game.Game
	// allJSON is the same game under --json-for all, once a path has needed it.
	allJSON *game.Game
	failed  bool
}

func (c *concatenator) close() {
	if c.allJSON != nil {
		c.allJSON.Tree.Close()
		c.allJSON.SaveCache()
	}
	c.game.Close()
}

func (c *concatenator) write(path string) error {
	g := c.game
	files, gaps := findToPrint(g, path)
	_, isPackage := g.Catalog.PackageAt(path)
	if len(files)+len(gaps) == 0 && !tree.HasWildcards(path) && (isPackage || tree.HasSuffix(path, views.JSONSuffix)) {
		if err := c.buildAllJSON(); err != nil {
			return err
		}
		g = c.allJSON
		files, gaps = findToPrint(g, path)
	}
	c.reportGaps(gaps)
	if len(files)+len(gaps) == 0 {
		c.console.Error(notInTree(g, path))
	}
	c.failed = c.failed || len(gaps) > 0 || len(files) == 0
	for _, file := range files {
		problem, err := g.Tree.Copy(context.Background(), file.Node, c.out)
		if c.out.Flush() != nil {
			return errFailed
		}
		if err := cmp.Or(err, problem); err != nil {
			c.fileError(file.Path, err)
			c.failed = true
		}
	}
	return nil
}

func (c *concatenator) buildAllJSON() (err error) {
	if c.allJSON != nil {
		return nil
	}
	sources := *c.game.Sources
	sources.Views = maps.Clone(sources.Views)
	sources.Views[views.JSONFor.Name] = views.JSONForAll
	c.allJSON, err = sources.Build(nil)
	return err
}

// findToPrint takes a package's object path for its JSON, and not for all its files.
func findToPrint(g *game.Game, path string) ([]tree.File, []tree.Gap) {
	_, err := g.Tree.Find(path)
	if s, isPackage := g.Catalog.PackageAt(path); isPackage && err != nil {
		candidates := g.Tree.Candidates(s)
		json := slices.IndexFunc(candidates, func(e tree.Entry) bool { return tree.HasSuffix(e.Name, views.JSONSuffix) })
		if json < 0 {
			return nil, nil
		}
		path = tree.Join(s.Parent().Path(), candidates[json].Name)
	} else if isEngineFolder(g, path) {
		return nil, []tree.Gap{{Path: path, IsDir: true, Err: tree.ErrIsFolder}}
	}
	return g.Tree.FindFiles(context.Background(), path, g.Catalog.Meanings)
}

func isEngineFolder(g *game.Game, path string) bool {
	object, isObjectPath := catalog.ParseObjectPath(path)
	entry, err := g.Tree.Find(tree.MetaName + "/" + tree.PackagesName + object.Package + object.Ending)
	return isObjectPath && err == nil && entry.IsDir
}
