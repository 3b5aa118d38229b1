package container_test

import (
	"fmt"
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func TestEveryTOCVersion(t *testing.T) {
	for version := 1; version <= 10; version++ {
		variants := map[string]pack.IoStore{
			"plain":      {},
			"everything": {Method: "Zlib", Key: keyA, Signed: true, PerfectHash: true, Flags: 0x10},
			"stored ECB": {Key: keyA, OtherHash: true},
			"no index":   {Key: keyA, NoIndex: true},
		}
		if version >= 3 {
			variants["partitioned"] = pack.IoStore{Method: "LZ4", Key: keyA, PartitionSize: 3 * testBlock}
		}
		if version >= 10 {
			variants["CTR"] = pack.IoStore{Method: "Zstd", Key: keyA, CTR: true, Signed: true}
			variants["stored CTR"] = pack.IoStore{Key: keyA, CTR: true}
			variants["CTR with no index"] = pack.IoStore{Key: keyA, CTR: true, NoIndex: true}
		}
		for name, store := range variants {
			t.Run(fmt.Sprint(version, " ", name), func(t *testing.T) {
				store.Version, store.BlockSize = version, testBlock
				files := sampleFiles()
				c := mustOpen(t, writeStore(t, store, files...), hexOf(keyB), hexOf(keyA))
				for number, file := range files {
					wantContent(t, c, number, file.Data)
				}
				if version > 1 && !store.NoIndex {
					wantFiles(t, c, files)
				}
			})
		}
	}
}
