package diskfile

import "syscall"

func stateOfStat(s *syscall.Stat_t) state {
	return state{size: s.Size, modified: s.Mtimespec.Nano(), changed: s.Ctimespec.Nano(), device: uint64(s.Dev), inode: s.Ino}
}

func hasStableInodes(string) bool { return true }
