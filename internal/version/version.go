// Package version names this build.
package version

import "runtime/debug"

// release is set by the Makefile, through the linker.
var release string

// String returns the release, or else what Go recorded of the checkout.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
