package diskfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"

	"github.com/uefs/uefs/internal/tree"
)

// openOld does without t.TempDir, whose removal fails under Wine 8.
func openOld(t *testing.T) *File {
	path := filepath.Join(os.TempDir(), t.Name())
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	file, err := Open(path)
	must(t, err)
	t.Cleanup(func() {
		must(t, file.Close())
		_ = os.Remove(path) // a test may have
	})
	return file
}

func TestStoreCanMoveAndDeleteAFileThatIsBeingRead(t *testing.T) {
	file := openOld(t)
	_, err := processPool.acquire(file)
	must(t, err)
	defer processPool.release(file, false)
	must(t, os.WriteFile(file.path, []byte("new"), 0o666))
	must(t, os.Rename(file.path, file.path+".old"))
	must(t, os.Remove(file.path+".old"))
}

func TestStoreGetsAnIdleFileToItself(t *testing.T) {
	file := openOld(t)
	_, err := file.ReadAt(make([]byte, 3), 0)
	must(t, err)
	name, err := windows.UTF16PtrFromString(file.path)
	must(t, err)
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		const shareNothing = 0
		handle, err := windows.CreateFile(name, windows.GENERIC_WRITE, shareNothing, nil, windows.TRUNCATE_EXISTING, 0, 0)
		if err == nil {
			must(t, windows.CloseHandle(handle))
			break
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
	if _, err := file.ReadAt(make([]byte, 3), 0); !errors.Is(err, tree.ErrChanged) {
		t.Errorf("after the update, a read gives %v", err)
	}
}
