package texture

import (
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/decompress"
	"github.com/uefs/uefs/internal/media/picture"
	"github.com/uefs/uefs/internal/media/pixel"
)

// Limits on what a texture may claim, all above what the engine allows.
const (
	maxSide   = 1 << 16
	maxSlices = 1 << 14
	maxMips   = 20
)

// ErrNotTexture means that an export is of no texture class, and holds no entry.
var ErrNotTexture = errors.New("it is not a texture")

var (
	errMipsElsewhere = errors.New("its pixels are held by another export, as those of a landscape are")
	errEmptyMips     = errors.New("it was cooked without its largest mips")
	errNoMips        = errors.New("it was cooked without any pixels")
)

// A Summary describes a texture as it was cooked, whichever of its files are present.
type Summary struct {
	// Format is such as "PF_DXT1".
	Format string `json:"format"`
	// Width, Height and Slices are those of the largest mip.
	Width   int  `json:"width"`
	Height  int  `json:"height"`
	Slices  int  `json:"slices"`
	Mips    int  `json:"mips"`
	Virtual bool `json:"virtual"`
}

// A Texture is one entry of a texture export. It holds no pixels.
type Texture struct {
	Summary

	pkg   *asset.Package
	shape shape
	// fullWidth and fullHeight are from before the cooker dropped any mips.
	fullWidth, fullHeight int
	mipsElsewhere         bool
	mips                  []mip
	tiles                 *virtualTexture
	// cpuCopy is set if the mips are only a placeholder for it.
	cpuCopy *picture.Picture
}

type mip struct {
	width, height, slices int
	bulk                  asset.Bulk
}

// weight returns roughly the most memory that a file of the texture keeps alive.
func (t *Texture) weight() int64 {
	const fixed, rangeSize = 2 << 10, 48
	// A PNG has a checksum for each band, and a DDS a range for each mip of each slice.
	weight := fixed + int64(t.Slices)*int64(t.Height+rangeSize*t.Mips)
	for _, m := range t.mips {
		weight += bufferOf(m.bulk)
	}
	if v := t.tiles; v != nil {
		weight += 4 * int64(len(v.tileOffsets))
		for _, runs := range v.runsOfMip {
			weight += 8 * int64(len(runs.starts))
		}
		for _, c := range v.chunks {
			weight += rangeSize + bufferOf(c.bulk)
		}
	}
	return weight
}

// bufferOf bounds the block that a compressed payload keeps decoded.
func bufferOf(b asset.Bulk) int64 {
	if !b.IsCompressed() {
		return 0
	}
	return min(b.Count, decompress.MaxBlockSize)
}

// A Level is the mip of a texture that is shown, with its slices stacked from the top.
type Level struct {
	*picture.Picture
	// Mip is its place in the chain.
	Mip int
	// Warning, if set, says why a larger mip could not be had.
	Warning error
	// Weight is roughly the most memory that its file keeps alive.
	Weight int64
}

// Largest returns the first mip whose pixels are present. It decodes nothing, and
// notes the time of a side file in the job. The Level does not use the job.
func (t *Texture) Largest(job *asset.Job) (Level, error) { return t.Within(job, maxVirtualSide) }

// Within is Largest among the mips of at most side pixels each way. If there is
// none it returns the smallest that is present.
func (t *Texture) Within(job *asset.Job, side int) (Level, error) {
	if t.cpuCopy != nil {
		return Level{Picture: t.cpuCopy, Weight: t.weight()}, nil
	}
	format := pixel.Named(t.Format)
	if !format.CanDecode() {
		return Level{}, t.unsupportedFormat()
	}
	return t.chooseLevel(side, func(i int) (*picture.Picture, error) {
		if t.tiles != nil {
			return t.tiles.open(job, t.pkg, format, i)
		}
		m := t.mips[i]
		data, err := t.openMip(job, format, m)
		if err != nil {
			return nil, err
		}
		return picture.FromSlices(format, m.width, m.height, m.slices, data), nil
	})
}

func (t *Texture) unsupportedFormat() error {
	return fmt.Errorf("its pixel format, %.40s, is not supported; a build of the game for another platform may use one that is", t.Format)
}

// chooseLevel opens mips from the largest down, until one is present and small enough.
func (t *Texture) chooseLevel(side int, open func(mip int) (*picture.Picture, error)) (Level, error) {
	if t.mipsElsewhere {
		return Level{}, errMipsElsewhere
	}
	var chosen Level
	var absence error
	for i := range t.Mips {
		width, height := t.sizeOf(i)
		fits := max(width, height) <= side
		p, err := open(i)
		if isAbsence(err) {
			if fits && absence == nil {
				absence = err
			}
			continue
		}
		if err != nil {
			return Level{}, err
		}
		chosen = Level{Picture: p, Mip: i, Weight: t.weight()}
		if absence != nil {
			chosen.Warning = fmt.Errorf("%w, so it is shown at %d × %d, not %d × %d", absence, width, height, t.Width, t.Height)
		}
		if fits {
			break
		}
	}
	switch {
	case chosen.Picture != nil:
		return chosen, nil
	case errors.Is(absence, asset.ErrNoSideFile):
		return Level{}, fmt.Errorf("%w; add the container or folder that holds it", absence)
	}
	return Level{}, errNoMips
}

func isAbsence(err error) bool {
	return errors.Is(err, asset.ErrNoSideFile) || errors.Is(err, errEmptyMips)
}

func (t *Texture) sizeOf(mip int) (width, height int) {
	if t.tiles != nil {
		return t.tiles.sizeOf(mip)
	}
	return t.mips[mip].width, t.mips[mip].height
}

func (t *Texture) openMip(job *asset.Job, format *pixel.Format, m mip) (*io.SectionReader, error) {
	if m.bulk.IsEmpty() {
		return nil, errEmptyMips
	}
	data, err := job.OpenBulk(t.pkg, m.bulk)
	if err != nil {
		return nil, err
	}
	return data, m.checkSize(format, data.Size())
}

func (m mip) checkSize(format *pixel.Format, size int64) error {
	wanted := format.SurfaceSize(m.width, m.height) * int64(m.slices)
	if size != wanted {
		return fmt.Errorf("a mip of %d × %d × %d has %d bytes, not %d", m.width, m.height, m.slices, size, wanted)
	}
	return nil
}
