package fsnode

import (
	"fmt"
	"hash/crc32"
	"net"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// A daemon that is killed while one of its threads waits for its own mount never
// ends: that thread keeps the connection open, and nothing is left to answer it.
// Such a mount is as silent as one whose daemon is only stopped. To tell them apart
// a daemon holds a nameplate, an abstract socket that carries no data, and whose
// owner the kernel names even when that process cannot run.

func nameplateOf(dir string, mount mountRecord) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("@%s/%s/%08x", typeName, mount.device, crc32.ChecksumIEEE([]byte(dir)))}
}

// claimMount names this process as the daemon of a mount, until release.
func claimMount(dir string) (release func()) {
	nameplate, err := net.ListenUnix("unix", nameplateOf(dir, topMount(dir)))
	if err != nil { // the mount works without one
		return func() {}
	}
	go func() {
		for {
			visitor, err := nameplate.Accept()
			if err != nil {
				return
			}
			_ = visitor.Close()
		}
	}()
	return func() { _ = nameplate.Close() }
}

// ownerOf returns the process that has claimed a mount, or 0.
func ownerOf(dir string, mount mountRecord) uint32 {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0
	}
	defer unix.Close(socket)
	if unix.Connect(socket, &unix.SockaddrUnix{Name: nameplateOf(dir, mount).Name}) != nil {
		return 0
	}
	peer, err := unix.GetsockoptUcred(socket, unix.SOL_SOCKET, unix.SO_PEERCRED)
	// Any user can take the name, so only the one who mounted is believed.
	if err != nil || !strings.Contains(mount.options, fmt.Sprintf(",user_id=%d,", peer.Uid)) {
		return 0
	}
	return uint32(peer.Pid)
}

// isStuck reports whether the daemon of a uefs mount is dying, and still holds it.
func isStuck(dir string) bool {
	mount := topMount(dir)
	if !mount.isOurs() {
		return false
	}
	owner := ownerOf(dir, mount)
	return owner != 0 && (isBeingKilled(owner) || isExiting(owner))
}

func isExiting(process uint32) bool {
	const flagsField, exitingFlag = 6, 4 // the field is counted from after the name
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", process))
	afterName := strings.LastIndexByte(string(stat), ')') + 1
	fields := strings.Fields(string(stat[afterName:]))
	if len(fields) <= flagsField {
		return false
	}
	flags, _ := strconv.ParseUint(fields[flagsField], 10, 64)
	return flags&exitingFlag != 0
}

// freeIfStuck fails every request of a stuck mount, which lets its daemon and its
// readers go. It takes the kernel's control files, or else root.
func freeIfStuck(dir string) {
	// While the mount is held, its number cannot pass to another.
	held, err := unix.Open(dir, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(held)
	var root unix.Statx_t
	err = unix.Statx(held, "", unix.AT_EMPTY_PATH|unix.AT_STATX_DONT_SYNC, 0, &root)
	if err != nil || deviceAt(dir) != fmt.Sprintf("%d:%d", root.Dev_major, root.Dev_minor) || !isStuck(dir) {
		return
	}
	err = os.WriteFile(fmt.Sprintf("/sys/fs/fuse/connections/%d/abort", root.Dev_minor), []byte("1"), 0)
	if err != nil {
		_ = unix.Unmount(dir, unix.MNT_FORCE|unix.UMOUNT_NOFOLLOW) // it aborts, then finds the mount held
	}
}
