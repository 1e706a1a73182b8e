package typescript

import (
	"slices"
	"strings"

	"corbel/engine/lazy"
)

// script is a stretch of a file that holds code for one grammar.
type script struct {
	// ext is the extension that the code would have as a file of its own.
	ext  string
	text string
	// above is the number of line breaks in the file before text.
	above int32
	// markup is set if text was put together from a component's markup.
	markup *markup
}

var tagName = lazy.Regexp(`^</?[a-zA-Z][\w:.-]*`)

var attribute = lazy.Regexp(`([^\s=]+)\s*=\s*("[^"]*"|'[^']*'|\S+)`)

// scripts returns the code in a file: all of it, or a component's script blocks and then the code in its markup.
func scripts(ext, src string) []script {
	if !isComponentFile(ext) {
		return []script{{ext: ext, text: src}}
	}
	c := &component{src: src, svelte: ext == ".svelte", markup: markup{src: src}}
	for c.at < len(src) {
		next := strings.IndexAny(src[c.at:], "<{")
		if next < 0 {
			break
		}
		if c.at += next; src[c.at] == '<' {
			c.tag()
		} else {
			c.braces()
		}
	}
	// Without <script setup>, a name in Vue's markup is a member of the component.
	if c.markup.code.Len() > 0 && (c.svelte || c.setup || len(c.scripts) == 0) {
		c.scripts = append(c.scripts, script{ext: ".ts", text: c.markup.code.String(), markup: &c.markup})
	}
	return c.scripts
}

func isComponentFile(ext string) bool { return ext == ".vue" || ext == ".svelte" }

// component reads a Vue or Svelte file from start to end.
type component struct {
	src           string
	at            int
	svelte, setup bool
	// depth counts the open templates or heads. A script inside one belongs to the page.
	depth int
	// open counts Svelte's open elements. It may be too high, as some need no end tag.
	open int
	// unclosed is set once a brace has found no match. Later ones are then text.
	unclosed bool
	scripts  []script
	markup   markup
	// above is the number of line breaks before the offset counted.
	above   int32
	counted int
}

// upTo moves past the next end, and returns the text before it.
func (c *component) upTo(end string) string {
	text, _, _ := strings.Cut(c.src[c.at:], end)
	c.at = min(c.at+len(text)+len(end), len(c.src))
	return text
}

// braces reads what starts with "{".
func (c *component) braces() {
	start := c.at
	c.at++
	if c.unclosed || !c.svelte && (c.depth == 0 || !strings.HasPrefix(c.src[start:], "{{")) {
		return
	}
	end := closingBrace(c.src, start)
	if c.unclosed = end == len(c.src); c.unclosed {
		return
	}
	if c.at = end + 1; c.svelte {
		c.markup.svelteTag(start, c.src[start+1:end])
	} else {
		c.markup.expression(start, strings.TrimSuffix(c.src[start+len("{{"):end], "}"))
	}
}

// tag reads what starts with "<".
func (c *component) tag() {
	start := c.at
	if strings.HasPrefix(c.src[start:], "<!--") {
		c.upTo("-->")
		return
	}
	name := tagName().FindString(c.src[start:])
	if name == "" {
		c.at++
		return
	}
	c.at += len(name)
	name = name[1:]
	nests := strings.TrimPrefix(name, "/") == "template" || strings.TrimPrefix(name, "/") == "svelte:head"
	isBlock := c.depth == 0 && !nests && name[0] != '/' && (!c.svelte || name == "style" || name == "script" && (c.open == 0 || c.src[start-1] == '\n'))
	if !isBlock && name[0] != '/' {
		c.markup.element(start, name, c.svelte)
	}
	from := c.at
	c.attributes(!isBlock)
	attributes, empty := strings.CutSuffix(c.src[from:c.at], "/")
	c.at = min(c.at+1, len(c.src))
	above, body := c.at, ""
	inPug := name == "template" && c.depth == 0 && strings.Contains(attributes, "pug")
	switch {
	case name[0] == '/':
		c.open = max(c.open-1, 0)
	case empty || slices.Contains(voidElements, name):
	case isBlock || inPug || name == "script" || name == "style" || name == "textarea":
		body = c.upTo("</" + name)
	default:
		c.open++
	}
	switch {
	case nests && name[0] == '/':
		c.depth = max(c.depth-1, 0)
	case nests && !empty && !inPug:
		c.depth++
	case isBlock && name == "script":
		c.above += int32(strings.Count(c.src[c.counted:above], "\n"))
		c.counted = above
		if s, ok := scriptBlock(attributes, body); ok {
			s.above = c.above
			c.scripts, c.setup = append(c.scripts, s), c.setup || slices.Contains(strings.Fields(attributes), "setup")
		}
	}
}

// voidElements need no end tag.
var voidElements = strings.Fields("area base br col embed hr img input link meta source track wbr")

// attributes moves to the ">" that ends a tag. In markup it notes the code that they hold.
func (c *component) attributes(inMarkup bool) {
	name := c.at
	for quote := byte(0); c.at < len(c.src); {
		switch b := c.src[c.at]; {
		case b == '{' && c.svelte && inMarkup:
			c.braces()
			continue
		case b == quote:
			quote = 0
		case quote != 0:
		case b == '>':
			return
		case (b == '"' || b == '\'') && inMarkup && !c.svelte:
			start := c.at
			c.at++
			c.markup.vueAttribute(start, strings.TrimSuffix(c.src[name:start], "="), c.upTo(string(b)))
			name = c.at
			continue
		case b == '"' || b == '\'':
			quote = b
		case b <= ' ':
			if name = c.at + 1; c.svelte && inMarkup {
				c.markup.svelteDirective(name)
			}
		}
		c.at++
	}
}

// closingBrace returns the offset of the "}" that matches the "{" at start, or else the end of src.
// A quote that does not close on its line is taken for part of a pattern.
func closingBrace(src string, start int) int {
	depth := 0
	for i := start; i < len(src); i++ {
		switch b := src[i]; b {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		case '"', '\'', '`':
			for j := i + 1; j < len(src) && (src[j] != '\n' || b == '`'); j++ {
				if src[j] == '\\' {
					j++
				} else if src[j] == b {
					i = j
					break
				}
			}
		case '\\':
			i++
		case '/':
			if strings.HasPrefix(src[i:], "/*") {
				comment, _, _ := strings.Cut(src[i+1:], "*/")
				i += len(comment) + len("*/")
			} else if strings.HasPrefix(src[i:], "// ") {
				comment, _, _ := strings.Cut(src[i:], "\n")
				i += len(comment)
			}
		}
	}
	return len(src)
}

// scriptBlock reads a script element. It reports false for data and for other languages.
func scriptBlock(attributes, body string) (script, bool) {
	s := script{ext: ".js", text: body}
	for _, m := range attribute().FindAllStringSubmatch(attributes, -1) {
		value := strings.Trim(m[2], `"'`)
		switch m[1] {
		case "src":
			s.text = `import "` + value + `"`
		case "lang", "type":
			switch value {
			case "ts", "typescript", "text/typescript":
				s.ext = ".ts"
			case "tsx":
				s.ext = ".tsx"
			case "js", "jsx", "javascript", "text/javascript", "module":
			default:
				return s, false
			}
		}
	}
	return s, true
}
