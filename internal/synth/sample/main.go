// Command sample writes the small encrypted game that the demo and the docs use.
package main

import (
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/uefs/uefs/internal/synth/assets"
	"github.com/uefs/uefs/internal/synth/pack"
)

const project = "Lantern"

var (
	key    = []byte("The sample key of uefs: Lantern!")
	format = assets.Format{Release: 503, Zen: true}
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: sample FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func write(dir string) error {
	paks := filepath.Join(dir, project, project, "Content", "Paks")
	if err := os.MkdirAll(filepath.Join(paks, "~mods"), 0o777); err != nil {
		return err
	}
	base, cooked := cook(slices.Concat(basePackages(), texturePackages(), soundPackages(), modelPackages())...)
	patch, _ := cook(patchedItems())
	mod, _ := cook(moddedEnemies())
	var global []pack.File
	for _, chunk := range assets.Global(format.Release, cooked...) {
		global = append(global, pack.GlobalChunk(chunk.Type, chunk.Data))
	}
	plain := pack.IoStore{Version: 5, Method: "Zlib"}
	locked := plain
	locked.Key = key
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "keys.txt"), []byte("0x"+hex.EncodeToString(key)+"\n"), 0o666),
		pack.IoStore{Version: 5, NoIndex: true}.Write(filepath.Join(paks, "global.utoc"), global...),
		locked.Write(filepath.Join(paks, "pakchunk0-Windows.utoc"), base...),
		pack.Pak{Version: 11, Method: "Zlib", Key: key}.Write(filepath.Join(paks, "pakchunk0-Windows.pak"), looseFiles()...),
		locked.Write(filepath.Join(paks, "pakchunk0-Windows_1_P.utoc"), patch...),
		plain.Write(filepath.Join(paks, "~mods", "GentleMoths_P.utoc"), mod...),
	)
}

func cook(packages ...assets.Package) (files []pack.File, cooked []assets.Cooked) {
	for _, p := range packages {
		c := p.Write(format)
		files, cooked = append(files, pack.File{Path: p.Path(project) + ".uasset", Data: c.Main}), append(cooked, c)
	}
	return files, cooked
}
