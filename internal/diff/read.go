package diff

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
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

// sameBytes compares an entry's two files once.
func (c *comparison) sameBytes(e *entry) (bool, error) {
	if e.same == nil {
		same, err := c.compareBytes(e)
		if err != nil {
			return false, err
		}
		e.same = &same
	}
	return *e.same, nil
}

// compareBytes reads both files even if their sizes differ, so that damage is
// never taken for a change. Hashes keep the memory bounded.
func (c *comparison) compareBytes(e *entry) (bool, error) {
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
	// hasNative is set if they leave out some of their package's data. Even where
	// its bytes are equal, the names and objects that they refer to may not be.
	hasNative bool
}

func (f finding) differs() bool { return len(f.Changes) > 0 || f.Reordered }

func (f finding) describe(file *File) {
	file.ByValues = true
	file.Changes = f.Changes
	file.note(f.Omitted > 0, fmt.Sprintf("%d more changes are not shown", f.Omitted))
	file.note(f.Reordered, "rows or fields are in another order")
	switch {
	case len(file.Exports) == 0:
		file.note(!f.differs(), "its bytes differ, but no value does")
		file.note(f.differs() && f.hasNative, "it also has data that JSON does not show, which may have changed too")
	case f.differs():
		file.note(true, "native data differs too, in "+listOfExports(file.Exports))
	default:
		file.note(true, "only native data differs, in "+listOfExports(file.Exports))
	}
}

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
		texts[side] = nil
	}
	// A tool that saved one side again may have changed its order, which then says nothing.
	isResorted := func(side Side) bool {
		isSaved := !e.nodes[side].IsGenerated() && c.games[side].Extracted != nil
		return isSaved && (format == "CSV" || found.FieldsReordered || documents[side].IsSorted())
	}
	found.Difference, err = values.Compare(documents[Old], documents[New])
	if err == nil && found.Reordered && slices.ContainsFunc(sides[:], isResorted) {
		found.Difference, err = values.Compare(documents[Old].Sorted(), documents[New].Sorted())
	}
	if err != nil {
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
	data := toUTF8(text.Bytes())
	cause, isStandIn := values.Problem(data)
	switch {
	case content.Problem != nil:
		cause = content.Problem.Error()
	case !isStandIn:
		return data, nil
	}
	problem := undecoded(side, "it does not decode: %.1000s", cause)
	problem.standIn = true
	return nil, problem
}

// toUTF8 undoes what Windows' editors and shells do to a saved file.
func toUTF8(text []byte) []byte {
	if bytes.HasPrefix(text, []byte{0xFF, 0xFE}) || bytes.HasPrefix(text, []byte{0xFE, 0xFF}) {
		text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text) // bad pairs become U+FFFD
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF"))
}
