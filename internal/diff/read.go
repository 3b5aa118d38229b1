package diff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/zeebo/blake3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/uefs/uefs/internal/diff/values"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

// maxDocumentSize bounds the JSON that is compared by its values, in bytes.
const maxDocumentSize = 512 << 20

var hashers = sync.Pool{New: func() any { return blake3.New() }}

// sameBytes reads both files even if their sizes differ, so that damage is
// never taken for a change. Hashes keep the memory bounded.
func (c *comparison) sameBytes(e *entry) (bool, error) {
	hash := hashers.Get().(*blake3.Hasher)
	defer hashers.Put(hash)
	var sums [2][32]byte
	for _, side := range sides {
		hash.Reset()
		c.progress.To = hash
		if _, err := c.games[side].Tree.Copy(c.ctx, e.nodes[side], &c.progress); err != nil {
			return false, in(side, err)
		}
		hash.Sum(sums[side][:0])
	}
	if sums[Old] == sums[New] {
		return true, nil
	}
	for _, side := range sides {
		if e.nodes[side].IsGenerated() && !e.nodes[side.other()].IsGenerated() {
			return c.isCopyFromMount(e.nodes[side], side, sums[side.other()])
		}
	}
	return false, nil
}

// isCopyFromMount compares a saved file with a generated one as a mount shows it,
// where that is not the form that extract writes.
func (c *comparison) isCopyFromMount(generated tree.Node, side Side, saved [32]byte) (bool, error) {
	content, err := c.games[side].Tree.Open(c.ctx, generated)
	if err != nil || content.Compact == nil {
		return false, in(side, err)
	}
	hash := blake3.New()
	c.progress.To = hash
	_, err = io.Copy(&c.progress, io.NewSectionReader(content.Data, 0, content.Data.Size()))
	return [32]byte(hash.Sum(nil)) == saved, in(side, err)
}

// An undecodedError means that bytes could be read, but give no values.
type undecodedError struct {
	error
	// standIn is set if the file only says why a table does not decode.
	standIn bool
}

func undecoded(side Side, format string, cause any) undecodedError {
	return undecodedError{error: fmt.Errorf("in %s, "+format, side, cause)}
}

// A finding is the outcome of comparing two documents.
type finding struct {
	values.Difference
	// partial is set if they leave out some of their package's data.
	partial bool
}

func (f finding) differs() bool { return len(f.Changes) > 0 || f.Reordered }

func (f finding) describe(file *File) {
	file.ByValues, file.Changes = true, f.Changes
	note := func(due bool, text string) {
		if due {
			file.Notes = append(file.Notes, text)
		}
	}
	note(f.Omitted > 0, fmt.Sprintf("%d more changes are not shown", f.Omitted))
	note(f.Reordered, "rows or fields are in another order")
	note(!f.differs(), "its bytes differ, but no value does")
	note(f.differs() && f.partial && len(file.Parts) > 0, "it also has data that JSON does not show, which may have changed too")
}

var leftOut = regexp.MustCompile(`"\$nativeBytes": ?[1-9]|"\$error":`)

func (c *comparison) compareValues(e *entry) (found finding, err error) {
	var texts [2][]byte
	var problem error
	for _, side := range sides {
		// A side that cannot be read outranks one that does not decode.
		texts[side], err = c.read(e, side)
		if _, isUndecoded := errors.AsType[undecodedError](err); err != nil && !isUndecoded {
			return found, err
		} else if problem == nil {
			problem = err
		}
	}
	if problem != nil || bytes.Equal(texts[Old], texts[New]) {
		return found, problem
	}
	parse, format := values.Parse, "JSON"
	if tree.HasSuffix(e.path, views.CSVSuffix) {
		parse, format = values.ParseCSV, "CSV"
	}
	var documents [2]values.Document
	for _, side := range sides {
		if documents[side], err = parse(texts[side]); err != nil {
			return found, undecoded(side, "it is not valid "+format+": %v", err)
		}
		found.partial = found.partial || leftOut.Match(texts[side])
		texts[side] = nil
	}
	if found.Difference, err = values.Compare(documents[Old], documents[New]); err != nil {
		return found, undecodedError{error: err}
	}
	return found, nil
}

// read returns one side's text in UTF-8.
func (c *comparison) read(e *entry, side Side) ([]byte, error) {
	t, node := c.games[side].Tree, e.nodes[side]
	if !e.has(side) {
		if _, err := t.Copy(c.ctx, c.stored(c.head, side).Entry().Node, io.Discard); err != nil {
			return nil, in(side, err)
		}
		return nil, undecoded(side, "%s does not decode as a table", c.name(c.head))
	}
	content, err := t.Open(c.ctx, node)
	if err != nil {
		return nil, in(side, err)
	}
	if content.Data.Size() > maxDocumentSize {
		return nil, undecoded(side, "it is past the limit of %d MiB for comparing values", maxDocumentSize>>20)
	}
	text := bytes.NewBuffer(make([]byte, 0, content.Data.Size()+bytes.MinRead))
	if len(c.unproven) == 0 {
		_, err = text.ReadFrom(io.NewSectionReader(content.Data, 0, content.Data.Size()))
	} else {
		_, err = t.Copy(c.ctx, node, text) // which checks stored hashes
	}
	if err != nil {
		return nil, in(side, err)
	}
	data, cause := toUTF8(text.Bytes()), ""
	if content.Problem != nil {
		cause = content.Problem.Error()
	} else if match := savedProblem.FindSubmatch(data); match != nil {
		cause = string(match[1]) + string(match[2])
	} else {
		return data, nil
	}
	problem := undecoded(side, "it does not decode: %s", cause)
	problem.standIn = true
	return nil, problem
}

// savedProblem matches the JSON and the CSV that stand in for a table.
var savedProblem = regexp.MustCompile(`\A(?:\s*\{\s*"\$error"\s*:\s*"((?:[^"\\]|\\.){0,1000})|\$error\r?\n"?([^"\r\n]{0,1000}))`)

// toUTF8 undoes what Windows' editors and shells do to a saved file.
func toUTF8(text []byte) []byte {
	if bytes.HasPrefix(text, []byte{0xFF, 0xFE}) || bytes.HasPrefix(text, []byte{0xFE, 0xFF}) {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // bad pairs become U+FFFD
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF"))
}
