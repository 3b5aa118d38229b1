package container_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/container"
	"github.com/uefs/uefs/internal/synth/pack"
)

const (
	guidA = "AAAAAAAA000000010000000200000003"
	guidB = "BBBBBBBB000000010000000200000003"
	guidC = "CCCCCCCC000000010000000200000003"
)

func TestEverySpellingOpensTheSameTree(t *testing.T) {
	path := writeStore(t, pack.IoStore{Key: keyA}, sampleFiles()...)
	for _, key := range []string{"0x" + strings.ToUpper(hexOf(keyA)), hexOf(keyA), base64.StdEncoding.EncodeToString(keyA), string(keyA), guidB + ":" + hexOf(keyA)} {
		wantFiles(t, mustOpen(t, path, key), sampleFiles())
	}
}

func TestKeysAreMatchedByTryingThem(t *testing.T) {
	paths := []string{
		writeStore(t, pack.IoStore{Key: keyA, KeyGUID: guidA}, sampleFiles()...),
		writeStore(t, pack.IoStore{Key: keyC, KeyGUID: guidC}, sampleFiles()...),
		writePak(t, pack.Pak{Key: keyB, KeyGUID: guidB}, sampleFiles()...),
	}
	keys := []string{hexOf(keyB)}
	for seed := range byte(8) {
		keys = append(keys, hexOf(noise(100+seed, 32)))
	}
	results, warnings := openAll(t, paths, append(keys, hexOf(keyA))...)
	for _, i := range []int{0, 2} {
		must(t, results[i].Err)
		wantFiles(t, results[i].Container, sampleFiles())
	}
	wantError(t, results[1].Err, container.ErrWrongKey, paths[1], guidC, "all 10 keys")
	if info := results[1].Info; !info.NeedsKey || info.KeyGUID != guidC || info.Chunks != len(sampleFiles()) || len(warnings) > 0 {
		t.Errorf("%+v, warnings %q", info, warnings)
	}
}

func TestAWrongKeyIsToldFromNoKeyAndNeverEchoed(t *testing.T) {
	for name, path := range map[string]string{
		"index":    writeStore(t, pack.IoStore{Key: keyA}, sampleFiles()...),
		"no index": writeStore(t, pack.IoStore{Key: keyA, NoIndex: true}, sampleFiles()...),
		"CTR":      writeStore(t, pack.IoStore{Version: 10, Key: keyA, CTR: true}, sampleFiles()...),
		"pak":      writePak(t, pack.Pak{Key: keyA}, sampleFiles()...),
		"frozen":   writePak(t, pack.Pak{Version: 9, Frozen: true, Key: keyA}, sampleFiles()...),
	} {
		r, _ := open(t, path)
		wantError(t, r.Err, container.ErrNoKey, path, "no key was given", "--key")
		r, _ = open(t, path, hexOf(keyB))
		wantError(t, r.Err, container.ErrWrongKey, path, "key given is wrong", "--key")
		if strings.Contains(strings.ToLower(r.Err.Error()), hexOf(keyB)[:8]) {
			t.Errorf("%s: the key is echoed", name)
		}
	}
	keys := keysOf(t, string(keyA))
	if printed := fmt.Sprintf("%v %+v %#v", keys, *keys, keys); printed != "1 keys 1 keys 1 keys" {
		t.Errorf("keys print as %q", printed)
	}
}

// With nothing but data to test them on, no method may let a wrong key through.
func TestOneRightKeyAmongHundreds(t *testing.T) {
	var keys []string
	for i := range 300 {
		keys = append(keys, fmt.Sprintf("%064x", i))
	}
	keys = append(keys, hexOf(keyA))
	files := append(sampleFiles()[1:], pack.File{Path: "Tiny", Data: []byte{7}})
	for _, method := range []string{"", "Oodle", "LZ4", "Zlib", "Zstd"} {
		wantFiles(t, mustOpen(t, writePak(t, pack.Pak{Key: keyA, PlainIndex: true, Method: method}, files...), keys...), files)
		c := mustOpen(t, writeStore(t, pack.IoStore{Key: keyA, NoIndex: true, Method: method}, files...), keys...)
		wantContent(t, c, 2, files[2].Data)
	}
}

func TestEncryptedFlagOverPlainData(t *testing.T) {
	pak := writePak(t, pack.Pak{}, sampleFiles()...)
	edit(t, pak, func(data []byte) []byte { data[len(data)-205] = 1; return data })
	for _, path := range []string{pak, writeStore(t, pack.IoStore{Flags: 0x02, Method: "Zlib"}, sampleFiles()...)} {
		for _, keys := range [][]string{nil, {hexOf(keyA)}} {
			r, warnings := open(t, path, keys...)
			must(t, r.Err)
			wantFiles(t, r.Container, sampleFiles())
			if len(warnings) != 1 || !strings.Contains(warnings[0], path+": marked as encrypted, but it is not") {
				t.Errorf("warnings %q", warnings)
			}
		}
	}
}

func TestAPakThatCannotTestItsKey(t *testing.T) {
	files := []pack.File{{Path: "Random.bin", Data: noise(9, 500)}}
	path := writePak(t, pack.Pak{Key: keyA, KeyGUID: guidA, PlainIndex: true}, files...)
	sibling := writeStore(t, pack.IoStore{Key: keyA, KeyGUID: guidA}, files...)

	results, warnings := openAll(t, []string{path, sibling}, hexOf(keyB), hexOf(keyA))
	wantContent(t, results[0].Container, 0, files[0].Data)
	if len(warnings) > 0 {
		t.Errorf("a key that a sibling proves gives %q", warnings)
	}

	for _, keys := range [][]string{{hexOf(keyA)}, {hexOf(keyB), guidA + ":" + hexOf(keyA)}} {
		r, warnings := open(t, path, keys...)
		wantFiles(t, r.Container, files)
		checked, _ := r.Container.Stream(0, new(strings.Builder))
		if _, vouched := r.Container.Digest(0); checked || vouched || len(warnings) != 1 || !strings.Contains(warnings[0], "nothing in it can test a key") {
			t.Errorf("an unproven key: checked %v, vouched for %v, warnings %q", checked, vouched, warnings)
		}
	}

	r, _ := open(t, path, hexOf(keyB), hexOf(keyA))
	_, err := readFile(r.Container, 0)
	wantError(t, err, container.ErrWrongKey, path, "which of 2 keys", guidA+":KEY")
}

// The index cache must not carry what was learnt with one key over to another.
func TestStampFollowsTheKeyOfTheData(t *testing.T) {
	path := writePak(t, pack.Pak{Key: keyA, PlainIndex: true}, pack.File{Path: "Random.bin", Data: noise(9, 500)})
	stamp := func(keys ...string) string {
		r, _ := open(t, path, keys...)
		return r.Container.Stamp()
	}
	none, a, b := stamp(), stamp(hexOf(keyA)), stamp(hexOf(keyB))
	if none == a || a == b || a != stamp(string(keyA)) {
		t.Errorf("stamps %q, %q and %q", none, a, b)
	}
}

func TestKeyFileErrorsNameTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keys.txt")
	var keys container.Keys
	must(t, os.WriteFile(path, []byte(guidA), 0o600))
	if err := keys.AddFile(path); err == nil || !strings.HasPrefix(err.Error(), path) {
		t.Errorf("got %v", err)
	}
	must(t, os.WriteFile(path, fmt.Appendf(nil, "%x\n%X\n%x\n", keyA, keyA, keyB), 0o600))
	if must(t, keys.AddFile(path)); keys.Len() != 2 {
		t.Errorf("%d distinct keys", keys.Len())
	}
}
