package pixel

import (
	"bytes"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

// The judges get blocksAcross × blocksDown random blocks of each format.
const blocksAcross, blocksDown = 64, 48

func randomBytes(random *rand.ChaCha8, n int) []byte {
	data := make([]byte, n)
	_, _ = random.Read(data) // it never fails
	return data
}

// randomBlocks goes through every mode and partition of BC7, and makes most ASTC blocks legal.
func randomBlocks(name string, count int) (blocks []byte) {
	format := Named(name)
	random := rand.NewChaCha8([32]byte{14})
	var tables *astcTables
	if strings.Contains(name, "ASTC") {
		tables = newASTCTables(format.BlockWidth)
	}
	for i := range count {
		block := randomBytes(random, format.BlockSize)
		switch {
		case name == "PF_BC7":
			le.PutUint16(block, (le.Uint16(block)&^127|uint16(i/8%64)<<1|1)<<(i%8))
		case tables != nil && i%16 == 1:
			copy(block, "\xFC\xFD\xFF\xFF\xFF\xFF\xFF\xFF"[:2+i/16%2*6])
		case tables != nil && i%8 != 0:
			for new(astcBlock).unpack(tables, block) != astcBlended {
				block = randomBytes(random, format.BlockSize)
			}
		}
		blocks = append(blocks, block...)
	}
	return blocks
}

func decodeAll(t testing.TB, format *Format, blocks []byte, width, height int) []byte {
	t.Helper()
	stride := width * format.Layout.Size()
	pixels := make([]byte, stride*height)
	surface := Surface{Format: format, Width: width, Data: bytes.NewReader(blocks)}
	if err := surface.Decode(pixels, stride, image.Rect(0, 0, width, height)); err != nil {
		t.Fatal(err)
	}
	return pixels
}

// A trial is some random blocks, and our pixels for them.
type trial struct {
	*Format
	name           string
	width, height  int
	blocks, pixels []byte
}

func newTrial(t *testing.T, name string) trial {
	tr := trial{Format: Named(name), name: name, blocks: randomBlocks(name, blocksAcross*blocksDown)}
	tr.width = blocksAcross * tr.BlockWidth
	tr.height = blocksDown * tr.BlockHeight
	tr.pixels = decodeAll(t, tr.Format, tr.blocks, tr.width, tr.height)
	return tr
}

func (tr trial) blockOf(pixel int) []byte {
	block := pixel/tr.width/tr.BlockHeight*blocksAcross + pixel%tr.width/tr.BlockWidth
	return tr.blocks[block*tr.BlockSize:][:tr.BlockSize]
}

// compare checks the first channels of each pixel. The judge is not asked about
// the blocks that are excused.
func (tr trial) compare(t *testing.T, theirs []byte, channels, tolerance int, excused func(block []byte) bool) {
	t.Helper()
	count := tr.width * tr.height
	if len(theirs) < count*channels || len(theirs)%count != 0 {
		t.Fatalf("the judge gave %d bytes for %d pixels", len(theirs), count)
	}
	sample := func(pixel []byte, channel int) int {
		if tr.Layout.IsFloat() {
			return int(le.Uint16(pixel[2*channel:]))
		}
		return int(pixel[channel])
	}
	for i := range count {
		got := tr.pixels[i*tr.Layout.Size():][:tr.Layout.Size()]
		want := theirs[i*(len(theirs)/count):][:len(theirs)/count]
		for channel := range channels {
			difference := sample(got, channel) - sample(want, channel)
			if max(difference, -difference) > tolerance && (excused == nil || !excused(tr.blockOf(i))) {
				t.Fatalf("block %x has %x at %d, %d; want %x", tr.blockOf(i), got, i%tr.width%tr.BlockWidth, i/tr.width%tr.BlockHeight, want)
			}
		}
	}
}

func (tr trial) askPython(t *testing.T, python, judge string) []byte {
	return fixture.RunOutside(t, tr.blocks, python, "testdata/judge.py", judge, tr.name, strconv.Itoa(tr.width), strconv.Itoa(tr.height))
}

func TestRandomBlocksAgainstPillow(t *testing.T) {
	python := fixture.Python(t, "import PIL")
	for name, channels := range map[string]int{"PF_DXT1": 3, "PF_DXT3": 4, "PF_DXT5": 4, "PF_BC4": 1, "PF_BC5": 2, "PF_BC7": 4} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, name)
			tr.compare(t, tr.askPython(t, python, "pillow"), channels, 0, nil)
		})
	}
}

func TestRandomBlocksAgainstMesa(t *testing.T) {
	python := fixture.Python(t, "import ctypes; ctypes.CDLL('libOSMesa.so.8')")
	for name, c := range map[string]struct{ channels, tolerance int }{
		"PF_BC6H": {3, 0}, "PF_ETC2_RGB": {3, 0}, "PF_ETC2_RGBA": {4, 0}, "PF_ETC2_R11_EAC": {1, 1}, "PF_ETC2_RG11_EAC": {2, 1},
	} {
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, name)
			tr.compare(t, tr.askPython(t, python, "mesa"), c.channels, c.tolerance, nil)
		})
	}
}

// askASTCEnc takes the pixels from the end of a KTX file, which has them bare.
func (tr trial) askASTCEnc(t *testing.T, mode string) []byte {
	header := []byte{0x13, 0xAB, 0xA1, 0x5C, byte(tr.BlockWidth), byte(tr.BlockHeight), 1}
	for _, size := range []int{tr.width, tr.height, 1} {
		header = append(header, byte(size), byte(size>>8), 0)
	}
	in, out := filepath.Join(t.TempDir(), "in.astc"), filepath.Join(t.TempDir(), "out.ktx")
	if err := os.WriteFile(in, append(header, tr.blocks...), 0o666); err != nil {
		t.Fatal(err)
	}
	fixture.RunOutside(t, nil, "astcenc", mode, in, out, "-j", "1")
	file, err := os.ReadFile(out)
	if err != nil || len(file) < len(tr.pixels) {
		t.Fatalf("astcenc wrote %d bytes: %v", len(file), err)
	}
	return file[len(file)-len(tr.pixels):]
}

func TestRandomBlocksAgainstASTCEnc(t *testing.T) {
	for _, side := range []int{4, 6, 8, 10, 12} {
		name := fmt.Sprintf("PF_ASTC_%dx%d", side, side)
		t.Run(name, func(t *testing.T) {
			tr := newTrial(t, name)
			tr.compare(t, tr.askASTCEnc(t, "-dl"), 4, 1, nil)
		})
		t.Run(name+"_HDR", func(t *testing.T) {
			tr := newTrial(t, name+"_HDR")
			tables := newASTCTables(side)
			// For an illegal block astcenc gives NaN, and we give magenta.
			tr.compare(t, tr.askASTCEnc(t, "-dH"), 4, 0, func(block []byte) bool { return new(astcBlock).unpack(tables, block) == astcIllegal })
		})
	}
}
