package facts

import "encoding/binary"

// appendPrefixed appends an item after its length.
func appendPrefixed(data, item []byte) []byte {
	data = binary.AppendUvarint(data, uint64(len(item)))
	return append(data, item...)
}

// cutPrefixed takes such an item from the start of data.
func cutPrefixed(data []byte) (item, rest []byte, isWhole bool) {
	length, size := binary.Uvarint(data)
	if size <= 0 || length > uint64(len(data)-size) {
		return nil, nil, false
	}
	end := size + int(length)
	return data[size:end:end], data[end:], true
}
