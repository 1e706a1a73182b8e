package plan

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"corbel/engine/document"
	"corbel/engine/lazy"
	"corbel/engine/slash"
	"corbel/engine/store"
)

// page is a record's file, in lines that keep their ends.
type page struct {
	// lead ends with the line that opens the front matter, and body starts with the one that closes it.
	// Without front matter, lead and front are empty.
	lead, front, body []string
}

var (
	conflictMarker = lazy.Regexp(`(?m)^<{7} .*\n(?s:.*)^>{7} `)
	heading        = lazy.Regexp(`^#[ \t]+(.*?)(?:[ \t]+#+)?[ \t]*(?:\n|$)`)
	// strayFront finds front matter that something before it, or the lack of its first line, has turned into text.
	strayFront = lazy.Regexp(`(?im)^(kind|check|scope|parent|node)[ \t]*:.*\n(?:.*\n){0,30}?---[ \t]*$|^(check|enforcement)[ \t]*:[ \t]*[a-z-]+[ \t]*$`)
	fenced     = lazy.Regexp("(?ms)^```.*?^```")
)

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

func split(text string) (p page, fault *document.Fault) {
	lines := slices.Collect(strings.Lines(text))
	first := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if first < 0 || !isFence(strings.TrimLeft(lines[first], " \t")) {
		prose := fenced().ReplaceAllStringFunc(text, func(code string) string { return strings.Repeat("\n", strings.Count(code, "\n")) })
		if first >= 0 && strings.HasPrefix(lines[first], "```") { // pasted from a chat, fence and all
			prose = text
		}
		if at := strayFront().FindStringIndex(prose); at != nil {
			fault = &document.Fault{Line: lineAt(prose, at[0]), Reason: "this looks like front matter, which must start the file between two lines of ---"}
		}
		return page{body: lines}, fault
	}
	length := slices.IndexFunc(lines[first+1:], isFence)
	if length < 0 {
		return page{}, &document.Fault{Line: int32(first + 1), Reason: "the front matter has no closing line of ---"}
	}
	return page{lines[:first+1], lines[first+1 : first+1+length], lines[first+1+length:]}, nil
}

// conflictIn returns the line at which a merge conflict starts, or 0. One in fenced code is taken for an example.
func conflictIn(text string) int32 {
	if !conflictMarker().MatchString(text) {
		return 0
	}
	code, number := false, int32(0)
	for line := range strings.Lines(text) {
		if number++; !code && strings.HasPrefix(line, "<<<<<<< ") {
			return number
		}
		code = code != strings.HasPrefix(strings.TrimLeft(line, " "), "```")
	}
	return 0
}

func lineAt(text string, offset int) int32 { return int32(strings.Count(text[:offset], "\n") + 1) }

// yaml returns the front matter, on the lines that it has in the file.
func (p page) yaml() string { return strings.Repeat("\n", len(p.lead)) + strings.Join(p.front, "") }

// keys reads the front matter.
func (p page) keys() (document.Value, *document.Fault) {
	front, fault := document.StrictYAML(p.yaml())
	if fault == nil && !isTable(front) && (front.Text != "" || front.Items != nil) {
		fault = &document.Fault{Line: front.Line, Reason: "the front matter needs lines of key: value, with a space after the colon"}
	}
	if fault != nil {
		if i := int(fault.Line) - len(p.lead) - 1; 0 <= i && i < len(p.front) && strings.Contains(p.front[i], "\u00a0") {
			fault.Reason += "; the line has a no-break space, which YAML does not take for a space"
		}
	}
	return front, fault
}

func (p page) prose() string {
	if p.lead == nil {
		return strings.Join(p.body, "")
	}
	return strings.Join(p.body[1:], "")
}

// SplitTitle takes the heading off a body that starts with one.
func SplitTitle(body string) (title, text string) {
	body = TrimLines(body)
	if match := heading().FindStringSubmatch(body); match != nil {
		return match[1], TrimLines(body[len(match[0]):])
	}
	return "", body
}

// TrimLines drops the blank lines around a text, and keeps the indent of its first.
func TrimLines(text string) string {
	text = strings.TrimRight(text, " \t\n")
	start := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:start], '\n')+1:]
}

// textOf decodes a record. In YAML and in Markdown, a CR alone ends a line too.
func textOf(raw []byte) (string, error) {
	text, err := store.Text(raw)
	return strings.ReplaceAll(text, "\r", "\n"), err
}

// Parse fills an empty record from the bytes of its file.
func Parse(name string, raw []byte, record Record) {
	h, d := record.Head(), decoder{path: name}
	h.Path, h.ID = name, strings.ToLower(slash.Stem(name))
	text, err := textOf(raw)
	p, fault := split(text)
	var front document.Value
	if line := conflictIn(text); line != 0 {
		fault = &document.Fault{Line: line, Reason: "a merge conflict is not resolved"}
	} else if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		invalid := strings.IndexAny(text, "\x00\uFFFD")
		fault = &document.Fault{Line: lineAt(text, max(invalid, 0)), Reason: "this is not UTF-8; save the file as that"}
	} else if fault == nil {
		front, fault = p.keys()
	}
	if fault != nil {
		h.Faults = []Problem{{name, fault.Line, fault.Reason}}
		return
	}
	h.Title, h.Text = SplitTitle(p.prose())
	h.lines = d.table(front, reflect.ValueOf(record).Elem())
	h.Faults, h.Warnings = d.faults, d.warnings
}
