package catalog

import (
	"slices"

	"github.com/uefs/uefs/convert"
	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/tree"
)

// A classWord is what one look at a package's header has shown: the number of its
// class's name, above a byte that is its kind of table plus 1.
type classWord uint32

// needsDecoding takes the place of the kind where the header does not tell it.
const needsDecoding = 0xFF

func (w classWord) kind() uint8   { return uint8(w) }
func (w classWord) class() uint32 { return uint32(w >> 8) }

// survey reads each header once. A failure is not kept: a read may work the next
// time, and every run has to say why a package is left out.
func (c *Catalog) survey(s tree.Stored) (word classWord, err error) {
	classes := c.layers[s.Layer()].classes()
	if known := classes.At(s.Number()); known != 0 {
		return classWord(known), nil
	}
	defer tree.Recover(&err)
	survey, err := c.Library.Survey(c.headerReader(s), func() asset.File { return c.File(s) })
	if err != nil {
		return 0, err
	}
	kind := classWord(survey.Table) + 1
	if !survey.Certain {
		kind = needsDecoding
	}
	word = classWord(classes.Number(survey.Class))<<8 | kind
	if !survey.Provisional && c.MappingsErr() == nil {
		classes.Set(s.Number(), uint32(word))
	}
	return word, nil
}

// IsSurveyed reports whether the look at a package's header has been had.
func (c *Catalog) IsSurveyed(s tree.Stored) bool {
	return c.layers[s.Layer()].classes().At(s.Number()) != 0
}

// Kind tells tables from other assets. It fails if a package's header cannot be
// read or parsed.
func (c *Catalog) Kind(s tree.Stored) (convert.Kind, error) {
	if tree.HasSuffix(s.Name(), ".locres") {
		return convert.KindTranslations, nil
	}
	word, err := c.survey(s)
	if err != nil {
		return convert.KindOther, err
	}
	if word.kind() == needsDecoding {
		return c.decodeKind(s)
	}
	return convert.Kind(word.kind() - 1), nil
}

func (c *Catalog) decodeKind(s tree.Stored) (kind convert.Kind, err error) {
	kinds := c.layers[s.Layer()].decodedKinds()
	fingerprint := c.Fingerprint(s)
	if known, matches := fingerprint.Untag(kinds.At(s.Number())); matches {
		return convert.Kind(known), nil
	}
	defer tree.Recover(&err)
	kind, err = c.Converter.Classify(c.File(s))
	if err == nil {
		kinds.Set(s.Number(), fingerprint.Tag(uint8(kind)))
	}
	return kind, err
}

// Class names a package's class, such as "Texture2D". It is "" if nothing in the
// sources names it, and fails as Kind does.
func (c *Catalog) Class(s tree.Stored) (class string, err error) {
	word, err := c.survey(s)
	if err != nil {
		return "", err
	}
	classes := c.layers[s.Layer()].classes()
	if word.class() != 0 {
		return classes.Name(word.class()), nil
	}
	defer tree.Recover(&err)
	job := c.Library.NewJob()
	p, err := job.Open(c.File(s))
	if err != nil {
		return "", err
	}
	class = job.MainClass(p)
	if class != "" {
		classes.Set(s.Number(), classes.Number(class)<<8|uint32(word.kind()))
	}
	return class, job.Err()
}

// IsA reports whether a class is one of some others or, as far as the mappings
// tell, derives from one.
func (c *Catalog) IsA(class string, others ...string) bool {
	isOther := func(name string) bool { return slices.Contains(others, name) }
	return isOther(class) || slices.ContainsFunc(c.Mappings().Ancestry(class), isOther)
}
