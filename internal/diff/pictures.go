package diff

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"

	"github.com/uefs/uefs/internal/diff/thumbnail"
	"github.com/uefs/uefs/internal/media/texture"
	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/tree"
)

// The bounds of a picture's longer side, in pixels.
const smallestPicture, largestPicture = 48, 256

// maxPNGSize bounds a stored PNG that is shown, in bytes.
const maxPNGSize = 128 << 20

// A Picture shows a texture, or a stored PNG, as one side has it.
type Picture struct {
	// PNG is scaled down. Caption gives the real dimensions, and a texture's format.
	PNG     []byte
	Caption string
	// Err says why there is no PNG.
	Err error
}

// A subject is a file of the report that gets pictures.
type subject struct {
	*File
	isTexture bool
}

// addPictures gives pictures to the report's files, about budget bytes in all. The
// more there are, the smaller they get. Changed files are served first.
func (r *run) addPictures(budget int) {
	subjects := r.subjects()
	slices.SortStableFunc(subjects, func(a, b subject) int { return cmp.Compare(b.Status, a.Status) })
	const bytesPerPixel, batch = 2, 32
	side := int(math.Sqrt(float64(budget) / float64(2*bytesPerPixel*max(len(subjects), 1))))
	side = min(max(side, smallestPicture), largestPicture)
	for some := range slices.Chunk(subjects, batch) {
		parallel.For(len(some), func(i int) {
			if budget > 0 && r.ctx.Err() == nil {
				some[i].Pictures = [2]*Picture{r.picture(some[i], Old, side), r.picture(some[i], New, side)}
			}
		})
		for _, s := range some {
			for _, p := range s.Pictures {
				if p != nil {
					budget -= len(p.PNG)
				}
			}
			if budget <= 0 {
				s.Pictures = [2]*Picture{}
				s.note(true, "no picture, to keep the page small")
			}
		}
	}
}

// subjects returns the stored PNGs of the report, and one file for each texture.
func (r *run) subjects() []subject {
	files := r.report.Files
	isTexture := make([]bool, len(files))
	parallel.For(len(files), func(i int) {
		isTexture[i] = files[i].Status != NotCompared && r.ctx.Err() == nil && r.hasClass(files[i].head, textureClasses)
	})
	var subjects []subject
	shown := map[pair]bool{}
	for i := range files {
		f := &files[i]
		switch {
		case f.Status == NotCompared || shown[f.head]:
		case isTexture[i], tree.HasSuffix(f.Path, ".png") && f.nodes != [2]tree.Node{}:
			subjects = append(subjects, subject{f, isTexture[i]})
			shown[f.head] = isTexture[i]
		}
	}
	return subjects
}

// picture returns nil for a side that lacks the subject.
func (r *run) picture(s subject, side Side, longest int) *Picture {
	p := &Picture{}
	node := s.nodes[side]
	switch {
	case tree.HasSuffix(s.Path, ".png") && node != 0 && (!s.isTexture || !node.IsGenerated()):
		p.Err = r.drawPNG(p, node, side, longest)
	case s.isTexture && s.head.has(side):
		p.Err = r.drawTexture(p, s.head, side, longest)
	default:
		return nil
	}
	return p
}

func (r *run) drawPNG(into *Picture, node tree.Node, side Side, longest int) error {
	content, err := r.games[side].Tree.Open(r.ctx, node)
	if err != nil {
		return err
	}
	data, err := readStart(content.Data, maxPNGSize)
	if err != nil {
		return err
	}
	decoded, err := thumbnail.ReadPNG(data)
	if err != nil {
		return err
	}
	into.Caption = fmt.Sprintf("%d × %d", decoded.Width, decoded.Height)
	into.PNG, err = thumbnail.PNG(r.ctx, decoded, longest)
	return err
}

func (r *run) drawTexture(into *Picture, head pair, side Side, longest int) (err error) {
	defer tree.Recover(&err)
	p, err := r.openPackage(head, side)
	if err != nil {
		return err
	}
	export, found := p.FindExport(path.Base(p.Name))
	if !found {
		exports, err := texture.Exports(p.Package)
		if len(exports) == 0 {
			return cmp.Or(err, texture.ErrNotTexture)
		}
		export = exports[0]
	}
	t, err := texture.Read(p.Package, export)
	if err != nil {
		return err
	}
	// A mip of twice the size is sharper than the next smaller one would be.
	level, err := t.Within(p.job, 2*longest-1)
	if err != nil {
		return err
	}
	into.Caption = fmt.Sprintf("%d × %d, %s", t.Width, t.Height, t.Format)
	into.PNG, err = thumbnail.PNG(r.ctx, level.Picture, longest)
	return err
}
