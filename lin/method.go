package lin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/lin/internal/loader"
	"github.com/uefs/uefs/lin/internal/place"
	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
)

// The values of Coverage.Method. Those that use a trace are named for its key.
const (
	methodLoader     = "loader"
	methodRecords    = "file_reads"
	methodOperations = "raw_io_ops"
	methodGuided     = "object_load_order"
	methodMerged     = "merged"
)

// run replays a pair in the best way that the trace allows.
func (op *opener) run(pair *replay.Pair) (best *replay.Replay, method string, err error) {
	t := op.trace
	if t == nil {
		return loader.Unguided(pair), methodLoader, nil
	}
	if recorded := op.mapsOfTrace(pair); !op.traceFits(pair, recorded) {
		if op.isAlone {
			return nil, "", fmt.Errorf("%s: this trace was recorded on the map %q, but %s holds %q; give that map's own trace, or none",
				op.tracePath, recorded[0], pair.Map.Path, pair.MapName())
		}
		return loader.Unguided(pair), methodLoader, nil
	}
	ways := []struct {
		method   string
		possible bool
		run      func() *replay.Replay
	}{
		{methodRecords, len(t.Files) > 0 && len(t.Records) > 0, func() *replay.Replay { return place.Records(pair, t) }},
		{methodOperations, len(t.Files) > 0 && len(t.Steps) > 0, func() *replay.Replay { return place.Operations(pair, t) }},
		{methodGuided, len(t.Loads) > 0, func() *replay.Replay { return loader.Guided(pair, t.Loads) }},
	}
	for _, way := range ways {
		if way.possible && (best == nil || !best.IsFinal()) {
			if r := way.run(); best == nil || r.Outdoes(best) {
				best, method = r, way.method
			}
		}
	}
	return best, method, nil
}

// mapsOfTrace names the map that the trace was recorded on, if that shows.
func (op *opener) mapsOfTrace(pair *replay.Pair) (names []string) {
	for _, path := range op.trace.Files {
		if reel.IsMap(path) {
			names = append(names, reel.Stem(path))
		}
	}
	if names == nil {
		return loader.MapsOf(op.trace.Loads, pair.Table)
	}
	return names
}

func (op *opener) traceFits(pair *replay.Pair, recorded []string) bool {
	if pair.Map == nil || len(recorded) == 0 {
		return op.isAlone
	}
	return slices.ContainsFunc(recorded, func(name string) bool { return strings.EqualFold(name, pair.MapName()) })
}

// checkTraceWasUsed keeps a trace from being passed over in silence.
func (op *opener) checkTraceWasUsed(results []Result) error {
	opened := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Err != nil })
	if op.trace == nil || len(opened) == 0 || slices.ContainsFunc(opened, func(r Result) bool { return r.Source.coverage.Method != methodLoader }) {
		return nil
	}
	for _, r := range opened {
		_ = r.Source.Close()
	}
	return fmt.Errorf("%s: this trace names none of the maps that opened; name the .lin that it was recorded on, or give no trace", op.tracePath)
}
