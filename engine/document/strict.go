package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"corbel/engine/lazy"
)

// Fault is a mistake at a line of a document.
type Fault struct {
	Line   int32
	Reason string
}

func (f *Fault) Error() string { return fmt.Sprintf("line %d: %s", f.Line, f.Reason) }

// A glob that starts with a star is an alias to YAML.
var bareStar = lazy.Regexp(`[-:,\[] *\*`)

const quoteStar = "put quotes around a value that starts with *"

// StrictYAML is YAML for text of which nothing may be passed over. It refuses a
// repeated key, a second document, a tag, and an alias without its anchor.
func StrictYAML(text string) (Value, *Fault) {
	if len(text) > maxYAML || tooComplex(text) {
		return Value{}, &Fault{1, "the YAML is larger than 256 KiB or has too many lists"}
	}
	tokens := lexer.Tokenize(text)
	if fault := checkYAML(tokens); fault != nil {
		return Value{}, fault
	}
	if line := emptyLastItem(tokens); line != 0 {
		return Value{}, &Fault{line, "this item of a list is empty; remove its -"}
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line, reason := syntax.GetToken().Position.Line, "invalid YAML: "+syntax.GetMessage()
		if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) && bareStar().MatchString(lines[line-1]) {
			reason = quoteStar
		}
		return Value{}, &Fault{int32(line), reason}
	} else if err != nil || len(file.Docs) > 1 {
		return Value{}, &Fault{1, "this is not one YAML document"}
	} else if len(file.Docs) == 0 || file.Docs[0].Body == nil {
		return Value{}, nil
	}
	var named anchors
	value := named.value(file.Docs[0].Body)
	if named.aliased > maxAliased {
		return Value{}, &Fault{1, errAliased.Error()}
	}
	for _, n := range ast.Filter(ast.AliasType, file.Docs[0].Body) {
		if _, ok := named.byName[named.value(n.(*ast.AliasNode).Value).Text]; !ok {
			return Value{}, &Fault{int32(n.GetToken().Position.Line), quoteStar}
		}
	}
	if tags := ast.Filter(ast.TagType, file.Docs[0].Body); len(tags) > 0 {
		return Value{}, &Fault{int32(tags[0].GetToken().Position.Line), "put quotes around a value that starts with !"}
	}
	return value, nil
}

// emptyLastItem returns the line of a "-" that has nothing, and stands straight above a key. The parser would take that key for the item.
func emptyLastItem(tokens token.Tokens) int32 {
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t *token.Token) bool { return t.Type == token.CommentType })
	for i := 1; i < len(tokens); i++ {
		if dash, next := tokens[i-1], tokens[i]; dash.Type == token.SequenceEntryType && next.Type != token.SequenceEntryType &&
			next.Position.Line > dash.Position.Line && next.Position.Column == dash.Position.Column {
			return int32(dash.Position.Line)
		}
	}
	return 0
}

// YAMLComments returns the comments of a text by line, each from its #.
func YAMLComments(text string) map[int32]string {
	comments := map[int32]string{}
	for _, t := range lexer.Tokenize(text) {
		if t.Type == token.CommentType {
			comments[int32(t.Position.Line)] = strings.TrimSpace("#" + t.Value)
		}
	}
	return comments
}
