package trace

import (
	"io"
	"math"

	"github.com/go-faster/jx"
)

// A meter keeps the JSON library from gathering one endless string.
type meter struct {
	from io.Reader
	// taken counts the bytes since the last key or item, unless skipping.
	taken    int
	skipping bool
	// failure is that of the file, which is no fault of its content.
	failure error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.taken > maxToken && !m.skipping {
		return 0, refuse("a key or a name passes the limit of %d MiB", maxToken>>20)
	}
	n, err := m.from.Read(p)
	if m.taken += n; err != nil && err != io.EOF {
		m.failure = err
	}
	return n, err
}

// skip passes over a value of any size, keeping none of it.
func (d *decoder) skip() error {
	d.input.skipping = true
	err := d.json.Skip()
	d.input.skipping, d.input.taken = false, 0
	return err
}

// object calls member for each key. Here and below, null is as good as absent.
func (d *decoder) object(member func(key []byte) error) error {
	return d.json.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		if d.input.taken = 0; d.json.Next() == jx.Null {
			return d.json.Null()
		}
		return member(key)
	})
}

func (d *decoder) array(item func() error) error {
	return d.json.Arr(func(*jx.Decoder) error {
		d.input.taken = 0
		return item()
	})
}

// number reads 32 bits, which the plugin may have printed with a sign or without.
func (d *decoder) number(into *uint32) error {
	n, err := d.json.Int64()
	if err == nil && (n < math.MinInt32 || n > math.MaxUint32) {
		return refuse("the number %d is out of range", n)
	}
	*into = uint32(n)
	return err
}

func (d *decoder) numbers(into *[]uint32) error {
	return d.array(func() error {
		*into = append(*into, 0)
		if err := d.number(&(*into)[len(*into)-1]); err != nil {
			return err
		}
		return d.countName()
	})
}

func (d *decoder) text() (string, error) {
	text, err := d.json.Str()
	if d.nameBytes += len(text); d.nameBytes > maxNameBytes {
		return "", refuse("its names pass the limit of %d MiB", maxNameBytes>>20)
	}
	return text, err
}

func (d *decoder) texts(into *[]string) error {
	return d.array(func() error {
		text, err := d.text()
		if err != nil {
			return err
		}
		*into = append(*into, text)
		return d.countName()
	})
}

func (d *decoder) countName() error {
	if d.names++; d.names > maxNames {
		return refuse("its lists pass the limit of %d entries", maxNames)
	}
	return nil
}

func (d *decoder) countEvent() error {
	if d.events++; d.events > maxEvents {
		return refuse("it passes the limit of %d seeks and records", maxEvents)
	}
	return nil
}
