package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"corbel/engine/document"
)

// Decode reads JSON as people save it, with comments and trailing commas, and refuses a key that value has no place for.
func Decode(raw []byte, value any) error {
	text, err := Text(raw)
	if err != nil || strings.TrimSpace(text) == "" {
		return err
	}
	if err := document.CheckJSON(text); err != nil {
		return err
	}
	tree, err := hujson.Parse([]byte(strings.TrimSuffix(text, "\n") + "\n"))
	if err != nil {
		if at := strings.Index("\n"+text, "\n<<<<<<< "); at >= 0 {
			return fmt.Errorf("line %d: a merge conflict is not resolved; keep one side, and delete the markers", strings.Count(text[:at], "\n")+1)
		}
		return errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	tree.Standardize()
	decoder := json.NewDecoder(strings.NewReader(tree.String()))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[reflect.Kind]string{
			reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Slice: "a list, in square brackets", reflect.String: "text, in quotes",
		}
		return fmt.Errorf("%s must be %s; found: %s", cmp.Or(wrong.Field, "the file"), cmp.Or(wanted[wrong.Type.Kind()], "an object, in braces"), wrong.Value)
	} else if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return repeatedKey(&tree)
}

// repeatedKey finds a key whose first value would be dropped, as after a careless merge.
func repeatedKey(tree *hujson.Value) error {
	for value := range tree.All() {
		if object, ok := value.Value.(*hujson.Object); ok {
			seen := map[string]bool{}
			for _, member := range object.Members {
				key := member.Name.Value.(hujson.Literal).String()
				if seen[strings.ToLower(key)] {
					return fmt.Errorf("%q is given twice; join the two", key)
				}
				seen[strings.ToLower(key)] = true
			}
		}
	}
	return nil
}

// asList makes a list of a string by itself, and leaves other JSON as it is.
func asList(data []byte) []byte {
	if data[0] == '"' {
		return slices.Concat([]byte("["), data, []byte("]"))
	}
	return data
}
