package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"corbel/engine/names"
)

// maxArguments is the most bytes of JSON that a call may carry.
const maxArguments = 256 << 10

// argumentError is what an argument's own UnmarshalJSON returns when it has worded the mistake itself.
type argumentError struct{ error }

// decodeArguments fills the struct that in points to. Its errors say how to mend the call.
func decodeArguments(arguments json.RawMessage, in any) error {
	if len(arguments) > maxArguments {
		return fmt.Errorf("the arguments take %d bytes and the limit is %d; send less text", len(arguments), maxArguments)
	}
	if len(bytes.TrimSpace(arguments)) == 0 {
		return nil
	}
	if err := json.Unmarshal(arguments, new(json.RawMessage)); err != nil { // a Decoder would pass over what follows the object
		return fmt.Errorf("the arguments must be a JSON object: %w", err)
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(in)
	if err == nil {
		return nil
	}
	if worded, ok := errors.AsType[argumentError](err); ok {
		return worded.error
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("the argument %q must be %s", wrong.Field[strings.LastIndexByte(wrong.Field, '.')+1:], describeType(wrong.Type))
	}
	var known []string
	for _, field := range reflect.VisibleFields(reflect.TypeOf(in).Elem()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			known = append(known, name)
		}
	}
	problem := "the arguments must be a JSON object"
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		problem = "no argument " + name
	}
	return fmt.Errorf("%s; this tool takes %s", problem, strings.Join(known, ", "))
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Int:
		return "a whole number"
	case reflect.Bool:
		return "true or false"
	case reflect.Map:
		return "an object"
	case reflect.Slice:
		return "a list of strings"
	default:
		return "a string"
	}
}

// stringList is a list of strings that also accepts a single one.
type stringList []string

func (l *stringList) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	if json.Unmarshal(data, (*[]string)(l)) != nil {
		return &json.UnmarshalTypeError{Type: reflect.TypeFor[stringList]()}
	}
	return nil
}

// bounded checks a numeric argument, and gives usual for one that was left out.
func bounded(name string, value, usual, least, most int) (int, error) {
	if value == 0 {
		return usual, nil
	}
	if value < least || value > most {
		return 0, fmt.Errorf("%s must be between %d and %d", name, least, most)
	}
	return value, nil
}

// cutKind returns the id in a name, and whether that is written as KIND:ID or as the kind's URI, in either case.
func cutKind(kind, name string) (id string, ok bool) {
	return strings.TrimSpace(names.ID(kind, name)), names.Is(kind, strings.ToLower(name))
}
