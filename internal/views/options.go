package views

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/catalog"
	"github.com/uefs/uefs/internal/diskfile"
)

// A Flag is an option that shapes the tree. With no Choices and no Argument, it is
// a switch.
type Flag struct {
	// Name is without dashes, such as "json-for".
	Name string
	// Usage is the line of help. A word in backquotes names the argument.
	Usage string
	// Choices are the words that it takes. The first is the default.
	Choices []string
	// Argument is what else it takes.
	Argument Argument
	// UsualName is that of the file which is looked for if a Path is not given: in
	// the sources, then in uefs/ of the user's configuration folder.
	UsualName string
	// Implies are the switches that it turns on.
	Implies []string
}

// An Argument is the sort of value that a Flag takes.
type Argument uint8

// The sorts of argument.
const (
	NoArgument Argument = iota
	Text
	Path
)

// IsSwitch reports whether the flag is only on or off.
func (f Flag) IsSwitch() bool { return f.Choices == nil && f.Argument == NoArgument }

// Engine bears on every view.
var Engine = Flag{Name: "engine", Usage: "override the detected `RELEASE`, such as 4.27", Argument: Text}

// Media stands for the views of pictures, sounds, fonts and models.
var Media = Flag{
	Name: "media", Usage: "short for --png --audio --fonts --gltf",
	Implies: []string{pngFlag.Name, audioFlag.Name, fontsFlag.Name, gltfFlag.Name},
}

// commonFlags belong to no one view.
var commonFlags = []Flag{Media, Engine}

// Flags returns the flags of all views, each once.
func Flags() (flags []Flag) {
	for _, v := range All() {
		for _, flag := range v.Flags {
			if !slices.ContainsFunc(flags, func(known Flag) bool { return known.Name == flag.Name }) {
				flags = append(flags, flag)
			}
		}
	}
	return append(flags, commonFlags...)
}

// Options are the values of Flags, by name. A switch that is on has the value On.
type Options map[string]string

// On is the value of a switch that is on.
const On = "true"

// IsOn reports whether a switch is on.
func (o Options) IsOn(name string) bool { return o[name] == On }

// Normalised checks the values. It returns a copy in which choices have their
// defaults, implied switches are on, and what is off or empty is absent.
func (o Options) Normalised() (Options, error) {
	flags := Flags()
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !slices.ContainsFunc(flags, func(flag Flag) bool { return flag.Name == name }) {
			return nil, fmt.Errorf("there is no option --%s", name)
		}
	}
	normal := Options{}
	for _, flag := range flags {
		value, err := flag.normalise(o[flag.Name])
		if err != nil {
			return nil, err
		}
		if value == "" {
			continue
		}
		normal[flag.Name] = value
		for _, implied := range flag.Implies {
			normal[implied] = On
		}
	}
	return normal, nil
}

func (f Flag) normalise(value string) (string, error) {
	switch {
	case f.IsSwitch():
		on, err := strconv.ParseBool(cmp.Or(value, "false"))
		if err != nil {
			return "", fmt.Errorf("--%s takes true or false, not %q", f.Name, value)
		}
		if on {
			return On, nil
		}
		return "", nil
	case f.Choices == nil || slices.Contains(f.Choices, value):
		return value, nil
	case value == "":
		return f.Choices[0], nil
	}
	last := len(f.Choices) - 1
	return "", fmt.Errorf("--%s takes %s or %s, not %q", f.Name, strings.Join(f.Choices[:last], ", "), f.Choices[last], value)
}

// CheckFiles finds a mistyped path at the start, and not at the first file that needs it.
func (o Options) CheckFiles() error {
	for _, flag := range Flags() {
		if flag.Argument != Path || o[flag.Name] == "" {
			continue
		}
		file, err := diskfile.Open(o[flag.Name])
		if err != nil {
			return fmt.Errorf("%w; --%s takes the path of a file", err, flag.Name)
		}
		_ = file.Close()
	}
	return nil
}

// FindFiles gives each flag that has a UsualName and no value the file of that
// name, if there is one. inSources looks for it in the sources.
func (o Options) FindFiles(inSources func(name string) (string, bool)) {
	for _, flag := range Flags() {
		if flag.UsualName == "" || o[flag.Name] != "" {
			continue
		}
		path, found := inSources(flag.UsualName)
		if !found {
			path, found = inConfiguration(flag.UsualName)
		}
		if found {
			o[flag.Name] = path
		}
	}
}

func inConfiguration(name string) (string, bool) {
	home, err := os.UserConfigDir()
	if err != nil {
		return "", false
	}
	path := filepath.Join(home, "uefs", name)
	_, err = os.Stat(path)
	return path, err == nil
}

// Stamp identifies the values of some flags, and the files that they name.
func (o Options) Stamp(flags []Flag) string {
	var stamp strings.Builder
	for _, flag := range flags {
		value := o[flag.Name]
		if flag.Argument == Path && value != "" {
			value = diskfile.StampOf(value)
		}
		fmt.Fprintf(&stamp, " %s=%q", flag.Name, value)
	}
	return stamp.String()
}

// ForCatalog returns the options that bear on how packages are decoded.
func (o Options) ForCatalog() catalog.Options {
	return catalog.Options{
		ReadsFurther: slices.ContainsFunc(Enabled(o), func(v *View) bool { return v.PerExport != nil }),
		Style:        convert.Style(slices.Index(JSONStyle.Choices, o[JSONStyle.Name])),
		Lang:         o[lang.Name], Engine: o[Engine.Name], LegacyVersion: o[legacyVersion.Name],
	}
}
