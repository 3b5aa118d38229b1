package loader

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/upk"
)

// Unguided replays the retail game's start-up and the level, then guesses.
func Unguided(pair *replay.Pair) *replay.Replay { return best(pair, (*loader).unguided) }

// Guided replays the top-level loads that a trace lists.
func Guided(pair *replay.Pair, names []string) *replay.Replay {
	return best(pair, func(l *loader) { l.guided(names) })
}

// best tries the other readings of what is not known about real discs, if the
// likeliest fails and they could have mattered.
func best(pair *replay.Pair, run func(*loader)) *replay.Replay {
	try := func(start func(*replay.Pair) *replay.Replay, follow strayRefs) *loader {
		l := &loader{Replay: start(pair), strayRefs: follow, linkers: map[string]*linker{}, steps: int(min(baseSteps+stepsPerByte*int64(pair.Size()), maxSteps))}
		run(l)
		return l
	}
	start := replay.New
	chosen := try(start, ofBuiltInClass)
	// One folder's common.lin is reported to end during start-up, with the rest in the map's file.
	if chosen.endedInCommon && pair.Map != nil {
		if joined := try(replay.NewJoined, ofBuiltInClass); joined.myLevel != nil {
			joined.Note("its common.lin ends during start-up, and the map's file holds the rest")
			start, chosen = replay.NewJoined, joined
		}
	}
	met := chosen.metStrayRefs
	for _, change := range []strayRefs{ofScriptClass, ofBuiltInClass} {
		if f := chosen.Failure; f != nil && !f.Damaged && met&change != 0 {
			// A wrong reading can stumble on for a while, so only reaching the level counts.
			if other := try(start, ofBuiltInClass^change); other.Failure == nil || other.myLevel != nil && len(other.Copies) > len(chosen.Copies) {
				chosen = other
			}
		}
	}
	return chosen.Replay
}

func (l *loader) loadAll(names []string) {
	for _, name := range names {
		l.load(name, "core", "class")
	}
}

// boot loads all that comes before the map, then the level. It reports whether
// more may follow.
func (l *loader) boot(names []string, needsLevel bool) bool {
	if !l.attempt(func() { l.loadAll(names) }) {
		return false
	}
	if l.Map == nil || !l.InMap() && !l.Consumed() {
		if l.finish(false); l.Map == nil || l.Failure.Damaged {
			return false
		}
		// The game has objects that this replay lacks. The level may not need them.
		defer l.DoubtPast(l.Split.CommonEnd)
	}
	return l.attempt(func() { l.loadLevel(needsLevel) }) && l.Failure == nil
}

func (l *loader) loadLevel(needed bool) {
	l.Switch()
	key := strings.ToLower(l.MapName())
	k := l.linkers[key]
	if k == nil {
		files := slices.Clone(l.Table.Packages(key))
		if i := slices.IndexFunc(files, func(f *reel.File) bool { return reel.IsMap(f.Path) }); i > 0 {
			files[0], files[i] = files[i], files[0]
		}
		k = l.openAmong(key, files)
	}
	// Some maps also have a group of this name, so no other class will do.
	level := l.find(k, []upk.Name{{Key: "mylevel"}}, "engine", "level")
	if level.linker != nil && k.ClassOf(int(level.export)).Key == "level" {
		l.myLevel = l.loadTarget(level)
	}
	if needed && l.myLevel == nil {
		panic(stop{fmt.Errorf("%s has no Level named MyLevel", k.File.Path)})
	}
}

func (l *loader) finish(guessing bool) {
	if l.short != nil && !l.Consumed() {
		l.recordFailure(nil)
	}
	l.acceptShort()
	l.Finish(guessing)
}

func (l *loader) unguided() {
	if !l.boot(startUp, true) {
		return
	}
	certain := l.Address()
	switch {
	case l.attempt(l.guess):
		l.finish(true)
	case l.Failure.Damaged:
	case l.ranOut:
		l.Failure = nil // it guessed on, into the few bytes past the declared size
	default:
		l.Failure.Guessing = true
	}
	l.DoubtPast(certain)
}

func (l *loader) guided(names []string) {
	split := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, levelName) })
	if split < 0 {
		if l.attempt(func() { l.loadAll(names) }) {
			l.finish(false)
		}
		return
	}
	if !l.boot(names[:split], false) {
		return
	}
	certain := l.Address()
	if l.attempt(func() { l.loadAll(names[split+1:]) }) {
		l.finish(false)
	}
	// A list that does not fit to the end may be another map's, and so a guess.
	if l.Failure != nil && !l.Failure.Damaged {
		l.DoubtPast(certain)
	}
}

// MapsOf names the maps whose own scripts are in a list of loads.
func MapsOf(names []string, table *reel.Table) (maps []string) {
	for _, name := range names {
		if len(name) > len(patternPrefix) && strings.EqualFold(name[:len(patternPrefix)], patternPrefix) {
			level := name[len(patternPrefix):]
			if slices.ContainsFunc(table.Packages(level), func(f *reel.File) bool { return reel.IsMap(f.Path) }) {
				maps = append(maps, level)
			}
		}
	}
	return maps
}

func (l *loader) recordFailure(cause error) {
	l.endedInCommon = errors.Is(cause, replay.ErrEnd) && !l.InMap()
	switch {
	case l.short != nil && !errors.Is(cause, replay.ErrEnd):
		l.FailAt(l.short.address, l.short.name(), l.short.endsAt(l.short.position))
	case l.object != nil:
		l.Fail(l.name(), cause)
	default:
		l.Fail("", cause)
	}
	l.short = nil
}
