// Package winfsp is the front end for Windows. WinFsp is a driver with a library
// that calls a filesystem by path, as libfuse does, and cgofuse binds both. So
// with the build tag libfuse the same code mounts on Linux, where tests can run it.
//
// A handle is the number that an open file or folder goes by. A stop event is the
// named object by which other processes find a mount on Windows, and end it.
package winfsp

// Notice is what WinFsp's licence asks every program that uses it to show.
const Notice = "WinFsp - Windows File System Proxy, Copyright (C) Bill Zissimopoulos\nhttps://github.com/winfsp/winfsp"
