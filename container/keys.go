package container

import (
	"fmt"
	"io"
	"os"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/keyfile"
)

// Keys is a set of AES-256 keys, which Open matches to containers by trying
// them. The zero value is empty. No error or printed form shows a key.
type Keys struct {
	ordered  []*candidate
	bySecret map[[32]byte]*candidate
}

// A candidate is a key, and the GUIDs that the user gave it as hints.
type candidate struct {
	key   *block.Key
	guids map[string]bool
}

// Add adds one key, written "[GUID:]KEY" with the key in hex, in base64 or as
// its own 32 characters.
func (k *Keys) Add(text string) error {
	key, err := keyfile.Parse(text)
	if err == nil {
		k.add(key)
	}
	return err
}

// AddFile adds every key in a text or JSON file, of which there must be one.
// The file may be a pipe.
func (k *Keys) AddFile(path string) error {
	data, err := ReadKeyFile(path)
	if err != nil {
		return err
	}
	return k.AddText(path, data)
}

// ReadKeyFile reads no more of a file than AddText needs.
func ReadKeyFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, keyfile.MaxFileSize+1))
}

// AddText is AddFile for a file that has been read.
func (k *Keys) AddText(path string, data []byte) error {
	keys, err := keyfile.Scan(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, key := range keys {
		k.add(key)
	}
	return nil
}

// Len counts the distinct keys.
func (k *Keys) Len() int {
	if k == nil {
		return 0
	}
	return len(k.ordered)
}

// Format prints only the count, so that logging a Keys gives nothing away.
func (k Keys) Format(w fmt.State, _ rune) { fmt.Fprintf(w, "%d keys", k.Len()) }

func (k *Keys) add(key keyfile.Key) {
	c := k.bySecret[key.Secret]
	if c == nil {
		if k.bySecret == nil {
			k.bySecret = make(map[[32]byte]*candidate)
		}
		c = &candidate{key: block.NewKey(key.Secret), guids: make(map[string]bool)}
		k.bySecret[key.Secret] = c
		k.ordered = append(k.ordered, c)
	}
	if key.GUID != "" {
		c.guids[key.GUID] = true
	}
}

// candidates returns all keys, those labelled with guid first, and how many
// those are.
func (k *Keys) candidates(guid string) (keys []*block.Key, labelled int) {
	if k == nil {
		return nil, 0
	}
	var others []*block.Key
	for _, c := range k.ordered {
		if c.guids[guid] {
			keys = append(keys, c.key)
		} else {
			others = append(others, c.key)
		}
	}
	return append(keys, others...), len(keys)
}
