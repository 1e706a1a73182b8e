package plan

import (
	"encoding/json"
	"reflect"
)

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
