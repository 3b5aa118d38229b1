package property

import (
	"strings"

	"github.com/uefs/uefs/internal/asset/value"
)

// A text's history says how it was made.
const (
	historyNone = iota - 1
	historyBase
	historyNamedFormat
	historyOrderedFormat
	historyArgumentFormat
	historyNumber
	historyPercent
	historyCurrency
	historyDate
	historyTime
	historyDateTime
	historyTransform
	historyStringTable
	historyGenerator
)

var historyNames = [...]string{
	"Base", "NamedFormat", "OrderedFormat", "ArgumentFormat", "AsNumber", "AsPercent", "AsCurrency",
	"AsDate", "AsTime", "AsDateTime", "Transform", "StringTableEntry", "TextGenerator",
}

func (d *decoder) text() {
	d.Skip(4) // flags
	switch history := int(int8(d.U8())); {
	case history == historyNone && d.has(invariantText) && d.Bool32():
		d.putText(value.Node{Bits: value.TextInvariant}, "", "", d.FString())
	case history == historyNone, d.zero:
		d.open(value.Text)
	case history == historyBase:
		d.putText(value.Node{Bits: value.TextKeyed}, d.FString(), d.FString(), d.FString())
	case history == historyStringTable:
		d.tableText(d.FName(), d.FString())
	case history < historyNone || history > historyGenerator:
		d.Fail(errUnknownType)
		d.open(value.Null)
	default:
		at := d.open(value.ComposedText)
		if d.stringField("$text", historyNames[history]); d.descend() {
			d.composedText(history)
		}
		d.depth--
		d.close(at)
	}
}

func (d *decoder) putText(head value.Node, namespace, key, source string) {
	head.Kind = value.Text
	at := d.put(head)
	d.putString(namespace)
	d.putString(key)
	d.tape = append(d.tape, value.Node{Kind: value.String, Text: source})
	d.putString(d.translated(namespace, key, source))
	d.close(at)
}

func (s *session) translated(namespace, key, source string) string {
	if s.Translate == nil || key == "" {
		return source
	}
	// The editor appends the package's id, which translations leave out.
	if cut := strings.LastIndexByte(namespace, '['); cut >= 0 && strings.HasSuffix(namespace, "]") {
		namespace = strings.TrimRight(namespace[:cut], " ")
	}
	if text, found := s.Translate(namespace, key); found {
		return text
	}
	return source
}

func (d *decoder) tableText(path, key string) {
	if d.ok() {
		table := d.textsAt(path)
		if source, found := table.byKey[key]; found {
			d.putText(value.Node{Bits: value.TextFromTable, Text: path}, table.namespace, key, source)
			return
		}
	}
	at := d.open(value.MissingText)
	d.stringField("$unresolved", path)
	d.stringField("$key", key)
	d.close(at)
}

// composedText reads the fields of a text that the game puts together as it runs.
func (d *decoder) composedText(history int) {
	text, str := (*decoder).text, (*decoder).stringValue
	switch history {
	case historyNamedFormat, historyArgumentFormat:
		d.field("SourceFmt", text)
		d.field("Arguments", mapOf(str, func(d *decoder) { d.argument(history == historyArgumentFormat) }))
	case historyOrderedFormat:
		d.field("SourceFmt", text)
		d.field("Arguments", func(d *decoder) { d.collect(value.Array, 1, (*decoder).formatArgument) })
	case historyNumber, historyPercent, historyCurrency:
		if history == historyCurrency {
			d.field("CurrencyCode", str)
		}
		d.field("SourceValue", (*decoder).formatArgument)
		d.field("FormatOptions", (*decoder).numberOptions)
		d.field("TargetCulture", str)
	case historyDate, historyTime, historyDateTime:
		d.dateText(history)
	case historyTransform:
		d.field("SourceText", text)
		d.field("TransformType", ordinal("ToLower", "ToUpper"))
	case historyGenerator:
		generator := d.FName()
		if d.stringField("GeneratorTypeID", generator); !isNone(generator) {
			d.field("GeneratorContents", u8.readArray)
		}
	}
}

func (d *decoder) dateText(history int) {
	const customStyle = 5
	style := ordinal("Default", "Short", "Medium", "Long", "Full", "Custom")
	d.field("SourceDateTime", natives["datetime"])
	custom := d.Len() > 0 && d.Rest()[0] == customStyle
	if history != historyTime {
		d.field("DateStyle", style)
	}
	if history != historyDate {
		d.field("TimeStyle", style)
	}
	if history == historyDateTime && custom {
		d.field("CustomPattern", (*decoder).stringValue)
	}
	d.field("TimeZone", (*decoder).stringValue)
	d.field("TargetCulture", (*decoder).stringValue)
}

func (d *decoder) formatArgument() { d.argument(false) }

// argument reads a value to be formatted. Those set by a Blueprint are narrower.
func (d *decoder) argument(fromBlueprint bool) {
	const (
		signed = iota
		unsigned
		float
		double
		text
		gender
	)
	switch kind := d.U8(); {
	case kind == signed && fromBlueprint && !d.has(wideTextArguments):
		i32.read(d)
	case kind == gender && fromBlueprint:
		u8.read(d)
	case kind == text:
		d.text()
	case kind <= gender:
		[...]number{signed: i64, unsigned: u64, float: f32, double: f64, gender: u64}[kind].read(d)
	default:
		d.Fail(errUnknownType)
		d.open(value.Null)
	}
}

func (d *decoder) numberOptions() {
	if !d.Bool32() {
		d.open(value.Null)
		return
	}
	at := d.open(value.Struct)
	if d.has(numberSignOption) {
		d.field("AlwaysSign", (*decoder).bool32)
	}
	d.field("UseGrouping", (*decoder).bool32)
	d.field("RoundingMode", i8.read)
	for _, limit := range [...]string{"MinimumIntegralDigits", "MaximumIntegralDigits", "MinimumFractionalDigits", "MaximumFractionalDigits"} {
		d.field(limit, i32.read)
	}
	d.close(at)
}
