package tree

import (
	"errors"
	"fmt"
	"hash/fnv"
	"path"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxName is the longest name that common filesystems take.
	maxName = 255
	// maxPath leaves room for a mount point or destination within PATH_MAX.
	maxPath = 3072
	// maxKeptExtension bounds the ending that a shortened name keeps.
	maxKeptExtension = 32
)

var (
	errEscapes  = errors.New("the path holds \"..\" or a NUL")
	errTooLong  = fmt.Errorf("the path is longer than %d bytes", maxPath)
	errNameless = errors.New("the name is empty")
)

func lowerASCII(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// Fold lowers A to Z only, which is all the case that the engine ignores.
func Fold(s string) string {
	for i := range len(s) {
		if lowerASCII(s[i]) != s[i] {
			folded := []byte(s)
			for j := i; j < len(folded); j++ {
				folded[j] = lowerASCII(folded[j])
			}
			return asString(folded)
		}
	}
	return s
}

func compareFolded(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			if d := int(lowerASCII(a[i])) - int(lowerASCII(b[i])); d != 0 {
				return d
			}
		}
	}
	return len(a) - len(b)
}

// HasSuffix is strings.HasSuffix without regard to case.
func HasSuffix(name, suffix string) bool {
	return len(name) >= len(suffix) && compareFolded(name[len(name)-len(suffix):], suffix) == 0
}

// cleanPath makes a stored path one that stays inside the tree. Mount points
// start with "..", "/" or a drive, so those are dropped rather than refused.
func cleanPath(stored string) (string, error) {
	if strings.IndexByte(stored, 0) >= 0 {
		return "", errEscapes
	}
	var clean []byte
	for part := range strings.FieldsFuncSeq(stored, func(r rune) bool { return r == '/' || r == '\\' }) {
		top := len(clean) == 0
		switch {
		case part == ".", part == ".." && top:
			continue
		case part == "..":
			return "", errEscapes
		case top && len(part) == 2 && part[1] == ':' && lowerASCII(part[0])-'a' < 26:
			part = part[:1]
		case top && compareFolded(part, MetaName) == 0:
			part = tagged(part, part)
		default:
			part = safeName(part, onWindows)
		}
		if !top {
			clean = append(clean, '/')
		}
		clean = append(clean, part...)
		if len(clean) > maxPath {
			return "", errTooLong
		}
	}
	return string(clean), nil
}

const onWindows = runtime.GOOS == "windows"

// isPlainName is the quick test that nearly every real name passes.
func isPlainName(name string) bool {
	if len(name) == 0 || len(name) > maxName || name[0] == '.' || onWindows && windowsRefuses(name) {
		return false
	}
	for i := range len(name) {
		if c := name[i]; c < ' ' || c > '~' || c == '/' || c == '\\' || c == ':' {
			return false
		}
	}
	return true
}

// safeName rewrites a name that a terminal or a filesystem would mistake.
func safeName(name string, windows bool) string {
	var safe strings.Builder
	for i := 0; i < len(name); {
		r, width := utf8.DecodeRuneInString(name[i:])
		if Unprintable(r, width) || r == '/' || r == '\\' || windows && strings.ContainsRune(windowsForbidden, r) {
			for _, c := range []byte(name[i : i+width]) {
				fmt.Fprintf(&safe, "%%%02X", c)
			}
		} else {
			safe.WriteString(name[i : i+width])
		}
		i += width
	}
	switch {
	case windows && windowsRefuses(safe.String()):
		return tagged("_"+strings.TrimRight(safe.String(), ". "), name)
	case safe.Len() != len(name) || len(name) > maxName:
		return tagged(safe.String(), name)
	}
	return name
}

// Unprintable reports whether a decoded rune could steer a terminal.
func Unprintable(r rune, width int) bool {
	return r == utf8.RuneError && width == 1 || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

const windowsForbidden = `<>:"|?*`

func windowsRefuses(name string) bool {
	if strings.ContainsAny(name, windowsForbidden) || strings.TrimRight(name, ". ") != name {
		return true
	}
	device, _, _ := strings.Cut(Fold(name), ".")
	switch device = strings.TrimRight(device, " "); device {
	case "con", "prn", "aux", "nul", "conin$", "conout$":
		return true
	}
	port := strings.HasPrefix(device, "com") || strings.HasPrefix(device, "lpt")
	return port && utf8.RuneCountInString(device) == 4 && strings.ContainsAny(device[3:], "0123456789¹²³")
}

// tagged marks a rewritten name with a hash of the original, so that two names
// never become one. The hash leaves out the extension, to keep X.uasset and
// X.uexp a pair.
func tagged(name, original string) string {
	stem, _ := splitExtension(original)
	hash := fnv.New32a()
	hash.Write([]byte(Fold(stem)))
	return withMark(name, fmt.Sprintf("~%08x", hash.Sum32()))
}

// withMark puts mark before the extension, shortening the stem to make room
// for any extension.
func withMark(name, mark string) string {
	stem, extension := splitExtension(name)
	if room := maxName - maxKeptExtension - len(mark); len(stem) > room {
		stem = strings.ToValidUTF8(stem[:room], "")
	}
	return stem + mark + extension
}

func splitExtension(name string) (stem, extension string) {
	extension = path.Ext(name)
	if len(extension) > maxKeptExtension || len(extension) == len(name) {
		return name, ""
	}
	return name[:len(name)-len(extension)], extension
}

// Join appends a name to a path in the tree, where the root is "".
func Join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}

// ExtensionOf returns a path's extension, folded.
func ExtensionOf(name string) string { return Fold(path.Ext(name)) }

// StemOf returns a path without its extension.
func StemOf(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
