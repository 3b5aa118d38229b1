package game

import "github.com/uefs/uefs/internal/asset"

// borrowing lets extracted packages find in another game what their folder
// lacks, such as the names of native classes. Without it every such reference
// would seem to have changed.
type borrowing struct {
	own, lender *resolver
}

const (
	keyLent    = 1 << 60
	originLent = 1 << 20
)

func lent(f asset.File) asset.File {
	if f.Key |= keyLent; f.Origin != 0 {
		f.Origin += originLent
	}
	return f
}

func (b borrowing) one(find func(*resolver) (asset.File, bool)) (asset.File, bool) {
	if f, found := find(b.own); found || b.lender == nil {
		return f, found
	}
	f, found := find(b.lender)
	return lent(f), found
}

func (b borrowing) all(find func(*resolver) []asset.File) []asset.File {
	files := find(b.own)
	if len(files) == 0 && b.lender != nil {
		for _, f := range find(b.lender) {
			files = append(files, lent(f))
		}
	}
	return files
}

func (b borrowing) PackageByID(id uint64) (asset.File, bool) {
	return b.one(func(r *resolver) (asset.File, bool) { return r.PackageByID(id) })
}

func (b borrowing) PackageByName(name string) (asset.File, bool) {
	return b.one(func(r *resolver) (asset.File, bool) { return r.PackageByName(name) })
}

func (b borrowing) GlobalChunk(chunkType uint8) (asset.File, bool) {
	return b.one(func(r *resolver) (asset.File, bool) { return r.GlobalChunk(chunkType) })
}

func (b borrowing) ContainerHeaders() []asset.File { return b.all((*resolver).ContainerHeaders) }

func (b borrowing) Translations(lang string) []asset.File {
	return b.all(func(r *resolver) []asset.File { return r.Translations(lang) })
}
