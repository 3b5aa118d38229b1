package tolegacy_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/uefs/uefs/internal/asset"
	"github.com/uefs/uefs/internal/asset/assettest"
)

// fields is every field of a cooked legacy header, with offsets checked and
// indexes of names resolved. It is read apart from the product's own parser,
// which skips most of them, and the same code reads the engine's files.
type fields struct {
	Versions           []int32
	Custom             []byte
	Size, DataEnd      int64
	Name               string
	Flags, Source      uint32
	Generations        int
	EmptyCounts        []int32
	Payload            int64
	NameHashes         map[string]uint32
	Imports            []importFields
	Exports            []exportFields
	ResourceVersion    uint32
	Resources          []resourceFields
	names              []string
	namesUsedByExports int
}

type importFields struct {
	ClassPackage, Class, Name, Again string
	Outer                            int32
	Optional                         bool
}

type exportFields struct {
	Class, Super, Template, Outer                          int32
	Name                                                   string
	Flags, PackageFlags                                    uint32
	Size, Offset                                           int64
	Forced, NotForClients, NotForServers, IsAsset, HasHash bool
	Waits                                                  [4][]int32
}

type resourceFields struct {
	Flags, BulkFlags                 uint32
	CookedIndex                      uint8
	Offset, Duplicate, Size, RawSize int64
}

func readFields(t testing.TB, f asset.File, release asset.Release) fields {
	t.Helper()
	data, v := assettest.Bytes(t, f.Main), release.Version().Number
	c := asset.NewCursor(data, nil)
	var h fields
	skipIf := func(present bool, n int) {
		if present {
			c.Skip(n)
		}
	}
	pair := func() (int, int) { return int(c.I32()), int(c.I32()) }
	empty := func(present bool) {
		if present {
			count, _ := pair()
			h.EmptyCounts = append(h.EmptyCounts, int32(count))
		}
	}
	if h.Versions = []int32{c.I32(), c.I32(), c.I32(), c.I32(), c.I32()}; v >= 1000 {
		h.Versions = append(h.Versions, c.I32())
	}
	if v >= 1016 {
		c.Skip(20)
		h.Size, h.Custom = int64(c.I32()), c.Array(20)
	} else {
		h.Custom, h.Size = c.Array(20), int64(c.I32())
	}
	h.Name, h.Flags = c.FString(), c.U32()
	nameCount, namesAt := pair()
	empty(v >= 1008)
	empty(true)
	exportCount, exportsAt := pair()
	importCount, importsAt := pair()
	empty(v >= 1015)
	empty(v >= 1015)
	skipIf(v >= 1014, 4)
	dependsAt := int(c.I32())
	empty(true)
	c.Skip(8)
	empty(v >= 1018)
	skipIf(v < 1016, 16)
	h.Generations = len(c.Array(8)) / 8
	for range 2 {
		c.Skip(10)
		c.FString()
	}
	c.Skip(8)
	h.Source = c.U32()
	c.Skip(4)
	registryAt := int(c.I32())
	h.DataEnd = c.I64()
	c.Skip(4)
	c.Array(4)
	preloadCount, preloadsAt := pair()
	resourcesAt := -1
	if v >= 1000 {
		h.namesUsedByExports, h.Payload = int(c.I32()), c.I64()
	}
	if v >= 1009 {
		resourcesAt = int(c.I32())
	}
	at := func(section string, offset int) {
		t.Helper()
		if c.Err() != nil || c.Pos() != offset {
			t.Fatalf("%s: %s are said to be at %d, and are at %d (%v)", f.Path, section, offset, c.Pos(), c.Err())
		}
	}

	at("names", namesAt)
	h.NameHashes = map[string]uint32{}
	for range nameCount {
		name := c.FString()
		h.names, h.NameHashes[name] = append(h.names, name), c.U32()
	}
	at("imports", importsAt)
	c = asset.NewCursor(data, h.names)
	c.SetPos(importsAt)
	for range importCount {
		i := importFields{ClassPackage: c.FName(), Class: c.FName(), Outer: c.I32(), Name: c.FName()}
		if release == 508 {
			i.Again = c.FName()
		}
		i.Optional = v >= 1003 && c.Bool32()
		h.Imports = append(h.Imports, i)
	}
	at("exports", exportsAt)
	for range exportCount {
		e := exportFields{
			Class: c.I32(), Super: c.I32(), Template: c.I32(), Outer: c.I32(), Name: c.FName(), Flags: c.U32(),
			Size: c.I64(), Offset: c.I64(), Forced: c.Bool32(), NotForClients: c.Bool32(), NotForServers: c.Bool32(),
		}
		skipIf(v < 1005, 16)
		skipIf(v >= 1006, 4)
		e.PackageFlags = c.U32()
		c.Bool32()
		e.IsAsset, e.HasHash = c.Bool32(), v >= 1003 && c.Bool32()
		entries := asset.NewCursor(data, nil)
		entries.SetPos(preloadsAt + 4*max(int(c.I32()), 0))
		for wait := range e.Waits {
			for range c.I32() {
				e.Waits[wait] = append(e.Waits[wait], entries.I32())
			}
			slices.Sort(e.Waits[wait])
		}
		skipIf(v >= 1010 && h.Flags&asset.FlagUnversionedProperties == 0, 16)
		h.Exports = append(h.Exports, e)
	}
	at("the depends lists", dependsAt)
	c.Skip(4 * exportCount)
	at("the registry data", registryAt)
	c.SetPos(preloadsAt + 4*preloadCount)
	if resourcesAt > 0 {
		at("data resources", resourcesAt)
		h.ResourceVersion = c.U32()
		for range c.I32() {
			r := resourceFields{Flags: c.U32()}
			if h.ResourceVersion >= 2 {
				r.CookedIndex = c.U8()
			}
			r.Offset, r.Duplicate, r.Size, r.RawSize = c.I64(), c.I64(), c.I64(), c.I64()
			c.Skip(4)
			r.BulkFlags = c.U32()
			h.Resources = append(h.Resources, r)
		}
	}
	if c.Err() != nil || slices.ContainsFunc(c.Rest(), func(b byte) bool { return b != 0 }) || h.Size != int64(len(data)) {
		t.Fatalf("%s: %d bytes, said to be %d, that end in % x (%v)", f.Path, len(data), h.Size, c.Rest(), c.Err())
	}
	return h
}

func (h *fields) path(index int32) string {
	i := h.Imports[-1-index]
	if i.Outer == 0 {
		return i.Name
	}
	return fmt.Sprintf("%s.%s", h.path(i.Outer), i.Name)
}

// rebase counts offsets from the start of the .uexp.
func (h *fields) rebase() {
	for i := range h.Exports {
		h.Exports[i].Offset -= h.Size
	}
	h.DataEnd, h.Size = h.DataEnd-h.Size, 0
}
