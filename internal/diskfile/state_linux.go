package diskfile

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func stateOfStat(s *syscall.Stat_t) state {
	return state{size: s.Size, modified: s.Mtim.Nano(), changed: s.Ctim.Nano(), device: s.Dev, inode: s.Ino}
}

// hasStableInodes is false where an untouched file may get a new inode number
// once the kernel has forgotten it, as on the exFAT of many external drives.
func hasStableInodes(path string) bool {
	var volume unix.Statfs_t
	if unix.Statfs(path, &volume) != nil {
		return true
	}
	switch uint32(volume.Type) {
	case unix.MSDOS_SUPER_MAGIC, unix.EXFAT_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false
	}
	return true
}
