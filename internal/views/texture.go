package views

import (
	"context"
	"errors"
	"fmt"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/media/texture"
	"github.com/uefs/uefs/internal/tree"
)

const ddsSuffix = ".dds"

var (
	pngFlag = Flag{Name: "png", Usage: "give each texture a .png sibling, or an .exr if it holds floats"}
	ddsFlag = Flag{Name: "dds", Usage: "give each texture a .dds sibling, with its stored blocks and mips"}
)

func pngView() *View {
	return &View{
		Name: "png", Flags: []Flag{pngFlag}, Extensions: layout.PackageExtensions, Suffixes: []string{".png", ".exr"},
		PerExport: &PerExport{Find: findPictures, Open: openPicture}, ReadsBulk: true,
	}
}

func ddsView() *View {
	return &View{
		Name: "dds", Flags: []Flag{ddsFlag}, Extensions: layout.PackageExtensions, Suffixes: []string{ddsSuffix},
		PerExport: &PerExport{Find: findTextures, Open: openDDS}, ReadsBulk: true,
	}
}

func findTextures(_ *File, p *asset.Package) ([]int, error) { return texture.Exports(p) }

func findPictures(_ *File, p *asset.Package) ([]int, error) {
	exports, err := texture.Exports(p)
	for export := range p.Exports {
		if texture.IsSprite(p, export) {
			exports = append(exports, export)
		}
	}
	return exports, err
}

func readPicture(f *File, p *asset.Package, export int) (texture.Level, error) {
	if texture.IsSprite(p, export) {
		level, err := texture.Sprite(f.Job(), p, export, f.Properties)
		if errors.Is(err, property.ErrNoMappings) {
			err = fmt.Errorf("it is a sprite, and %w; give the game's .usmap with --usmap", err)
		}
		return level, err
	}
	t, err := texture.Read(p, export)
	if err != nil {
		return texture.Level{}, err
	}
	return t.Largest(f.Job())
}

func openPicture(_ context.Context, f *File, p *asset.Package, export int) (string, tree.Content, error) {
	level, err := readPicture(f, p, export)
	if err != nil {
		return "", tree.Content{}, err
	}
	if level.Warning != nil {
		f.Warnf("%w", level.Warning)
	}
	content := tree.Content{Data: level.File(), Held: level.Weight}
	if !level.Layout.IsFloat() {
		content.Compact = level.WriteCompressed
	}
	return level.Extension(), content, nil
}

func openDDS(_ context.Context, f *File, p *asset.Package, export int) (string, tree.Content, error) {
	t, err := texture.Read(p, export)
	if err != nil {
		return "", tree.Content{}, err
	}
	dds, err := t.DDS(f.Job())
	if errors.Is(err, texture.ErrNoDDS) {
		err = ErrNoSibling
	}
	if err != nil {
		return "", tree.Content{}, err
	}
	if dds.Warning != nil {
		f.Warnf("%w", dds.Warning)
	}
	return ddsSuffix, tree.Content{Data: dds.File, Held: dds.Weight}, nil
}
