package oodle

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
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
	for _, v := range vectors {
		dst := make([]byte, v.size)
		if err := Decompress(dst, v.stream); err != nil {
			t.Errorf("%s: %v", v.name, err)
		} else if !v.matches(dst) {
			t.Errorf("%s: wrong bytes", v.name)
		}
	}
}
