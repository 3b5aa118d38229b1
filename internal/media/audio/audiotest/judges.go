package audiotest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

// Run returns the output of a judge, which must succeed and complain of nothing.
func Run(t testing.TB, input []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		fixture.Skip(t, program+" is not installed")
	}
	c := exec.Command(program, args...)
	c.Stdin = bytes.NewReader(input)
	var complaints bytes.Buffer
	c.Stderr = &complaints
	output, err := c.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v: %s%.2000s", c, err, &complaints, strings.ToValidUTF8(string(output), ""))
	}
	return output
}

// Decode has the Xiph tools check and decode Ogg files, and FFmpeg the others.
func Decode(t testing.TB, paths ...string) []Samples {
	t.Helper()
	folder := t.TempDir()
	output := func(i int) string { return filepath.Join(folder, strconv.Itoa(i)+".wav") }
	// FFmpeg is slow to start, so it gets all its files at once.
	var inputs, outputs []string
	for i, path := range paths {
		switch filepath.Ext(path) {
		case ".ogg":
			checkPages(t, "ogginfo", path)
			Run(t, nil, "oggdec", "--quiet", "--output", output(i), path)
		case ".opus":
			checkPages(t, "opusinfo", path)
			Run(t, nil, "opusdec", "--quiet", "--no-dither", "--rate", "48000", path, output(i))
		default:
			outputs = append(outputs, "-map", strconv.Itoa(len(inputs)/4), output(i))
			inputs = append(inputs, "-guess_layout_max", "0", "-i", path)
		}
	}
	if inputs != nil {
		Run(t, nil, "ffmpeg", append(append([]string{"-v", "warning", "-nostdin"}, inputs...), outputs...)...)
	}
	decoded := make([]Samples, len(paths))
	for i := range paths {
		file, err := os.ReadFile(output(i))
		if err != nil {
			t.Fatal(err)
		}
		decoded[i] = ParseWAV(t, file)
	}
	return decoded
}

func checkPages(t testing.TB, program, path string) {
	t.Helper()
	if report := Run(t, nil, program, path); bytes.Contains(bytes.ToLower(report), []byte("warning")) {
		t.Errorf("%s warns of %s:\n%s", program, path, report)
	}
}

// DecodeBytes is Decode for a file in memory.
func DecodeBytes(t testing.TB, extension string, file []byte) Samples {
	t.Helper()
	path := filepath.Join(t.TempDir(), "sound"+extension)
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return Decode(t, path)[0]
}

// Packets returns those of an Ogg file, headers included.
func Packets(file []byte) (packets [][]byte) {
	const headerSize, fullSegment = 27, 255
	var packet []byte
	for len(file) > 0 {
		lacing := file[headerSize:][:file[headerSize-1]]
		file = file[headerSize+len(lacing):]
		for _, size := range lacing {
			packet = append(packet, file[:size]...)
			file = file[size:]
			if size < fullSegment {
				packets = append(packets, packet)
				packet = nil
			}
		}
	}
	return packets
}

// EncodeOpus has opusenc encode a WAV. It returns the Ogg file, the frames to skip and the audio packets.
func EncodeOpus(t testing.TB, wav []byte, options ...string) (file []byte, skip int, packets [][]byte) {
	t.Helper()
	file = Run(t, wav, "opusenc", append(options, "--quiet", "-", "-")...)
	packets = Packets(file)
	return file, int(le.Uint16(packets[0][10:])), packets[2:]
}
