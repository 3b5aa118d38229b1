package conflicts

import (
	"bytes"
	"context"
	"io"

	"golang.org/x/crypto/blake2b"

	"github.com/uefs/uefs/internal/tree"
)

// sameBytes reads the files only if their sizes and stored hashes leave it open.
func sameBytes(ctx context.Context, a, b tree.Stored) (bool, error) {
	if a.Size() != b.Size() {
		return false, nil
	}
	aDigest, aKnown := a.Digest()
	bDigest, bKnown := b.Digest()
	if aKnown && bKnown && aDigest == bDigest || a.Layer() == b.Layer() && a.Number() == b.Number() {
		return true, nil
	}
	aSum, err := sum(ctx, a)
	if err != nil {
		return false, err
	}
	bSum, err := sum(ctx, b)
	return bytes.Equal(aSum, bSum), err
}

// sum streams a file, which checks its stored hash: damage must not pass for a conflict.
func sum(ctx context.Context, file tree.Stored) ([]byte, error) {
	hash, _ := blake2b.New256(nil) // only a key can be wrong
	_, err := tree.Stream(file.Source(), file.Number(), untilDone{ctx, hash})
	return hash.Sum(nil), err
}

// untilDone writes until its context ends.
type untilDone struct {
	ctx context.Context
	to  io.Writer
}

func (u untilDone) Write(p []byte) (int, error) {
	if u.ctx.Err() != nil {
		return 0, context.Cause(u.ctx)
	}
	return u.to.Write(p)
}
