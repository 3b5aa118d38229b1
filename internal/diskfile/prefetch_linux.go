package diskfile

import "golang.org/x/sys/unix"

// Prefetch has the system start on a range that will be read soon, and on nothing
// around it. It does not wait, and leaves any failure for the read to report.
func (f *File) Prefetch(off, size int64) {
	// The kernel cuts a longer request down to the disk's read-ahead, which is at least this.
	const step = 128 << 10
	handle, err := f.pool.acquire(f)
	if err != nil {
		return
	}
	defer f.pool.release(f, false)
	for end := min(off+size, f.Size()); off < end; off += step {
		_ = unix.Fadvise(int(handle.Fd()), off, min(step, end-off), unix.FADV_WILLNEED)
	}
}
