package fault

// Limits on one container, each far above any known game. Counts need none of
// their own beyond MaxFiles: every record must fit in the bytes that hold it.
const (
	MaxFiles      = 1 << 24
	MaxIndexSize  = 1 << 30 // bytes of one table or index
	MaxBlockSize  = 64 << 20
	MaxFileSize   = 128 << 30
	MaxPartitions = 4096
	MaxMethods    = 255
	MaxPathLength = 32 << 10 // bytes of one name, or of one folder's whole path

	// Records may share text and data, so a small container could unfold without
	// end. Past a free allowance, what it unfolds to must be in proportion.
	freeContent      = 64 << 30
	maxContentGrowth = 1 << 15
	freePathText     = 16 << 20
	maxPathGrowth    = 32
)

// CheckContent refuses files that total too much for the bytes on disk.
func CheckContent(total, onDisk int64) error {
	if total > freeContent && total/maxContentGrowth > onDisk {
		return Exceeds("the total size of its files", total, max(freeContent, onDisk*maxContentGrowth))
	}
	return nil
}

// PathBudget counts the bytes of path text that an index has unfolded to.
type PathBudget struct{ spent, limit int64 }

// NewPathBudget returns the budget of an index of the given size.
func NewPathBudget(indexSize int) PathBudget {
	return PathBudget{limit: freePathText + maxPathGrowth*int64(indexSize)}
}

// Spend accounts for one name or folder path.
func (b *PathBudget) Spend(length int) error {
	if length > MaxPathLength {
		return Exceeds("the length of a path", int64(length), MaxPathLength)
	}
	b.spent += int64(length)
	if b.spent > b.limit {
		return Exceeds("the total length of its paths", b.spent, b.limit)
	}
	return nil
}
