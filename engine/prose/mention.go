package prose

import (
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang/markdown"
	"corbel/engine/lazy"
)

// mention is a link or a code span, read both as a path and as a symbol's name.
type mention struct {
	markdown.Mention
	document index.ID
	// path is empty if the text cannot be one, and so is name.
	path, name string
	// owners stand before the name, the outermost first.
	owners []string
	// called says that the name has round brackets after it.
	called bool
}

const identifier = `[\pL_$][\pL\pN_$]*`

var (
	// A path may be followed by a line or a range of them.
	pathForm = lazy.Regexp(`^(\S+?)(?:(?::|#L)\d+(?:[-:]L?\d+)?)?$`)
	// A name may be written as a pointer, a decorator, a construction, a call or an element.
	nameForm = lazy.Regexp(`^(?:[*&@.<]|new )?((?:` + identifier + `(?:\.|::|#|->|\\))*)(` + identifier + `)(!?\(.*\);?| ?/?>)?$`)
)

func newMention(found markdown.Mention) mention {
	m := mention{Mention: found}
	if m.IsLink {
		m.path = m.Text
		return m
	}
	// A bare word in lower case, such as "build", is seldom meant as the file of that name.
	if parts := pathForm().FindStringSubmatch(m.Text); parts != nil && (strings.ContainsAny(parts[1], "./") || parts[1] != strings.ToLower(parts[1])) {
		m.path = parts[1]
	}
	if parts := nameForm().FindStringSubmatch(m.Text); parts != nil {
		m.owners = strings.FieldsFunc(parts[1], func(r rune) bool { return strings.ContainsRune(`.:#->\`, r) })
		m.name, m.called = parts[2], strings.Contains(parts[3], "(")
	}
	return m
}
