package asset

import (
	"fmt"
	"slices"
	"strings"
)

// A Version selects layouts. Number is the engine's object version: up to 522
// in UE4 and from 1000 in UE5. 5.8 changed layouts without a new number.
type Version struct {
	Number int32
	Is58   bool
}

// A Release is an engine release, as 100 times its major number plus its minor
// one: 427, 500, 508. Releases compare in order. Zero means "infer it".
type Release uint16

// The releases that can be named.
const (
	oldestRelease Release = 411
	newestUE4     Release = 427
	oldestUE5     Release = 500
	newestRelease Release = 508
)

var (
	ue4Numbers = [...]int32{498, 504, 505, 508, 510, 513, 513, 514, 516, 516, 517, 517, 517, 518, 518, 522, 522}
	ue5Numbers = [...]int32{1004, 1008, 1009, 1009, 1012, 1013, 1017, 1018, 1018}
	releases   = slices.Concat(releasesDown(newestRelease, oldestUE5), releasesDown(newestUE4, oldestRelease))
)

func releasesDown(newest, oldest Release) []Release {
	var list []Release
	for r := newest; r >= oldest; r-- {
		list = append(list, r)
	}
	return list
}

// ParseRelease reads "4.27", "UE5.3" or "5.3.2", and the spellings of FModel and
// UAssetGUI, "GAME_UE4_27" and "VER_UE4_27". Empty text gives zero.
func ParseRelease(text string) (Release, error) {
	if text == "" {
		return 0, nil
	}
	plain := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(text)), "_", ".")
	for _, prefix := range [...]string{"game.", "ver.", "ue", "."} {
		plain = strings.TrimPrefix(plain, prefix)
	}
	for _, r := range releases {
		if name := r.String(); plain == name || strings.HasPrefix(plain, name+".") {
			return r, nil
		}
	}
	return 0, fmt.Errorf("unknown engine release %q: give one from %v to %v or from %v to %v",
		text, oldestRelease, newestUE4, oldestUE5, newestRelease)
}

func (r Release) String() string { return fmt.Sprintf("%d.%d", r/100, r%100) }

// Version returns what the release writes, or zero for an unknown one.
func (r Release) Version() Version {
	switch {
	case r >= oldestRelease && r <= newestUE4:
		return Version{Number: ue4Numbers[r-oldestRelease]}
	case r >= oldestUE5 && r <= newestRelease:
		return Version{Number: ue5Numbers[r-oldestUE5], Is58: r == 508}
	}
	return Version{}
}

// releaseRange returns the known releases between two, newest first. The
// result is shared and must not be changed.
func releaseRange(oldest, newest Release) []Release {
	end := slices.Index(releases, oldest) + 1
	return releases[slices.Index(releases, newest):end:end]
}

// common returns the releases of a that b has too, in a new slice.
func common(a, b []Release) []Release {
	return slices.DeleteFunc(slices.Clone(a), func(r Release) bool { return !slices.Contains(b, r) })
}

// releasesOf returns the releases that write a version number. For a snapshot
// between two releases, that is those of the next lower number.
func releasesOf(number int32) []Release {
	first := slices.IndexFunc(releases, func(r Release) bool { return r.Version().Number <= number })
	if first < 0 {
		first = len(releases) - 1
	}
	end := first + 1
	for end < len(releases) && releases[end].Version().Number == releases[first].Version().Number {
		end++
	}
	return releases[first:end:end]
}
