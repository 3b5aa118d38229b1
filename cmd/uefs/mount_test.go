//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"

	"github.com/uefs/uefs/internal/fixture"
	"github.com/uefs/uefs/internal/synth/pack"
)

func TestMountMatchesEngineListings(t *testing.T) {
	for _, cook := range []string{"Tagged", "Unversioned"} {
		for _, variant := range []string{"Uncompressed", "Zlib", "Oodle", "OodleEncrypted", "OodlePartitioned"} {
			t.Run(cook+"/"+variant, func(t *testing.T) {
				dir := newUser(t).mount("--key", fixture.Key(t, "ue5.8"), fixture.Path(t, "ue5.8/IoStore/"+cook+"/"+variant))
				matchesListing(t, dir, "ue5.8/expected/iostore-"+strings.ToLower(cook)+".sha256")
			})
		}
	}
}

// tokens gives a document's values and keys in order, without its white space.
func tokens(t *testing.T, document string) (all []json.Token) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(document)); ; {
		token, err := decoder.Token()
		if err != nil {
			return all
		}
		all = append(all, token)
	}
}

func TestMountShowsTablesAsJSON(t *testing.T) {
	u := newUser(t)
	dir := u.mount(mk1(t)...)
	matchesListing(t, dir, "mk1-shaped/expected/files.sha256")
	inventory := filepath.Join(dir, mk1Inventory)
	var want []string
	for _, table := range []string{"SubZero_Fatalities.json", "SubZero_Gear.json", "SubZero_Skins.json"} {
		want = append(want, filepath.Join(inventory, table))
		equal(t, table, tokens(t, readFile(t, filepath.Join(inventory, table))), tokens(t, string(fixture.Read(t, "mk1-shaped/expected/"+table))))
	}
	got, _ := filepath.Glob(inventory + "/*.json")
	equal(t, "tables", got, want)
	u.needs("jq")
	u.shell(`jq .RowStruct.SubZero_Gear002.BuyPriceDefinition.PricePerItem "$1"`, inventory+"/SubZero_Gear.json").prints("160")
	u.shell(`cd "$1"; grep -rl --include='*.json' "Hairline Fracture" .`, dir).prints("./" + mk1Inventory + "SubZero_Fatalities.json")
}

func TestMountFindsTablesWithNoGlobalContainer(t *testing.T) {
	u := newUser(t)
	dir := u.mount(fixture.Path(t, "wild/ue4.27-iostore-tables"))
	u.shell(`find "$1" -name '*.json' -printf '%f\n' | sort`, dir).prints("DT_BattleBP.json", "DT_CriticalLS.json", "DT_SpeedRacer.json")
	table := parseJSON[map[string]map[string]json.RawMessage](t, readFile(t, dir+"/P3R/Content/Mods/MultipleWeapons/DT_BattleBP.json"))
	equal(t, "rows", len(table["RowStruct"]), 8)
}

func TestMountBehavesAsAFilesystem(t *testing.T) {
	dir := newUser(t).mount(mk1(t, "--csv", "--exports")...)
	must(t, fstest.TestFS(os.DirFS(dir), mk1Inventory+"SubZero_Gear.json", mk1Inventory+"SubZero_Gear.csv", mk1Inventory+"SubZero_Settings.ubulk"))
	for _, flag := range []int{os.O_WRONLY, os.O_RDWR | os.O_CREATE} {
		if _, err := os.OpenFile(filepath.Join(dir, mk1Inventory, "SubZero_Gear.json"), flag, 0o666); !errors.Is(err, syscall.EROFS) {
			t.Errorf("opening for writing: %v, want EROFS", err)
		}
	}
}

func TestSecondRsyncCopiesNothingEvenAfterARemount(t *testing.T) {
	u := newUser(t)
	u.needs("rsync")
	const identities = `cd "$1"; find . -printf '%p %i %s %T@\n' | sort`
	first := u.mount(mk1(t)...)
	u.shell(`rsync -a "$1/" copy/`, first).exits(0)
	t.Cleanup(func() { u.shell("chmod -R u+w copy") })
	equal(t, "the copy", contents(t, u.path("copy")), contents(t, first))
	for _, dir := range []string{first, u.mount(mk1(t)...), u.mount(mk1(t, "--no-cache")...)} {
		u.shell(`rsync -ai "$1/" copy/`, dir).exits(0).prints()
		equal(t, "inodes, sizes and times", u.shell(identities, dir).stdout, u.shell(identities, first).stdout)
	}
}

func TestMappedFilesMatchReadOnes(t *testing.T) {
	u := newUser(t)
	dir := u.mount(mk1(t)...)
	for _, name := range []string{"SubZero_Skins.json", "SubZero_Settings.ubulk"} {
		file, err := os.Open(filepath.Join(dir, mk1Inventory, name))
		must(t, err)
		info, err := file.Stat()
		must(t, err)
		mapped, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
		must(t, err)
		if string(mapped) != u.onMK1("cat", mk1Inventory+name).exits(0).stdout {
			t.Errorf("%s differs when mapped", name)
		}
		must(t, errors.Join(unix.Munmap(mapped), file.Close()))
	}
}

func TestLookupIgnoresCaseAndMovesNoFolder(t *testing.T) {
	u := newUser(t)
	dir := u.mount(mk1(t)...)
	path := mk1Inventory + "SubZero_Gear.json"
	equal(t, "content", readFile(t, dir+"/"+strings.ToUpper(path)), readFile(t, dir+"/"+path))
	u.shell(`cd "$1/MK12/Content"; ls "$1/mk12/content/disk" >/dev/null; /bin/pwd -P; stat -c %i . "$1/mk12/CONTENT" | uniq | wc -l`, dir).
		prints(dir+"/MK12/Content", "1")
}

func TestHiddenFolderShowsEachContainer(t *testing.T) {
	u := newUser(t)
	dir := u.mount(mk1(t)...)
	const paks = "MK12/Content/Paks/"
	u.shell(`ls -A "$1"`, dir).prints("MK12")
	contains(t, readFile(t, dir+"/.uefs/containers/"+paks+"pakchunk0-WindowsNoEditor.utoc/"+mk1Inventory+"SubZero_Gear.json"), `"PricePerItem": 200`)
	chunks, err := os.ReadDir(dir + "/.uefs/containers/" + paks + "global.utoc/chunks")
	if err != nil || len(chunks) != 3 {
		t.Errorf("global chunks: %v, %v; want 3", chunks, err)
	}
	for name, want := range map[string]string{"SubZero_Gear.json": "_0_P.utoc", "SubZero_Skins.uasset": ".utoc"} {
		value := make([]byte, 256)
		n, err := unix.Getxattr(filepath.Join(dir, mk1Inventory, name), "user.uefs.container", value)
		must(t, err)
		equal(t, name, string(value[:n]), paks+"pakchunk0-WindowsNoEditor"+want)
	}
	before := statusOf(t, dir)
	readFile(t, filepath.Join(dir, mk1Inventory, "SubZero_Settings.ubulk"))
	if after := statusOf(t, dir); after.Counters.BytesRead < before.Counters.BytesRead+4<<16 || len(after.Containers) != 5 {
		t.Errorf("status went from %+v to %+v", before, after)
	}
}

func TestMountingReadsNoFileData(t *testing.T) {
	u := newUser(t)
	toc := u.ioStore("a.utoc", pack.IoStore{}, pack.File{Path: "G/Content/Big.uasset", Data: noise(1, 16<<20)})
	dir := u.mount(toc)
	read := parseJSON[int](t, u.shell(`awk '/^rchar/ {print $2}' /proc/$(awk -F'[:,] *' '/"pid"/ {print $2}' "$1/.uefs/status.json")/io`, dir).stdout)
	if read > 1<<20 {
		t.Errorf("the daemon read %d bytes to mount", read)
	}
}

func TestBadBlockFailsOnlyItsOwnReads(t *testing.T) {
	u := newUser(t)
	big := noise(1, 40<<16)
	toc := u.ioStore("a.utoc", pack.IoStore{Method: "Zlib"}, pack.File{Path: "G/big.bin", Data: big}, text("G/small.txt", "fine"))
	data := u.path("a.ucas")
	damage(t, data, len(readFile(t, data))/2, 64)
	dir := u.mount(toc)
	file, err := os.Open(dir + "/G/big.bin")
	must(t, err)
	defer file.Close()
	var failed []int
	for block, got := 0, make([]byte, 1<<16); block < 40; block++ {
		if _, err := file.ReadAt(got, int64(block)<<16); errors.Is(err, syscall.EIO) {
			failed = append(failed, block)
		} else if err != nil || !bytes.Equal(got, big[block<<16:][:1<<16]) {
			t.Errorf("block %d is wrong: %v", block, err)
		}
	}
	if len(failed) == 0 || len(failed) > 2 {
		t.Errorf("blocks %v failed, want only the damaged one or two", failed)
	}
	equal(t, "another file", readFile(t, dir+"/G/small.txt"), "fine")
	contains(t, u.log(), "G/big.bin", "a.ucas")
}

func TestSmallFilesReadInOrderNeedFewRequests(t *testing.T) {
	u := newUser(t)
	files := make([]pack.File, 400)
	for i := range files {
		files[i] = pack.File{Path: fmt.Sprintf("G/%03d", i), Data: noise(uint64(i), 1+i*2731%9000)}
	}
	toc := u.ioStore("a.utoc", pack.IoStore{Method: "Zlib"}, files...)
	damage(t, u.path("a.ucas"), len(readFile(t, u.path("a.ucas")))/2, 64)
	dir := u.mount(toc)
	read := u.shell(`cat "$1"/G/*`, dir).exits(1)
	var want []byte
	failed := 0
	for _, file := range files {
		if strings.Contains(read.stderr, file.Path+": Input/output error") {
			failed++
		} else {
			want = append(want, file.Data...)
		}
	}
	if failed == 0 || failed > 2 || read.stdout != string(want) {
		t.Errorf("%d files failed, want the damaged one or two; the others are right: %v", failed, read.stdout == string(want))
	}
	if reads := statusOf(t, dir).Counters.Reads; reads > int64(len(files)/2) {
		t.Errorf("%d files took %d requests", len(files), reads)
	}
}

func TestMountListsAGameWhoseDataIsMissing(t *testing.T) {
	u := newUser(t)
	dir := u.mount(fixture.Path(t, "wild/ue5.2-index-only"))
	var files []string
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	equal(t, "files", len(files), 337)
	if _, err := os.ReadFile(files[0]); !errors.Is(err, syscall.EIO) {
		t.Errorf("reading: %v, want EIO", err)
	}
	contains(t, u.log(), ".ucas")
}
