package conflicts

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/uefs/uefs/internal/install"
	"github.com/uefs/uefs/internal/tree"
)

var (
	patchEnding = regexp.MustCompile(`(_[0-9]+)?_p$`)
	modFolder   = regexp.MustCompile(`/~|mods/|/mod/`)
	// cookedName matches what the engine's own tools call a container.
	cookedName = regexp.MustCompile(`^(global|pakchunk[0-9]+.*|.+-(windows|wingdk|linux|mac|android|ios|switch|ps[45]|xsx|xb).*)$`)
)

// FindMods tells, for each layer, whether it is a mod: it was laid over the game, lies
// in a folder such as ~mods, is a patch of no container, or has a name of its own
// beside containers with the engine's.
func FindMods(in *install.Install) []bool {
	stems := map[string]bool{}
	hasCookedNames := false
	for _, c := range in.Containers {
		if !inModFolder(c) {
			stems[stemOf(c)] = true
			hasCookedNames = hasCookedNames || cookedName.MatchString(stemOf(c)) && stemOf(c) != "global"
		}
	}
	isMod := make([]bool, len(in.Layers))
	for layer, c := range in.Layers {
		stem := stemOf(c)
		patched := patchEnding.ReplaceAllString(stem, "")
		switch {
		case stem == "global":
		case c.IsLaidOver() || inModFolder(c):
			isMod[layer] = true
		case patched != stem:
			isMod[layer] = !stems[patched] || hasCookedNames && !cookedName.MatchString(patched)
		default:
			isMod[layer] = hasCookedNames && !cookedName.MatchString(stem)
		}
	}
	return isMod
}

func stemOf(c *install.Container) string { return tree.Fold(tree.StemOf(path.Base(c.Name))) }

// inModFolder looks at the folders below the source, and at those below Paks. If there
// is no Paks folder, the one that holds the container counts too.
func inModFolder(c *install.Container) bool {
	onDisk := tree.Fold(filepath.ToSlash(filepath.Dir(c.Path))) + "/"
	below := path.Base(onDisk)
	if paks := strings.LastIndex(onDisk, "/paks/"); paks >= 0 {
		below = onDisk[paks:]
	}
	return modFolder.MatchString("/" + below + "/" + tree.Fold(path.Dir(c.Name)) + "/")
}
