package views

import (
	"context"
	"errors"
	"slices"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/layout"
	"github.com/uefs/uefs/internal/media/wwise"
	"github.com/uefs/uefs/internal/tree"
)

const mediaSuffix = ".media"

var holderEndings = []string{".bnk", ".pck"}

// audioFolderView shows the media of a Wwise bank, file package or event.
func audioFolderView() *View {
	media := &mediumOpener{}
	return &View{
		Name:       "audio-folder",
		Flags:      []Flag{audioFlag, codebooksFlag},
		Extensions: slices.Concat(holderEndings, layout.PackageExtensions),
		Loose:      holderEndings,
		Suffixes:   []string{mediaSuffix},
		ReadsBulk:  true,
		Examine: func(f *File) ([]Sibling, error) {
			held, err := heldMedia(f)
			if err != nil || len(held) == 0 {
				return nil, err
			}
			return []Sibling{{Suffix: mediaSuffix}}, nil
		},
		Members: media.members,
	}
}

func heldMedia(f *File) ([]wwise.Medium, error) {
	if !layout.IsPackage(f.Stored) {
		return wwise.Media(f.Stored.Reader())
	}
	p, err := f.Package()
	if err != nil {
		return nil, err
	}
	return wwise.PackagedMedia(f.Job(), p)
}

func (m *mediumOpener) members(f *File) (members []Member, err error) {
	held, err := heldMedia(f)
	if err != nil {
		return nil, err
	}
	for _, medium := range held {
		members = append(members, bytesMember(medium.Name+mediumEnding, medium.Data))
		suffix, content, err := m.open(f, medium.Data)
		switch {
		case errors.Is(err, ErrNoSibling):
		case asset.IsReadError(err):
			return nil, err
		case err != nil:
			members = append(members, Member{Name: medium.Name + ".ogg", Err: err})
		default:
			// Each is opened anew, so that the listing keeps no decoder alive.
			members = append(members, Member{Name: medium.Name + suffix, Size: content.Data.Size(), Open: func(_ context.Context, f *File) (tree.Content, error) {
				_, content, err := m.open(f, medium.Data)
				return content, err
			}})
		}
	}
	return members, nil
}
