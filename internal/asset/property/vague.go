package property

import (
	"encoding/binary"
	"strings"

	"github.com/uefs/uefs/internal/asset/schema"
)

// isVague reports whether an old tag leaves out part of a container's item type:
// it names neither the struct nor the enum.
func isVague(t *schema.Type) bool {
	return t != nil && (t.Kind == schema.Struct || t.Kind == schema.Byte)
}

// isVagueContainer includes the sets and maps whose tag has no item types at all.
func isVagueContainer(t *schema.Type) bool {
	return isVague(t.Key) || isVague(t.Item) || t.Item == nil && (t.Kind == schema.Set || t.Kind == schema.Map)
}

// vagueContainer reads all the bytes left as a container whose tag is vague.
func (d *decoder) vagueContainer(g *tag, owner *schema.Type) {
	t := g.t
	switch {
	case t.Kind == schema.Array && t.Item.Kind == schema.Byte:
		if rest := d.Rest(); len(rest) > 4 && len(rest) == 4+8*int(binary.LittleEndian.Uint32(rest)) {
			t.Item.Kind = schema.Enum
		}
		d.element(t)
	case t.Kind == schema.Array && d.has(tagInsideArrays):
		d.structArray()
	case d.fitsAs(t, d.declared(owner, g.name)), d.fitsAs(t, engineContainer(owner, g.name, t)):
	default:
		d.guessContainer(g, owner)
	}
}

// fitsAs reads a container as a known type, and undoes that unless it fits exactly.
func (d *decoder) fitsAs(tagged, known *schema.Type) bool {
	if known == nil || known.Kind != tagged.Kind {
		return false
	}
	start := d.mark()
	d.composite(known)
	return d.keep(&start)
}

// structArray reads an array whose struct is named by a tag after the count.
func (d *decoder) structArray() {
	count := d.Count(1)
	inner := tag{name: d.FName()}
	d.oldTag(&inner)
	if inner.t.Kind != schema.Struct {
		d.Fail(errUnknownType)
	}
	d.sized(inner.t, func(t *schema.Type) { d.items(t, count) })
}

func structNamed(name string) *schema.Type { return &schema.Type{Kind: schema.Struct, Name: name} }

// A knownContainer is one of the engine's sets or maps.
type knownContainer struct {
	// family is in the names of the structs and classes that have the property.
	family string
	// key and item are nil where they are no structs.
	key, item *schema.Type
}

var engineContainers = func() map[string]knownContainer {
	guid, id := structNamed("Guid"), &schema.Type{Kind: schema.UInt32}
	variable, variableBase := structNamed("NiagaraVariable"), structNamed("NiagaraVariableBase")
	return map[string]knownContainer{
		"BindingIdToReferences":           {"Sequence", guid, structNamed("LevelSequenceBindingReferenceArray")},
		"AnimSequenceInstances":           {"Sequence", nil, guid},
		"PostProcessInstances":            {"Sequence", nil, guid},
		"BoundActorComponents":            {"Sequence", guid, nil},
		"TrackSignatureToTrackIdentifier": {"MovieScene", guid, structNamed("MovieSceneTrackIdentifier")},
		"SubSectionRanges":                {"MovieScene", guid, structNamed("MovieSceneFrameRange")},
		"Tracks":                          {"MovieScene", id, structNamed("MovieSceneEvaluationTrack")},
		"SubSequences":                    {"MovieScene", id, structNamed("MovieSceneSubSequenceData")},
		"Hierarchy":                       {"MovieScene", id, structNamed("MovieSceneSequenceHierarchyNode")},
		"SubTemplates":                    {"MovieScene", id, structNamed("MovieSceneEvaluationTemplate")},
		"MarkedFrames":                    {"MovieScene", nil, structNamed("FrameNumber")},
		"UserParameterRedirects":          {"Niagara", variable, variable},
		"DataInterfaceStorage":            {"Niagara", variableBase, nil},
		"ResolvedDIBindings":              {"Niagara", variableBase, variableBase},
		"CookedPropertyGuids":             {"GeneratedClass", nil, guid},
		"BoneRotationOffsets":             {"IKRetarget", nil, structNamed("Quat")},
	}
}()

// engineContainer completes a vague tag's type, if the property is the engine's.
func engineContainer(owner *schema.Type, name string, tagged *schema.Type) *schema.Type {
	known, found := engineContainers[name]
	if !found || !strings.Contains(owner.Name, known.family) || schema.IsContent(owner.Package) {
		return nil
	}
	completed := *tagged
	if tagged.Key != nil && tagged.Key.Kind == schema.Struct {
		completed.Key = known.key
	}
	if tagged.Item != nil && tagged.Item.Kind == schema.Struct {
		completed.Item = known.item
	}
	return &completed
}
