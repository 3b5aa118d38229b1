package diff

import (
	"bytes"
	"fmt"
	"io"

	"github.com/uefs/uefs/internal/blueprint"
	"github.com/uefs/uefs/internal/diff/lines"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/tree"
	"github.com/uefs/uefs/internal/views"
)

func isBlueprintText(name string) bool { return tree.HasSuffix(name, views.BlueprintSuffix) }

// compareLines adds the changed lines of an entry whose bytes differ, and reports
// whether it is text on both sides.
func (c *comparison) compareLines(e *entry, f *File) (isText bool, err error) {
	_, _, isSideFile := layout.SplitSideFile(e.path)
	if isSideFile || isAsset(e.path) {
		return false, nil
	}
	var texts [2]string
	for _, side := range sides {
		if e.nodes[side].IsGenerated() && !isBlueprintText(e.path) {
			return false, nil
		}
		texts[side], isText, err = c.readText(e, side, f)
		if err != nil || !isText {
			return false, in(side, err)
		}
	}
	var heading lines.Heading
	switch {
	case isBlueprintText(e.path):
		heading = blueprint.Heading
	case tree.HasSuffix(e.path, ".ini"):
		heading = lines.INIHeading
	}
	found := lines.Compare(texts[Old], texts[New], heading)
	f.Lines = found.Hunks
	f.note(found.Omitted > 0, fmt.Sprintf("%d more changed lines are not shown", found.Omitted))
	f.note(len(found.Hunks) == 0, "its bytes differ, but no line does")
	return true, nil
}

// readText looks at the start of a file before it reads the whole. A note on f
// says if it is text that is too long, or that does not show all of a Blueprint.
func (c *comparison) readText(e *entry, side Side, f *File) (text string, isText bool, err error) {
	content, err := c.games[side].Tree.Open(c.ctx, e.nodes[side])
	if err != nil {
		return "", false, err
	}
	const start = 512
	data, err := readStart(content.Data, start)
	if err != nil || !lines.IsText(toUTF8(data)) && bytes.IndexByte(data, 0) >= 0 {
		return "", false, err
	}
	tooLong := content.Data.Size() > lines.MaxSize
	if !tooLong {
		data, err = readStart(content.Data, lines.MaxSize)
		data = toUTF8(data)
	}
	if err != nil || !lines.IsText(data) {
		return "", false, err
	}
	text = string(data)
	tooLong = tooLong || lines.Count(text) > lines.MaxLines
	f.note(tooLong, fmt.Sprintf("compared by its bytes: in %s, it is past the limit for comparing lines", side))
	f.note(content.Problem != nil, fmt.Sprintf("in %s, %v", side, content.Problem))
	return text, !tooLong, nil
}

func readStart(r *io.SectionReader, size int64) ([]byte, error) {
	data := make([]byte, min(size, r.Size()))
	_, err := io.ReadFull(io.NewSectionReader(r, 0, r.Size()), data)
	return data, err
}
