package views

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/jsontext"
	"github.com/uefs/uefs/internal/asset/registry"
	"github.com/uefs/uefs/internal/tree"
)

const locmetaExtension = ".locmeta"

func registryView() *View {
	return &View{
		Name:       "registry",
		Flags:      []Flag{JSONFor},
		Enabled:    func(o Options) bool { return o[JSONFor.Name] == JSONForAll },
		Extensions: []string{".bin", locmetaExtension},
		Loose:      []string{"assetregistry.bin", locmetaExtension},
		Suffixes:   []string{JSONSuffix},
		Takes: func(_ *Game, origin tree.Stored) (bool, error) {
			return isLocmeta(origin) || registry.IsRegistry(origin.Name()), nil
		},
		Open: openRegistryJSON,
	}
}

func isLocmeta(origin tree.Stored) bool { return tree.HasSuffix(origin.Name(), locmetaExtension) }

// openRegistryJSON gives a file that does not parse an $error, as an asset gets.
func openRegistryJSON(ctx context.Context, f *File, _ string) (tree.Content, error) {
	text := &pagedText{ctx: ctx}
	err := writeRegistryJSON(f, text)
	switch {
	case err == nil:
		return tree.Content{Data: io.NewSectionReader(text, 0, text.size), Held: text.size}, nil
	case asset.IsReadError(err), ctx.Err() != nil:
		return tree.Content{}, err
	}
	content := tree.BytesContent(fmt.Appendf(nil, "{\n  \"$error\": %s\n}\n", jsontext.AppendString(nil, err.Error())), time.Time{})
	content.Problem = err
	return content, nil
}

func writeRegistryJSON(f *File, to io.Writer) error {
	if isLocmeta(f.Stored) {
		locmeta, err := parseWhole(f.Stored, registry.MaxLocmetaSize, registry.ParseLocmeta)
		if err != nil {
			return err
		}
		return locmeta.WriteJSON(to)
	}
	parsed, err := parseWhole(f.Stored, registry.MaxSize, registry.Parse)
	if err != nil {
		return err
	}
	if parsed.Warning != nil {
		f.Warnf("%w", parsed.Warning)
	}
	return parsed.WriteJSON(to)
}

func parseWhole[Parsed any](origin tree.Stored, limit int64, parse func([]byte) (*Parsed, error)) (*Parsed, error) {
	data, err := asset.ReadAll(origin.Reader(), limit)
	if err != nil {
		return nil, err
	}
	return parse(data)
}

const textPageSize = 1 << 20

// pagedText collects text of unknown length. A large registry's JSON has hundreds
// of megabytes, which one growing slice would hold several times over.
type pagedText struct {
	ctx   context.Context // stops the writing
	pages [][]byte
	size  int64
}

func (t *pagedText) Write(p []byte) (int, error) {
	if t.ctx.Err() != nil {
		return 0, context.Cause(t.ctx)
	}
	for rest := p; len(rest) > 0; {
		if t.size%textPageSize == 0 {
			// The first page grows as it fills, since most texts are short.
			t.pages = append(t.pages, make([]byte, 0, min(t.size, textPageSize)))
		}
		last := &t.pages[len(t.pages)-1]
		n := min(len(rest), textPageSize-len(*last))
		*last = append(*last, rest[:n]...)
		t.size += int64(n)
		rest = rest[n:]
	}
	return len(p), nil
}

// ReadAt is for a SectionReader, which keeps reads within the text.
func (t *pagedText) ReadAt(p []byte, off int64) (int, error) {
	for done := 0; done < len(p); {
		at := off + int64(done)
		done += copy(p[done:], t.pages[at/textPageSize][at%textPageSize:])
	}
	return len(p), nil
}
