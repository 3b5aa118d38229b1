package main

import (
	"bytes"

	"github.com/uefs/uefs/internal/synth/assets"
)

func texturePackages() []assets.Package {
	pixels := bytes.Repeat([]byte{0x20, 0x90, 0xF0, 0xFF}, 128*128)
	return []assets.Package{
		assets.Asset(icons, "/Script/Engine.Texture2D", nil, pixels),
		assets.Asset(portrait, "/Script/Engine.Texture2D", nil, pixels),
	}
}
