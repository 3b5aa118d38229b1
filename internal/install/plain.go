package install

import (
	"slices"

	"github.com/uefs/uefs/internal/tree"
)

func (x *Install) holdsPlainFiles(in *input) bool {
	return x.options.PlainFolder != nil && len(x.inputs) == 1 && in.single == "" && !x.holdsLin(in) && len(x.plainNames(in)) > 0
}

// plainNames leaves out mappings, and a zen package whose legacy twin is there.
func (x *Install) plainNames(in *input) []string {
	assets := map[string]bool{}
	for _, name := range in.looseNames(nil) {
		assets[name] = true
	}
	return slices.DeleteFunc(slices.Clone(in.names), func(name string) bool {
		if isMappings(name) || tree.ExtensionOf(name) == zenExtension {
			return !assets[name]
		}
		return !x.options.PlainFolder(name) || name == usualKeyFile
	})
}

func (x *Install) openPlainFiles(inputs []*input) ([]*Container, error) {
	x.IsPlainFolder = true
	return []*Container{looseContainer(inputs[0], x.looseSource(inputs[0], x.plainNames(inputs[0])))}, nil
}
