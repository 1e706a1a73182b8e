package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// A Format is a language of nested keys.
type Format int

// The formats of the clients' settings. JSON may have comments and trailing commas.
const (
	JSON Format = iota
	TOML
)

// Get returns the value at path, or nil if there is none. Tables are
// map[string]any and lists are []any.
func (f Format) Get(text string, path ...string) (any, error) {
	decode := decodeJSON
	if f == TOML {
		decode = decodeTOML
	}
	value, err := decode(text)
	if err != nil {
		return nil, err
	}
	for i, key := range path {
		table, ok := value.(map[string]any)
		if !ok {
			return nil, fmt.Errorf("%s does not hold keys and values", describe(path[:i]))
		}
		if value = table[key]; value == nil {
			break
		}
	}
	return value, nil
}

// Set gives path a string, boolean or list of strings, unless it has that value.
// The result is parsed again, and is an error if it does not hold the value.
func (f Format) Set(text string, path []string, value any) (string, error) {
	holds := func(text string) (bool, error) {
		got, err := f.Get(text, path...)
		return Literal(got) == Literal(value), err
	}
	if ok, err := holds(text); ok || err != nil {
		return text, err
	}
	set := setJSON
	if f == TOML {
		set = setTOML
	}
	text, err := set(text, path, value)
	if err != nil {
		return "", err
	}
	if ok, err := holds(text); !ok || err != nil {
		return "", fmt.Errorf("%s cannot be set in the way that this file is laid out", describe(path))
	}
	return text, nil
}

// remove takes out path, and the tables around it that this leaves empty.
func (f Format) remove(text string, path []string) (string, error) {
	cut := cutJSON
	if f == TOML {
		cut = cutTOML
	}
	for {
		shorter, err := cut(text, path)
		if err != nil {
			return "", err
		}
		if shorter == text {
			break
		}
		text = shorter
	}
	path = path[:len(path)-1]
	parent, err := f.Get(text, path...)
	if table, ok := parent.(map[string]any); ok && len(table) == 0 && len(path) > 0 {
		return f.remove(text, path)
	}
	return text, err
}

func describe(path []string) string {
	if len(path) == 0 {
		return "the file"
	}
	return Literal(strings.Join(path, "."))
}

// Literal writes a value as JSON on one line. TOML reads a string, a number, a boolean or a list of those in the same way.
func Literal(value any) string {
	var items []string
	switch list := value.(type) {
	case []string:
		for _, item := range list {
			items = append(items, Literal(item))
		}
	case []any:
		for _, item := range list {
			items = append(items, Literal(item))
		}
	default:
		var out bytes.Buffer
		encoder := json.NewEncoder(&out)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(value); err != nil {
			return fmt.Sprint(value) // TOML's nan and inf, which are only ever compared
		}
		return strings.TrimSpace(out.String())
	}
	return "[" + strings.Join(items, ", ") + "]"
}
