// Package lin replays the .lin files of Splinter Cell for the Xbox into ordinary
// Unreal Engine 2 packages.
//
// A .lin records every byte that the game read while loading, in order and with
// no positions. A replay finds each byte's place again, from a trace of the
// running game or by doing what the game's loader did. It follows published
// notes, and has not been tried on a disc.
package lin

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/lin/internal/rebuild"
	"github.com/uefs/uefs/lin/internal/reel"
	"github.com/uefs/uefs/lin/internal/replay"
	"github.com/uefs/uefs/lin/internal/trace"
	"github.com/uefs/uefs/lin/internal/upk"
)

// ErrDamaged is wrapped by errors about a file that is cut short or does not inflate.
var ErrDamaged = reel.ErrDamaged

const (
	extension  = ".lin"
	commonName = "common" + extension
)

// relatives are the formats that are refused by name.
var relatives = map[string]string{
	".ulnc": "a linear file of Splinter Cell: Chaos Theory or Double Agent",
	".hlnc": "a linear file of Splinter Cell: Chaos Theory or Double Agent",
	".umd":  "a .umd archive",
}

// Options say how to replay.
type Options struct {
	// Trace is the path of a reads.json. It is used for the map that it was
	// recorded on, which must be among those opened.
	Trace string
}

// A Result is the outcome for one file. Source is nil if Err is set.
type Result struct {
	Path   string
	Source *Source
	Err    error
}

// Select returns the paths that are worth giving to Open: those of .lin files or,
// if there are none, of related formats that Open refuses by name.
func Select(paths []string) []string {
	var lins, others []string
	for _, path := range paths {
		if ending := strings.ToLower(filepath.Ext(path)); ending == extension {
			lins = append(lins, path)
		} else if relatives[ending] != "" {
			others = append(others, path)
		}
	}
	if len(lins) > 0 {
		return lins
	}
	return others
}

// Open replays each map with the common.lin beside it. A common.lin has a result
// of its own only if no map of its folder is given. The error is about the trace.
// The sources share files, so they are to be closed together.
func Open(paths []string, o Options) ([]Result, error) {
	op := &opener{cache: reel.NewCache(), tracePath: o.Trace}
	folders := byFolder(paths)
	op.isAlone = len(folders) == 1 && len(folders[0]) == 1
	if err := op.readTrace(); err != nil {
		return nil, err
	}
	var results []Result
	for _, folder := range folders {
		results = append(results, op.openFolder(folder)...)
	}
	return results, op.checkTraceWasUsed(results)
}

func isCommon(path string) bool { return strings.EqualFold(filepath.Base(path), commonName) }

func byFolder(paths []string) (folders [][]string) {
	places := map[string]int{}
	for _, path := range paths {
		dir := filepath.Dir(path)
		if _, met := places[dir]; !met {
			places[dir], folders = len(folders), append(folders, nil)
		}
		folders[places[dir]] = append(folders[places[dir]], path)
	}
	for i, folder := range folders {
		if maps := slices.DeleteFunc(slices.Clone(folder), isCommon); len(maps) > 0 {
			folders[i] = maps
		}
	}
	return folders
}

type opener struct {
	cache *reel.Cache
	shelf upk.Shelf
	// isAlone is set if there is one replay, and so nothing to merge.
	isAlone   bool
	tracePath string
	trace     *trace.Trace
}

// A stream is a .lin that is open, and for now in memory.
type stream struct {
	*replay.Stream
	file   *diskfile.File
	reader *reel.Reader
}

// openFolder keeps a folder's common.lin in memory only while its maps need it.
func (op *opener) openFolder(paths []string) []Result {
	var common *stream
	commonPath, commonErr := findCommon(filepath.Dir(paths[0]))
	if commonErr == nil {
		common, commonErr = op.openStream(commonPath)
	}
	results := make([]Result, len(paths))
	parallel.For(len(paths), func(i int) {
		source, err := op.openMap(paths[i], common, commonErr)
		results[i] = Result{paths[i], source, err}
	})
	if common != nil && !slices.ContainsFunc(results, func(r Result) bool { return r.Source != nil && r.Source.files[0] == common.file }) {
		_ = common.file.Close()
	}
	return results
}

var errNoCommon = errors.New("a map cannot be replayed without the common.lin of its own folder; copy that from the disc, and put it beside the map")

// findCommon ignores case, as the disc's file system does.
func findCommon(dir string) (string, error) {
	usual := filepath.Join(dir, commonName)
	if _, err := os.Lstat(usual); err == nil {
		return usual, nil
	}
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed shows no common.lin
	if i := slices.IndexFunc(entries, func(e os.DirEntry) bool { return isCommon(e.Name()) }); i >= 0 {
		return filepath.Join(dir, entries[i].Name()), nil
	}
	return "", errNoCommon
}

func (op *opener) openMap(path string, common *stream, commonErr error) (*Source, error) {
	if common != nil && common.Path == filepath.Clean(path) {
		return op.replay(common, nil)
	}
	level, err := op.openStream(path)
	if err != nil {
		return nil, err
	}
	var source *Source
	switch {
	case level.IsCommon():
		source, err = op.replay(level, nil)
	case errors.Is(commonErr, errNoCommon):
		err = fmt.Errorf("%s: %w", path, commonErr)
	case commonErr != nil:
		err = commonErr
	default:
		source, err = op.replay(common, level)
	}
	if err != nil {
		_ = level.file.Close()
	}
	return source, err
}

func (op *opener) openStream(path string) (*stream, error) {
	file, err := diskfile.Open(path)
	if err != nil {
		return nil, err
	}
	s, err := op.readStream(file)
	if err != nil {
		_ = file.Close()
	}
	return s, err
}

func (op *opener) readStream(file *diskfile.File) (*stream, error) {
	path := file.Name()
	if kind := relatives[strings.ToLower(filepath.Ext(path))]; kind != "" {
		return nil, fmt.Errorf("%s: this is %s, which is not supported; only the .lin files of the first Splinter Cell are", path, kind)
	}
	r, err := reel.Read(file, file.Size())
	if err != nil {
		return nil, inFile(path, err)
	}
	s, err := replay.NewStream(path, r)
	if err != nil {
		return nil, err
	}
	return &stream{s, file, r.Reader(path, file, op.cache)}, nil
}

// inFile names the file, unless the error came from the disk and does so already.
func inFile(path string, err error) error {
	if strings.Contains(err.Error(), path) {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (op *opener) readTrace() error {
	if op.tracePath == "" {
		return nil
	}
	file, err := diskfile.Open(op.tracePath)
	if err == nil {
		defer file.Close()
		op.trace, err = trace.Read(io.NewSectionReader(file, 0, file.Size()))
	}
	if err != nil {
		return fmt.Errorf("%w; give the reads.json that was recorded for this map, or no trace", inFile(op.tracePath, err))
	}
	return nil
}

// replay makes a source of a pair, or of common.lin alone if level is nil.
func (op *opener) replay(common, level *stream) (*Source, error) {
	tape, streams := &rebuild.Tape{Common: common.reader}, []*stream{common}
	var levelStream *replay.Stream
	if level != nil {
		levelStream, tape.Map, streams = level.Stream, level.reader, append(streams, level)
	}
	pair, err := replay.NewPair(common.Stream, levelStream, &op.shelf)
	if err != nil {
		return nil, err
	}
	tape.Split = pair.Split
	r, method, err := op.run(pair)
	if err != nil {
		return nil, err
	}
	source := &Source{name: streams[len(streams)-1].Path, images: rebuild.Collect(r, tape, !op.isAlone)}
	for _, s := range streams {
		source.files = append(source.files, s.file)
	}
	source.coverage, source.failure = cover(r, method, source.images), describeFailure(r.Failure, method)
	if len(source.images) == 0 && source.failure != nil {
		return nil, source.failure
	}
	return source, nil
}
