package sketch

import (
	"strings"

	"corbel/engine/lazy"
)

// kotlinToken matches a comment, a string, a character, a dotted name or any other sign.
var kotlinToken = lazy.Regexp(`(?s)//[^\n]*|/\*.*?(?:\*/|$)|""".*?"""|"(?:\\.|\$\{[^{}\n]*\}|[^"\\\n])*"|'\\?.'|` + "`[^`\n]*`" + `|[\pL\w.]+|::|\S|\n`)

var kotlinTemplate = lazy.Regexp(`\\.|\$\{[^{}]*\}|\$\w+`)

// kotlin reads tokens, as the grammar takes an annotated class for an expression. It keeps
// classes, constants and the annotations of classes and functions, and no function's body.
type kotlin struct {
	tokens []string
	lines  []int32
}

func readKotlin(_, source string) []*Node {
	k, line := &kotlin{}, int32(1)
	for _, token := range kotlinToken().FindAllString(source, -1) {
		if token != "\n" && !strings.HasPrefix(token, "//") && !strings.HasPrefix(token, "/*") {
			k.tokens, k.lines = append(k.tokens, token), append(k.lines, line)
		}
		line += int32(strings.Count(token, "\n"))
	}
	file := &Node{}
	for len(k.tokens) > 0 {
		k.members(file, 0)
	}
	return file.Parts
}

func (k *kotlin) peek(i int) string {
	if i < len(k.tokens) {
		return k.tokens[i]
	}
	return ""
}

func (k *kotlin) next() (token string, line int32) {
	if len(k.tokens) > 0 {
		token, line, k.tokens, k.lines = k.tokens[0], k.lines[0], k.tokens[1:], k.lines[1:]
	}
	return token, line
}

func (k *kotlin) take(token string) bool {
	if k.peek(0) != token {
		return false
	}
	k.next()
	return true
}

// skip passes the bracket that closes one which was just taken.
func (k *kotlin) skip() {
	for open := 1; open > 0 && len(k.tokens) > 0; {
		switch token, _ := k.next(); token {
		case "(", "{", "[":
			open++
		case ")", "}", "]":
			open--
		}
	}
}

// members reads declarations into owner, up to a closing brace.
func (k *kotlin) members(owner *Node, depth int) {
	var annotations []*Node
	// opening is the class that the next brace belongs to.
	var opening *Node
	for len(k.tokens) > 0 {
		switch token, line := k.next(); token {
		case "}":
			return
		case "::":
			k.next()
		case "@":
			name, _ := k.next()
			call := named(Call, "", line, dottedName(name, line))
			if k.take("(") {
				call.Parts = append(call.Parts, k.list(")", 0)...)
			}
			annotations = append(annotations, call)
		case "companion":
			opening = owner
			k.take("object")
		case "class", "interface", "object":
			opening, annotations = headed(Class, k.peek(0), line, Head{Decorators: annotations}), nil
			owner.Parts = append(owner.Parts, declare(opening.Text, opening))
		case "fun":
			if k.take("<") {
				for len(k.tokens) > 0 && !k.take(">") {
					k.next()
				}
			}
			name := strings.Trim(k.peek(0), "`")
			owner.Parts, opening, annotations = append(owner.Parts, declare(name+"()", headed(Func, name, line, Head{Decorators: annotations}))), nil, nil
		case "val", "var":
			name, _ := k.next()
			if opening, annotations = nil, nil; k.take(":") {
				k.next()
			}
			if k.take("=") {
				owner.Parts = append(owner.Parts, declare(name, k.value(0)))
			}
		case "{", "(":
			if token == "{" && opening != nil && depth < maxDepth {
				k.members(opening, depth+1)
				opening = nil
			} else {
				k.skip()
			}
		}
	}
}

// list reads values, which may have names, up to a closing bracket.
func (k *kotlin) list(end string, depth int) (items []*Node) {
	for len(k.tokens) > 0 && !k.take(end) {
		key := ""
		if k.peek(1) == "=" {
			key, _ = k.next()
			k.next()
		}
		items = append(items, keyed(key, k.value(depth)))
		for len(k.tokens) > 0 && k.peek(0) != end && !k.take(",") {
			if token, _ := k.next(); token == "(" || token == "{" || token == "[" {
				k.skip()
			}
		}
	}
	return items
}

// value reads a sum of strings, names and lists. It leaves the tokens of anything else.
func (k *kotlin) value(depth int) *Node {
	sum := node(Join)
	for more := depth < maxDepth; more; more = k.take("+") {
		switch token := k.peek(0); {
		case k.take("["):
			sum.Parts = append(sum.Parts, node(List, k.list("]", depth+1)...))
		case token == "arrayOf" && k.peek(1) == "(":
			k.next()
			k.next()
			sum.Parts = append(sum.Parts, node(List, k.list(")", depth+1)...))
		case strings.HasPrefix(token, `"`):
			sum.Parts = append(sum.Parts, kotlinString(k.next())...)
		case token != "" && k.peek(1) != "(" && !strings.ContainsAny(token, "(){}],"):
			sum.Parts = append(sum.Parts, dottedName(k.next()))
		default:
			return nil
		}
	}
	if len(sum.Parts) == 1 {
		return sum.Parts[0]
	}
	return sum
}

func kotlinString(token string, line int32) (parts []*Node) {
	text, done := strings.Trim(token, `"`), 0
	for _, at := range kotlinTemplate().FindAllStringIndex(text, -1) {
		part := named(Literal, text[at[0]+1:at[1]], line)
		if text[at[0]] == '$' {
			part = dottedName(strings.Trim(text[at[0]:at[1]], "${}"), line)
		}
		parts, done = append(parts, named(Literal, text[done:at[0]], line), part), at[1]
	}
	return append(parts, named(Literal, text[done:], line))
}

func dottedName(name string, line int32) *Node {
	if len(name) > maxLiteral {
		return nil
	}
	if i := strings.LastIndexByte(name, '.'); i > 0 {
		return named(Member, name[i+1:], line, dottedName(name[:i], line))
	}
	return named(Name, name, line)
}
