package container_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestPaksOfGamesThatBendTheFormat(t *testing.T) {
	want := contents(t, mustOpen(t, fixture.Path(t, "field/pak-variants/control.pak")))
	if got := string(want["Game/Config/Plain.ini"]); got != "[Section]\nKey=0123456789abcdef\n" || len(want) != 2 {
		t.Fatalf("control.pak has %q", want)
	}
	for _, name := range []string{"wukong", "ark-ascended-footer", "visions-of-mana"} {
		c := mustOpen(t, fixture.Path(t, "field/pak-variants/"+name+".pak"))
		for path, file := range list(t, c).files {
			wantContent(t, c, file, want[path])
		}
		if diff := cmp.Diff(want, contents(t, c)); diff != "" {
			t.Error(name, diff)
		}
	}
}

var gameVariants = map[string]pack.Variant{
	"as Wukong":               {AfterVersion: "\x00\x00", AfterHeader: "\x00"},
	"as ARK":                  {AfterNames: strings.Repeat("\x00", 8)},
	"as Visions of Mana":      {NarrowMethod: true},
	"as Infinity Nikki":       {AfterHeader: string(noise(1, 20))},
	"zeros after the version": {AfterVersion: strings.Repeat("\x00", 8)},
	"noise in the footer":     {AfterVersion: string(noise(2, 13)), AfterNames: string(noise(3, 300))},
	"names moved":             {AfterHash: "\x00\x07\x00"},
	"own magic":               {Magic: 0x12345678},
	"own version":             {VersionHigh: 3},
	"bytes before a header":   {BeforeHeader: "\x01\x02\x03\x04"},
	"longer records":          {AfterHeader: "\x00", InIndex: true},
	"much longer records":     {AfterHeader: string(noise(4, 20)), InIndex: true},
	"shorter records":         {NarrowMethod: true, InIndex: true},
}

func TestEveryVariantInEveryKindOfPak(t *testing.T) {
	padded := sampleFiles()
	for i := range padded {
		padded[i].Gap = int64(i * i * 37 % 300)
	}
	for name, variant := range gameVariants {
		for _, p := range []pack.Pak{
			{}, {Method: "Zlib"}, {Key: keyA}, {Method: "Oodle", Key: keyA}, {Method: "LZ4", Key: keyA, PlainIndex: true},
			{FullRecords: true, Method: "Zstd"}, {FullRecords: true, Key: keyA}, {Version: 8, Key: keyA},
			{Version: 8, Method: "LZ4"}, {Version: 7, Method: "Zlib", Key: keyA}, {Version: 3}, {Version: 4, Method: "Zlib"},
		} {
			p.Variant = variant
			p.BlockSize = testBlock
			for arrangement, files := range map[string][]pack.File{"tight": sampleFiles(), "padded": padded, "alone": padded[:1]} {
				t.Run(fmt.Sprint(name, " ", arrangement, " ", p.Version, p.Method, p.FullRecords, p.Key != nil), func(t *testing.T) {
					c := mustOpen(t, writePak(t, p, files...), hexOf(keyB), hexOf(keyA))
					numbers := list(t, c).files
					for _, file := range files {
						wantContent(t, c, numbers[file.Path], file.Data)
					}
				})
			}
		}
	}
}

func TestOnlyTheIndexHashProvesAVariantFooter(t *testing.T) {
	variant := gameVariants["as Wukong"]
	r, _ := open(t, writePak(t, pack.Pak{Variant: variant, NoIndexHash: true}, sampleFiles()...))
	wantError(t, r.Err, container.ErrUnsupported, "Test.pak", "private variant")

	path := writePak(t, pack.Pak{Variant: variant}, sampleFiles()...)
	edit(t, path, func(data []byte) []byte { return bytes.Replace(data, []byte("../../../"), []byte("../.././/"), 1) })
	r, _ = open(t, path)
	wantError(t, r.Err, container.ErrUnsupported, "Test.pak", "private variant")

	path = writePak(t, pack.Pak{Variant: variant, Key: keyA}, sampleFiles()...)
	r, _ = open(t, path)
	wantError(t, r.Err, container.ErrNoKey, "Test.pak")
	r, _ = open(t, path, hexOf(keyB))
	wantError(t, r.Err, container.ErrWrongKey, "Test.pak", "custom cipher")
}

// Zeros have the same hash from any place near them.
func TestRepeatingBytesProveNoHeaderLength(t *testing.T) {
	var files []pack.File
	for i := range 4 {
		files = append(files, pack.File{Path: fmt.Sprint(i), Data: make([]byte, 100), Gap: 5 + int64(i)})
	}
	files = append(files, pack.File{Path: "Text", Data: prose(1, 500), Gap: 9})
	for _, variant := range []pack.Variant{{}, {AfterHeader: "\x00\x00"}, {NarrowMethod: true}} {
		wantFiles(t, mustOpen(t, writePak(t, pack.Pak{Variant: variant}, files...)), files)
	}
}

// Some tools put a shorter file in place of a longer one, and leave the old hash.
func TestLeftoversAfterAFileAreNoLongerHeader(t *testing.T) {
	content := prose(1, 100)
	path := writePak(t, pack.Pak{Version: 8, NoIndexHash: true}, pack.File{Path: "File", Data: content})
	edit(t, path, func(data []byte) []byte {
		sizes := func(size byte) []byte { return bytes.Repeat([]byte{size, 0, 0, 0, 0, 0, 0, 0}, 2) }
		return bytes.ReplaceAll(data, sizes(100), sizes(90))
	})
	if got, err := readFile(mustOpen(t, path), 0); err != nil || !bytes.Equal(got, content[:90]) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAnExactEndProvesTheHeadersOfFilesWithoutHashes(t *testing.T) {
	file := pack.File{Path: "Movie", Zeros: 100 << 20, Data: prose(1, 50)}
	for _, name := range []string{"as Wukong", "as Visions of Mana", "as Infinity Nikki"} {
		c := mustOpen(t, writePak(t, pack.Pak{Variant: gameVariants[name]}, file))
		end := make([]byte, 50)
		if _, err := c.ReadAt(0, end, file.Zeros); err != nil || !bytes.Equal(end, file.Data) {
			t.Errorf("%s: the end is %q, %v", name, end, err)
		}
	}
}

func TestAVariantThatNothingProvesIsNamed(t *testing.T) {
	files := []pack.File{{Path: "A", Zeros: engineBlock}, {Path: "B", Zeros: engineBlock, Gap: 1000}}
	r, warnings := open(t, writePak(t, pack.Pak{Variant: gameVariants["as Wukong"]}, files...))
	if r.Err != nil || len(warnings) != 1 || !strings.Contains(warnings[0], "uefs verify") {
		t.Errorf("%v, warnings %q", r.Err, warnings)
	}
}

func TestADataHeaderIsCheckedBeforeAnyByteIsServed(t *testing.T) {
	files := []pack.File{{Path: "Bad", Data: prose(1, 100)}, {Path: "Good", Data: prose(2, 200)}}
	for field, at := range map[string]int{"stored size": 8, "size": 16, "method": 24} {
		for _, version := range []int{8, 11} {
			path := writePak(t, pack.Pak{Version: version}, files...)
			edit(t, path, func(data []byte) []byte { data[at]++; return data })
			if version == 8 { // whose index has a hash that proves the data all the same
				wantFiles(t, mustOpen(t, path), files)
				edit(t, path, func(data []byte) []byte { data[60]++; return data })
			}
			c := mustOpen(t, path)
			if n, err := c.ReadAt(0, make([]byte, 10), 0); n > 0 {
				t.Errorf("version %d with another %s is served: %v", version, field, err)
			} else {
				wantError(t, err, container.ErrDamaged, "Test.pak", "does not agree with the index")
			}
			wantContent(t, c, 1, files[1].Data)
		}
	}
}

func TestOldMethodBitsMeanWhateverDecodes(t *testing.T) {
	for _, method := range []string{"Oodle", "LZ4", "Zlib", "Zstd"} {
		for _, bits := range []int{0x01, 0x02, 0x04, 0x08, 0x10, 0x14, 0x103} {
			for _, key := range [][]byte{nil, keyA} {
				p := pack.Pak{Version: 4, Method: method, BlockSize: testBlock, Key: key, PlainIndex: true, Variant: pack.Variant{MethodBits: bits}}
				r, _ := open(t, writePak(t, p, sampleFiles()...), hexOf(keyB), hexOf(keyA))
				must(t, r.Err)
				wantFiles(t, r.Container, sampleFiles())
				if !slices.Equal(r.Info.Methods, []string{method}) {
					t.Errorf("%s as %#x is called %q", method, bits, r.Info.Methods)
				}
			}
		}
	}
}

func TestOldMethodBitsWithRealOodleBlocksOrNoKnownMethod(t *testing.T) {
	p := pack.Pak{Version: 7, Method: "Oodle", Variant: pack.Variant{MethodBits: 0x10}}
	b := krakenBlocks(t, engineBlock, engineBlock)[0]
	wantContent(t, mustOpen(t, writePak(t, p, pack.File{Path: "File", Blocks: []pack.Block{b}})), 0, b.Data)

	p.Method = "Squeeze"
	_, err := mustOpen(t, writePak(t, p, sampleFiles()...)).Stream(0, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "number 16") {
		t.Errorf("got %v", err)
	}
}

func variantSeeds(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(gameVariants)) {
		for _, p := range []pack.Pak{{}, {Version: 7, Method: "Zlib"}} {
			p.Variant = gameVariants[name]
			f.Add(mustRead(f, writePak(f, p, fuzzFiles()...)))
		}
	}
}
