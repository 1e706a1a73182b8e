package importer

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/lazy"
	"corbel/engine/phrase"
)

// brackets has Mermaid's classic shapes, the longest opening first.
var brackets = []struct{ opening, closing, shape string }{
	{"(((", ")))", "ellipse"}, {"((", "))", "ellipse"}, {"([", "])", "capsule"}, {"(-", "-)", "ellipse"}, {"(", ")", "rounded"},
	{"[(", ")]", "database"}, {"[[", "]]", "rectangle"},
	{"[/", "/]", "parallelogram"}, {"[/", `\]`, "parallelogram"}, {`[\`, `\]`, "parallelogram"}, {`[\`, "/]", "parallelogram"},
	{"[", "]", ""}, {"{{", "}}", "hexagon"}, {"{", "}", "diamond"}, {">", "]", "note"},
}

// namedShapes has, for each of the plan's shapes, the names in @{ shape: … } that come nearest to it.
var namedShapes = [][2]string{
	{"rectangle", "rect rectangle proc process subproc subprocess subroutine fr-rect framed-rectangle"},
	{"rounded", "rounded event"},
	{"capsule", "stadium pill terminal"},
	{"database", "cyl cylinder database db h-cyl das horizontal-cylinder lin-cyl disk lined-cylinder datastore"},
	{"ellipse", "circle circ sm-circ small-circle start dbl-circ double-circle fr-circ framed-circle stop f-circ filled-circle junction"},
	{"diamond", "diam diamond decision question"},
	{"hexagon", "hex hexagon prepare"},
	{"parallelogram", "lean-r lean-right in-out lean-l lean-left out-in trap-b trap-t trapezoid inv-trapezoid priority manual"},
	{"document", "doc document docs documents st-doc stacked-document lin-doc lined-document tag-doc tagged-document"},
	{"note", "odd text comment brace brace-l brace-r braces notch-rect card"},
	{"cloud", "cloud"},
	{"actor", "person"},
}

var (
	setting    = lazy.Regexp(`(\w+)\s*:\s*("[^"]*"|'[^']*'|[^,\n]*)`)
	entityCode = lazy.Regexp(`&?#\w+;`)
	icon       = lazy.Regexp(`\bfa[bklrs]?:fa-[\w-]+`)
)

// shape reads what follows a node's id: its brackets and label, its class and its settings.
func (c *chart) shape(b *box) error {
	c.skipBlanks()
	before, opened := c.rest, ""
	for _, pair := range brackets {
		if !c.skip(pair.opening) {
			continue
		}
		if label, ok := c.label(pair.closing); ok {
			b.label, b.shape, opened = textOfMermaid(label), pair.shape, ""
			break
		}
		c.rest, opened = before, pair.opening
	}
	if opened != "" {
		return c.fail("the %s after %s is not closed; put a label that has brackets in quotes", opened, quote(b.key))
	}
	if class := c.take(className()); class != nil {
		c.classes = append(c.classes, classed{b.key, class[1]})
	}
	if !c.skip("@{") {
		return nil
	}
	settings := c.until("}")
	if !c.skip("}") {
		return c.fail("the @{ after %s is not closed", quote(b.key))
	}
	for _, match := range setting().FindAllStringSubmatch(phrase.Cut(settings, window), -1) {
		switch value := strings.TrimSpace(match[2]); match[1] {
		case "label":
			b.label = textOfMermaid(strings.Trim(value, "'"))
		case "shape":
			if i := slices.IndexFunc(namedShapes, func(s [2]string) bool { return strings.Contains(" "+s[1]+" ", " "+strings.Trim(value, `"'`)+" ") }); i >= 0 {
				b.shape = namedShapes[i][0]
			} else {
				c.report.add(lost+"a shape that has no counterpart here", quote(value))
			}
		}
	}
	c.take(className())
	return nil
}

// label reads up to and over a closing. Brackets outside quotes must pair up, or a missing one would swallow the next node.
func (c *chart) label(closing string) (text string, ok bool) {
	depth, quoted := 0, false
	for i := 0; i < min(len(c.rest), window) && depth >= 0; i++ {
		switch char := c.rest[i]; {
		case char == '"':
			quoted = !quoted
		case quoted:
		case depth == 0 && strings.HasPrefix(c.rest[i:], closing):
			text, c.rest = c.rest[:i], c.rest[i+len(closing):]
			return text, true
		case char == '(' || char == '[' || char == '{':
			depth++
		case char == ')' || char == ']' || char == '}':
			depth--
		}
	}
	return "", false
}

// textOfMermaid returns what a label shows.
func textOfMermaid(label string) string {
	if label = strings.TrimSpace(label); len(label) > 1 && label[0] == '"' && strings.Count(label, `"`) == 2 {
		label = strings.ReplaceAll(label, `"`, "")
	}
	if len(label) > 1 && label[0] == '`' && label[len(label)-1] == '`' {
		label = strings.NewReplacer("**", "", "__", "").Replace(label[1 : len(label)-1])
	}
	label = cmp.Or(strings.TrimSpace(icon().ReplaceAllString(label, "")), label)
	return textOfHTML(entityCode().ReplaceAllStringFunc(strings.ReplaceAll(label, `\n`, "\n"), func(code string) string {
		if code[0] == '&' {
			return code
		} else if strings.Trim(code, "#0123456789;") == "" {
			return "&" + code
		}
		return "&" + code[1:]
	}))
}
