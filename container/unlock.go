package container

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/uefs/uefs/container/internal/block"
	"github.com/uefs/uefs/container/internal/fault"
)

func (o *opening) guid() string { return o.archive.Summary().KeyGUID }

// unlock loads the index and finds the key of the data, as far as the container
// itself can tell. No format stores a key check, so keys are tried.
func (o *opening) unlock() error {
	a := o.archive
	flaggedButPlain := a.IndexEncrypted()
	if err := o.loadIndex(); err != nil {
		return err
	}
	if o.proven != nil {
		a.UseKey(o.proven, true)
		return nil
	}
	if a.DataEncrypted() {
		result := a.TestKey(nil)
		if result != block.Right {
			o.testKeysOnData()
		}
		// If the index is not encrypted, assume that untestable data is not either.
		flaggedButPlain = o.proven == nil && (result == block.Right || result == block.Untestable && flaggedButPlain)
		switch {
		case flaggedButPlain:
			o.possible = nil
		case o.proven != nil:
			a.UseKey(o.proven, true)
		case len(o.possible) == 0:
			return o.lock(o.keyError())
		}
	}
	if flaggedButPlain {
		o.warn("marked as encrypted, but it is not; reading it as it is")
	}
	return nil
}

func (o *opening) loadIndex() error {
	if !o.archive.IndexEncrypted() {
		return o.archive.LoadIndex(nil)
	}
	keys, _ := o.keys.candidates(o.guid())
	var damage error
	for _, key := range append(keys, nil) {
		err := o.archive.LoadIndex(key)
		switch {
		case err == nil:
			o.proven = key
			return nil
		case !errors.Is(err, ErrWrongKey):
			damage = err // unless a later key fits
		}
	}
	if damage != nil {
		return damage
	}
	o.needsKey = true
	return o.keyError()
}

func (o *opening) testKeysOnData() {
	keys, _ := o.keys.candidates(o.guid())
	for _, key := range keys {
		switch o.archive.TestKey(key) {
		case block.Right:
			o.proven, o.possible = key, nil
			return
		case block.Untestable:
			o.possible = append(o.possible, key)
		}
	}
}

// provenKeys collects, by GUID, the keys that some container has proven.
func provenKeys(openings []opening) map[string][]*block.Key {
	proven := make(map[string][]*block.Key)
	for i := range openings {
		if o := &openings[i]; o.proven != nil && !slices.Contains(proven[o.guid()], o.proven) {
			proven[o.guid()] = append(proven[o.guid()], o.proven)
		}
	}
	return proven
}

// chooseKey chooses among keys that the container cannot test: the one proven under
// the same GUID, or else, with a warning, the one labelled with it or the only
// one given. It never picks one of several.
func (o *opening) chooseKey(proven []*block.Key) {
	among := func(keys []*block.Key) []*block.Key {
		return slices.DeleteFunc(slices.Clone(keys), func(key *block.Key) bool { return !slices.Contains(o.possible, key) })
	}
	if keys := among(proven); len(keys) == 1 {
		o.archive.UseKey(keys[0], true)
		return
	}
	all, labelled := o.keys.candidates(o.guid())
	for _, keys := range [][]*block.Key{among(all[:labelled]), o.possible} {
		if len(keys) == 1 {
			o.archive.UseKey(keys[0], false)
			o.keyState = fmt.Sprintf("unproven-%x", keys[0].Check())
			o.warn("nothing in it can test a key, so its encrypted files are noise if the key is wrong; open it with the rest of its game to be sure")
			return
		}
	}
	o.err = o.lock(fault.New(ErrWrongKey, "encrypted, and nothing in it can tell which of %d keys is right; give only its own, or label that as %s:KEY", len(o.possible), o.guid()))
}

// lock leaves a container that has names listable, and fails one that has none.
func (o *opening) lock(err error) error {
	o.needsKey = true
	if !o.archive.Summary().Indexed {
		return err
	}
	o.archive.Lock(err)
	o.keyState = "locked"
	o.warnings = append(o.warnings, fmt.Errorf("%s: its files are listed, but their data is %w", o.path, err))
	return nil
}

func (o *opening) warn(text string) {
	o.warnings = append(o.warnings, fmt.Errorf("%s: %s", o.path, text))
}

func (o *opening) keyError() error {
	const customCipher = " (if you did, the game may use a custom cipher, which uefs cannot read)"
	which := "the key of GUID " + o.guid()
	if strings.Trim(o.guid(), "0") == "" {
		which = "the game's main key"
	}
	switch n := o.keys.Len(); n {
	case 0:
		return fault.New(ErrNoKey, "encrypted, and no key was given; pass %s with --key or --keys", which)
	case 1:
		return fault.New(ErrWrongKey, "encrypted, and the key given is wrong for it; pass %s with --key or --keys%s", which, customCipher)
	default:
		return fault.New(ErrWrongKey, "encrypted, and all %d keys given are wrong for it; pass %s with --key or --keys%s", n, which, customCipher)
	}
}
