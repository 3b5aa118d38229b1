package views

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/diskfile"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/media/audio"
	"github.com/uefs/uefs/internal/media/soundwave"
	"github.com/uefs/uefs/internal/media/wwise"
	"github.com/uefs/uefs/internal/tree"
)

const mediumEnding = ".wem"

var (
	audioFlag     = Flag{Name: "audio", Usage: "give each sound a .wav, .ogg or .opus sibling"}
	codebooksFlag = Flag{
		Name: "wwise-codebooks", Usage: "`FILE` of the codebooks that Wwise Vorbis refers to",
		Argument: Path, UsualName: wwise.CodebooksName,
	}

	errNoCodebooks = fmt.Errorf("its Wwise Vorbis needs a table of codebooks; get %s from https://github.com/hcs64/ww2ogg, and name it with --%s or put it in the source folder",
		wwise.CodebooksName, codebooksFlag.Name)
)

func audioView() *View {
	media := &mediumOpener{}
	return &View{
		Name:       "audio",
		Flags:      []Flag{audioFlag, codebooksFlag},
		Extensions: slices.Concat(layout.PackageExtensions, []string{mediumEnding}),
		Loose:      []string{mediumEnding},
		Suffixes:   []string{".wav", ".ogg", ".opus", ".rada"},
		ReadsBulk:  true,
		Examine: func(f *File) ([]Sibling, error) {
			suffix, content, err := media.open(f, f.Stored.Reader())
			if err != nil {
				return nil, err
			}
			return []Sibling{{Suffix: suffix, Size: content.Data.Size()}}, nil
		},
		Open: func(_ context.Context, f *File, _ string) (tree.Content, error) {
			_, content, err := media.open(f, f.Stored.Reader())
			return content, err
		},
		PerExport: &PerExport{Find: findSounds, Open: media.openExport},
	}
}

func findSounds(_ *File, p *asset.Package) ([]int, error) {
	exports, err := soundwave.Exports(p)
	return append(exports, wwise.MediumClass.Exports(p)...), err
}

func soundContent(sound audio.Sound, err error) (suffix string, _ tree.Content, _ error) {
	// A decoder keeps a window of its stream, and an Ogg file a few words for each page.
	const decoderSize, bytesPerHeldByte = 192 << 10, 128
	switch {
	case errors.Is(err, audio.ErrNoAudio):
		return "", tree.Content{}, ErrNoSibling
	case err != nil:
		return "", tree.Content{}, err
	case sound.Extension == ".wav":
		return sound.Extension, tree.Content{Data: sound.File, Held: decoderSize}, nil
	}
	return sound.Extension, tree.Content{Data: sound.File, Held: decoderSize + sound.File.Size()/bytesPerHeldByte}, nil
}

// A sharedCause has one remedy for all its files, so they get one warning among them.
type sharedCause struct{ error }

func (sharedCause) IsShared() {}

// A mediumOpener loads the game's codebooks when a medium first needs them.
type mediumOpener struct {
	load      sync.Once
	codebooks *wwise.Codebooks
	err       error
}

func (m *mediumOpener) loadCodebooks(f *File) (*wwise.Codebooks, error) {
	m.load.Do(func() {
		path := f.Options[codebooksFlag.Name]
		if path == "" {
			m.err = sharedCause{errNoCodebooks}
			return
		}
		var err error
		m.codebooks, err = readCodebooks(path)
		if err != nil {
			m.err = sharedCause{fmt.Errorf("its Wwise Vorbis needs the table of --%s: %w", codebooksFlag.Name, err)}
		}
	})
	return m.codebooks, m.err
}

func readCodebooks(path string) (*wwise.Codebooks, error) {
	file, err := diskfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	codebooks, err := wwise.ReadCodebooks(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return codebooks, nil
}

func (m *mediumOpener) open(f *File, medium *io.SectionReader) (suffix string, _ tree.Content, _ error) {
	return soundContent(wwise.Open(medium, func() (*wwise.Codebooks, error) { return m.loadCodebooks(f) }))
}

func (m *mediumOpener) openExport(_ context.Context, f *File, p *asset.Package, export int) (suffix string, _ tree.Content, _ error) {
	if !wwise.MediumClass.Has(p, export) {
		return soundContent(soundwave.Open(f.Job(), p, export))
	}
	medium, err := wwise.FindMedium(f.Job(), p, export)
	if err != nil {
		return soundContent(audio.Sound{}, err)
	}
	return m.open(f, medium)
}
