package rebuild

import (
	"cmp"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/upk"
)

// A Conflict is a file of which two replays have different bytes.
type Conflict struct {
	Path string
	// Export is empty if the tables differ, or if the file is not a package.
	Export string
	// Shown and Hidden number the replays.
	Shown, Hidden int
}

// A version is one replay's image of a file.
type version struct {
	*Image
	replay int
}

// Merge unites the files of several replays. Of two copies of an export, one that
// is not guessed wins, and then the earlier. It gives one conflict for a file at most.
func Merge(replays [][]*Image) (merged []*Image, conflicts []Conflict) {
	var paths []string
	versions := map[string][]version{}
	for replay, images := range replays {
		for _, image := range images {
			path := strings.ToLower(image.Path)
			if versions[path] == nil {
				paths = append(paths, path)
			}
			versions[path] = append(versions[path], version{image, replay})
		}
	}
	for _, path := range paths {
		image, found := mergeVersions(versions[path])
		merged, conflicts = append(merged, image), append(conflicts, found[:min(len(found), 1)]...)
	}
	return merged, conflicts
}

// mergeVersions can unite only those with the same tables, so it takes the group
// that gives the most exports.
func mergeVersions(versions []version) (best *Image, conflicts []Conflict) {
	var headers []*upk.Header
	groups := map[*upk.Header][]version{}
	for _, v := range versions {
		if groups[v.Header] == nil {
			headers = append(headers, v.Header)
		}
		groups[v.Header] = append(groups[v.Header], v)
	}
	for _, h := range headers {
		image, found := unite(groups[h])
		if best == nil || cmp.Or(len(image.Parts)-len(best.Parts), rows(image)-rows(best)) > 0 {
			best, conflicts = image, found
		}
	}
	if i := slices.IndexFunc(versions, func(v version) bool { return v.Header != best.Header }); i >= 0 {
		return best, []Conflict{{Path: best.Path, Shown: groups[best.Header][0].replay, Hidden: versions[i].replay}}
	}
	return best, conflicts
}

func rows(image *Image) int {
	if image.Header == nil {
		return 0
	}
	return len(image.Header.Exports)
}

func unite(versions []version) (image *Image, conflicts []Conflict) {
	first := versions[0]
	if len(versions) == 1 {
		return first.Image, nil
	}
	type choice struct {
		part   *Part
		replay int
	}
	var parts []Part
	chosen := make([]choice, max(1, rows(first.Image)))
	for _, guessed := range []bool{false, true} {
		for _, v := range versions {
			for i := range v.Parts {
				switch p, c := &v.Parts[i], &chosen[v.Parts[i].Export]; {
				case p.Guessed != guessed:
				case c.part == nil:
					*c, parts = choice{p, v.replay}, append(parts, *p)
				case c.part.sum != p.sum && conflicts == nil:
					conflicts = []Conflict{{Path: first.Path, Shown: c.replay, Hidden: v.replay}}
					if first.Header != nil {
						conflicts[0].Export = first.Header.Path(int(p.Export))
					}
				}
			}
		}
	}
	if first.Header == nil {
		return &Image{Path: first.Path, Size: int64(parts[0].Length), Parts: parts}, conflicts
	}
	return newPackage(first.Path, first.Header, parts), conflicts
}
