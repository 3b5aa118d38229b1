package install

import (
	"fmt"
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

// loneMappings returns the one .usmap of the first source that has any.
func (x *Install) loneMappings() string {
	for _, in := range x.inputs {
		switch found := in.ending(".usmap"); len(found) {
		case 0:
		case 1:
			x.options.Warn(fmt.Errorf("using the mappings in %s; --usmap names others", in.path(found[0])))
			return in.path(found[0])
		default:
			x.options.Warn(fmt.Errorf("%s: has %d .usmap files (%.300s), so none is used; choose one with --usmap", in.given, len(found), strings.Join(found, ", ")))
			return ""
		}
	}
	return ""
}
