package render

import "github.com/uefs/uefs/internal/asset/value"

func (w *fmodelWriter) text(v value.Value) {
	w.Open('{')
	switch form := v[0].Bits; form {
	case value.TextEmpty:
		w.key("CultureInvariantString")
		w.Raw("null")
	case value.TextInvariant:
		w.member("CultureInvariantString", v[value.TextSource].Text)
	default:
		if form == value.TextFromTable {
			w.member("TableId", v[0].Text)
		} else {
			w.member("Namespace", v[value.TextNamespace].Text)
		}
		w.member("Key", v[value.TextKey].Text)
		w.member("SourceString", v[value.TextSource].Text)
		w.member("LocalizedString", v[value.TextShown].Text)
	}
	w.Close('}')
}

func (w *fmodelWriter) missingText(table, key string) {
	w.Open('{')
	w.member("TableId", table)
	w.member("Key", key)
	w.key("SourceString")
	w.Raw("null")
	w.member("LocalizedString", "")
	w.Close('}')
}

// composedText leaves out the name of the history.
func (w *fmodelWriter) composedText(v value.Value) {
	history := v[1].Text
	w.Open('{')
	if history == "AsNumber" || history == "AsPercent" {
		w.key("CurrencyCode")
		w.Raw("null")
	}
	w.members(v[2:], func(field value.Value) {
		switch field[0].Name {
		case "SourceValue":
			w.argument(field)
		case "Arguments":
			w.arguments(history, field)
		default:
			w.value(field)
		}
	})
	w.Close('}')
}

func (w *fmodelWriter) arguments(history string, v value.Value) {
	switch history {
	case "NamedFormat":
		w.Open('{')
		for name, argument := range v.Pairs() {
			w.key(name[0].Text)
			w.argument(argument)
		}
		w.Close('}')
	case "ArgumentFormat":
		w.Open('[')
		for name, argument := range v.Pairs() {
			w.item()
			w.Open('{')
			w.member("ArgumentName", name[0].Text)
			w.key("ArgumentValue")
			w.argument(argument)
			w.Close('}')
		}
		w.Close(']')
	default:
		w.array(v, w.argument)
	}
}

var argumentTypes = map[value.Kind]int64{
	value.Int: 0, value.Uint: 1, value.Float32: 2, value.Float64: 3,
	value.Text: 4, value.ComposedText: 4, value.MissingText: 4,
}

func (w *fmodelWriter) argument(v value.Value) {
	w.Open('{')
	w.key("Type")
	w.Int(argumentTypes[v[0].Kind])
	w.key("Value")
	w.value(v)
	w.Close('}')
}
