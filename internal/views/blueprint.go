package views

import (
	"context"
	"slices"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/blueprint"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
)

// BlueprintSuffix is that of a Blueprint's text.
const BlueprintSuffix = ".bp.txt"

// Blueprints turns on the view of that name.
var Blueprints = Flag{Name: "blueprints", Usage: "give each Blueprint a .bp.txt sibling, with its logic as text"}

// neverBlueprints are the commonest classes whose packages hold no Blueprint. Any
// other may: a map has its level's script, and a sequence its director.
var neverBlueprints = []string{
	"Texture2D", "SoundWave", "SoundCue", "StaticMesh", "SkeletalMesh", "Material", "MaterialInstanceConstant",
	"AnimSequence", "AnimMontage", "DataTable",
}

func blueprintView() *View {
	return &View{
		Name:       "blueprint",
		Flags:      []Flag{Blueprints},
		Extensions: layout.PackageExtensions,
		Suffixes:   []string{BlueprintSuffix},
		Takes: func(g *Game, origin tree.Stored) (bool, error) {
			class, err := g.Catalog.Class(origin)
			return !slices.Contains(neverBlueprints, class), err
		},
		Examine: examineBlueprint,
		Open:    openBlueprint,
	}
}

func examineBlueprint(f *File) ([]Sibling, error) {
	p, err := f.Package()
	if err != nil || !blueprint.Has(f.Job(), p) {
		return nil, err
	}
	return []Sibling{{Suffix: BlueprintSuffix}}, nil
}

func openBlueprint(_ context.Context, f *File, _ string) (tree.Content, error) {
	p, err := f.Package()
	if err != nil {
		return tree.Content{}, err
	}
	document, err := blueprint.Write(f.Job(), p, f.Properties(p, blueprint.MaxText))
	if asset.IsReadError(err) {
		return tree.Content{}, err
	}
	if err != nil {
		document = blueprint.StandIn(err)
	}
	content := tree.BytesContent(document.Text, time.Time{})
	content.Problem = document.Problem
	return content, nil
}
