package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/references"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

const assetHelp = `ASSET is the engine's path, such as /Game/UI/Icons, a path in the tree, or a name
that only one package has. A hard reference is an import, and a soft one is a
path in the package's data. None of it needs mappings. The exit status is 3 if a
package or container could not be read, so that the list may lack something.`

// A finder runs one kind of search for the ASSET that a user typed.
type finder func(ctx context.Context, g *game.Game, asset string, search references.Search) (references.Result, error)

func (a *app) refsCommand() *cobra.Command {
	return a.referencesCommand(a.findUsers, &cobra.Command{
		Use:   "refs [flags] SOURCE ASSET",
		Short: "List the packages that use an asset",
		Long:  "List the packages that use an asset, one path a line, sorted.\n\n" + assetHelp,
		Example: `  uefs refs Paks/ /Game/UI/Icons
  uefs refs --hard --recursive Paks/ T_Stone`,
	})
}

func (a *app) depsCommand() *cobra.Command {
	return a.referencesCommand(findDependencies, &cobra.Command{
		Use:   "deps [flags] SOURCE ASSET",
		Short: "List the packages that an asset uses",
		Long: "List the packages that an asset uses, one path a line, sorted. One that the\n" +
			"sources lack is shown by the engine's path.\n\n" + assetHelp,
		Example: `  uefs deps Paks/ /Game/Characters/Keeper/Keeper
  uefs deps --recursive --format json Paks/ Keeper`,
	})
}

// A listedReference is one element of `refs --format json`, and of `deps`.
type listedReference struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

func (a *app) referencesCommand(find finder, command *cobra.Command) *cobra.Command {
	var search references.Search
	command.Args = operands("SOURCE", "ASSET")
	command.Flags().BoolVar(&search.HardOnly, "hard", false, "count only imports, and no soft references")
	command.Flags().BoolVarP(&search.Recursive, "recursive", "r", false, "follow the references to any depth")
	output := addFormatFlag(command)
	flags := addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		ctx, release := interruptible()
		defer release()
		result, err := find(ctx, g, args[1], search)
		a.reportGaps(result.Gaps)
		if err != nil {
			return err
		}
		a.printReferences(result.References, *output)
		return outcome(false, len(result.Gaps)+len(g.Gaps) > 0)
	}
	return command
}

func (a *app) printReferences(found []references.Reference, output format) {
	listed := make([]listedReference, len(found))
	for i, r := range found {
		listed[i] = listedReference{Path: console.Printable(r.Path), Kind: "hard"}
		if r.Soft {
			listed[i].Kind = "soft"
		}
	}
	if output == formatJSON {
		_ = printJSON(a.out, listed) // Run reports a failed write
		return
	}
	for _, r := range listed {
		fmt.Fprintln(a.out, r.Path)
	}
}

// findUsers also answers for a package that the sources use but lack, as a mod may.
func (a *app) findUsers(ctx context.Context, g *game.Game, asset string, search references.Search) (references.Result, error) {
	target, notFound := findPackage(g, asset)
	object, isObjectPath := catalog.ParseObjectPath(asset)
	mayBeAbsent := errors.Is(notFound, errNoPackage) && isObjectPath && layout.IsPackageName(object.Package)
	if notFound != nil && !mayBeAbsent {
		return references.Result{}, notFound
	}
	bar := a.console.Bar("reading packages")
	defer bar.Close()
	search.Meter = bar
	graph := references.New(g.Catalog)
	if notFound == nil {
		return graph.Users(ctx, target, search)
	}
	if _, isPresent := g.Layout.ByName(object.Package); isPresent { // only the object is unknown
		return references.Result{}, notFound
	}
	result, err := graph.UsersOfAbsent(ctx, object.Package, search)
	if err == nil && len(result.References) == 0 {
		return result, notFound
	}
	return result, err
}

func findDependencies(ctx context.Context, g *game.Game, asset string, search references.Search) (references.Result, error) {
	user, err := findPackage(g, asset)
	if err != nil {
		return references.Result{}, err
	}
	return references.New(g.Catalog).Dependencies(ctx, user, search)
}

var errNoPackage = errors.New("no such package")

// findPackage finds the one package that a name means. That may be the name of one of
// its side files or siblings, or have no extension.
func findPackage(g *game.Game, name string) (tree.Stored, error) {
	if s, found := g.Catalog.PackageAt(name); found {
		return s, nil
	}
	stem := stemOfPackage(name)
	if s, found := g.Catalog.PackageAt(stem); found {
		return s, nil
	}
	var patterns []string
	for _, extension := range layout.PackageExtensions {
		if tree.HasSuffix(name, extension) {
			patterns = []string{name}
			break
		}
		patterns = append(patterns, stem+extension)
	}
	matches := slices.DeleteFunc(storedMatching(g, patterns...), func(s tree.Stored) bool { return !layout.IsPackage(s) || !s.IsMerged() })
	switch len(matches) {
	case 0:
		advice := cmp.Or(suggesting(nearestPaths(g, name, layout.IsPackage)), "; `uefs ls` shows what there is")
		return tree.Stored{}, fmt.Errorf("%s: %w%s", name, errNoPackage, advice)
	case 1:
		return matches[0], nil
	}
	return tree.Stored{}, ambiguous(name, matches)
}

// stemOfPackage drops the ending of a side file or of a sibling.
func stemOfPackage(name string) string {
	if stem, _, isSideFile := layout.SplitSideFile(name); isSideFile {
		return stem
	}
	for _, v := range views.All() {
		for _, suffix := range v.Suffixes {
			if suffix != "" && tree.HasSuffix(name, suffix) {
				return name[:len(name)-len(suffix)]
			}
		}
	}
	return name
}

func ambiguous(name string, matches []tree.Stored) error {
	const maxListed = 20
	var paths []string
	for _, s := range matches[:min(len(matches), maxListed)] {
		paths = append(paths, s.Path())
	}
	if len(matches) > maxListed {
		paths = append(paths, "and more, which `uefs ls` shows")
	}
	return fmt.Errorf("%s: matches %d packages; name one of them: %s", name, len(matches), strings.Join(paths, ", "))
}

// addDependencies appends the files of all that some files' packages import, with their
// side files and siblings. It returns how many files are left out.
func (a *app) addDependencies(ctx context.Context, g *game.Game, files []tree.File) (all []tree.File, leftOut int, err error) {
	wanted := map[tree.Stored]bool{}
	listed := map[string]bool{}
	var selected []tree.Stored
	for _, file := range files {
		listed[file.Path] = true
		s, err := g.Tree.Stored(file.Node)
		if err != nil {
			return nil, 0, err
		}
		if owner, found := layout.PackageOf(s); found && !wanted[owner] {
			wanted[owner] = true
			selected = append(selected, owner)
		}
	}
	result, err := references.New(g.Catalog).Imports(ctx, selected)
	if err != nil {
		return nil, 0, err
	}
	a.reportGaps(result.Gaps)
	clear(wanted)
	var absent []string
	for _, r := range result.References {
		if r.Package == (tree.Stored{}) {
			absent = append(absent, r.Path)
		}
		wanted[r.Package] = true
	}
	if len(absent) > 0 {
		a.console.Warn(fmt.Errorf("the sources lack %s, such as %s", console.Count(len(absent), "imported package"), absent[0]))
	}
	var everything *tree.Filter
	imported := everything.Restricted(g.Tree, func(s tree.Stored) (bool, error) {
		owner, found := layout.PackageOf(s)
		return found && wanted[owner], nil
	})
	leftOut = a.walk(g.Tree.Walk, imported, func(file tree.File) {
		if !listed[file.Path] {
			files = append(files, file)
		}
	})
	return files, leftOut + len(result.Gaps), nil
}
