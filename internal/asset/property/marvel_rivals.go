package property

import "github.com/uefs/uefs/internal/asset/value"

// This file holds what is peculiar to Marvel Rivals. It follows other readers'
// account of the game; none of it has been run on the game's files.

func marvelRivals() game {
	return game{native: marvelStruct, afterText: func(d *decoder) { d.FString() }}
}

func marvelStruct(name string) native {
	switch name {
	case "MarvelSoftObjectPath":
		return marvelSoftPath
	case "SerializablePropertySoftPath":
		return plain(part{"Data", u8.readArray}, part{"PropertySoftPath", marvelPropertyPath})
	}
	return nil
}

// marvelSoftPath reads a path that is stored as a string, or else a list.
func marvelSoftPath(d *decoder) {
	start := d.mark()
	d.putSoftPath(d.FString(), "")
	if !d.ok() || judgePath(d.tape[start.nodes:]) == impossible {
		d.rewind(&start)
		d.list(structNamed("MarvelSoftObjectPath"))
	}
}

func marvelPropertyPath(d *decoder) {
	at := d.open(value.Array)
	for count := d.U8(); count > 0 && d.ok(); count-- {
		d.stringValue()
	}
	d.close(at)
}
