package document

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml/token"
)

// The limits of a document. Parsers follow its nesting by recursion, and some take quadratic time or room.
const (
	maxBrackets = 20_000
	// maxDepth is the deepest nesting of JSON and XML.
	maxDepth = 1000
	// maxTOMLKeys counts each part of a dotted key.
	maxTOMLKeys = 30_000

	maxYAML      = 256 << 10
	maxYAMLDepth = 100
	// maxYAMLPath is the most bytes of keys on the way to one value, as the parser gives each value a copy.
	maxYAMLPath = 1024
	// maxYAMLKeys is the most keys of one mapping.
	maxYAMLKeys = 5000
	// maxAliased is the most that all aliases may stand for. A value weighs its text, and valueWeight.
	maxAliased  = 2 << 20
	valueWeight = 16
)

var (
	errTooComplex = errors.New("too many objects and lists")
	errTooDeep    = fmt.Errorf("nested more than %d levels deep", maxDepth)
	errAliased    = errors.New("its aliases stand for more than 2 MiB")
)

func tooComplex(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets
}

// CheckJSON refuses JSON, which may have comments, that is nested too deeply for a parser. It does not judge the syntax.
func CheckJSON(text string) error {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '/':
			i += commentLength(text[i:]) - 1
		case '[', '{':
			if depth++; depth > maxDepth {
				return errTooDeep
			}
		case ']', '}':
			depth--
		}
	}
	return nil
}

// commentLength measures the comment that a text starts with. A lone slash counts as one.
func commentLength(text string) int {
	end := "\n"
	if strings.HasPrefix(text, "/*") {
		end = "*/"
	} else if !strings.HasPrefix(text, "//") {
		return 1
	}
	_, rest, _ := strings.Cut(text[2:], end)
	return len(text) - len(rest)
}

// CheckTOML refuses TOML that may have too many keys or levels for a parser. It does not judge the syntax.
func CheckTOML(text string) error {
	if tooComplex(text) {
		return errTooComplex
	} else if strings.Count(text, "=")+strings.Count(text, ".") > maxTOMLKeys {
		return errors.New("too many keys")
	}
	return nil
}

// level is a mapping or a list around a token of YAML.
type level struct {
	// column is that of its keys or dashes, and 0 for one in brackets.
	column int
	isList bool
	keys   int
	// path counts the bytes of the keys that lead to its current item.
	path int
}

// checkYAML follows the nesting of tokens, which unlike parsing them takes linear time.
func checkYAML(tokens token.Tokens) *Fault {
	open := []level{{column: -1}}
	enter := func(column int, isList bool) {
		for len(open) > 1 && open[len(open)-1].column > column {
			open = open[:len(open)-1]
		}
		if top := open[len(open)-1]; top.column == column && top.isList && !isList { // a list may stand in its key's column
			open = open[:len(open)-1]
		}
		if top := open[len(open)-1]; top.column != column || top.isList != isList {
			open = append(open, level{column: column, isList: isList, path: top.path})
		}
	}
	var line, start, keyLength, marks int // start is the column of the key that may follow; marks counts anchors and tags in a row
	for _, t := range tokens {
		inBrackets := open[len(open)-1].column == 0
		if t.Position.Line != line || start == 0 {
			line, start = t.Position.Line, max(1, t.Position.Column)
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			open, marks = append(open, level{path: open[len(open)-1].path}), 0
		case token.SequenceEndType, token.MappingEndType:
			for len(open) > 1 && open[len(open)-1].column != 0 {
				open = open[:len(open)-1]
			}
			open = open[:max(1, len(open)-1)]
		case token.SequenceEntryType, token.MappingKeyType:
			enter(max(1, t.Position.Column), t.Type == token.SequenceEntryType)
			start, marks = 0, 0
		case token.MappingValueType:
			if !inBrackets {
				enter(start, false)
			}
			top := &open[len(open)-1]
			top.keys, top.path = top.keys+1, open[len(open)-2].path+keyLength
			start, marks = 0, 0
		case token.CollectEntryType:
			marks = 0
		case token.AnchorType, token.TagType:
			marks++
		case token.CommentType:
		default:
			keyLength = len(t.Value)
		}
		switch top := open[len(open)-1]; {
		case len(open)-1+marks > maxYAMLDepth:
			return &Fault{int32(line), fmt.Sprintf("nested more than %d levels deep", maxYAMLDepth)}
		case top.path > maxYAMLPath:
			return &Fault{int32(line), fmt.Sprintf("the keys that lead here take more than %d bytes", maxYAMLPath)}
		case top.keys > maxYAMLKeys:
			return &Fault{int32(line), fmt.Sprintf("a mapping has more than %d keys", maxYAMLKeys)}
		}
	}
	return nil
}
