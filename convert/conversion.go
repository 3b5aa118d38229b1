package convert

import (
	"github.com/uefs/uefs/convert/internal/render"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/property"
	"github.com/uefs/uefs/internal/asset/schema"
)

// The most that one asset may become. The first part serves a small table whose
// cells are long texts from elsewhere, and the second rows that are mostly zeros,
// which unversioned properties store in one bit each.
const (
	outputAllowance = 64 << 20
	outputPerByte   = 256
	maxOutput       = 1 << 30
)

func outputLimit(f File) int {
	size := f.Main.Size()
	if f.Exports != nil {
		size += f.Exports.Size()
	}
	return int(min(outputAllowance+outputPerByte*min(size, maxOutput), maxOutput))
}

// A conversion makes one document, and notes the files that went into it.
type conversion struct {
	*Converter
	job   *asset.Job
	limit int
	// unreadable is the first failure to get the bytes of any input.
	unreadable error
	// mappingsFailure is the last failure to read the mappings before it began.
	mappingsFailure *error

	pkg    *asset.Package
	reader *property.Reader
	texts  map[textID]string
	// summaries are the media found so far, by export.
	summaries map[int]*render.Media
}

func (c *Converter) begin(f File) *conversion {
	job := c.library.NewJob()
	job.Touch(f.ModTime)
	return &conversion{Converter: c, job: job, limit: outputLimit(f), mappingsFailure: c.mappings.lastFailure.Load()}
}

func (c *conversion) open(f File) (err error) {
	c.pkg, err = c.job.Open(c.keyless.keyed(f))
	if err != nil {
		return err
	}
	if c.mappings.file != nil {
		c.job.Touch(c.mappings.file.ModTime) // they name types and classes even where there are tags
	}
	options := property.Options{Mappings: c.types, Warn: c.doWithout, Texts: c.stringTables}
	if c.translations.lang != "" {
		options.Translate = c.translate
	}
	c.summaries = map[int]*render.Media{}
	c.reader = property.NewReader(c.job, c.pkg, c.limit, options)
	return nil
}

func (c *conversion) types() *schema.Mappings {
	parsed, err := c.mappings.load()
	c.note(err)
	return parsed
}

func (c *conversion) translate(namespace, key string) (string, bool) {
	if c.texts == nil && c.unreadable == nil {
		texts, files, err := c.translations.load()
		c.note(err)
		for _, f := range files {
			c.job.Touch(f.ModTime)
		}
		c.texts = texts
	}
	text, found := c.texts[textID{namespace, key}]
	return text, found
}

func (c *conversion) note(err error) {
	if c.unreadable == nil && asset.IsReadError(err) {
		c.unreadable = err
	}
}

func (c *conversion) doWithout(err error) {
	c.note(err)
	c.warn(err)
}

func (c *conversion) decode(export int) (*property.Export, error) {
	kind := c.tableKind(export)
	decoded, err := c.reader.Export(export, kind)
	if err != nil {
		c.note(err)
		if kind == asset.NoTable {
			return nil, c.explainExport(err)
		}
		return nil, c.explain(err)
	}
	return decoded, nil
}

func (c *conversion) source() *render.Package {
	return &render.Package{Header: c.pkg, Reader: c.reader, Decode: c.decode, Media: c.media, Limit: c.limit}
}

// readError returns the first failure to read any input, given the conversion's outcome.
func (c *conversion) readError(problem error) error {
	c.note(problem)
	c.note(c.job.Err())
	c.note(c.mappings.failureSince(c.mappingsFailure))
	return c.unreadable
}

// finish fails if any input could not be read, since the document would then differ
// from the right one. With a problem and no data, standIn makes the data.
func (c *conversion) finish(data []byte, problem error, standIn func(error) []byte) (Document, error) {
	if err := c.readError(problem); err != nil {
		return Document{}, err
	}
	if data == nil {
		data = standIn(problem)
	}
	return Document{Data: data, ModTime: c.job.ModTime(), Problem: problem}, nil
}

// written explains a failure of a writer.
func (c *conversion) written(data []byte, err error) ([]byte, error) { return data, c.explain(err) }
