//go:build linux || darwin

package fsnode

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/hanwen/go-fuse/v2/fuse"

	"github.com/uefs/uefs/internal/tree"
)

func (f *fileSystem) Read(interrupt <-chan struct{}, in *fuse.ReadIn, reply []byte) (fuse.ReadResult, fuse.Status) {
	node, snapshot := f.aliases.resolve(in.NodeId)
	f.pusher.reading.Add(1)
	defer f.pusher.reading.Add(-1)
	result, err := f.read(interrupt, in, node, snapshot, reply[:min(len(reply), int(in.Size))])
	if err != nil {
		return nil, f.fail(node, err)
	}
	if in.Offset == 0 && snapshot == nil && !node.IsGenerated() {
		f.pusher.notice(in.Pid, node)
	}
	f.options.Counters.Reads.Add(1)
	f.options.Counters.BytesRead.Add(int64(result.Size()))
	return result, fuse.OK
}

func (f *fileSystem) read(interrupt <-chan struct{}, in *fuse.ReadIn, node tree.Node, snapshot *tree.Content, reply []byte) (fuse.ReadResult, error) {
	off := int64(in.Offset)
	var n int
	var err error
	switch {
	case snapshot != nil:
		n, err = snapshot.Data.ReadAt(reply, off)
	case node.IsGenerated():
		ctx, release := untilCallerDies(interrupt, in.Pid)
		defer release()
		n, err = f.tree.ReadAt(ctx, node, reply, off)
	default:
		if loan, err := f.tree.Lend(node, off, len(reply)); loan != nil || err != nil {
			return lentResult{loan}, err
		}
		n, err = f.tree.ReadAt(context.Background(), node, reply, off)
	}
	// The kernel takes a short read for the end of the file, so none may follow an error.
	if err != nil && !f.endsAt(node, snapshot, off+int64(n), err) {
		return nil, err
	}
	return fuse.ReadResultData(reply[:n]), nil
}

func (f *fileSystem) endsAt(node tree.Node, snapshot *tree.Content, reached int64, err error) bool {
	if !errors.Is(err, io.EOF) {
		return false
	}
	attr, known := f.tree.KnownStat(node)
	return snapshot != nil || known && reached >= attr.Size
}

// A lentResult is a reply that go-fuse writes straight from a loan's parts.
type lentResult struct{ loan tree.Loan }

func (r lentResult) Slices() ([][]byte, fuse.Status) { return r.loan.Parts(), fuse.OK }

func (r lentResult) Bytes([]byte) ([]byte, fuse.Status) {
	return bytes.Join(r.loan.Parts(), nil), fuse.OK
}

func (r lentResult) Size() (size int) {
	for _, part := range r.loan.Parts() {
		size += len(part)
	}
	return size
}

func (r lentResult) Done() { r.loan.Return() }
