package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"corbel/engine/document"
)

func decodeTOML(text string) (any, error) {
	if err := document.CheckTOML(text); err != nil {
		return nil, fmt.Errorf("it has %w", err)
	}
	value := map[string]any{}
	err := toml.Unmarshal([]byte(text), &value)
	if err == nil {
		return value, nil
	}
	where := ""
	if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := at.Position()
		where = fmt.Sprintf("line %d, column %d: ", line, column)
	}
	return nil, fmt.Errorf("it is not valid TOML: %s%s", where, strings.TrimPrefix(err.Error(), "toml: "))
}

// A statement is a table's header, or a key with its value.
type statement struct {
	path       []string // from the top of the file
	depth      int      // how many keys of path the enclosing table gives
	start, end int
	value      int  // the offset of the value; 0 for a header
	inline     bool // it stands between braces
}

// statements lists those of text in order, each inline table before its keys.
func statements(text string) ([]statement, error) {
	var (
		parser unstable.Parser
		all    []statement
		table  []string
		visit  func(node *unstable.Node, table []string, inline bool)
	)
	visit = func(node *unstable.Node, table []string, inline bool) {
		s := statement{path: slices.Clone(table), depth: len(table), inline: inline}
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			if len(s.path) == s.depth {
				s.start = int(key.Raw.Offset)
			}
			s.path, s.end = append(s.path, string(key.Data)), int(key.Raw.Offset+key.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.end = int(node.Raw.Offset + node.Raw.Length)
		}
		all = append(all, s)
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); children.Next(); {
				visit(children.Node(), s.path, true)
			}
		}
	}
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table, false)
		} else {
			visit(node, nil, false)
			table = all[len(all)-1].path
		}
	}
	return all, parser.Error()
}

func within(path, table []string) bool {
	return len(path) >= len(table) && slices.Equal(path[:len(table)], table)
}

// setTOML writes a key where its table already is, in whichever of TOML's three
// forms, or else under a new header at the end.
func setTOML(text string, path []string, value any) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	table := path[:len(path)-1]
	assign := func(depth int) string { return dotted(path[depth:]) + " = " + Literal(value) }
	for _, s := range slices.Backward(all) {
		switch {
		case s.value == 0 || !within(path, s.path):
		case len(s.path) == len(path):
			return text[:s.value] + Literal(value) + text[s.end:], nil
		case strings.Trim(text[s.value+1:s.end-1], space) == "":
			return text[:s.value] + "{ " + assign(len(s.path)) + " }" + text[s.end:], nil
		default:
			return text[:s.value+1] + " " + assign(len(s.path)) + "," + text[s.value+1:], nil
		}
	}
	for _, s := range slices.Backward(all) {
		depth := s.depth
		if s.value == 0 {
			depth = len(s.path)
		}
		if !s.inline && within(s.path, table) && depth <= len(table) {
			return insertLines(text, lineEnd(text, s.end), indentAt(text, s.start)+assign(depth)), nil
		}
	}
	if len(table) == 0 {
		return insertLines(text, 0, assign(0)), nil
	}
	return appendParagraph(text, "["+dotted(table)+"]\n"+assign(len(table))), nil
}

// cutTOML removes the last statement within path.
func cutTOML(text string, path []string) (string, error) {
	all, err := statements(text)
	if err != nil {
		return "", err
	}
	for _, s := range slices.Backward(all) {
		switch {
		case !within(s.path, path):
		case s.inline:
			before, after := strings.TrimRight(text[:s.start], " \t"), strings.TrimLeft(text[s.end:], " \t")
			if strings.HasPrefix(after, ",") {
				return before + after[1:], nil
			}
			return strings.TrimSuffix(before, ",") + text[s.end:], nil
		case s.value == 0:
			return cutParagraph(text, lineStart(text, s.start), lineEnd(text, s.end)), nil
		default:
			return cutLines(text, lineStart(text, s.start), lineEnd(text, s.end)), nil
		}
	}
	return text, nil
}

// dotted writes keys as TOML does, with quotes only where it needs them.
func dotted(keys []string) string {
	keys = slices.Clone(keys)
	for i, key := range keys {
		if key == "" || strings.Trim(strings.ToLower(key), "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" {
			keys[i] = Literal(key)
		}
	}
	return strings.Join(keys, ".")
}
