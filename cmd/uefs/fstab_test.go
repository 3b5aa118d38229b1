//go:build linux

package main

import (
	"encoding/hex"
	"fmt"
	"testing"

	"github.com/uefs/uefs/fsnode"
	"github.com/uefs/uefs/internal/fixture"
)

func TestFstabLine(t *testing.T) {
	u := newUser(t)
	u.needsRoot()
	u.needs("mount", "fusermount3")
	dir := u.mountPoint()
	u.installInPrivate(fmt.Sprintf("%s %s fuse.uefs defaults,keys=%s,csv,json_for=none,allow_other,nofail,x-systemd.automount 0 0\n",
		fixture.Path(t, "mk1-shaped/MK1"), dir, fixture.Path(t, "mk1-shaped/keys.txt")),
		`mount --fstab fstab "$1"
		trap 'umount "$1"' EXIT
		findmnt -no FSTYPE,OPTIONS "$1" | grep -o 'fuse.uefs\| ro,nosuid,nodev\|allow_other'
		cd "$1/$2"; echo *Gear*; cd /`, dir, mk1Inventory).
		exits(0).prints("fuse.uefs", " ro,nosuid,nodev", "allow_other", "SubZero_Gear.csv SubZero_Gear.uasset")
}

// installInPrivate runs a script beside an fstab, in a mount namespace where
// uefs is in /usr/local/bin.
func (u *user) installInPrivate(fstab, script string, args ...string) result {
	u.t.Helper()
	writeFile(u.t, u.path("fstab"), fstab)
	script = "mount --bind '" + binDir + "' /usr/local/bin\n" + script
	return u.finish(u.command("unshare", append([]string{"--mount", "bash", "-euc", script, "bash"}, args...)...))
}

func TestOptionsAsFstabPassesThem(t *testing.T) {
	u := newUser(t)
	dir := u.mountPoint()
	writeFile(t, u.path("keys.txt"), hex.EncodeToString([]byte(testKey)))
	u.uefs(u.smallGame(), dir, "-o", "rw,keys=keys.txt,dev,suid").exits(0).isQuiet()
	equal(t, "state", fsnode.Inspect(dir), fsnode.Live)
	equal(t, "content", readFile(t, dir+"/G/a.txt"), "hello")
}
