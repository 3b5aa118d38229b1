package install

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/diskfile"
)

// A KeyText is the content of a key file.
type KeyText struct {
	Path string
	Data []byte
}

// ReadKeyFiles turns KeyFiles into KeyTexts. A key file may be a pipe, which
// can be read only once and only by this process.
func (o *Options) ReadKeyFiles() error {
	for _, path := range o.KeyFiles {
		data, err := container.ReadKeyFile(path)
		if err != nil {
			return fmt.Errorf("%s: %w; --keys takes a file of keys, and --key one key", path, diskfile.BareCause(err))
		}
		o.KeyTexts = append(slices.Clip(o.KeyTexts), KeyText{path, data})
	}
	o.KeyFiles = nil
	return nil
}

func (x *Install) readKeys() error {
	for i, key := range x.options.Keys {
		if err := x.keys.Add(key); err != nil {
			return OptionError{Err: fmt.Errorf("key %d of %d given: %w", i+1, len(x.options.Keys), err)}
		}
	}
	if err := x.options.ReadKeyFiles(); err != nil {
		return err
	}
	for _, text := range x.options.KeyTexts {
		if err := x.keys.AddText(text.Path, text.Data); err != nil {
			return err
		}
	}
	return nil
}

func lacksKey(err error) bool {
	return errors.Is(err, container.ErrNoKey) || errors.Is(err, container.ErrWrongKey)
}

// usualKeyFile is used unasked if a source's folder has it.
const usualKeyFile = "keys.txt"

// readUsualKeys passes over a file that holds no key, since a game may have a
// keys.txt about its controls.
func (x *Install) readUsualKeys() error {
	for _, in := range x.inputs {
		path, found := in.named(usualKeyFile)
		if info, err := os.Stat(path); !found || err != nil || !info.Mode().IsRegular() {
			continue
		}
		data, err := container.ReadKeyFile(path)
		var trial container.Keys
		if err != nil || trial.AddText(path, data) != nil {
			continue
		}
		before := x.keys.Len()
		if err := x.keys.AddText(path, data); err != nil {
			return err
		}
		if x.keys.Len() > before {
			x.options.Warn(fmt.Errorf("using the keys in %s; --key and --keys give others", path))
		}
	}
	return nil
}
