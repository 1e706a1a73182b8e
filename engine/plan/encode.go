package plan

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

// valuesOf returns each of a record's fields with its key. Their texts are YAML.
func valuesOf(record Record) (values []document.Value) {
	from := reflect.ValueOf(record).Elem()
	for _, f := range fieldsOf(from.Type()) {
		v := encode(from.FieldByIndex(f.Index))
		v.Key = f.key
		values = append(values, v)
	}
	return values
}

func isEmpty(v document.Value) bool { return v.Text == "" && v.Items == nil }

func encode(from reflect.Value) (v document.Value) {
	switch {
	case from.IsZero():
	case from.Kind() == reflect.Slice:
		for _, element := range from.Seq2() {
			if item := encode(element); !isEmpty(item) {
				v.Items = append(v.Items, item)
			}
		}
	case from.Kind() == reflect.Struct:
		for _, f := range fieldsOf(from.Type()) {
			if item := encode(from.FieldByIndex(f.Index)); !isEmpty(item) {
				item.Key = f.key
				v.Items = append(v.Items, item)
			}
		}
		v.Items = append(v.Items, encodeOther(from.FieldByName("Other").Interface().(Other))...)
	case from.Kind() != reflect.String:
		v.Text = fmt.Sprint(from.Interface())
	default:
		if text := strings.TrimSpace(from.String()); notText().MatchString(text) {
			v.Text = strconv.Quote(text)
		} else if text != "" {
			v.Text = quoted(text)
		}
	}
	return v
}

// encodeOther leaves numbers and flags bare, as the types of unknown keys are not known.
func encodeOther(values []document.Value) (encoded []document.Value) {
	for _, v := range values {
		item := document.Value{Key: v.Key, Items: encodeOther(v.Items)}
		if item.Items == nil {
			item.Text = quoted(v.Text)
		}
		encoded = append(encoded, item)
	}
	return encoded
}

// emit writes a key with its value, or an item of a list. Each item has its own line, so that edits merge.
func emit(v document.Value) string {
	if isEmpty(v) {
		return ""
	}
	lead := "-"
	if v.Key != "" {
		lead = quoted(v.Key) + ":"
	}
	var inner strings.Builder
	for _, item := range v.Items {
		inner.WriteString(indented(emit(item), "  "))
	}
	switch {
	case v.Items == nil:
		return lead + " " + v.Text + "\n"
	case v.Key == "":
		return lead + inner.String()[1:]
	}
	return lead + "\n" + inner.String()
}

func indented(text, margin string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(margin + line)
	}
	return out.String()
}

var (
	plain = lazy.Regexp(`^(?:[\pL\pN_/]|\.\pL)(?:[\pL\pN_./*@+=()',-]|[ :][\pL\pN_./(-])*$`)
	// notText is what other readers of YAML, such as an editor with the schema, take for a flag or a number.
	notText = lazy.Regexp(`^(?i:true|false|yes|no|on|off|\.inf|\.nan|0x[0-9a-f]+|0o[0-7]+|[0-9][0-9_]*(\.[0-9]*)?(e[-+]?[0-9]+)?)$`)
)

func quoted(text string) string {
	if plain().MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
