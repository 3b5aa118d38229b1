package ogg

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
)

// A packetList gives packets of 20 ms.
type packetList [][]byte

func (l packetList) Packet(at Place) ([]byte, int, Place, error) {
	if at.Number == int64(len(l)) {
		return nil, 0, at, io.EOF
	}
	return l[at.Number], 960, Place{Number: at.Number + 1}, nil
}

// stream overstates the packets' bytes by spare, which become padding.
func (l packetList) stream(end, spare int64) Stream {
	s := Stream{
		Identification: OpusHead(audio.Summary{Channels: 1, Rate: OpusRate}, 120, 0), Comment: OpusTags(),
		PacketBytes: spare, Packets: int64(len(l)), NewReader: func() PacketReader { return l }, End: EndAt(end),
	}
	for _, packet := range l {
		s.PacketBytes += int64(2 + len(packet))
	}
	return s
}

var silence = []byte{0xF8, 0xFF, 0xFE}

func TestThePromisedSizeIsFilledExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	check := func(packets packetList, spare int64) (pages int) {
		file := assettest.Bytes(t, packets.stream(int64(960*len(packets)), spare).File())
		got := audiotest.Packets(file)
		if !slices.EqualFunc(got[2:], packets, bytes.Equal) || !bytes.Equal(bytes.TrimRight(got[1], "\x00"), bytes.TrimRight(OpusTags(), "\x00")) {
			t.Fatalf("%d packets with %d bytes to spare came back changed", len(packets), spare)
		}
		return bytes.Count(file, []byte(Magic))
	}
	// These pass every remainder of the lacing.
	for spare := range int64(260) {
		check(packetList{silence}, spare)
	}
	// These pass the size at which the comment needs a second page.
	pages := map[int]bool{}
	for spare := int64(63_800); spare < 63_850; spare++ {
		pages[check(packetList{silence}, spare)] = true
	}
	if !pages[3] || !pages[4] {
		t.Errorf("the files had %v pages, so this test misses the step", pages)
	}
	for _, size := range []int{1, 63, 64, 254, 255, 256, 510, pageBytes - 1, pageBytes, maxPacketSize} {
		check(slices.Repeat(packetList{make([]byte, size)}, min(1000, 200_000/size)), 0)
	}
	for range 10 {
		packets := make(packetList, 1+random.IntN(300))
		for i := range packets {
			packets[i] = make([]byte, 1+random.IntN(1<<random.IntN(13)))
		}
		check(packets, 0)
	}
}

func TestOpusinfoAcceptsLongPaddingAndAnEarlyEnd(t *testing.T) {
	const end = 40*960 + 7
	file := slices.Repeat(packetList{silence}, 400).stream(end, 200_000).File()
	whole := assettest.Bytes(t, file)
	audiotest.CheckRanges(t, file, whole)
	if got := audiotest.DecodeBytes(t, ".opus", whole).Frames(); got != end-120 {
		t.Errorf("%d frames, want %d", got, end-120)
	}
	sound, err := Open(file)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := sound.Summarize(); got != (audio.Summary{Format: "opus", Channels: 1, Rate: OpusRate, Frames: end - 120}) {
		t.Errorf("summarized as %+v, %v", got, err)
	}
}

func TestBadPacketsAreReadErrors(t *testing.T) {
	understated := slices.Repeat(packetList{make([]byte, 900)}, 9).stream(9*960, -8000)
	for name, s := range map[string]Stream{
		"no packets":    packetList{}.stream(1, 0),
		"too few":       packetList{silence}.stream(48000, 0),
		"a huge packet": packetList{make([]byte, maxPacketSize+1)}.stream(960, 0),
		"understated":   understated,
	} {
		if _, err := io.ReadAll(s.File()); !errors.Is(err, audio.ErrDamaged) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type failingOnce struct {
	packetList
	failed bool
}

func (f *failingOnce) Packet(at Place) ([]byte, int, Place, error) {
	if !f.failed {
		f.failed = true
		return nil, 0, at, &asset.ReadError{Err: io.ErrClosedPipe}
	}
	return f.packetList.Packet(at)
}

func TestAFailureOfTheSourceIsNotRemembered(t *testing.T) {
	reader := &failingOnce{packetList: packetList{silence}}
	s := reader.stream(960, 0)
	s.NewReader = func() PacketReader { return reader }
	file := s.File()
	if _, err := file.ReadAt(make([]byte, 1), 0); !errors.Is(err, io.ErrClosedPipe) {
		t.Fatal(err)
	}
	assettest.Bytes(t, file)
}

func TestOpusFrames(t *testing.T) {
	for packet, want := range map[string]int{
		"": 0, "\x00": 480, "\x18": 2880, "\x59": 5760, "\x60": 480, "\x7A": 1920, "\x80": 120, "\xF8": 960,
		"\xFB\x06": 5760, "\xFB\xC3": 2880, "\xFB\x07": 0, "\xFB\x00": 0, "\xFB": 0,
	} {
		if got := OpusFrames([]byte(packet)); got != want {
			t.Errorf("% x: %d frames, want %d", packet, got, want)
		}
	}
}

func FuzzStored(f *testing.F) {
	f.Add(assettest.Bytes(f, packetList{silence, silence, silence}.stream(2000, 0).File()))
	f.Fuzz(func(t *testing.T, file []byte) {
		sound, err := Open(assettest.Section(file))
		if err != nil {
			return
		}
		if s, err := sound.Summarize(); err == nil && (s.Check() != nil || s.Frames < 0) {
			t.Fatalf("summarized as %+v", s)
		}
	})
}
