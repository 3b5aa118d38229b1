package oodlestream

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/oodlestream/internal/lz"
)

// vector is a valid stream from the shared fixtures.
type vector struct {
	name   string
	stream []byte
	size   int
	sha256 string
}

func readVectors(t testing.TB) []vector {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(string(fixture.Read(t, "oodle/vectors.tsv"))), "\n")
	var vectors []vector
	for _, line := range lines[1:] {
		fields := strings.Split(line, "\t")
		number := func(column int) int {
			n, err := strconv.Atoi(fields[column])
			if err != nil {
				t.Fatal(err)
			}
			return n
		}
		stream := fixture.Read(t, "oodle/"+fields[0])[number(2):]
		vectors = append(vectors, vector{fields[0], stream, number(3), fields[4]})
	}
	return vectors
}

func (v vector) matches(decoded []byte) bool {
	sum := sha256.Sum256(decoded)
	return hex.EncodeToString(sum[:]) == v.sha256
}

func TestVectors(t *testing.T) {
	vectors := readVectors(t)
	if len(vectors) < 197 {
		t.Fatalf("only %d vectors", len(vectors))
	}
	w := newTwins(t, 19<<20)
	for _, v := range vectors {
		t.Run(v.name, func(t *testing.T) {
			if got, err := w.decode(t, v.stream, v.size); err != nil || !v.matches(got) {
				t.Errorf("wrong bytes, or an error: %v", err)
			}
		})
	}
}

func TestNoAllocation(t *testing.T) {
	decoder, dst := new(lz.Decoder), make([]byte, 64<<10)
	for _, v := range smallVectors(t, len(dst), len(dst)) {
		if n := testing.AllocsPerRun(1, func() { _ = decompress(decoder, dst[:v.size], v.stream, v.size) }); n > 0 {
			t.Errorf("%s: %v allocations", v.name, n)
		}
	}
}
