package values

import (
	"bytes"
	"encoding/json"
)

// errorKey is the first key, or the one column, of what stands in for an asset
// that does not decode.
const errorKey = "$error"

// Problem returns the cause that JSON or CSV gives, if it is such a stand-in.
func Problem(data []byte) (cause string, found bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if !nextIs(decoder, json.Delim('{')) {
		return csvProblem(data)
	}
	if !nextIs(decoder, errorKey) {
		return "", false
	}
	err := decoder.Decode(&cause)
	return cause, err == nil
}

func csvProblem(data []byte) (cause string, found bool) {
	h := findHeader(data[:min(len(data), len(errorKey)+3)])
	if h.key != errorKey {
		return "", false
	}
	records, _ := h.reader(data).ReadAll() // a damaged one still stands in for something
	if len(records) > 1 {
		cause = records[1][0]
	}
	return cause, true
}

func nextIs(decoder *json.Decoder, want json.Token) bool {
	token, err := decoder.Token()
	return err == nil && token == want
}

// A Shape is what saved JSON shows of the options that made it.
type Shape struct {
	// FModel is set for that style, and Package for a package that is no table.
	FModel, Package bool
}

// ShapeOf looks at JSON, which may be cut short. The order of its keys does not count.
func ShapeOf(data []byte) Shape {
	decoder := json.NewDecoder(bytes.NewReader(data))
	switch first, _ := decoder.Token(); first {
	case json.Delim('{'):
		keys, _ := keysOf(decoder)
		return Shape{Package: keys["$exports"] && !keys[errorKey]}
	case json.Delim('['):
		return shapeOfExports(decoder)
	}
	return Shape{}
}

func shapeOfExports(decoder *json.Decoder) (shape Shape) {
	for decoder.More() && nextIs(decoder, json.Delim('{')) {
		keys, whole := keysOf(decoder)
		// Among sorted keys, Type may lie past the end of the data.
		if !keys["Name"] || !keys["Type"] && (whole || !keys["Class"]) {
			return shape
		}
		shape.FModel = true
		if !whole || keys["Rows"] || keys["StringTable"] {
			return shape
		}
	}
	shape.Package = shape.FModel && nextIs(decoder, json.Delim(']'))
	return shape
}

// keysOf reads the rest of an object, and reports whether it got to the end.
func keysOf(decoder *json.Decoder) (keys map[string]bool, whole bool) {
	keys = map[string]bool{}
	for decoder.More() {
		token, _ := decoder.Token()
		key, isKey := token.(string)
		keys[key] = true
		if !isKey || decoder.Decode(new(json.RawMessage)) != nil {
			return keys, false
		}
	}
	return keys, nextIs(decoder, json.Delim('}'))
}
