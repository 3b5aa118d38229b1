//go:build (windows && !cgo) || (linux && cgo && libfuse)

package winfsp

import "github.com/winfsp/cgofuse/fuse"

// readOnly refuses every change, since cgofuse cannot mark a volume as read-only.
// Windows reports the refusal as a disk that is write-protected.
type readOnly struct{ fuse.FileSystemBase }

const refused = -fuse.EROFS

func (*readOnly) Chflags(string, uint32) int                    { return refused }
func (*readOnly) Chmod(string, uint32) int                      { return refused }
func (*readOnly) Chown(string, uint32, uint32) int              { return refused }
func (*readOnly) CreateEx(string, uint32, *fuse.FileInfo_t) int { return refused }
func (*readOnly) Link(string, string) int                       { return refused }
func (*readOnly) Mkdir(string, uint32) int                      { return refused }
func (*readOnly) Mknod(string, uint32, uint64) int              { return refused }
func (*readOnly) Removexattr(string, string) int                { return refused }
func (*readOnly) Rename(string, string) int                     { return refused }
func (*readOnly) Rmdir(string) int                              { return refused }
func (*readOnly) Setchgtime(string, fuse.Timespec) int          { return refused }
func (*readOnly) Setcrtime(string, fuse.Timespec) int           { return refused }
func (*readOnly) Setxattr(string, string, []byte, int) int      { return refused }
func (*readOnly) Symlink(string, string) int                    { return refused }
func (*readOnly) Truncate(string, int64, uint64) int            { return refused }
func (*readOnly) Unlink(string) int                             { return refused }
func (*readOnly) Utimens(string, []fuse.Timespec) int           { return refused }
func (*readOnly) Write(string, []byte, int64, uint64) int       { return refused }
