package settings

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// A Field is a value under a key, which may be dotted.
type Field struct {
	Key   string
	Value any
	// Default leaves a value that is already there.
	Default bool
}

// Server is the table that makes a client start corbel. Keys that a person has
// added to it survive Add.
type Server struct {
	Format  Format
	Path    []string
	Command string
	Args    []string
	More    []Field
}

// In reports whether the table is there and runs corbel.
func (s Server) In(text string) (bool, error) {
	value, err := s.Format.Get(text, s.Path...)
	table, _ := value.(map[string]any)
	command, _ := table["command"].(string)
	args, _ := table["args"].([]any)
	ours := command == s.Command || strings.Contains(filepath.Base(command), "corbel")
	return ours && slices.Contains(args, any("mcp")), err
}

// Add writes the table. It refuses to replace another program of the same name.
func (s Server) Add(text string) (string, error) {
	existing, err := s.Format.Get(text, s.Path...)
	if err != nil {
		return "", err
	}
	if ours, _ := s.In(text); existing != nil && !ours {
		return "", fmt.Errorf("%s does not run `corbel mcp`; rename or remove that entry", describe(s.Path))
	}
	for _, field := range append([]Field{{Key: "command", Value: s.Command}, {Key: "args", Value: s.Args}}, s.More...) {
		path := slices.Concat(s.Path, strings.Split(field.Key, "."))
		if field.Default {
			if value, _ := s.Format.Get(text, path...); value != nil {
				continue
			}
		}
		if text, err = s.Format.Set(text, path, field.Value); err != nil {
			return "", err
		}
	}
	return text, nil
}

// Remove takes out the table if it runs corbel.
func (s Server) Remove(text string) (string, error) {
	if ours, err := s.In(text); !ours {
		return text, err
	}
	return s.Format.remove(text, s.Path)
}

// Text is a key whose value is a string. Any other value is the person's, and stays.
type Text struct {
	Format Format
	Path   []string
	Value  string
}

// In reports whether the key has exactly this value.
func (t Text) In(text string) (bool, error) {
	value, err := t.Format.Get(text, t.Path...)
	got, _ := value.(string)
	return got == t.Value, err
}

// Add sets the key if it has no value.
func (t Text) Add(text string) (string, error) {
	if value, err := t.Format.Get(text, t.Path...); value != nil || err != nil {
		return text, err
	}
	return t.Format.Set(text, t.Path, t.Value)
}

// Remove takes out the key if it has this value.
func (t Text) Remove(text string) (string, error) {
	if ours, err := t.In(text); !ours {
		return text, err
	}
	return t.Format.remove(text, t.Path)
}

// Items is a set of strings in a JSON list.
type Items struct {
	Path   []string
	Values []string
}

func (it Items) list(text string) ([]any, error) {
	value, err := JSON.Get(text, it.Path...)
	list, ok := value.([]any)
	if value != nil && !ok {
		return nil, fmt.Errorf("%s is not a list", describe(it.Path))
	}
	return list, err
}

func (it Items) missing(text string) ([]string, error) {
	list, err := it.list(text)
	return slices.DeleteFunc(slices.Clone(it.Values), func(v string) bool { return slices.Contains(list, any(v)) }), err
}

// In reports whether the list has all of the strings.
func (it Items) In(text string) (bool, error) {
	missing, err := it.missing(text)
	return err == nil && len(missing) == 0, err
}

// Add appends the strings that the list lacks.
func (it Items) Add(text string) (string, error) {
	missing, err := it.missing(text)
	if err != nil || len(missing) == 0 {
		return text, err
	}
	for _, value := range missing {
		if text, err = appendJSON(text, it.Path, Literal(value)); err != nil {
			return "", err
		}
	}
	_, err = it.list(text)
	return text, err
}

// Remove takes out the strings, and the list if they were all that it had.
func (it Items) Remove(text string) (string, error) {
	list, err := it.list(text)
	if err != nil || len(list) == 0 {
		return text, err
	}
	for i, item := range slices.Backward(list) {
		if value, ok := item.(string); ok && slices.Contains(it.Values, value) {
			if text, err = cutItemJSON(text, it.Path, i); err != nil {
				return "", err
			}
		}
	}
	if list, err = it.list(text); err != nil || len(list) > 0 {
		return text, err
	}
	return JSON.remove(text, it.Path)
}
