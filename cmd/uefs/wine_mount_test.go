//go:build linux && amd64

package main

import (
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/uefs/uefs/internal/synth/pack"
)

func (w wine) saysHowToGetWinFsp(t *testing.T) {
	u := w.user(t)
	u.smallGame()
	// A library in the working directory may have come with a game, and is not loaded.
	buildLibrary(t, "winfsp.c", u.path("winfsp-x64.dll"))
	for _, command := range [][]string{{"mount", "Paks", "X:"}, {"open", "Paks"}, {onDriveZ(u.path("Paks"))}} {
		u.exe(command...).exits(1).saysInOneLine("WinFsp", "winget install", "uefs extract")
	}
	contains(t, u.exe("mount", "--help").exits(0).stdout, "WinFsp - Windows File System Proxy, Copyright (C) Bill Zissimopoulos", "github.com/winfsp/winfsp")
}

func (w wine) installStandIn(t *testing.T) {
	buildLibrary(t, "winfsp.c", w.prefix+"/drive_c/WinFsp/bin/winfsp-x64.dll")
	w.user(t).registry("add", `HKLM\Software\Wow6432Node\WinFsp`, "/v", "InstallDir", "/d", `C:\WinFsp\`)
}

func (u windowsUser) registry(args ...string) {
	u.t.Helper()
	u.finish(u.command("wine", append(append([]string{"reg"}, args...), "/f")...)).exits(0)
}

// drive returns the folder that is a drive while the stand-in has it mounted.
func (u windowsUser) drive(letter string) string {
	u.t.Helper()
	link := u.prefix + "/dosdevices/" + strings.ToLower(letter) + ":"
	must(u.t, os.Symlink(u.path(letter), link))
	u.t.Cleanup(func() { must(u.t, os.Remove(link)) })
	return u.path(letter)
}

func (u windowsUser) report() string { return readFile(u.t, u.path("report")) }

// listedContents is contents without the hidden folder.
func listedContents(t *testing.T, dir string) map[string]string {
	files := contents(t, dir)
	maps.DeleteFunc(files, func(path, _ string) bool { return strings.HasPrefix(path, ".uefs/") })
	return files
}

func (w wine) mountsAndUnmounts(t *testing.T) {
	u := w.user(t)
	u.copySample()
	drive := u.drive("X")
	key := hex.EncodeToString([]byte(testKey))
	u.env = append(u.env, "uefs_key="+key)
	u.exe(append([]string{"mount", "--key", key, "Game", "x:"}, everySibling...)...).exits(0)
	equal(t, "the drive", listedContents(t, drive), contents(t, u.mount(append([]string{"Game"}, everySibling...)...)))

	report := u.report()
	contains(t, report, "key variable: unset", "arguments: X: -f", "uid=-1,gid=-1", "FileInfoTimeout=-1", "volname=Game\n",
		"FileSecurity=D:P(A;;FRFX;;;S-1-5-21-", "wants all that is offered: yes", "writes:"+strings.Repeat(" -30", 14)+"\n")
	if strings.Contains(report, "failed") || strings.Contains(report, key) {
		t.Errorf("the stand-in reports:\n%s", report)
	}
	u.exe("mount", "Game", `X:\`).exits(1).saysInOneLine("already mounted", "uefs unmount")

	log := statusOf(t, drive).Log
	u.exe("unmount", "X:").exits(0).isQuiet()
	contains(t, u.report(), "destroyed")
	equal(t, "the drive is there", exists(drive), false)
	contains(t, log, `\AppData\Local\uefs\uefs.log`)
	contains(t, readFile(t, w.prefix+"/drive_c"+strings.ReplaceAll(log[2:], `\`, "/")), `X:\: mounted Z:\`, `X:\: unmounted`)
	u.exe("unmount", "X:").exits(1).saysInOneLine("no uefs mount")

	large := string(noise(1, 300_000))
	u.ioStore("Paks/a.utoc", pack.IoStore{Method: "Zlib"}, append(twins, text("large", large))...)
	u.exe("mount", "--allow-other", "Paks", "Földer").exits(0).says("share a name")
	want := maps.Clone(twinsOnWindows)
	want["large"] = large
	equal(t, "the folder", listedContents(t, u.path("Földer")), want)
	contains(t, u.report(), "FRFX;;;WD)")
	u.exe("unmount", `FÖLDER\`).exits(0).isQuiet()
	equal(t, "the folder is there", exists(u.path("Földer")), false)
}

func (w wine) refusesBadMountPoints(t *testing.T) {
	u := w.user(t)
	u.smallGame()
	for dir, phrases := range map[string][]string{
		"C:":         {"in use", "such as Y:"},
		"Paks":       {"it exists", "does not exist yet"},
		`absent\new`: {"cannot be a mount point", "in one that exists"},
	} {
		u.exe("mount", "--key", testKey, "Paks", dir).exits(1).saysInOneLine(dir).says(phrases...)
	}
	u.exe("mount", "Paks", "X:").exits(1).saysInOneLine("a.utoc", "--key")
	u.env = append(u.env, "STANDIN_REFUSES=1")
	u.exe("mount", "--key", testKey, "Paks", "X:").exits(1).saysInOneLine("the driver refused", "mount -f")
}

func (w wine) endsOnCtrlC(t *testing.T) {
	u := w.user(t)
	u.smallGame()
	window := u.atTerminal("wine", w.program, "mount", "-f", "--key", testKey, "Paks", "here")
	eventually(t, "it is mounted", func() bool { return exists(u.path("here/G/a.txt")) })
	window.types("\x03")
	window.exits(0)
	contains(t, u.report(), "destroyed")
}

func (w wine) opensDroppedFolder(t *testing.T) {
	u := w.user(t)
	drive := u.drive("Y")
	u.registry("delete", `HKCR\Folder\shell\open\ddeexec`)
	u.registry("add", `HKCR\Folder\shell\open\command`, "/ve", "/d", `C:\windows\system32\cmd.exe /c echo %1 >`+onDriveZ(u.path("shown")))
	dropped := onDriveZ(u.smallGame())
	window := u.atTerminal("wine", w.program, dropped)
	window.awaits("AES")
	window.answers(hex.EncodeToString([]byte(testKey)) + "\r")
	window.exits(0)
	equal(t, "content", readFile(t, filepath.Join(drive, "G/a.txt")), "hello")
	eventually(t, "the file manager is started", func() bool {
		return exists(u.path("shown")) && strings.Contains(readFile(t, u.path("shown")), `Y:\`)
	})
	u.exe(dropped).exits(0).prints(`Y:\`).says("open already")
	u.exe("unmount", "Y:").exits(0)
}

func (w wine) keepsWindowOfError(t *testing.T) {
	u := w.user(t)
	window := u.atTerminal("wine", w.program, onDriveZ(u.path("absent")))
	window.awaits("Enter")
	window.answers("\r")
	window.exits(1)

	// A shell's window stays by itself.
	window = u.atTerminal("wine", "cmd", "/c", onDriveZ(w.program), "ls", "absent")
	window.exits(1)
}
