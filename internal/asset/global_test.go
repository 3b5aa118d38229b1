package asset

import (
	"testing"

	"github.com/uefs/uefs/internal/fixture"
)

func TestScriptTablesNameEveryObject(t *testing.T) {
	for _, c := range []struct {
		objects, names string
		count          int
	}{
		{"UE4.27/LoaderInitialLoadMeta_1.bin", "UE4.27/LoaderGlobalNames_1.bin", 23393},
		{"UE5.3/ScriptObjects.bin", "", 30977},
	} {
		var names []byte
		if c.names != "" {
			names = fixture.Read(t, "zen-pairs/"+c.names)
		}
		table, err := parseScripts(fixture.Read(t, "zen-pairs/"+c.objects), names)
		if err != nil || len(table.objects) != c.count {
			t.Fatalf("%s: %v", c.objects, err)
		}
		for entry := range table.objects {
			id := table.field(entry, scriptOwnID)
			if o := table.object(id); o == nil || pathKey(nil).addPath(o, 0).id(idScript) != id {
				t.Fatalf("%s: the path of entry %d does not hash to its id", c.objects, entry)
			}
		}
	}
}

func TestCycleOfScriptObjects(t *testing.T) {
	names := []byte{0, 1, 'A'}
	objects := le.AppendUint32(nil, 2)
	for _, id := range []uint64{1, 2} {
		for _, field := range []uint64{0, id, 3 - id, uint64(NullID)} {
			objects = le.AppendUint64(objects, field)
		}
	}
	if table, err := parseScripts(objects, names); err != nil || table.entry(1) != 0 || table.object(1) != nil {
		t.Errorf("two objects inside each other: %v", err)
	}
}

func TestUE4WideNamesAreAligned(t *testing.T) {
	list := nameList{count: 3, text: []byte("\x00\x01a\x80\x02\x00\x1f\x04\x40\x04\x00\x02\xe4b")}
	names, err := list.decode()
	if err != nil || names[0] != "a" || names[1] != "Пр" || names[2] != "äb" {
		t.Errorf("%q, %v", names, err)
	}
}

func TestContainerHeaders(t *testing.T) {
	for file, version := range map[string]int32{
		"UE4.27/ContainerHeader_1.bin": storeUE4, "issues/issue7/header.bin": storeUE4, "issues/issue18/header.bin": storeUE4,
		"UE5.0/ContainerHeader_1.bin": 1, "UE5.3/ContainerHeader_1.bin": 3,
	} {
		s, err := parseStore(fixture.Read(t, "zen-pairs/"+file))
		if err != nil || s.version != version || len(s.redirects) != 0 {
			t.Fatalf("%s: %v", file, err)
		}
		if version != 1 {
			continue
		}
		imports, known := 0, 0
		for _, p := range s.packages {
			list, found := s.imports(p.id)
			if !found {
				t.Fatalf("%016X has no import list", p.id)
			}
			for ; len(list) > 0; list = list[8:] {
				if _, found := s.imports(le.Uint64(list)); found {
					known++
				}
				imports++
			}
		}
		// Nearly all that a game imports is in the same container.
		if len(s.packages) != 22559 || imports < len(s.packages) || known < imports*9/10 {
			t.Errorf("%d packages with %d imports, of which %d are known", len(s.packages), imports, known)
		}
	}
}
