package convert

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/usmap"
)

const howToDump = "dump a .usmap from this build of the game with UE4SS or Dumper-7, and give it with --usmap"

func mappingsRemedy(err error) string {
	if errors.Is(err, usmap.ErrNewer) {
		return "update uefs, or dump a .usmap in an older format"
	}
	return howToDump
}

// explain adds the remedy to a failure to decode. It names no path of this
// machine, since the text becomes part of a generated file.
func (c *conversion) explain(err error) error {
	switch {
	case errors.Is(err, property.ErrNoMappings):
		if _, cause := c.mappings.load(); cause != nil {
			return fmt.Errorf("%w, and %s cannot be used as mappings: %s; %s",
				err, filepath.Base(c.mappings.file.Path), cause.Error(), mappingsRemedy(cause))
		}
		return fmt.Errorf("%w, and no mappings were given; %s", err, howToDump)
	case errors.Is(err, property.ErrMismatch):
		return fmt.Errorf("%w; they are probably from another build, so %s", err, howToDump)
	case errors.Is(err, property.ErrBadTags):
		return fmt.Errorf("%w; it is damaged, which `uefs verify` shows, or the game changes the format", err)
	case errors.Is(err, property.ErrOwnFormat):
		return fmt.Errorf("%w; --exports gives its bytes", err)
	case errors.Is(err, property.ErrUnresolvedType):
		return fmt.Errorf("%w; open the game's whole folder, with its global.utoc, and give mappings of the same build", err)
	case errors.Is(err, property.ErrTooLarge), errors.Is(err, render.ErrTooLarge):
		return fmt.Errorf("%w (the limits are %d MiB for an asset of this size, and %d values in a row); it is probably damaged",
			err, c.limit>>20, property.MaxValues)
	}
	return err
}

// explainExport is explain for an export that is no table. Some classes store
// data before their properties, or in place of them.
func (c *conversion) explainExport(err error) error {
	switch {
	case errors.Is(err, property.ErrMismatch):
		return fmt.Errorf("%w; unless its class has a format of its own, %s", err, howToDump)
	case errors.Is(err, property.ErrBadTags):
		return fmt.Errorf("%w; its class probably has a format of its own, and --exports gives its bytes", err)
	}
	return c.explain(err)
}
