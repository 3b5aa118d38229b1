package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/install"
)

// An overview is the document of `info --format json`.
type overview struct {
	Files          int                   `json:"files"`
	Size           int64                 `json:"size"`
	Engine         *engine               `json:"engine"`
	Mappings       string                `json:"mappings"`
	MappingsNeeded bool                  `json:"mappings_needed"`
	Global         string                `json:"global"`
	KeysNeeded     []neededKey           `json:"keys_needed"`
	Containers     []install.Description `json:"containers"`
	// Classes is there only under --classes.
	Classes []classCount `json:"classes,omitzero"`
}

type engine struct {
	Release string `json:"release"`
	// Alternatives are releases that the packages cannot be told from.
	Alternatives []string `json:"alternatives"`
	// Editor is the version to pick in UAssetGUI.
	Editor string `json:"editor"`
}

type neededKey struct {
	GUID       string   `json:"guid"`
	Containers []string `json:"containers"`
}

func (a *app) infoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "info [flags] SOURCE",
		Short: "Describe the containers, and say which keys are needed",
		Long: `Describe each container, in ascending precedence: a later one wins. It works
without keys, and says which are still needed. With the keys, it also names the
engine's release and the version to pick in an editor, and says whether mappings
are needed.`,
		Example: `  uefs info Paks/
  uefs info --classes Paks/
  uefs info --format json Paks/ | jq '.keys_needed'`,
		Args: operands("SOURCE"),
	}
	classes := command.Flags().Bool("classes", false, "also count the packages of each class, which reads every header once")
	output, flags := addFormatFlag(command), addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		flags.Describe = true
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		o := newOverview(g)
		leftOut := false
		if *classes {
			o.Classes, leftOut = a.countClasses(g)
		}
		if *output == formatJSON {
			_ = printJSON(a.out, o) // Run reports a failed write
		} else {
			a.printContainers(o.Containers)
			a.printCoverage(o.Containers)
			a.printSummary(o)
			if *classes {
				a.printClasses(o.Classes)
			}
		}
		if !slices.ContainsFunc(o.Containers, func(c install.Description) bool { return c.Open || c.NeedsKey }) {
			return g.Failure()
		}
		return outcome(false, leftOut)
	}
	return command
}

func newOverview(g *game.Game) overview {
	o := overview{
		Files: g.Tree.Merged().Files(), Size: g.Tree.StoredBytes(), Mappings: g.MappingsPath(), Global: g.GlobalPath(),
		KeysNeeded: []neededKey{}, Containers: g.Describe(),
	}
	o.MappingsNeeded = g.Catalog.NeedsMappings()
	if release, found := g.Catalog.Release(); found {
		o.Engine = &engine{release.Name, append([]string{}, release.Alternatives...), release.Editor}
	}
	for _, c := range o.Containers {
		if !c.NeedsKey {
			continue
		}
		i := slices.IndexFunc(o.KeysNeeded, func(k neededKey) bool { return k.GUID == c.KeyGUID })
		if i < 0 {
			i = len(o.KeysNeeded)
			o.KeysNeeded = append(o.KeysNeeded, neededKey{GUID: c.KeyGUID})
		}
		o.KeysNeeded[i].Containers = append(o.KeysNeeded[i].Containers, c.Name)
	}
	return o
}
