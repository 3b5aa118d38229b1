//go:build !static && (linux || darwin) && (amd64 || arm64)

package oodlelib

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

func compileFake(t *testing.T, flags ...string) string {
	t.Helper()
	if _, err := exec.LookPath("cc"); err != nil {
		fixture.Skip(t, "no C compiler")
	}
	library := filepath.Join(t.TempDir(), "libfake.so")
	args := append([]string{"-shared", "-fPIC", "-o", library, "testdata/fake.c"}, flags...)
	if output, err := exec.Command("cc", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return library
}

func TestCall(t *testing.T) {
	library := compileFake(t)
	t.Chdir(filepath.Dir(library))
	decompress, err := Load(filepath.Base(library)) // a bare name is a file here, not a search
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, src, want string }{
		{"Kraken is fuzz-safe", "\x8C\x06HAL", "IBM"},
		{"so is an unknown header", "\x00\x05HAL", "IBM"},
		{"LZNA is not", "\x8C\x05HAL", "HAL"},
		{"empty", "", ""},
	} {
		dst := make([]byte, len(c.want))
		if err := decompress(dst, []byte(c.src)); err != nil || string(dst) != c.want {
			t.Errorf("%s: got %q, %v", c.name, dst, err)
		}
	}
	for _, src := range []string{"", "\x8C\x06", "\x8C\x06HA"} {
		if decompress(make([]byte, 3), []byte(src)) == nil {
			t.Errorf("%q: a short result is no error", src)
		}
	}
}

func TestRefusals(t *testing.T) {
	for path, want := range map[string]string{
		"testdata/absent.so": "no such file",
		"testdata":           "not a file",
		"testdata/fake.c":    "must be a library for this system",
		compileFake(t, "-DOodleLZ_Decompress=other"): "has no OodleLZ_Decompress",
	} {
		_, err := Load(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
