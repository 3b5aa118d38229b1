package keyfile

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var (
	first = [keySize]byte([]byte("Sample:key/of+thirty-two-letters"))
	// In base64 this one has both "+" and "/".
	second = [keySize]byte(append([]byte{0xFB, 0xEF, 0xFF, 0x00}, "and twenty-eight more bytes!"...))
)

const (
	zeroGUID   = "00000000000000000000000000000000"
	guid       = "0123ABCD4567EF0189AB2345CDEF6789"
	dashedGUID = "0123abcd-4567-ef01-89ab-2345cdef6789"
)

// fill expands the names in a template.
var fill = strings.NewReplacer(
	"$hex1", hex.EncodeToString(first[:]), "$HEX1", fmt.Sprintf("%X", first), "$hex2", hex.EncodeToString(second[:]),
	"$b1", base64.StdEncoding.EncodeToString(first[:]), "$b2", base64.StdEncoding.EncodeToString(second[:]),
	"$escaped2", strings.NewReplacer("/", `\/`, "+", `\u002B`).Replace(base64.StdEncoding.EncodeToString(second[:])),
	"$text1", string(first[:]), "$spaced1", fmt.Sprintf("% X", first), "$array1", strings.ReplaceAll(fmt.Sprintf("% #x", first), " ", ", "),
	"$guid", guid, "$dashed", dashedGUID, "$zero", zeroGUID,
).Replace

func TestEverySpellingOfAKey(t *testing.T) {
	for _, spelling := range []string{"$hex1", "0x$hex1", "0X$HEX1", "0x$HEX1", " $hex1\r\n", `"0x$hex1"`, "$b1", "$text1", "$spaced1", "$array1"} {
		for label, want := range map[string]string{"": "", "$guid:": guid, "$dashed:": guid, "{$dashed}:": guid} {
			if got, err := Parse(fill(label + spelling)); err != nil || got != (Key{first, want}) {
				t.Errorf("%q: got %x, %v", label+spelling, got, err)
			}
		}
	}
}

func TestMistypedKeysAreExplainedAndNotEchoed(t *testing.T) {
	digits := fill("$hex1")
	for text, want := range map[string]string{
		guid:               "looks like a key's GUID; the key itself has 64",
		"0x" + guid:        "GUID",
		dashedGUID:         "GUID",
		digits[1:]:         "63 hex digits",
		digits[:43]:        "43 hex digits",
		"0x" + digits[:30]: "30 hex digits",
		digits + "00":      "66 hex digits",
		"O" + digits[1:]:   "not an AES-256 key",
		guid + ":":         "not an AES-256 key",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), text[2:10]) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

var keyFiles = map[string]struct {
	text string
	want []Key
}{
	"UnrealPak": {`{
	"$types": {"UnrealBuildTool.EncryptionAndSigning+CryptoSettings, UnrealBuildTool, Version=4.0.0.0": "1"},
	"EncryptionKey": {"$type": "2", "Name": null, "Guid": null, "Key": "$b1"},
	"SigningKey": null,
	"SecondaryEncryptionKeys": [{"Name": "DLC", "Guid": "$guid", "Key": "$escaped2"}, {"Name": null, "Guid": null, "Key": null}]
}`, []Key{{first, ""}, {second, guid}}},
	"FModel": {`{"PerDirectory": {
  "C:\\Games\\One": {"AesKeys": {"mainKey": "", "dynamicKeys": []}},
  "D:\\Games\\Two": {
    "AesKeys": {
      "mainKey": "0x$HEX1",
      "dynamicKeys": [
        {
          "name": "pakchunk1001-Windows.utoc",
          "guid": "$guid",
          "key": "0x$hex2"
        }
      ]
    }
  }
}}`, []Key{{first, ""}, {second, guid}}},
	"key service": {`{"status":200,"data":{"mainKey":"$hex1","dynamicKeys":[{"key":"$hex2","pakGuid":"$guid"}]}}`, []Key{{first, ""}, {second, guid}}},
	"ZenTools":    {"{\n\"00000000-0000-0000-0000-000000000000\": \"$HEX1\",\n\"$dashed\": \"$hex2\"\n}", []Key{{first, zeroGUID}, {second, guid}}},
	"list":        {"# keys\n\nSome Game (demo)   0x$HEX1  // main\n$guid $b2\n", []Key{{first, ""}, {second, guid}}},
	"labels":      {"$zero:$hex1\n{$dashed} = 0x$hex2", []Key{{first, zeroGUID}, {second, guid}}},
	"settings":    {"[Keys]\nEncryptionKey=$b1\nexport UEFS_KEY=0x$hex2\n", []Key{{first, ""}, {second, ""}}},
	"table":       {"game;key;guid\nOne;$hex1;\nTwo;$hex2;$guid\n", []Key{{first, ""}, {second, guid}}},
	"dashes":      {"One-0x$hex1\nTwo/$hex2/\n", []Key{{first, ""}, {second, ""}}},
	"open quote":  {"Game 12\" key=$b2\n", []Key{{second, ""}}},
	"text":        {"$text1\n", []Key{{first, ""}}},
	"named text":  {"Game\t$text1\n", []Key{{first, ""}}},
	"bytes":       {"$spaced1\n", []Key{{first, ""}}},
}

func TestKeyFilesHoweverTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) func(string) string {
		return func(s string) string {
			wide, _ := unicode.UTF16(order, bom).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return wide
		}
	}
	for way, save := range map[string]func(string) string{
		"clean":           strings.Clone,
		"BOM":             func(s string) string { return "\uFEFF" + s },
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"odd spacing":     strings.NewReplacer("\n", " \t\n\n\u00A0 ").Replace,
		"Latin-1 comment": func(s string) string { return "# Schl\xFCssel\n" + s },
		"UTF-16LE":        utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":        utf16(unicode.BigEndian, unicode.UseBOM),
		"bare UTF-16LE":   utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"bare UTF-16BE":   utf16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for name, file := range keyFiles {
			got, err := Scan([]byte(save(fill(file.text))))
			// Any 32 characters are a candidate too, which does no harm.
			got = slices.Compact(slices.DeleteFunc(got, func(k Key) bool { return k.Secret != first && k.Secret != second }))
			if err != nil || !slices.Equal(got, file.want) {
				t.Errorf("%s, %s: got %x, %v", name, way, got, err)
			}
		}
	}
}

func TestAFileOfTheBytesThemselves(t *testing.T) {
	if got, err := Scan(second[:]); err != nil || !slices.Equal(got, []Key{{Secret: second}}) {
		t.Errorf("got %x, %v", got, err)
	}
}

func TestFilesWithoutKeysAreExplained(t *testing.T) {
	for want, text := range map[string]string{
		"holds no key":         "",
		"64 hex digits":        `{"mainKey": ""}`,
		"44 characters":        `"` + strings.Repeat(`a \"`, 10000), // quadratic time would show
		"GUID":                 guid + "\n",
		"larger than 16 MiB":   strings.Repeat(" ", MaxFileSize+1),
		"more than 65536 keys": strings.Repeat(fill("$b1\n"), MaxKeys+1),
	} {
		if _, err := Scan([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// Whatever else a file holds, a key on a line of its own is found.
func FuzzKeyFile(f *testing.F) {
	for _, file := range keyFiles {
		f.Add([]byte(fill(file.text)))
	}
	f.Add([]byte("\xFF\xFE0\x00x\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if keys, err := Scan(data); (err == nil) == (len(keys) == 0) {
			t.Fatalf("%d keys, and %v", len(keys), err)
		}
		_, _ = Parse(string(data))
		text := "#" + strings.ReplaceAll(string(data), "\x00", "") + fill("\n$hex2\n")
		if keys, err := Scan([]byte(text)); !slices.ContainsFunc(keys, func(k Key) bool { return k.Secret == second }) {
			t.Fatalf("the key is lost: %v", err)
		}
	})
}
