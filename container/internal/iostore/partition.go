package iostore

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
	"github.com/uefs/uefs/internal/diskfile"
)

// A partition is one data file, and the reason why it cannot be read, if any.
type partition struct {
	file   *diskfile.File
	err    error
	needed int64 // where its last block ends
}

// locate splits an offset of the block table.
func (a *Archive) locate(offset int64) (part, within int64) {
	size := a.header.partitionSize
	if size == 0 || offset < size {
		return 0, offset
	}
	return offset / size, offset % size
}

// openPartitions stamps the data files that blocks refer to. The
// header's count is not relied on, as mod tools leave it at 0 or 1.
func (a *Archive) openPartitions() {
	a.complete = true
	for number := range a.header.blocks {
		e := a.blockEntry(number)
		a.summary.StoredSize += int64(e.stored)
		part, within := a.locate(e.offset)
		if part >= fault.MaxPartitions {
			a.complete = false
			continue
		}
		for int64(len(a.partitions)) <= part {
			a.partitions = append(a.partitions, partition{})
		}
		a.partitions[part].needed = max(a.partitions[part].needed, within+int64(e.stored))
	}
	a.summary.Partitions = max(len(a.partitions), int(a.header.partitions))

	data := newDataFiles(a.toc.Name())
	for i := range a.partitions {
		p := &a.partitions[i]
		p.file, p.err = a.openData(data, i)
		a.complete = a.complete && p.err == nil && block.Up16(p.needed) <= p.file.Size()
	}
}

// isOnDisk reports whether a block can be fetched and decrypted.
func (a *Archive) isOnDisk(number int64) bool {
	b, err := a.Block(0, number)
	return err == nil && b.Offset+b.Cipher.Padded(int64(b.Stored)) <= b.File.Size()
}

func (a *Archive) openData(data *dataFiles, number int) (*diskfile.File, error) {
	file, err := data.open(number)
	if errors.Is(err, fs.ErrNotExist) {
		remedy := "put it beside the .utoc, or verify the game's files"
		if a.header.flags&flagOnDemand != 0 {
			remedy = "the game downloads this container on demand"
		}
		return nil, fault.In(data.path(number), fault.New(fault.ErrDamaged, "this data file is missing; %s", remedy))
	}
	if err != nil {
		return nil, err
	}
	// An error of the disk is not kept, as it may pass.
	if err := block.CheckNotPointer(file); errors.Is(err, fault.ErrDamaged) {
		return file, err
	}
	return file, nil
}

// Files implements format.Archive.
func (a *Archive) Files() diskfile.Set {
	files := diskfile.Set{a.toc}
	for _, p := range a.partitions {
		if p.file != nil {
			files = append(files, p.file)
		}
	}
	return files
}

// Warnings implements format.Archive. It names the first data file that is
// missing or short, as a download that stopped early can lack dozens.
func (a *Archive) Warnings() []error {
	var problems []error
	for _, p := range a.partitions {
		err := p.err
		if err == nil {
			err = block.CheckRange(p.file, 0, p.needed)
		}
		if err != nil && p.needed > 0 {
			problems = append(problems, err)
		}
	}
	if len(problems) > 1 {
		return []error{fmt.Errorf("%w (%d of its container's data files are incomplete)", problems[0], len(problems))}
	}
	return problems
}
