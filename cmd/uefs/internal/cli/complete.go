package cli

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// complete offers paths inside the game for a PATH, a PATTERN or an ASSET, and leaves
// the other operands to the shell.
func (t *treeFlags) complete(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	operands := slices.DeleteFunc(strings.Fields(command.Use)[1:], func(word string) bool { return word == "[flags]" })
	last := operands[len(operands)-1]
	isAsset := last == "ASSET"
	switch {
	case !isAsset && !strings.Contains(last, "PAT"), len(args) < len(operands)-1:
		return nil, cobra.ShellCompDirectiveDefault
	case isAsset && len(args) >= len(operands):
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	source := args[max(slices.Index(operands, "NEW"), 0)]
	g, err := game.Open(context.Background(), t.sources(source), t.options())
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	defer g.Close()
	offers := completePath(g, typed, isAsset)
	if slices.ContainsFunc(offers, func(offer string) bool { return strings.HasSuffix(offer, "/") }) {
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
	return offers, cobra.ShellCompDirectiveNoFileComp
}

// completePath lists the one folder that has been typed. After a leading slash it
// offers the engine's paths, in which a package has no extension.
func completePath(g *game.Game, typed string, packagesOnly bool) (offers []string) {
	dir, start := path.Split(typed)
	folder := dir
	isObjectPath := strings.HasPrefix(dir, "/")
	if isObjectPath {
		folder = tree.MetaName + "/" + tree.PackagesName + dir
	}
	found, err := g.Tree.Find(folder)
	if err != nil || !found.IsDir {
		return nil
	}
	entries, _ := g.Tree.Entries(found.Node) // what cannot be listed is not offered
	for _, e := range entries {
		name := e.Name
		isPackage := slices.Contains(layout.PackageExtensions, tree.ExtensionOf(name))
		_, _, isSideFile := layout.SplitSideFile(name)
		stemsOnly := isObjectPath && !strings.Contains(start, ".")
		switch {
		case !strings.HasPrefix(tree.Fold(name), tree.Fold(start)):
			continue
		case e.Node.IsGenerated() && (packagesOnly || stemsOnly), isSideFile && stemsOnly:
			continue
		case e.IsDir:
			name += "/"
		case isPackage && stemsOnly:
			name = tree.StemOf(name)
		case !isPackage && packagesOnly:
			continue
		}
		offers = append(offers, dir+name)
	}
	slices.Sort(offers)
	return slices.Compact(offers)
}
