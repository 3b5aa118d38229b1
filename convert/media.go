package convert

import (
	"slices"
	"strings"

	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/mesh"
	"github.com/uefs/uefs/internal/media/soundwave"
	"github.com/uefs/uefs/internal/media/texture"
	"github.com/uefs/uefs/internal/media/wwise"
)

// media describes the texture, sound or mesh that an export holds. That needs no
// mappings. Native data in no known form gives nothing, and stays a count of bytes.
func (c *conversion) media(export int) *render.Media {
	found, known := c.summaries[export]
	if known {
		return found
	}
	var err error
	switch {
	case c.pkg.Exports[export].Flags&asset.ObjectClassDefault != 0 || c.pkg.CheckData(export) != nil:
	case mesh.IsMesh(c.pkg, export):
		found, err = c.meshSummary(export)
	case c.hasClass(export, "/Script/Engine", "SoundWave"):
		found, err = soundSummary(c.soundWave(export))
	case c.hasClass(export, "/Script/AkAudio", "AkMediaAssetData"):
		found, err = soundSummary(c.wwiseMedium(export))
	case c.isTexture(export):
		found, err = c.textureSummary(export)
	}
	c.note(err)
	if found != nil {
		c.summaries[export] = found
	}
	return found
}

// hasClass also holds for a subclass whose name ends as the class's does.
func (c *conversion) hasClass(export int, module, class string) bool {
	index := c.pkg.Exports[export].Class
	if index >= 0 {
		return false
	}
	object := c.job.Object(c.pkg, index)
	if object.Unresolved {
		return c.pkg.Imports[-1-index].ID == asset.ScriptID(module, class)
	}
	return object.IsScript() && strings.HasSuffix(object.Name, class)
}

// textureListsSize bounds the kept lists of packages' textures, in bytes. They spare a
// search of the whole package for each export that is converted alone.
const textureListsSize = 1 << 20

func (c *conversion) isTexture(export int) bool {
	const listWeight = 64
	textures, known := c.textureLists.Get(c.pkg.File.Key)
	if !known {
		var err error
		if textures, err = texture.Exports(c.pkg); err != nil {
			c.note(err)
			return false
		}
		c.textureLists.Put(c.pkg.File.Key, textures, listWeight+8*len(textures))
	}
	_, found := slices.BinarySearch(textures, export)
	return found
}

func (c *conversion) textureSummary(export int) (*render.Media, error) {
	t, err := texture.Read(c.pkg, export)
	if err != nil {
		return nil, err
	}
	m := render.NewMedia("$texture")
	m.String("format", t.Format)
	m.Int("width", int64(t.Width))
	m.Int("height", int64(t.Height))
	m.Int("slices", int64(t.Slices))
	m.Int("mips", int64(t.Mips))
	m.Bool("virtual", t.Virtual)
	return m, nil
}

func (c *conversion) soundWave(export int) (audio.Summary, error) {
	sound, err := soundwave.Open(c.job, c.pkg, export)
	if err != nil {
		return audio.Summary{}, err
	}
	return sound.Summarize()
}

func (c *conversion) wwiseMedium(export int) (audio.Summary, error) {
	medium, err := wwise.FindMedium(c.job, c.pkg, export)
	if err != nil {
		return audio.Summary{}, err
	}
	return wwise.Summarize(medium)
}

// soundSummary leaves out the numbers that the stream does not tell.
func soundSummary(s audio.Summary, err error) (*render.Media, error) {
	if err != nil {
		return nil, err
	}
	m := render.NewMedia("$sound")
	m.String("format", s.Format)
	if s.Channels > 0 {
		m.Int("channels", int64(s.Channels))
	}
	if s.Rate > 0 {
		m.Int("rate", int64(s.Rate))
	}
	if s.Seconds() > 0 {
		m.Int("frames", s.Frames)
		m.Float("seconds", s.Seconds())
	}
	return m, nil
}

func (c *conversion) meshSummary(export int) (*render.Media, error) {
	read, err := mesh.Read(c.job, c.pkg, export, c.types)
	if err != nil {
		return nil, err
	}
	s, m := read.Summary(), render.NewMedia("$mesh")
	m.Int("lods", int64(s.LODs))
	m.Int("lod", int64(s.LOD))
	m.Int("vertices", int64(s.Vertices))
	m.Int("triangles", int64(s.Triangles))
	m.Int("sections", int64(s.Sections))
	m.Int("uvSets", int64(s.UVSets))
	m.Int("bones", int64(s.Bones))
	m.Int("morphTargets", int64(s.MorphTargets))
	m.Int("naniteTriangles", int64(s.NaniteTriangles))
	m.Strings("slots", s.Slots)
	return m, nil
}
