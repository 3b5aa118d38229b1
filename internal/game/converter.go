package game

import (
	"fmt"
	"io"
	"strings"

	"github.com/uefs/uefs/convert"
)

func (g *Game) makeConverter(inputs []*input) error {
	if g.Mappings = g.options.Mappings; g.Mappings == "" {
		g.Mappings = g.loneMappings(inputs)
	}
	if g.Mappings != "" {
		var err error
		if g.mappings, err = g.files.Open(g.Mappings); err != nil {
			return err
		}
	}
	return g.newConverter(g.resolver)
}

func (g *Game) newConverter(r convert.Resolver) error {
	options := convert.Options{
		Lang: g.options.Lang, Engine: g.options.Engine, LegacyVersion: g.options.LegacyVersion, Warn: g.warn,
	}
	if g.options.JSONStyle == StyleFModel {
		options.Style = convert.FModel
	}
	if file := g.mappings; file != nil {
		options.Mappings = &convert.File{Key: keyMappings, Path: g.Mappings, Main: io.NewSectionReader(file, 0, file.Size()), ModTime: file.ModTime()}
	}
	var err error
	if g.converter, err = convert.New(r, options); err != nil {
		return OptionError{err}
	}
	return nil
}

// loneMappings returns the one .usmap of the first source that has any.
func (g *Game) loneMappings(inputs []*input) string {
	for _, in := range inputs {
		switch found := in.ending(".usmap"); len(found) {
		case 0:
		case 1:
			g.warn(fmt.Errorf("using the mappings in %s; --usmap names others", in.path(found[0])))
			return in.path(found[0])
		default:
			g.warn(fmt.Errorf("%s: has %d .usmap files (%.300s), so none is used; choose one with --usmap", in.given, len(found), strings.Join(found, ", ")))
			return ""
		}
	}
	return ""
}
