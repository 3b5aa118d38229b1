package install

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/diskfile"
)

// GlobalPath returns the path of the Global, or "".
func (x *Install) GlobalPath() string {
	if x.Global == nil {
		return ""
	}
	return x.Global.Path
}

// MappingsPath returns the path of the Mappings, or "".
func (x *Install) MappingsPath() string {
	if x.Mappings == nil {
		return ""
	}
	return x.Mappings.Name()
}

// DiskPaths returns the files that go on being read.
func (x *Install) DiskPaths() []string {
	paths := append([]string{x.MappingsPath(), x.GlobalPath()}, x.diskPaths...)
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Changed returns an error for each source that is no longer what was opened.
// Each is also a warning.
func (x *Install) Changed() (changed []error) {
	note := func(err error) {
		if err != nil {
			x.options.Warn(err)
			changed = append(changed, err)
		}
	}
	for _, c := range append([]*Container{x.parentGlobal}, x.Layers...) {
		if c != nil {
			note(c.Source.Changed())
		}
	}
	if x.Mappings != nil {
		note(x.Mappings.Changed())
	}
	return changed
}

// Stamp identifies this version of an open container, from one run to the next.
func (c *Container) Stamp() string {
	return fmt.Sprintf("%q %d %q", c.Path, c.Source.Len(), c.Source.Stamp())
}

// SharedStamp identifies the files that bear on how every container is read.
func (x *Install) SharedStamp() string {
	stamp := diskfile.StampOf(x.options.Trace) + diskfile.StampOf(x.options.OodleLib)
	if x.Mappings != nil {
		stamp += fmt.Sprintf(" mappings %q %q", x.Mappings.Name(), x.Mappings.Stamp())
	}
	if x.Global != nil {
		stamp += " global " + x.Global.Stamp()
	}
	return stamp
}

// Stamp identifies all the layers, and their order.
func (x *Install) Stamp() string {
	var stamp strings.Builder
	for _, c := range x.Layers {
		fmt.Fprintf(&stamp, "%q %d %d %s\n", c.Name, c.from.number, c.rank, c.Stamp())
	}
	return stamp.String()
}
