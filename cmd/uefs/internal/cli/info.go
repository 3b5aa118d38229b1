package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/game"
	"github.com/uefs/uefs/internal/install"
)

// An overview is the document of `info --format json`.
type overview struct {
	Files      int                   `json:"files"`
	Size       int64                 `json:"size"`
	Engine     *engine               `json:"engine"`
	Mappings   string                `json:"mappings"`
	Global     string                `json:"global"`
	KeysNeeded []neededKey           `json:"keys_needed"`
	Containers []install.Description `json:"containers"`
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
engine's release and the version to pick in an editor.`,
		Example: `  uefs info Paks/
  uefs info --format json Paks/ | jq '.keys_needed'`,
		Args: operands("SOURCE"),
	}
	output, flags := addFormatFlag(command), addTreeFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		flags.Describe = true
		g, err := a.open(args[0], flags)
		if err != nil {
			return err
		}
		defer g.Close()
		o := newOverview(g)
		if *output == formatJSON {
			_ = printJSON(a.out, o) // Run reports a failed write
		} else {
			a.printContainers(o.Containers)
			a.printCoverage(o.Containers)
			a.printSummary(o)
		}
		if !slices.ContainsFunc(o.Containers, func(c install.Description) bool { return c.Open || c.NeedsKey }) {
			return g.Failure()
		}
		return nil
	}
	return command
}

func newOverview(g *game.Game) overview {
	o := overview{
		Files: g.Tree.Merged().Files(), Size: g.Tree.StoredBytes(), Mappings: g.MappingsPath(), Global: g.GlobalPath(),
		KeysNeeded: []neededKey{}, Containers: g.Describe(),
	}
	if release, found := g.Catalog.Release(); found {
		o.Engine = &engine{release.Name, append([]string{}, release.Alternatives...), release.Editor}
	}
	for _, c := range o.Containers {
		if !c.NeedsKey {
			continue
		}
		i := slices.IndexFunc(o.KeysNeeded, func(k neededKey) bool { return k.GUID == c.KeyGUID })
		if i < 0 {
			i, o.KeysNeeded = len(o.KeysNeeded), append(o.KeysNeeded, neededKey{GUID: c.KeyGUID})
		}
		o.KeysNeeded[i].Containers = append(o.KeysNeeded[i].Containers, c.Name)
	}
	return o
}

func (a *app) printContainers(containers []install.Description) {
	table := tabwriter.NewWriter(a.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "CONTAINER\tFORMAT\tFILES\tSIZE\tMETHODS\tNOTES")
	for _, c := range containers {
		kind := cmp.Or(c.Format, "unknown")
		if c.Version > 0 {
			kind += fmt.Sprint(" ", c.Version)
		}
		files := fmt.Sprint(c.Files)
		if !c.Open && c.Files == 0 {
			files = "?"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", console.Printable(c.Name), kind, files, console.Size(c.Size),
			console.Printable(cmp.Or(strings.Join(c.Methods, ","), "-")), cmp.Or(strings.Join(notesOn(c), ", "), "-"))
	}
	_ = table.Flush()
}

func notesOn(c install.Description) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(c.Encrypted, "encrypted")
	note(c.Signed, "signed")
	note(c.Partitions > 1, console.Count(c.Partitions, "partition"))
	note(c.NeedsKey, "needs a key")
	note(!c.Open && !c.NeedsKey, "cannot be opened")
	return notes
}

func (a *app) printSummary(o overview) {
	line := func(label, text string) {
		if text != "" {
			fmt.Fprintf(a.out, "%-11s %s\n", label+":", console.Message(text))
		}
	}
	fmt.Fprintln(a.out)
	line("Tree", console.Count(o.Files, "stored file")+", "+console.Size(o.Size))
	if e := o.Engine; e != nil {
		release := "UE " + e.Release
		if len(e.Alternatives) > 0 {
			release += " assumed (it could be " + strings.Join(e.Alternatives, " or ") + "; --engine chooses)"
		}
		line("Engine", release)
		advice := "pick " + e.Editor + " in UAssetGUI, and open the files that --legacy shows"
		if e.Editor == "5.8" { // UAssetAPI lists this release, but misreads its imports
			advice += "; if it misreads them, add --legacy-version 5.7 and pick 5.7"
		}
		line("Editor", advice)
	}
	line("Mappings", o.Mappings)
	for _, key := range o.KeysNeeded {
		name := "GUID " + key.GUID
		if strings.Trim(key.GUID, "0") == "" {
			name = "the main key"
		}
		line("Key needed", name+", for "+console.Count(len(key.Containers), "container")+"; give it with --key or --keys")
	}
	for _, c := range o.Containers {
		if !c.NeedsKey {
			line("Problem", c.Error)
		}
	}
}
