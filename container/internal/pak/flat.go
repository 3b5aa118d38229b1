package pak

import (
	"encoding/binary"

	"github.com/uefs/uefs/container/internal/format"
)

const flatMagic = "QDFP"

// walkFlat reads the directory index that version 13 adds: parallel arrays, and
// folder paths that each keep the start of the one before.
func walkFlat(index []byte, visit visitor) error {
	c := format.NewCursor(index[len(flatMagic):])
	count := func() int64 { return int64(c.U32()) }
	folders, files, restart, folderBytes, nameBytes, hashes := count(), count(), count(), count(), count(), count()
	count() // spare
	if restart == 0 && folders > 0 {
		return errIndexCut
	}
	// Two tables for searching come first.
	c.Items(hashes, pathHashRecordSize)
	c.Items((folders+max(restart, 1)-1)/max(restart, 1)+1, 4)
	firstFiles := numbers(c.Items(folders+1, 4))
	nameStarts := numbers(c.Items(files+1, 4))
	locations := numbers(c.Items(files, 4))
	folderText := format.NewCursor(c.Items(folderBytes, 1))
	names := c.Items(nameBytes, 1)
	if c.Err() != nil {
		return errIndexCut
	}
	var folder []byte
	for i := range folders {
		kept, added := int64(folderText.U32()), folderText.Array(1)
		first, end := firstFiles.at(i), firstFiles.at(i+1)
		if folderText.Err() != nil || kept > int64(len(folder)) || first < 0 || first > end || end > files {
			return errIndexCut
		}
		folder = append(folder[:kept], added...)
		for file := first; file < end; file++ {
			from, to := nameStarts.at(file), nameStarts.at(file+1)
			if from < 0 || from > to || to > nameBytes {
				return errIndexCut
			}
			if err := visit(folder, names[from:to], locations.at(file)); err != nil {
				return err
			}
		}
	}
	return nil
}

// numbers is an array of signed 32-bit integers, as stored.
type numbers []byte

func (n numbers) at(i int64) int64 { return int64(int32(binary.LittleEndian.Uint32(n[4*i:]))) }
