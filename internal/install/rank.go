package install

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/uefs/uefs/internal/tree"
)

// The engine's ranks for where a container lies.
const (
	rankElsewhere = iota
	rankSaved
	rankEngine
	rankContent
	rankProjectPak
)

const (
	rankPatch = 100
	// maxPatchNumber keeps a rank below the bits that number its source.
	maxPatchNumber = 1 << 40
	sourceShift    = 48
)

// placeRank ranks a container by its absolute path. inGame says whether the
// source has a Paks folder at all; if not, every place counts as content.
func placeRank(path string, inGame bool) int64 {
	parts := strings.Split(tree.Fold(filepath.ToSlash(path)), "/")
	file := len(parts) - 1
	for i := file - 1; i >= 2; i-- {
		switch project := parts[i-2]; {
		case parts[i] != "paks":
		case parts[i-1] == "saved":
			return rankSaved
		case parts[i-1] != "content":
		case project == "engine":
			return rankEngine
		case i+1 == file && strings.HasPrefix(parts[file], project+"-"):
			return rankProjectPak
		default:
			return rankContent
		}
	}
	if inGame && !slices.Contains(parts[:file], "paks") {
		return rankElsewhere
	}
	return rankContent
}

// patchRank ranks a container by the ending of its base name: _P, or _N_P.
func patchRank(stem string) int64 {
	rest, isPatch := strings.CutSuffix(tree.Fold(stem), "_p")
	if !isPatch {
		return 0
	}
	underscore := strings.LastIndexByte(rest, '_')
	digits := rest[underscore+1:]
	if underscore < 0 || strings.Trim(digits, "0123456789") != "" {
		return rankPatch
	}
	number, _ := strconv.ParseUint(digits, 10, 64) // too large gives the maximum, empty 0
	return rankPatch * (int64(min(number, maxPatchNumber)) + 1)
}
