package corpus

import (
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	// Key encrypts the games. It is given as its 32 characters.
	Key = "uefs-benchmark-key-of-32-letters"
	// Packages is the folder of the small files.
	Packages = content + "/Packages"
	// Movies is the folder of the large ones.
	Movies = content + "/Movies"
	// MovieSize is the size of each large file.
	MovieSize = 256 << 20
	// PerContainer is how many packages a container holds.
	PerContainer = 20_000
	// TableEvery is how many packages there are for each table.
	TableEvery = 50

	perFolder = 25
	fanOut    = 20
)

// A Game is the plan of a Paks folder. Equal plans give equal bytes. Every
// block has a place of its own on disk, so no cache of blocks can skip work.
type Game struct {
	Material *Material
	// From is what the packages that are not tables are copies of.
	From       []pack.Block
	Containers int
	// Movies counts the large files, which go in the first container.
	Movies int
	// Changed packages, spread evenly, differ from those of a plan without them.
	Changed int
	// Plain leaves out compression and encryption.
	Plain bool
	// Joined writes what the containers would hold into one.
	Joined bool
	// Scattered stores the packages in another order than that of their paths, as a cook does.
	Scattered bool
	// BulkEvery, if set, puts a file of 1 MiB after every so many packages.
	BulkEvery int
}

// Movie returns the path of a large file.
func Movie(number int) string { return fmt.Sprintf("%s/Chapter%d.bk2", Movies, number) }

// Write makes the game in dir. It includes the container that the material came
// from, and its global container, so that imports resolve.
func (g Game) Write(dir string) error {
	store := pack.IoStore{Method: "Oodle", Key: []byte(Key)}
	if g.Plain {
		store = pack.IoStore{}
	}
	count, files := g.Containers, g.Files
	if g.Joined {
		count, files = 1, g.allFiles
	}
	errs := make([]error, count)
	parallel.For(count, func(i int) {
		errs[i] = store.WriteSeq(filepath.Join(dir, fmt.Sprintf("pakchunk%d-Windows.utoc", i+1)), files(i))
	})
	for _, name := range []string{"global.utoc", "global.ucas", original + ".utoc", original + ".ucas"} {
		data, err := os.ReadFile(filepath.Join(g.Material.dir, name))
		errs = append(errs, err, os.WriteFile(filepath.Join(dir, filepath.Base(name)), data, 0o644))
	}
	return errors.Join(errs...)
}

func (g Game) allFiles(int) iter.Seq[pack.File] {
	return func(yield func(pack.File) bool) {
		for container := range g.Containers {
			for file := range g.Files(container) {
				if !yield(file) {
					return
				}
			}
		}
	}
}

// Files yields one container's files, as blocks.
func (g Game) Files(container int) iter.Seq[pack.File] {
	return func(yield func(pack.File) bool) {
		random := rand.New(rand.NewPCG(1, uint64(container)))
		for number := container * PerContainer; number < (container+1)*PerContainer; number++ {
			placed := number
			if g.Scattered {
				const stride = 7919 // a prime, so that every place is taken once
				placed = container*PerContainer + number*stride%PerContainer
			}
			if !yield(g.smallFile(placed, random)) {
				return
			}
			if g.BulkEvery > 0 && number%g.BulkEvery == 0 && !yield(g.largeFile(fmt.Sprintf("%s/Bulk/%d.bin", content, number), 1<<20, random)) {
				return
			}
		}
		for number := 0; container == 0 && number < g.Movies; number++ {
			if !yield(g.largeFile(Movie(number), MovieSize, random)) {
				return
			}
		}
	}
}

func (g Game) largeFile(path string, size int, random *rand.Rand) pack.File {
	file := pack.File{Path: path, Blocks: make([]pack.Block, size/blockSize)}
	for i := range file.Blocks {
		file.Blocks[i] = g.Material.full[random.IntN(len(g.Material.full))]
	}
	return file
}

var (
	prefixes = []string{"SM", "T", "MI", "BP", "SK", "AS", "NS", "SW"}
	subjects = []string{"Crate", "Lantern", "Stairs", "Banner", "Gauntlet", "Temple", "Ember", "Portcullis", "Reed", "Anvil"}
	traits   = []string{"Broken", "Large", "Mossy", "Gilded", "Burnt", "Frozen", "Worn"}
)

func (g Game) smallFile(number int, random *rand.Rand) pack.File {
	from, prefix := g.From, prefixes[random.IntN(len(prefixes))]
	if random.IntN(TableEvery) == 0 {
		from, prefix = g.Material.Tables, "DT"
	}
	choice := random.IntN(len(from))
	if g.Changed > 0 && number%(g.Containers*PerContainer/g.Changed) == 0 {
		choice = (choice + 1) % len(from)
	}
	folder := number / perFolder
	return pack.File{
		Path: fmt.Sprintf("%s/Region%03d/Set%02d/Group%02d/%s_%s_%s_%07d.uasset",
			Packages, folder/fanOut/fanOut, folder/fanOut%fanOut, folder%fanOut,
			prefix, subjects[random.IntN(len(subjects))], traits[random.IntN(len(traits))], number),
		Blocks: from[choice : choice+1],
	}
}
