package place

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
	"github.com/uefs/uefs/lin/internal/upk"
)

type span struct{ offset, size int }

// An outline is a package that has only a length, and places for its exports.
type outline struct {
	length  int
	exports []span
}

func appendWords(b []byte, words ...int) []byte {
	for _, word := range words {
		b = binary.LittleEndian.AppendUint32(b, uint32(word))
	}
	return b
}

func appendCompact(b []byte, n int) []byte {
	return binary.AppendUvarint(append(b, 0x40|byte(n&0x3F)), uint64(n>>6))
}

// replayOn runs steps on a common.lin that has some packages, then just enough bytes.
func replayOn(t *testing.T, steps []trace.Step, packages ...outline) *replay.Replay {
	t.Helper()
	recorded := &trace.Trace{Steps: steps, MapStep: -1}
	table, headers := appendCompact(appendWords(make([]byte, 5), -0x601C3A5D, 0, 0, 0, 0), len(packages)), []byte{}
	for i, p := range packages {
		recorded.Files = append(recorded.Files, fmt.Sprintf("%c.u", 'A'+i))
		table = appendWords(fmt.Appendf(table, "\x04%s\x00", recorded.Files[i]), 0, p.length, 0)
		var rows []byte
		for _, e := range p.exports {
			rows = appendCompact(appendCompact(append(rows, make([]byte, 11)...), e.size), e.offset)
		}
		headers = appendWords(headers, -0x61D57C3F, 69, 0, 1, 56, len(p.exports), p.length-len(rows), 0, 0, 0, 0, 0, 0, 0)
		headers = append(append(headers, "\x02N\x00\x00\x00\x00\x00"...), rows...)
	}
	data := slices.Concat(table, headers)
	for _, step := range steps {
		data = append(data, make([]byte, step.Length)...)
	}
	common, err := replay.NewStream("common.lin", &reel.Reel{Data: data, Sizes: []uint32{uint32(len(data))}})
	if err != nil {
		t.Fatal(err)
	}
	pair, err := replay.NewPair(common, nil, &upk.Shelf{})
	if err != nil {
		t.Fatal(err)
	}
	return Operations(pair, recorded)
}

func seek(from, to, length int) trace.Step {
	return trace.Step{From: uint32(from), To: uint32(to), Length: uint32(length), Seeks: true, Reads: length > 0}
}

func finished(r *replay.Replay) (exports []string) {
	for _, c := range r.Copies {
		row := c.Package.Exports[c.Export]
		exports = append(exports, fmt.Sprintf("%s %x %x", c.Package.Name, row.Offset, row.Size))
	}
	return exports
}

func TestTheGamesOwnSeeks(t *testing.T) {
	core := outline{length: 0x10883}
	var steps []trace.Step
	for line := range strings.Lines(string(fixture.Read(t, "lin/preload-log-start.txt"))) {
		words := strings.Fields(line)
		hex := func(fromEnd int) int {
			n, _ := strconv.ParseInt(words[len(words)-fromEnd], 16, 64)
			return int(n)
		}
		switch last := len(steps) - 1; words[0] {
		case "begin":
			core.exports = append(core.exports, span{hex(1), hex(2)})
		case "seek": // the log has no reads, but each seek starts where they ended
			if last >= 0 {
				steps[last] = seek(int(steps[last].From), int(steps[last].To), hex(2)-int(steps[last].To))
			}
			steps = append(steps, seek(hex(2), hex(1), 0))
		}
	}
	r := replayOn(t, steps, outline{length: 0x127DA1, exports: []span{{0xF719, 9}}}, core)

	var want []string
	for _, line := range strings.Split(string(fixture.Read(t, "lin/export-completion-order.txt")), "\n")[:3] {
		want = append(want, "B "+line)
	}
	if got := finished(r); !slices.Equal(got, want) {
		t.Errorf("%q finish, and in the game %q", got, want)
	}
	if f := r.Failure; f == nil || f.Cause.Error() != "the trace ends" {
		t.Errorf("failure: %+v", f)
	}
}

// A walk reads random exports inside one another. They are tiny neighbours, and
// all packages start at one offset, so that many seeks have several meanings.
type walk struct {
	random    *rand.Rand
	packages  []outline
	positions []int
	unread    [][2]int
	steps     []trace.Step
	finished  []string
}

func newWalk(seed uint64) *walk {
	w := &walk{random: rand.New(rand.NewPCG(seed, 0))}
	for p := range 3 {
		made := outline{length: 2000 + p}
		for e, at := 0, 100; e < 12; e++ {
			made.exports = append(made.exports, span{at, 1 + w.random.IntN(4)})
			at, w.unread = at+made.exports[e].size, append(w.unread, [2]int{p, e})
		}
		w.packages, w.positions = append(w.packages, made), append(w.positions, made.length)
	}
	for len(w.unread) > 0 {
		w.preload()
	}
	return w
}

func (w *walk) preload() {
	i := w.random.IntN(len(w.unread))
	p, e := w.unread[i][0], w.packages[w.unread[i][0]].exports[w.unread[i][1]]
	w.unread = slices.Delete(w.unread, i, i+1)
	back := w.positions[p]
	w.steps, w.positions[p] = append(w.steps, seek(back, e.offset, 0)), e.offset
	for range e.size {
		last := &w.steps[len(w.steps)-1]
		last.Length, last.Reads = last.Length+1, true
		if w.positions[p]++; len(w.unread) > 0 && w.random.IntN(3) == 0 {
			w.preload()
		}
	}
	w.steps, w.positions[p] = append(w.steps, seek(w.positions[p], back, 0)), back
	w.finished = append(w.finished, fmt.Sprintf("%c %x %x", 'A'+p, e.offset, e.size))
}

func TestAmbiguousSeeksAreSettledByWhatFollows(t *testing.T) {
	for seed := range uint64(3000) {
		w := newWalk(seed)
		r := replayOn(t, w.steps, w.packages...)
		if r.Failure != nil {
			t.Fatalf("seed %d: %+v", seed, r.Failure)
		}
		for i, got := range finished(r) {
			if got != w.finished[i] && !r.Copies[i].Guessed {
				t.Errorf("seed %d: %s is misplaced without notice", seed, got)
				break
			}
		}
	}
}

func TestASeekThatFitsNothingIsNamed(t *testing.T) {
	r := replayOn(t, []trace.Step{seek(2000, 100, 4), seek(104, 2000, 0), seek(2000, 104, 1), seek(105, 777, 2)},
		outline{2000, []span{{100, 4}, {104, 4}}})
	if f := r.Failure; f == nil || f.Export != "A.N" || !strings.Contains(f.Cause.Error(), "from 0x69 to 0x309") {
		t.Errorf("failure: %+v", f)
	}
	if got := finished(r); !slices.Equal(got, []string{"A 64 4"}) || !r.Copies[0].Guessed {
		t.Errorf("%q finish", got)
	}
}

func TestOnlyASkeletalMeshMayEndShort(t *testing.T) {
	r := replayOn(t, []trace.Step{seek(2000, 100, 3), seek(103, 2000, 0)}, outline{2000, []span{{100, 4}}})
	if want := "the game reads only 3 of the 4 bytes of A.N; it is left out"; len(r.Copies) > 0 || !slices.Equal(r.Notes, []string{want}) {
		t.Errorf("%q finish, with the notes %q", finished(r), r.Notes)
	}
}
