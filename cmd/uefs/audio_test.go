//go:build linux

package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/media/audio/audiotest"
)

func codebooksFlag(t *testing.T) string {
	t.Helper()
	return "--wwise-codebooks=" + fixture.Path(t, audiotest.Codebooks)
}

// soundSiblings returns the paths of those that a stem has.
func soundSiblings(stem string) (paths []string) {
	for _, extension := range []string{".wav", ".ogg", ".opus", ".rada"} {
		if _, err := os.Stat(stem + extension); err == nil {
			paths = append(paths, stem+extension)
		}
	}
	return paths
}

func TestEveryFixtureSoundPlays(t *testing.T) {
	u := newUser(t)
	loose := u.mount("--audio", codebooksFlag(t), fixture.Path(t, "sounds"))
	zen := u.mount("--audio", fixture.Path(t, "ue5.8/IoStore/Unversioned/Uncompressed"))
	var judged []audiotest.Row
	var paths []string
	for _, row := range audiotest.Rows(t) {
		name := strings.NewReplacer("sounds/", loose+"/", "ue5.8/IoStore:", zen+"/").Replace(row.Path)
		stem := strings.TrimSuffix(name, path.Ext(name))
		unchanged := ""
		if row.Medium != "" {
			stem += ".media/" + row.Medium
			unchanged = stem + ".wem"
		}
		var want []string
		switch row.Extension {
		case "":
		case ".rada":
			want = []string{stem + row.Extension}
			unchanged = want[0]
		default:
			want = []string{stem + row.Extension}
			judged = append(judged, row)
			paths = append(paths, want[0])
		}
		equal(t, "the siblings of "+stem, soundSiblings(stem), want)
		if unchanged != "" {
			equal(t, "the hash of "+unchanged, fmt.Sprintf("%.8x", sha256.Sum256([]byte(readFile(t, unchanged)))), row.StreamHash)
		}
	}
	for i, samples := range audiotest.Decode(t, paths...) {
		judged[i].Check(t, samples)
	}
	// FFmpeg has a reader of Ogg of its own, which has been wrong where libogg was right.
	var inputs, outputs []string
	for _, name := range slices.DeleteFunc(paths, func(name string) bool { return path.Ext(name) == ".wav" }) {
		outputs = append(outputs, "-map", fmt.Sprint(len(inputs)/2), "-f", "null", "-")
		inputs = append(inputs, "-i", name)
	}
	audiotest.Run(t, nil, "ffmpeg", slices.Concat([]string{"-v", "warning", "-nostdin"}, inputs, outputs)...)
	if log := u.log(); strings.Contains(strings.ToLower(log), "warning") {
		t.Errorf("the log has a warning:\n%s", log)
	}
}

func TestSoundsRecipeRunsAsWritten(t *testing.T) {
	newUser(t).needs("ffprobe")
	page := readFile(t, filepath.Join(fixture.Root(), "docs/sounds.md"))
	contains(t, page, "```console\n$ ")
	replay(t, page)
}
