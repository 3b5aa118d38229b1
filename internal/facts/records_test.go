package facts

import "testing"

func TestRecordsLastForTheSameNumberOfFiles(t *testing.T) {
	dir := t.TempDir()
	open := func(files int) (*Cache, *Records) {
		c := &Cache{dir: dir}
		return c, c.Entry("stamp").Records("name", "", files)
	}
	c, records := open(3)
	records.Set(1, []byte("one"))
	c.Save(always)
	if _, again := open(3); len(again.At(0)) != 0 || string(again.At(1)) != "one" || len(again.At(2)) != 0 {
		t.Errorf("read back %q", again.records)
	}
	for _, files := range []int{2, 4} {
		if _, other := open(files); len(other.At(1)) != 0 {
			t.Errorf("a section of 3 files was read as one of %d", files)
		}
	}
}
