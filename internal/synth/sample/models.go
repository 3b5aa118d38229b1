package main

import "github.com/uefs/uefs/internal/synth/assets"

func modelPackages() []assets.Package { return nil }
