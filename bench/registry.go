package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/uefs/uefs/bench/internal/report"
	"github.com/uefs/uefs/internal/synth/pack"
	"github.com/uefs/uefs/internal/synth/registries"
)

func assetRegistry(l *lab) []report.Row {
	const assets = 500_000
	game := l.built("registry", func(dir string) error {
		check(os.MkdirAll(dir, 0o755))
		file := pack.File{Path: "Game/AssetRegistry.bin", Data: registries.Write(registries.Many(assets))}
		return pack.Pak{Method: "Zlib"}.Write(filepath.Join(dir, "pakchunk0.pak"), file)
	})
	args := []string{"cat", "--no-cache", "--json-for", "all", game, "Game/AssetRegistry.json"}
	_, text := l.captured(l.uefs(args...), 0)
	if got := bytes.Count(text, []byte(`"class": `)); got != assets {
		check(fmt.Errorf("the JSON has %d assets, and the registry %d", got, assets))
	}
	printed := l.scratch("registry.json")
	check(os.WriteFile(printed, text, 0o644))
	defer os.Remove(printed)

	var converting, reprinting timing
	contenders := []func(){func() { converting.add(timed(l.uefs(args...))) }}
	lacking := l.lacks("jq", "--version")
	if lacking == "" {
		contenders = append(contenders, func() { reprinting.add(timed(l.command("jq", ".", printed))) })
	}
	l.interleave(2, contenders...)
	return []report.Row{unless(lacking, compare("A registry of 500,000 assets to JSON", converting, "`jq .`", reprinting, report.Within(1)))}
}
