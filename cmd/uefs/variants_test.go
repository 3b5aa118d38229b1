//go:build linux

package main

import (
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

// A mount checks no hash, so it alone would serve shifted bytes in silence.
func TestAMountOfAGamesOwnPakHasTheRightBytes(t *testing.T) {
	u := newUser(t)
	mounted := func(name string) map[string]string {
		return contents(t, u.mount(fixture.Path(t, "field/pak-variants/"+name+".pak"))+"/Game")
	}
	want := mounted("control")
	equal(t, "the stored file", want["Config/Plain.ini"], "[Section]\nKey=0123456789abcdef\n")
	for _, name := range []string{"visions-of-mana", "wukong", "ark-ascended-footer"} {
		equal(t, name, mounted(name), want)
	}
}
