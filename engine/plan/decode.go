package plan

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lists"
	"corbel/engine/names"
)

// decoder fills records from what people and agents write: in any letter case, and with one value for a list.
type decoder struct {
	path             string
	faults, warnings []Problem
}

func (d *decoder) fail(at document.Value, format string, args ...any) {
	d.faults = append(d.faults, Problem{d.path, max(1, at.Line), fmt.Sprintf(format, args...)})
}

func isTable(v document.Value) bool { return len(v.Items) > 0 && v.Items[0].Key != "" }

// table sets the fields that from has keys for, and returns their lines.
func (d *decoder) table(from document.Value, into reflect.Value) map[string]int32 {
	fields, lines := fieldsOf(into.Type()), map[string]int32{}
	for _, item := range from.Items {
		switch f, known := fieldFor(fields, item.Key); {
		case !known:
			d.unknown(item, fields, into)
		case lines[f.key] != 0:
			d.fail(item, "%s is given twice; join the two", f.key)
		default:
			lines[f.key] = item.Line
			value := into.FieldByIndex(f.Index)
			value.SetZero()
			d.value(item, value, f)
		}
	}
	for _, f := range fields {
		if f.required && into.FieldByIndex(f.Index).IsZero() {
			d.fail(from, "%s is missing", f.key)
		}
	}
	return lines
}

func (d *decoder) unknown(item document.Value, fields []field, into reflect.Value) {
	if other := into.FieldByName("Other"); other.IsValid() {
		other.Set(reflect.Append(other, reflect.ValueOf(item)))
	}
	if isOwnKey(item.Key) {
		return
	}
	keys := lists.Map(fields, func(f field) string { return f.key })
	d.warnings = append(d.warnings, Problem{d.path, item.Line, fmt.Sprintf("no key %q; %s", item.Key, advice(item.Key, keys))})
}

func isOwnKey(key string) bool { return strings.HasPrefix(strings.ToLower(key), "x-") }

func advice(word string, known []string) string {
	if near := names.Nearest(word, slices.Values(known), 1); len(near) > 0 {
		return names.Closest(near)
	}
	return "choose from " + strings.Join(known, ", ")
}

func (d *decoder) value(from document.Value, into reflect.Value, f field) {
	text := strings.TrimSpace(from.Text)
	switch {
	case text == "" && len(from.Items) == 0:
	case into.Kind() == reflect.Slice:
		items := from.Items
		if len(items) == 0 || isTable(from) {
			items = []document.Value{from}
		}
		for _, item := range items {
			element := reflect.New(into.Type().Elem()).Elem()
			if d.value(item, element, f); !element.IsZero() {
				into.Set(reflect.Append(into, element))
			}
		}
	case into.Kind() == reflect.Struct && isTable(from):
		d.table(from, into)
	case into.Kind() == reflect.Struct:
		// An item may be written as its one required value.
		if first := fieldsOf(into.Type())[0]; (text != "" || first.Type.Kind() == reflect.Slice) && first.required {
			d.value(from, into.FieldByIndex(first.Index), first)
		} else {
			d.fail(from, "%s needs keys, such as %s", f.key, first.key)
		}
	case isTable(from):
		d.fail(from, "%s takes text, not keys; put quotes around text that has a colon", f.key)
	case len(from.Items) == 1:
		d.value(from.Items[0], into, f)
	case text == "":
		d.fail(from, "%s takes one value, not a list", f.key)
	default:
		if err := scalar(text, into, f); err != nil {
			d.fail(from, "%s: %v", f.key, err)
		}
	}
}

func scalar(text string, into reflect.Value, f field) error {
	if custom, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return custom.UnmarshalText([]byte(text))
	}
	switch {
	case into.Kind() == reflect.Bool:
		yes, ok := map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}[fold(text)]
		if into.SetBool(yes); !ok {
			return fmt.Errorf("%q is neither true nor false", text)
		}
	case into.Kind() == reflect.Float64:
		n, err := strconv.ParseFloat(text, 64)
		if inRange := 0 <= n && n <= 1; err != nil || !inRange {
			return fmt.Errorf("%q is not a number from 0 to 1, such as 0.7", text)
		}
		into.SetFloat(n)
	case f.keywords != nil:
		i := slices.IndexFunc(f.keywords, func(keyword string) bool { return fold(keyword) == fold(text) })
		if i < 0 {
			return fmt.Errorf("no value %q; %s", text, advice(text, f.keywords))
		}
		into.SetString(f.keywords[i])
	default:
		into.SetString(text)
	}
	return nil
}
