package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/diskfile"
)

func (x *Install) openMappings() (err error) {
	path := x.options.Mappings
	if path == "" {
		path = x.loneMappings()
	}
	if path != "" {
		x.Mappings, err = diskfile.Open(path)
	}
	return err
}

// loneMappings returns the one file of mappings of the first source that has any.
func (x *Install) loneMappings() string {
	for _, in := range x.inputs {
		switch found := in.mappingsNames(); len(found) {
		case 0:
		case 1:
			x.options.Warn(fmt.Errorf("using the mappings in %s; --usmap names others", in.path(found[0])))
			return in.path(found[0])
		default:
			x.options.Warn(fmt.Errorf("%s: has %d files of mappings (%.300s), so none is used; choose one with --usmap", in.given, len(found), strings.Join(found, ", ")))
			return ""
		}
	}
	return ""
}

func isMappings(name string) bool { return hasEnding(name, []string{".usmap", ".jmap", ".jmap.gz"}) }

// mappingsNames prefers a .usmap, so that a dump in both forms is no choice.
func (in *input) mappingsNames() []string {
	if names := in.ending(".usmap"); len(names) > 0 {
		return names
	}
	return slices.DeleteFunc(in.ending(".jmap", ".gz"), func(name string) bool { return !isMappings(name) })
}
