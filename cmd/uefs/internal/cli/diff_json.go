package cli

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/uefs/uefs/cmd/uefs/internal/console"
	"github.com/uefs/uefs/internal/diff"
	"github.com/uefs/uefs/internal/diff/values"
)

// A comparison is the document of `diff --format json`.
type comparison struct {
	Same      bool           `json:"same"`
	Counts    fileCounts     `json:"counts"`
	Kinds     []string       `json:"kinds"`
	Files     []comparedFile `json:"files"`
	LeftOut   []sideGap      `json:"left_out"`
	Undecoded []string       `json:"undecoded"`
}

type comparedFile struct {
	Path    string        `json:"path"`
	Status  string        `json:"status"`
	By      string        `json:"by,omitempty"`
	Parts   []string      `json:"parts"`
	Changes []valueChange `json:"changes"`
	Lines   []changedLine `json:"lines,omitempty"`
	Exports []string      `json:"exports,omitempty"`
	Notes   []string      `json:"notes"`
	Error   string        `json:"error,omitempty"`
}

type valueChange struct {
	Path   string          `json:"path"`
	Status string          `json:"status"`
	Row    string          `json:"row,omitempty"`
	Keys   []pathKey       `json:"keys"`
	Old    json.RawMessage `json:"old,omitempty"`
	New    json.RawMessage `json:"new,omitempty"`
}

type changedLine struct {
	Status  string `json:"status"`
	Section string `json:"section,omitempty"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
}

type sideGap struct {
	Side      string `json:"side"`
	Container string `json:"container"`
	Error     string `json:"error"`
}

// A pathKey is a string or a number, as jq's getpath takes them.
type pathKey values.Step

func (k pathKey) MarshalJSON() ([]byte, error) {
	if k.Index >= 0 {
		return strconv.AppendInt(nil, int64(k.Index), 10), nil
	}
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(k.Key)
	return quoted.Bytes(), err
}

var statusKeys = [...]string{diff.Added: "added", diff.Removed: "removed", diff.Changed: "changed", diff.NotCompared: "not_compared"}

func (a *app) printDiffJSON(report diff.Report, counts fileCounts) error {
	c := comparison{
		Same: counts == fileCounts{}, Counts: counts, Kinds: report.Kinds,
		Files: []comparedFile{}, LeftOut: []sideGap{}, Undecoded: append([]string{}, report.Undecoded...),
	}
	for _, f := range report.Files {
		c.Files = append(c.Files, newComparedFile(f))
	}
	for _, gap := range report.Gaps {
		c.LeftOut = append(c.LeftOut, sideGap{[...]string{diff.Old: "old", diff.New: "new"}[gap.Side], gap.Container, console.Message(gap.Err.Error())})
	}
	return printJSON(printableWriter{a}, c)
}

// A printableWriter takes a whole JSON document in one write, as an Encoder gives it.
type printableWriter struct{ *app }

func (w printableWriter) Write(document []byte) (int, error) {
	_, err := w.out.WriteString(printableJSON(string(document)))
	return len(document), err
}

func newComparedFile(f diff.File) comparedFile {
	file := comparedFile{Path: f.Path, Status: statusKeys[f.Status], Parts: append([]string{}, f.Parts...), Changes: []valueChange{}, Notes: append([]string{}, f.Notes...)}
	switch {
	case f.Err != nil:
		file.Error = console.Message(f.Err.Error())
	case f.ByValues:
		file.By = "values"
	case f.Status == diff.Changed:
		file.By = "bytes"
	}
	for _, c := range f.Changes {
		change := valueChange{c.Path, statusKeys[statusOfChange(c)], c.Row, make([]pathKey, len(c.Steps)), []byte(c.Old), []byte(c.New)}
		for i, step := range c.Steps {
			change.Keys[i] = pathKey(step)
		}
		file.Changes = append(file.Changes, change)
	}
	for _, hunk := range f.Lines {
		for _, l := range hunk.Lines {
			if l.IsChange() {
				file.Lines = append(file.Lines, changedLine{statusKeys[statusOfLine(l)], hunk.Section, max(l.Old, l.New), l.Text})
			}
		}
	}
	file.Exports = f.Exports
	return file
}

func statusOfChange(c values.Change) diff.Status {
	switch {
	case c.Old == "":
		return diff.Added
	case c.New == "":
		return diff.Removed
	}
	return diff.Changed
}
