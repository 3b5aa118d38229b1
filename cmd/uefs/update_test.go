//go:build linux

package main

import (
	"bytes"
	"errors"
	"os"
	"syscall"
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func TestUpdateUnderAMountGivesOldBytesOrAnError(t *testing.T) {
	const blocks = 64
	old, updated := noise(1, blocks<<16), noise(2, blocks<<16)
	for name, update := range map[string]func(data, newData string) error{
		"rewritten": func(data, newData string) error {
			file, err := os.OpenFile(data, os.O_WRONLY, 0)
			if err != nil {
				return err
			}
			_, err = file.WriteString(readFile(t, newData))
			return errors.Join(err, file.Close())
		},
		"cut":      func(data, _ string) error { return os.Truncate(data, blocks<<15) },
		"replaced": func(data, newData string) error { return os.Rename(newData, data) },
		"removed":  func(data, _ string) error { return os.Remove(data) },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.ioStore("next/a.utoc", pack.IoStore{}, pack.File{Path: "G/big.bin", Data: updated})
			u.ioStore("Paks/a.utoc", pack.IoStore{}, pack.File{Path: "G/big.bin", Data: old})
			u.ioStore("Paks/b.utoc", pack.IoStore{}, text("G/other.txt", "untouched"))
			dir := u.mount("Paks")
			file, err := os.Open(dir + "/G/big.bin")
			must(t, err)
			defer file.Close()
			got := make([]byte, 1<<16)
			_, err = file.ReadAt(got[:1], 0)
			must(t, err)
			equal(t, "remount, before", statusOf(t, dir).Remount, false)

			must(t, update(u.path("Paks/a.ucas"), u.path("next/a.ucas")))
			for block := range blocks {
				_, err := file.ReadAt(got, int64(block)<<16)
				if !errors.Is(err, syscall.EIO) && (err != nil || !bytes.Equal(got, old[block<<16:][:1<<16])) {
					t.Fatalf("block %d is neither old nor EIO: %v", block, err)
				}
			}
			equal(t, "another container", readFile(t, dir+"/G/other.txt"), "untouched")
			status := statusOf(t, dir)
			equal(t, "remount", status.Remount, true)
			contains(t, status.Warnings[0], "a.ucas", "remount")
			contains(t, u.log(), "a.ucas", "remount")
		})
	}
}
