package assets

// A Namespace is a group of translations.
type Namespace struct {
	Name    string
	Entries []Entry
}

// Locres returns a .locres of a version from 0 to 3. Its hashes are zero.
func Locres(version uint8, namespaces ...Namespace) []byte {
	var b buffer
	var texts nameTable
	var textsAt, total int
	key := func(text string) {
		if version >= 2 {
			b.u32(0)
		}
		b.string(text)
	}
	if version >= 1 {
		b.u64s([]uint64{0xFC034A677574140E, 0x1B7F37C39D90154A})
		b.u8(version)
		textsAt = b.later()
		b.u32(0)
	}
	for _, namespace := range namespaces {
		total += len(namespace.Entries)
	}
	if version >= 2 {
		b.count(total)
	}
	b.count(len(namespaces))
	for _, namespace := range namespaces {
		key(namespace.Name)
		b.count(len(namespace.Entries))
		for _, entry := range namespace.Entries {
			key(entry.Key)
			if b.u32(0); version >= 1 {
				b.count(texts.add(entry.Text))
			} else {
				b.string(entry.Text)
			}
		}
	}
	if version >= 1 {
		b.here(textsAt)
		b.count(len(texts.names))
	}
	for _, text := range texts.names {
		if b.string(text); version >= 2 {
			b.count(1) // uses
		}
	}
	return b
}
