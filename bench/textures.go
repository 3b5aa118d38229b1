package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/uefs/uefs/bench/internal/corpus"
	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/pixel"
	"github.com/uefs/uefs/internal/parallel"
)

//go:embed pillow.py
var pillowScript []byte

const pillow = "Pillow"

// pillow returns what makes commands of pillow.py, or why it cannot.
func (l *lab) pillow() (command func(args ...string) *exec.Cmd, lacking string) {
	python := fixture.FindPython("import PIL")
	if python == "" {
		l.note("Not found: " + pillow)
		return nil, "no " + pillow
	}
	l.lacks(python, "-c", "import PIL; print('Pillow', PIL.__version__)")
	script := l.scratch("pillow.py")
	check(os.WriteFile(script, pillowScript, 0o644))
	return func(args ...string) *exec.Cmd { return l.command(python, append([]string{script}, args...)...) }, ""
}

// An engineTexture is a texture among the fixtures.
type engineTexture struct{ source, path, format string }

var (
	bc1Colours = engineTexture{"textures/ue5.4", "T_books_book2_green_BaseColor", "PF_DXT1"}
	bc7Grain   = engineTexture{"textures/ue5.2", "Marcie_Grain_v3_128_M2_000", "PF_BC7"}
	// largeTextures are all those that are both large and detailed.
	largeTextures = []engineTexture{
		bc1Colours,
		{"zen-pairs/UE5.6", "T_Quinn_01_D", "PF_DXT1"},
		{"textures/ue5.3", "dirt_texture", "PF_DXT1"},
		{"wild/toc6-chunk", "Skybox/Content/StarterContent/Textures/T_Tech_Hex_Tile_M", "PF_DXT1"},
		{"wild/toc6-chunk", "Skybox/Content/StarterContent/Textures/T_Tech_Hex_Tile_N", "PF_BC5"},
		{"zen-pairs/UE5.4", "Randy", "PF_B8G8R8A8"},
	}
)

func (l *lab) sibling(t engineTexture, extension string) []byte {
	_, file := l.captured(l.uefs("cat", filepath.Join(l.fixtures, t.source), t.path+extension), 0)
	return file
}

// largestMip returns a texture's blocks, and the header that DDS gives them.
func (l *lab) largestMip(t engineTexture) (header []byte, mip corpus.Mip) {
	dds := l.sibling(t, ".dds")
	header = dds[:128]
	if bytes.Contains(header, []byte("DX10")) {
		header = dds[:148]
	}
	mip = corpus.Mip{Format: t.format, Width: int(binary.LittleEndian.Uint32(dds[16:])), Height: int(binary.LittleEndian.Uint32(dds[12:]))}
	mip.Blocks = dds[len(header):][:pixel.Named(t.format).SurfaceSize(mip.Width, mip.Height)]
	return header, mip
}

// decoding times one core's work. Like its peers, it allocates the pixels.
func decoding(best *timing, mip corpus.Mip) func() {
	surface := pixel.Surface{Format: pixel.Named(mip.Format), Width: mip.Width, Data: bytes.NewReader(mip.Blocks)}
	stride := mip.Width * surface.Format.Layout.Size()
	return func() {
		for range 5 {
			start := time.Now()
			check(surface.Decode(make([]byte, stride*mip.Height), stride, image.Rect(0, 0, mip.Width, mip.Height)))
			best.add(time.Since(start))
		}
	}
}

func seconds(text string) time.Duration {
	return time.Duration(must(strconv.ParseFloat(strings.TrimSpace(text), 64)) * float64(time.Second))
}

// decoderRow compares us with a peer that reports its own time for decoding.
func (l *lab) decoderRow(work string, mip corpus.Mip, peer, lacking string, run func() time.Duration, times float64) report.Row {
	var ours, theirs timing
	contenders := []func(){decoding(&ours, mip)}
	if lacking == "" {
		contenders = append(contenders, func() { theirs.add(run()) })
	}
	l.interleave(5, contenders...)
	speed := func(t timing) string {
		return fmt.Sprintf("%.0f Mpixel/s", float64(mip.Width*mip.Height)/1e6/t.best.Seconds())
	}
	row := compare(work+", one core", ours, peer, theirs, report.Faster(times))
	row.Ours = speed(ours)
	if lacking == "" {
		row.Theirs = speed(theirs)
	}
	return unless(lacking, row)
}

func pixelDecoders(l *lab) []report.Row {
	const side = 1024
	peer, lacking := l.pillow()
	againstPillow := func(work string, t engineTexture, times float64) report.Row {
		header, mip := l.largestMip(t)
		mip.Blocks = bytes.Repeat(mip.Blocks, side*side/(mip.Width*mip.Height))
		mip.Width, mip.Height = side, side
		binary.LittleEndian.PutUint64(header[12:], side<<32|side)
		file := l.scratch("blocks.dds")
		check(os.WriteFile(file, append(header, mip.Blocks...), 0o644))
		return l.decoderRow(work, mip, pillow, lacking, func() time.Duration {
			_, output := l.captured(peer("decode", file), 0)
			return seconds(string(output))
		}, times)
	}
	return []report.Row{againstPillow("BC1", bc1Colours, 3), againstPillow("BC7", bc7Grain, 2.5), l.astcRow(side)}
}

var decodingTime = regexp.MustCompile(`Decoding time:\s+(\S+)`)

// astcRow has astcenc encode a real picture, since no fixture in ASTC is large.
func (l *lab) astcRow(side int) report.Row {
	const work, peer, headerSize = "ASTC 6 × 6", "astcenc", 16
	if lacking := l.lacks(peer, "-version"); lacking != "" {
		return report.Row{Work: work, Unmeasured: lacking}
	}
	source, encoded := l.scratch("source.png"), l.scratch("blocks.astc")
	check(os.WriteFile(source, l.sibling(bc1Colours, ".png"), 0o644))
	timed(l.command(peer, "-cl", source, encoded, "6x6", "-fast"))
	mip := corpus.Mip{Format: "PF_ASTC_6x6", Width: side, Height: side, Blocks: must(os.ReadFile(encoded))[headerSize:]}
	return l.decoderRow(work, mip, peer, "", func() time.Duration {
		_, output := l.captured(l.command(peer, "-dl", encoded, l.scratch("pixels.ktx"), "-j", "1"), 0)
		match := decodingTime.FindSubmatch(output)
		if match == nil {
			check(fmt.Errorf("%s reported no time: %.200s", peer, output))
		}
		return seconds(string(match[1]))
	}, 1)
}

func sizeOfFolder(dir string) (size int64) {
	for _, entry := range must(os.ReadDir(dir)) {
		size += must(entry.Info()).Size()
	}
	return size
}

// pngExtraction gives Pillow the blocks as DDS files, which spares it the container.
func pngExtraction(l *lab) []report.Row {
	const copies = 12
	work := fmt.Sprintf("`extract --png`, %d textures", copies*len(largeTextures))
	peer, lacking := l.pillow()
	if lacking != "" {
		return []report.Row{{Work: work, Unmeasured: lacking}}
	}
	game := l.built("textures", func(dir string) error {
		var mips []corpus.Mip
		for _, t := range largeTextures {
			_, mip := l.largestMip(t)
			mips = append(mips, mip)
		}
		return corpus.WriteTextures(dir, mips, copies)
	})
	extracted := func(kind string) string {
		timed(l.uefs("extract", "--"+kind, game, l.scratch(kind), "**/*."+kind))
		return filepath.Join(l.scratch(kind), corpus.Textures)
	}
	blocks, pictures := extracted("dds"), extracted("png")
	var ours, theirs timing
	l.interleave(3,
		l.extracting(&ours, game, "--png", "**/*.png"),
		l.writing(&theirs, func(dest string) time.Duration { return timed(peer("convert", blocks, dest)) }))

	// For the size Pillow saves our pixels, since it leaves the blue of a normal map empty.
	timed(peer("convert", pictures, l.scratch("saved")))
	ourSize, theirSize := sizeOfFolder(pictures), sizeOfFolder(l.scratch("saved"))
	return []report.Row{
		compare(work, ours, pillow+", all cores", theirs, report.Faster(4)),
		{Work: "The size of those files", Ours: megabytes(ourSize), Against: pillow, Theirs: megabytes(theirSize),
			Value: float64(ourSize) / float64(theirSize), Target: report.Within(1.15)},
	}
}

func pngMount(l *lab) []report.Row {
	const listed, readers = 5000, 16
	const listing, reading = "First `ls -l` with `--png`, 5,000 4K textures", "Daemon's peak, 16 readers of 8K PNGs"
	if rows := l.cannotMount(listing); rows != nil {
		return rows
	}
	many := l.built("textures-4k", func(dir string) error { return corpus.WriteBlankTextures(dir, "PF_DXT1", 4096, listed) })
	list := func(best *timing, lines int, flags ...string) func() {
		return func() {
			l.forgetCache()
			l.uefsMount(many, flags...)(func(m mount) { best.add(l.listed(l.command("ls", "-l", m.path(corpus.Textures)), lines)) })
		}
	}
	var with, without timing
	l.interleave(7, list(&with, 3*listed, "--png"), list(&without, 2*listed))

	huge := l.built("textures-8k", func(dir string) error { return corpus.WriteBlankTextures(dir, "PF_DXT5", 8192, readers) })
	var peak int64
	l.uefsMount(huge, "--png")(func(m mount) {
		errs := make([]error, readers)
		parallel.Workers(readers, readers, func(_, i int) {
			errs[i] = l.command("cat", m.path(path.Join(corpus.Textures, corpus.TextureName(i)+".png"))).Run()
		})
		check(errors.Join(errs...))
		_, peak = memoryOf(m.pid())
	})
	return []report.Row{compare(listing, with, "no flag", without, report.Within(3)), memoryRow(reading, peak, 300)}
}
