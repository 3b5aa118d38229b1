package pixel

import (
	"bytes"
	"encoding/hex"
	"errors"
	"image"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/guarded"
)

func decodableNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(formats)), func(name string) bool { return !Named(name).CanDecode() })
}

func unhex(t *testing.T, text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestFirstPixel(t *testing.T) {
	for _, c := range []struct{ name, block, want string }{
		{"PF_B8G8R8A8", "01 02 03 04", "03 02 01 04"},
		{"PF_R8G8B8A8", "01 02 03 04", "01 02 03 04"},
		{"PF_R8G8", "01 02", "01 02 00"},
		{"PF_V8U8", "7F 00", "FF 80 80"},
		{"PF_V8U8", "00 00", "80 80 FF"},
		{"PF_R5G6B5_UNORM", "21 F8", "FF 04 08"},
		{"PF_B5G5R5A1_UNORM", "22 FC", "FF 08 10 FF"},
		{"PF_G16", "34 12", "12 34"},
		{"PF_G16R16", "34 12 78 56", "1234 5678 0000"},
		{"PF_A2B10G10R10", "FF 07 00 A0", "FFFF 0040 8020 AAAA"},
		{"PF_A16B16G16R16", "0102 0304 0506 0708", "0201 0403 0605 0807"},
		{"PF_G16R16F", "003C 0038", "003C 0038 0000"},
		// 1, 2 and 0.5
		{"PF_FloatR11G11B10", "C0 03 20 70", "003C 0040 0038"},
		{"PF_G32R32F", "0000803F 0000003F", "0000803F 0000003F 00000000"},
		// The reserved modes.
		{"PF_BC7", "00FFFFFF FFFFFFFF FFFFFFFF FFFFFFFF", "00 00 00 00"},
		{"PF_BC6H", "13FFFFFF FFFFFFFF FFFFFFFF FFFFFFFF", "0000 0000 0000"},
		{"PF_ASTC_4x4", "00000000 00000000 00000000 00000000", "FF 00 FF FF"},
		{"PF_ASTC_4x4_HDR", "00000000 00000000 00000000 00000000", "003C 0000 003C 003C"},
		// Blocks of one colour.
		{"PF_ASTC_4x4_HDR", "FCFFFFFF FFFFFFFF 0040 0042 0044 003C", "0040 0042 0044 003C"},
		{"PF_ASTC_4x4", "FCFFFFFF FFFFFFFF 0040 0042 0044 003C", "FF 00 FF FF"},
		{"PF_ASTC_6x6_NORM_RG", "FCFDFFFF FFFFFFFF CCCC CCCC CCCC 8080", "CC 80 E5"},
		{"PF_BC5", "CC000000 00000000 80000000 00000000", "CC 80 E5"},
	} {
		if got := decodeAll(t, Named(c.name), unhex(t, c.block), 1, 1); !bytes.Equal(got, unhex(t, c.want)) {
			t.Errorf("%s %s is %X, want %s", c.name, c.block, got, c.want)
		}
	}
}

func TestRebuiltBlueMakesAUnitVector(t *testing.T) {
	for i, blue := range normalBlues() {
		x := float64(i&255)/127.5 - 1
		y := float64(i>>8)/127.5 - 1
		if want := 127.5 * (1 + math.Sqrt(max(0, 1-x*x-y*y))); math.Abs(float64(blue)-want) > 0.5001 {
			t.Fatalf("the blue of %d, %d is %d, want %g", i&255, i>>8, blue, want)
		}
	}
}

func TestAnAreaEqualsThatPartOfTheWhole(t *testing.T) {
	const width, height, gap = 53, 27, 5
	random := rand.New(rand.NewPCG(1, 4))
	for _, name := range decodableNames() {
		format := Named(name)
		blocks := randomBlocks(name, int(format.SurfaceSize(width, height))/format.BlockSize)
		whole := decodeAll(t, format, blocks, width, height)
		size := format.Layout.Size()
		for range 12 {
			area := image.Rect(random.IntN(width), random.IntN(height), random.IntN(width), random.IntN(height))
			area.Max = area.Max.Add(image.Pt(1, 1))
			stride := area.Dx()*size + gap
			want := bytes.Repeat([]byte{0xA5}, area.Dy()*stride)
			got := slices.Clone(want)
			for y := range area.Dy() {
				copy(want[y*stride:], whole[((area.Min.Y+y)*width+area.Min.X)*size:][:area.Dx()*size])
			}
			err := Surface{Format: format, Width: width, Data: bytes.NewReader(blocks)}.Decode(got[:len(got)-gap], stride, area)
			if err != nil || !bytes.Equal(got, want) {
				t.Fatalf("%s: %v differs, or what lies beside it was changed: %v", name, area, err)
			}
		}
	}
}

func TestShortDataIsAnError(t *testing.T) {
	surface := Surface{Format: Named("PF_DXT1"), Width: 8, Data: bytes.NewReader(make([]byte, 31))}
	if err := surface.Decode(make([]byte, 8*8*3), 8*3, image.Rect(0, 0, 8, 8)); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

// twins are the plain Go forms of the decoders that have assembly.
var twins = map[string]rowDecoder{
	"PF_DXT1": decodeBC1InGo, "PF_DXT5": decodeBC3InGo, "PF_BC4": decodeBC4InGo, "PF_BC5": decodeBC5InGo, "PF_BC7": decodeBC7InGo,
}

// checkRow decodes between guard pages, and compares with the twin if there is one.
func checkRow(t *testing.T, name string, blocks []byte, in, out guarded.Region) {
	format := Named(name)
	blocks = blocks[:len(blocks)/format.BlockSize*format.BlockSize]
	stride := len(blocks) / format.BlockSize * format.BlockWidth * format.Layout.Size()
	twin := twins[name]
	if twin == nil {
		twin = format.decode
	}
	want := make([]byte, stride*format.BlockHeight)
	twin(want, stride, blocks)
	for _, front := range []bool{false, true} {
		got := out.Copy(bytes.Repeat([]byte{0xA5}, len(want)), front)
		format.decode(got, stride, in.Copy(blocks, front))
		if !bytes.Equal(got, want) {
			t.Fatalf("%s: two decodings of %x differ", name, blocks)
		}
	}
}

func TestAssemblyEqualsGo(t *testing.T) {
	in, out := guarded.New(t, 1<<17), guarded.New(t, 1<<19)
	for name := range twins {
		for _, count := range []int{0, 1, 2, 3, 4, 5, 8000} {
			checkRow(t, name, randomBlocks(name, count), in, out)
		}
		checkRow(t, name, make([]byte, 64), in, out)
	}
}

func FuzzDecode(f *testing.F) {
	const longest = 256
	names := decodableNames()
	for i, name := range names {
		f.Add(uint8(i), randomBlocks(name, 4))
	}
	in, out := guarded.New(f, longest), guarded.New(f, 128*longest)
	f.Fuzz(func(t *testing.T, format uint8, blocks []byte) {
		checkRow(t, names[int(format)%len(names)], blocks[:min(len(blocks), longest)], in, out)
	})
}
