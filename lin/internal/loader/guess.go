package loader

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/upk"
)

// Once the level is in, scripts and game code go on loading, and the stream has
// that too. Short of running the game, what they load can only be guessed.

// startEvents are those that the engine sends to each actor, in this order.
var startEvents = []string{"prebeginplay", "beginplay", postBeginPlay, "setinitialstate"}

const postBeginPlay = "postbeginplay"

func isStartEvent(key string) bool { return slices.Contains(startEvents, key) }

// A scriptLoad is a call that loads an object by name, or a jump over some.
// Object constants need none: reading the code has already loaded them.
type scriptLoad struct {
	// at is its place in the code.
	at                        int
	name, classPackage, class string
	// With guard set, it is a jump to target if that variable has a default.
	guard  string
	target int
}

func findScriptLoads(k *linker, tokens []token) (loads []scriptLoad) {
	// A call inside a call's arguments is not looked at, which keeps this linear.
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		operands := tokens[i+1 : t.end]
		switch callee, _, _ := k.Describe(t.ref); {
		case t.code == tokenJumpUnless && isNoneTest(operands):
			variable, _, _ := k.Describe(operands[1].ref)
			loads = append(loads, scriptLoad{at: t.at, guard: variable.Key, target: t.target})
		case t.code == tokenFinalCall && (callee.Key == "dynamicloadobject" || callee.Key == "staticloadobject"):
			if load := describeCall(k, operands); load.name != "" {
				load.at = t.at
				loads = append(loads, load)
			}
			i = t.end - 1
		}
	}
	return loads
}

func isNoneTest(condition []token) bool {
	return slices.EqualFunc(condition, []int{tokenObjectsDiffer, tokenInstanceVariable, tokenNone, tokenEndArguments},
		func(t token, code int) bool { return t.code == code })
}

func describeCall(k *linker, arguments []token) scriptLoad {
	load := scriptLoad{classPackage: "core", class: "class"}
	if i := slices.IndexFunc(arguments, func(t token) bool { return t.code == tokenString }); i >= 0 {
		load.name = arguments[i].text
	}
	if i := slices.IndexFunc(arguments, func(t token) bool { return t.code == tokenObject }); i >= 0 {
		class, _, _ := k.Describe(arguments[i].ref)
		if load.class, load.classPackage = class.Key, k.key; arguments[i].ref < 0 {
			load.classPackage = k.Top(arguments[i].ref).Key
		}
	}
	return load
}

// guess imitates the game's loads after the level.
func (l *loader) guess() {
	actors := l.myLevel.note().actors
	for _, event := range startEvents {
		for _, actor := range actors {
			l.send(event, actor.class)
		}
		if event == postBeginPlay {
			l.send(event, l.guessLoad(patternPrefix+l.MapName(), "core", "class"))
		}
	}
	for _, name := range afterMap {
		l.guessLoad(name, "core", "class")
	}
	if !strings.EqualFold(l.MapName(), "menu") {
		l.loadSounds(actors)
	}
}

// guessLoad stops guessing where the stream ends.
func (l *loader) guessLoad(name, classPackage, class string) *object {
	if l.At == len(l.Data) {
		return nil
	}
	l.ranOut = l.Consumed()
	l.spend(len(name))
	return l.load(name, classPackage, class)
}

// lineage lists a class and its supers, from the root down.
func (l *loader) lineage(class *object) (classes []*object) {
	for ; class != nil; class = class.super {
		l.spend(1)
		classes = append(classes, class)
	}
	slices.Reverse(classes)
	return classes
}

// send runs through each version of an event that a class has or inherits.
// Doing so twice loads nothing new, so it is done once for each class.
func (l *loader) send(event string, class *object) {
	if class == nil || slices.Contains(class.note().sent, event) {
		return
	}
	class.notes.sent = append(class.notes.sent, event)
	lineage := l.lineage(class)
	for _, c := range lineage {
		for child := c.child; child != nil; child = child.next {
			if l.spend(1); child.notes != nil && child.key() == event {
				l.scan(child.notes.calls, lineage)
			}
		}
	}
}

func (l *loader) scan(loads []scriptLoad, lineage []*object) {
	skipTo := 0
	for _, load := range loads {
		l.spend(1)
		home, _, dotted := strings.Cut(load.name, ".")
		switch {
		case load.at < skipTo:
		case load.guard != "" && l.hasDefault(lineage, load.guard):
			skipTo = load.target
		case dotted && l.linkers[strings.ToLower(home)] != nil:
			l.guessLoad(load.name, load.classPackage, load.class)
		}
	}
}

func (l *loader) hasDefault(lineage []*object, variable string) bool {
	return slices.ContainsFunc(lineage, func(class *object) bool {
		l.spend(1 + len(class.note().defaults))
		return slices.Contains(class.notes.defaults, variable)
	})
}

// actorSounds are what native code loads for the actors of a class. <L> is the
// start of the map's name, and <C> the country that the mission is in.
var actorSounds = []struct {
	home, class string
	sounds      []string
}{
	{"echelon", "epawn", []string{"Special.Play_Switch_NpcMaleMove<L>", "Special.Play_Switch_FisherMove<L>"}},
	{"echelon", "eweapon", []string{"Special.Play_Switch_BulletHit<L>"}},
	{"echeloningredient", "esensor", []string{
		"Special.Play_Switch_BulletHit<L>", "Camera.Play_Random_<C>CSeePlayer", "Camera.Play_Random_<C>CFindCorpse",
	}},
	{"echelon", "echelonlevelinfo", []string{"Camera.Play_Random_<C>IAFindCorpse"}},
	{"engine", "staticmeshactor", []string{"Special.Play_Random_BulletHitFence"}},
}

// countries go by the first character of a map's name.
var countries = map[byte]string{'0': "US", '1': "GE", '2': "US", '3': "RU", '4': "CH", '5': "GE"}

func (l *loader) loadSounds(actors []*object) {
	name := l.MapName()
	country, met := countries[name[0]], map[upk.Ref]bool{}
	filler := strings.NewReplacer("<L>", name[:min(len(name), 5)], "<C>", country)
	for _, actor := range actors {
		class := actor.linker.Exports[actor.export].Class
		if met[class] {
			continue
		}
		met[class] = true
		for _, row := range actorSounds {
			if !l.derives(actor, row.home, row.class) {
				continue
			}
			for _, sound := range row.sounds {
				if country != "" || !strings.Contains(sound, "<C>") {
					l.guessLoad(filler.Replace(sound), "engine", "sound")
				}
			}
		}
	}
}

func (l *loader) derives(actor *object, home, class string) bool {
	k, export := actor.linker, int(actor.export)
	return k.ClassOf(export).Key == class && k.ClassPackageOf(export, k.key) == home ||
		slices.ContainsFunc(l.lineage(actor.class), func(c *object) bool { return c.key() == class && c.linker.key == home })
}
