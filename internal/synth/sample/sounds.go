package main

import "github.com/uefs/uefs/internal/synth/assets"

func soundPackages() []assets.Package { return nil }
