package plan

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is a key of a record, or of an item in it.
type field struct {
	reflect.StructField
	// folded is the key as fold gives it.
	key, folded string
	required    bool
	// keywords has the values that it may take, or is nil for any.
	keywords []string
}

// fieldsByType keeps the results of fieldsOf, as reading tags is slow.
var fieldsByType sync.Map

// fieldsOf returns the keys of a struct, by its tags for JSON and JSON Schema. Callers must not change them.
func fieldsOf(t reflect.Type) (fields []field) {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]field)
	}
	for tagged := range t.Fields() {
		key, _, _ := strings.Cut(tagged.Tag.Get("json"), ",")
		if key == "-" {
			continue
		}
		f := field{StructField: tagged, key: key, folded: fold(key)}
		for entry := range strings.SplitSeq(tagged.Tag.Get("jsonschema"), ",") {
			if keyword, ok := strings.CutPrefix(entry, "enum="); ok {
				f.keywords = append(f.keywords, keyword)
			}
			f.required = f.required || entry == "required"
		}
		fields = append(fields, f)
	}
	fieldsByType.Store(t, fields)
	return fields
}

// fieldFor returns the field that a key spells, if there is one.
func fieldFor(fields []field, key string) (field, bool) {
	key = fold(key)
	if i := slices.IndexFunc(fields, func(f field) bool { return f.folded == key }); i >= 0 {
		return fields[i], true
	}
	return field{}, false
}

var separators = strings.NewReplacer("-", "", "_", "", " ", "", "colour", "color")

// fold makes the spellings of one key or keyword equal.
func fold(word string) string { return separators.Replace(strings.ToLower(word)) }

// Keys returns as JSON the keys that are set in a record's front matter, or in an edge or a group.
func Keys(record any) map[string]json.RawMessage {
	keys, from := map[string]json.RawMessage{}, reflect.Indirect(reflect.ValueOf(record))
	for _, f := range fieldsOf(from.Type()) {
		if value := from.FieldByIndex(f.Index); !value.IsZero() && (value.Kind() != reflect.Slice || value.Len() > 0) {
			keys[f.key], _ = json.Marshal(value.Interface()) // a record holds only text, flags and numbers in range
		}
	}
	return keys
}

// DifferingKeys returns, in order, the keys that two results of Keys do not have alike.
func DifferingKeys(a, b map[string]json.RawMessage) []string {
	all := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(key string) bool { return bytes.Equal(a[key], b[key]) })
}
