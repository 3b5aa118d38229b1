package pack

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

func TestIDsAreThoseOfTheEngine(t *testing.T) {
	const folder = "../../../CUE4ParseFixtures/Content/Fixtures/"
	want := ChunkID{ID: 0x2f5dfd2587d63a0c, Type: 1}
	if got := (IoStore{}).chunkOf(folder + "DataTables/DT_AllProperties.uasset"); got != want {
		t.Errorf("got %x, want %x", got, want)
	}
	if got := pathHash("test.txt", 0x205c5a7d); got != 0x505f79362ba172ea {
		t.Errorf("the path hash is %x", got)
	}
}

// The writer is held to the engine's own bytes, and not only to our reader.
func TestPlainPaksAreThoseOfUnrealPak(t *testing.T) {
	var files []File
	for _, name := range []string{"directory/nested.txt", "test.png", "test.txt", "zeros.bin"} {
		files = append(files, File{Path: name, Data: fixture.Read(t, "pak-versions/source/"+name)})
	}
	for name, p := range map[string]Pak{"5": {Version: 5}, "7": {Version: 7}, "8a": {Version: 8, UE422: true}, "8b": {Version: 8}, "9": {Version: 9}} {
		p.MountPoint = "../mount/point/root/"
		path := filepath.Join(t.TempDir(), "ours.pak")
		if err := p.Write(path, files...); err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, fixture.Read(t, "pak-versions/packs/pack_v"+name+".pak")) {
			t.Errorf("version %s differs: %v", name, err)
		}
	}
}

func TestImpossibleRequestsAreRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Test")
	for name, err := range map[string]error{
		"short key":      IoStore{Key: []byte("short")}.Write(path),
		"early CTR":      IoStore{CTR: true}.Write(path),
		"bad GUID":       Pak{KeyGUID: "guid"}.Write(path),
		"unnamed method": Pak{Version: 7, Method: "LZ4"}.Write(path),
		"early delete":   Pak{Version: 5}.Write(path, File{Path: "a", Deleted: true}),
		"short block":    IoStore{}.Write(path, File{Blocks: []Block{{Data: []byte{1}}}, Data: []byte{2}}),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
