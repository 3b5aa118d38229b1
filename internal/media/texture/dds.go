package texture

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/media/pixel"
)

// ErrNoDDS means that a texture is valid, but of a kind that DDS cannot hold.
var ErrNoDDS = errors.New("DDS has no form for it")

// A ddsFormat says how DDS names a pixel format. More programs read the first two
// ways, so the DXGI number is used only where they do not serve.
type ddsFormat struct {
	fourCC string
	// masks are of red, green, blue and alpha, or of luminance alone.
	masks [4]uint32
	dxgi  uint32
}

var (
	ddsGrey    = ddsFormat{masks: [4]uint32{0xFF}, dxgi: 61}
	ddsFormats = map[string]ddsFormat{
		"PF_DXT1": {fourCC: "DXT1", dxgi: 71}, "PF_DXT3": {fourCC: "DXT3", dxgi: 74}, "PF_DXT5": {fourCC: "DXT5", dxgi: 77},
		"PF_BC4": {fourCC: "ATI1", dxgi: 80}, "PF_BC5": {fourCC: "ATI2", dxgi: 83}, "PF_BC6H": {dxgi: 95}, "PF_BC7": {dxgi: 98},

		"PF_G8": ddsGrey, "PF_L8": ddsGrey, "PF_R8": ddsGrey, "PF_A8": {dxgi: 65},
		"PF_B8G8R8A8": {masks: [4]uint32{0xFF0000, 0xFF00, 0xFF, 0xFF000000}, dxgi: 87},
		"PF_R8G8B8A8": {masks: [4]uint32{0xFF, 0xFF00, 0xFF0000, 0xFF000000}, dxgi: 28},
		"PF_R8G8":     {dxgi: 49}, "PF_V8U8": {dxgi: 51}, "PF_R5G6B5_UNORM": {dxgi: 85}, "PF_B5G5R5A1_UNORM": {dxgi: 86},

		"PF_G16": {dxgi: 56}, "PF_G16R16": {dxgi: 35}, "PF_A2B10G10R10": {dxgi: 24},
		"PF_A16B16G16R16": {dxgi: 11}, "PF_R16G16B16A16_UNORM": {dxgi: 11},

		"PF_R16F": {dxgi: 54}, "PF_R16F_FILTER": {dxgi: 54}, "PF_G16R16F": {dxgi: 34}, "PF_G16R16F_FILTER": {dxgi: 34},
		"PF_FloatR11G11B10": {dxgi: 26}, "PF_FloatRGB": {dxgi: 26}, "PF_FloatRGBA": {dxgi: 10},
		"PF_R32_FLOAT": {dxgi: 41}, "PF_G32R32F": {dxgi: 16}, "PF_A32B32G32R32F": {dxgi: 2},
	}
)

// A DDS is a texture's stored blocks in a file.
type DDS struct {
	File *io.SectionReader
	// Warning and Weight are as for a Level.
	Warning error
	Weight  int64
}

// DDS returns the mips from the first that is present to the last before a gap.
// It reads none of them, and notes the time of each side file in the job.
func (t *Texture) DDS(job *asset.Job) (DDS, error) {
	format := pixel.Named(t.Format)
	if format == nil {
		return DDS{}, t.unsupportedFormat()
	}
	naming, hasName := ddsFormats[t.Format]
	if !hasName || t.tiles != nil || t.cpuCopy != nil {
		return DDS{}, ErrNoDDS
	}
	if t.shape == cube && t.Slices%facesOfCube != 0 {
		return DDS{}, fmt.Errorf("it is a cube of %d faces", t.Slices)
	}
	level, err := t.Largest(job)
	if err != nil {
		return DDS{}, err
	}
	chain, err := t.openChain(job, format, level.Mip)
	if err != nil {
		return DDS{}, err
	}
	top := t.mips[level.Mip]
	header := t.ddsHeader(naming, format, top, len(chain))
	ranges := []asset.Range{{From: bytes.NewReader(header), Size: int64(len(header))}}
	// DDS keeps the mips of each slice together, except in a volume.
	parts := int64(top.slices)
	if t.shape == volume {
		parts = 1
	}
	for part := range parts {
		for _, data := range chain {
			size := data.Size() / parts
			ranges = append(ranges, asset.Range{From: data, Offset: part * size, Size: size})
		}
	}
	return DDS{File: asset.Concat(ranges...), Warning: level.Warning, Weight: level.Weight}, nil
}

// openChain stops at a mip that is absent, or not of the size that DDS would imply.
func (t *Texture) openChain(job *asset.Job, format *pixel.Format, first int) (chain []*io.SectionReader, err error) {
	implied := t.mips[first]
	for _, m := range t.mips[first:] {
		data, err := t.openMip(job, format, m)
		if isAbsence(err) || err == nil && implied.checkSize(format, data.Size()) != nil {
			break
		}
		if err != nil {
			return nil, err
		}
		chain = append(chain, data)
		if implied.width == 1 && implied.height == 1 && (implied.slices == 1 || t.shape != volume) {
			break
		}
		implied.width = max(1, implied.width/2)
		implied.height = max(1, implied.height/2)
		if t.shape == volume {
			implied.slices = max(1, implied.slices/2)
		}
	}
	return chain, nil
}

// The flags of a DDS header.
const (
	ddsRequiredFields = 0x1007
	ddsHasPitch       = 0x8
	ddsHasMipCount    = 0x20000
	ddsHasLinearSize  = 0x80000
	ddsHasDepth       = 0x800000

	ddsRGBA      = 0x41
	ddsFourCC    = 0x4
	ddsLuminance = 0x20000

	ddsComplex = 0x8
	ddsTexture = 0x1000
	ddsMipmap  = 0x400000

	ddsWholeCube = 0xFE00
	ddsVolume    = 0x200000
)

type ddsHeader struct {
	Magic                                           [4]byte
	Size, Fields, Height, Width, Pitch, Depth, Mips uint32
	_                                               [11]uint32
	FormatSize, FormatKind                          uint32
	FourCC                                          [4]byte
	BitsPerPixel                                    uint32
	Masks                                           [4]uint32
	Caps, Shape                                     uint32
	_                                               [3]uint32
}

func (t *Texture) ddsHeader(naming ddsFormat, format *pixel.Format, top mip, mips int) []byte {
	h := ddsHeader{
		Magic: [4]byte([]byte("DDS ")), Size: 124, FormatSize: 32, Caps: ddsTexture,
		Fields: ddsRequiredFields | ddsHasMipCount, Width: uint32(top.width), Height: uint32(top.height), Mips: uint32(mips),
	}
	if format.BlockHeight == 1 {
		h.Fields |= ddsHasPitch
		h.Pitch = uint32(format.RowSize(top.width))
	} else {
		h.Fields |= ddsHasLinearSize
		h.Pitch = uint32(format.SurfaceSize(top.width, top.height))
	}
	if mips > 1 {
		h.Caps |= ddsComplex | ddsMipmap
	}
	// These are for the extended header.
	const twoDimensions, threeDimensions, cubeFlag = 3, 4, 4
	dimensions := uint32(twoDimensions)
	images := uint32(top.slices)
	var flags uint32
	switch t.shape {
	case volume:
		h.Fields |= ddsHasDepth
		h.Depth = uint32(top.slices)
		h.Caps |= ddsComplex
		h.Shape = ddsVolume
		dimensions = threeDimensions
		images = 1
	case cube:
		h.Caps |= ddsComplex
		h.Shape = ddsWholeCube
		flags = cubeFlag
		images /= facesOfCube
	}
	var extension []uint32
	switch {
	case images > 1 || naming == ddsFormat{dxgi: naming.dxgi}:
		h.FormatKind = ddsFourCC
		copy(h.FourCC[:], "DX10")
		extension = []uint32{naming.dxgi, dimensions, flags, images, 0}
	case naming.fourCC != "":
		h.FormatKind = ddsFourCC
		copy(h.FourCC[:], naming.fourCC)
	default:
		h.FormatKind = ddsRGBA
		if naming == ddsGrey {
			h.FormatKind = ddsLuminance
		}
		h.BitsPerPixel = uint32(8 * format.BlockSize)
		h.Masks = naming.masks
	}
	header, _ := binary.Append(nil, binary.LittleEndian, &h) // it fails only for a type of no fixed size
	for _, word := range extension {
		header = binary.LittleEndian.AppendUint32(header, word)
	}
	return header
}
