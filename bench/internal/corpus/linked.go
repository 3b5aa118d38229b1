package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/uefs/uefs/internal/parallel"
	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	// Hub is a package of a linked game that many others use.
	Hub = "/Game/Hub"
	// HubEvery is how many packages there are for each that imports the Hub. As many
	// have a soft reference to it.
	HubEvery = 100
	// TextureEvery is how many packages of a linked game there are for each texture.
	TextureEvery = 4

	importsEach = 6
)

// WriteLinked makes a game whose packages refer to each other at random, with a header
// in each container. The packages are constructed: copies of the engine's would all
// have the same few names.
func WriteLinked(dir string, containers int) error {
	errs := make([]error, containers)
	parallel.For(containers, func(i int) {
		errs[i] = errors.Join(os.MkdirAll(dir, 0o755), writeLinked(filepath.Join(dir, fmt.Sprintf("pakchunk%d-Windows.utoc", i)), i, containers))
	})
	return errors.Join(errs...)
}

func writeLinked(path string, container, containers int) error {
	format := assets.Format{Release: 503, Zen: true}
	random := rand.New(rand.NewPCG(2, uint64(container)))
	var packages []assets.Package
	if container == 0 {
		packages = append(packages, assets.Asset(Hub, "/Script/Engine.Material", nil, nil))
	}
	for number := container * PerContainer; number < (container+1)*PerContainer; number++ {
		packages = append(packages, linkedPackage(number, func() int { return random.IntN(containers * PerContainer) }))
	}
	var files []pack.File
	var cooked []assets.Cooked
	for _, p := range packages {
		c := p.Write(format)
		cooked = append(cooked, c)
		files = append(files, pack.File{Path: p.Path("Linked") + ".uasset", Data: c.Main})
	}
	slices.SortFunc(cooked, func(a, b assets.Cooked) int { return cmp.Compare(a.ID, b.ID) }) // as the engine does
	store := pack.IoStore{Key: []byte(Key)}
	header := store.HeaderChunk(path, assets.ContainerHeader(format.Release, pack.ContainerID(path), cooked...))
	return store.Write(path, append(files, header)...)
}

func linkedName(number int) string {
	folder := number / perFolder
	return fmt.Sprintf("/Game/Region%03d/Set%02d/Group%02d/%s_%s_%07d",
		folder/fanOut/fanOut, folder/fanOut%fanOut, folder%fanOut, subjects[number%len(subjects)], traits[number%len(traits)], number)
}

func linkedPackage(number int, pick func() int) assets.Package {
	softTarget := linkedName(pick())
	hardTargets := make([]string, importsEach)
	for i := range hardTargets {
		hardTargets[i] = linkedName(pick())
	}
	switch number % HubEvery {
	case 0:
		hardTargets[0] = Hub
	case 1:
		softTarget = Hub
	}
	fields := assets.Fields{{Name: "Soft", Value: assets.SoftPath(assets.PathOf(softTarget))}}
	for i, target := range hardTargets {
		fields = append(fields, assets.Field{Name: fmt.Sprint("Hard", i), Value: assets.Object(assets.PathOf(target))})
	}
	class := "/Script/Engine.StaticMesh"
	if number%TextureEvery == 0 {
		class = "/Script/Engine.Texture2D"
	}
	return assets.Asset(linkedName(number), class, fields, nil)
}
