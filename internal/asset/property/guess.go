package property

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
	"github.com/uefs/uefs/internal/asset/value"
)

// A siteKey tells the sites of one export apart.
type siteKey struct {
	// within is set if the owner has no name, but is an item of another site.
	within          *site
	owner, name     string
	kind, key, item schema.Kind
}

// A site is a vague property, with the evidence of every container that it holds.
type site struct {
	siteKey
	// readings are those that fit every container that any does.
	readings []*reading
	// torn is set if some container fits none of them.
	torn    bool
	verdict *verdict
}

// A verdict is the likeliest type of a site, which is nil if none is plausible.
type verdict struct {
	t    *schema.Type
	cost cost
	sure bool
}

func kindOrUnknown(t *schema.Type) schema.Kind {
	if t == nil {
		return schema.Unknown
	}
	return t.Kind
}

func (d *decoder) siteOf(g *tag, owner *schema.Type) *site {
	key := siteKey{owner: owner.Name, name: g.name, kind: g.t.Kind, key: kindOrUnknown(g.t.Key), item: kindOrUnknown(g.t.Item)}
	if owner.Name == "" {
		key.within = d.site
	}
	s := d.sites[key]
	if s == nil {
		if d.sites == nil {
			d.sites = map[siteKey]*site{}
		}
		d.spend(siteCost)
		s = &site{siteKey: key}
		d.sites[key] = s
	}
	return s
}

// siteCost is roughly the memory of a site, and of each of its readings.
const siteCost = 512

// guessContainer reads all the bytes left as a container whose item types nothing
// names. A survey only takes its evidence, and leaves a null in its place.
func (d *decoder) guessContainer(g *tag, owner *schema.Type) {
	if isEmptyContainer(g.t.Kind, d.Rest()) {
		d.composite(g.t)
		return
	}
	outer := d.site
	s := d.siteOf(g, owner)
	d.site = s
	defer func() { d.site = outer }()
	if d.surveying {
		d.survey(s, g.t)
		d.Skip(d.Len())
		d.open(value.Null)
		return
	}
	if s.verdict == nil {
		s.verdict = s.judge()
		d.guessCost += s.verdict.cost
	}
	if s.verdict.t == nil {
		d.Fail(errUnknownType)
		d.open(value.Null)
		return
	}
	if !s.verdict.sure && !slices.Contains(d.guessed, s) && len(d.guessed) <= maxGuessesNamed {
		d.guessed = append(d.guessed, s)
	}
	d.composite(s.verdict.t)
}

func isEmptyContainer(kind schema.Kind, data []byte) bool {
	const noItems = "\x00\x00\x00\x00"
	if kind == schema.Array {
		return string(data) == noItems
	}
	return string(data) == noItems+noItems || string(data) == string(replacesDefault)+noItems
}

// survey keeps the readings of a site that also fit the bytes left.
func (d *decoder) survey(s *site, t *schema.Type) {
	var fitting []*reading
	if s.readings != nil {
		for _, r := range s.readings {
			if d.weigh(r) {
				fitting = append(fitting, r)
			}
		}
	} else {
		fitting = d.firstReadings(t)
	}
	if fitting == nil {
		s.torn = true
		return
	}
	s.readings = fitting
}

// firstReadings tries every pair of shapes.
func (d *decoder) firstReadings(t *schema.Type) (fitting []*reading) {
	keys, items := d.shapesFor(t.Key), d.shapesFor(t.Item)
	for _, key := range keys {
		for _, item := range items {
			r := reading{kind: t.Kind, sides: [2]evidence{{shape: key}, {shape: item}}}
			if d.weigh(&r) {
				d.spend(siteCost)
				fitting = append(fitting, new(r))
			}
		}
	}
	return fitting
}

// maxGuessesNamed bounds the properties that one warning lists.
const maxGuessesNamed = 16

// guessDoubt names the sites for which more than one reading remains.
func (d *decoder) guessDoubt() string {
	var names []string
	for _, s := range d.guessed {
		if name := strings.TrimPrefix(s.owner+"."+s.name, "."); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	if len(d.guessed) > maxGuessesNamed {
		names = append(names, "perhaps others")
	}
	return fmt.Sprintf("the bytes of %s have more than one reading, and no tag names the type of the items; "+
		"the likeliest is shown, and mappings would settle it", strings.Join(names, ", "))
}
