package dangling

import (
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/lazy"
)

// longName is the length from which a name is unlikely to be a slip away from another by chance.
const longName = 10

var ofEveryObject = strings.Fields("constructor hasOwnProperty isPrototypeOf name propertyIsEnumerable prototype toLocaleString toString valueOf")

// weighMember is for a member of a value.
func (s *scene) weighMember(c *candidate) bool {
	dialect := dialectOf(c.file)
	if dialect != golang && dialect != python && dialect != script || c.miss.Types == nil && !c.miss.Closed {
		return s.weighDoubt(c)
	}
	owner, members := "the value", slices.Clone(c.miss.Fields)
	unread := false
	for _, t := range slices.Backward(c.miss.Types) {
		f := s.head.Files[t.File]
		if symbol := f.Facts.Symbol(t.ID); symbol.Kind.IsType() && t == s.firstType(c) {
			owner = symbol.Name
		}
		files := []*index.File{f}
		if dialect == golang {
			var open bool
			files, open = s.goPackageOf(f)
			unread = unread || open
		}
		receivers := withAliases(files, f.Facts.Symbol(t.ID).Name)
		for _, other := range files {
			for _, symbol := range other.Facts.Symbols {
				if other == f && symbol.Parent == t.ID || slices.Contains(receivers, symbol.Receiver) {
					members = append(members, symbol.Name)
				}
			}
			unread = unread || other.Facts.Gap != ""
		}
	}
	slip := c.nearest(c.Name, slices.Values(members))
	c.Problem = owner + " has no member " + c.Name
	if unread || slices.Contains(members, c.Name) || !s.head.has(c.file, c.Name) {
		return false
	}
	if !c.miss.Closed { // a library's type gives it more members, and none that is a long name of its own misspelt
		c.Certain = len(c.Name) >= longName && misspells(c.Name, c.Nearest) && !s.base.mentioned(c.Name, anyFile) && !s.mayDefine(c) && !s.head.tolerated(c)
		return c.Certain || s.weighDoubt(c)
	}
	if dialect == golang {
		// The key of a literal may be a constant, and a type may be declared once for each platform.
		files, _ := s.goPackageOf(c.file)
		c.Certain = !hasTopName(files, c.Name) && (!s.declares(c.Name) || !s.hasVariants(c))
		return c.Certain
	}
	if dialect == script && slices.Contains(ofEveryObject, c.Name) || s.mayDefine(c) || s.head.tolerated(c) || slices.Contains(members, "__getattr__") || slices.Contains(members, "__getattribute__") {
		return false
	}
	// A subclass or a narrower type may have more, so the name has to be a slip, or one that was there.
	inherited := s.base.mentioned(c.Name, func(f *index.File) bool { return f.Parser() == c.file.Parser() })
	c.Certain = slip && !inherited || c.Removed && s.linkedBefore(c)
	return c.Certain || !inherited
}

// withAliases returns the name of a type and its other names in some files, under any of which Go lets methods be declared.
func withAliases(files []*index.File, name string) []string {
	all := []string{name}
	for i := 0; i < len(all); i++ {
		for _, f := range files {
			for _, symbol := range f.Facts.Symbols {
				if symbol.Kind == lang.Type && strings.HasSuffix(symbol.Signature, "= "+all[i]) && !slices.Contains(all, symbol.Name) {
					all = append(all, symbol.Name)
				}
			}
		}
	}
	return all
}

func (s *scene) firstType(c *candidate) link.Symbol {
	for _, t := range c.miss.Types {
		if s.head.Files[t.File].Facts.Symbol(t.ID).Kind.IsType() {
			return t
		}
	}
	return link.Symbol{}
}

// hasVariants reports whether one of a Go receiver's types is in a file that only some builds take.
func (s *scene) hasVariants(c *candidate) bool {
	return slices.ContainsFunc(c.miss.Types, func(t link.Symbol) bool {
		f := s.head.Files[t.File]
		return strings.Contains(s.head.text(f), "//go:build ") || platformFile().MatchString(f.Path)
	})
}

var platformFile = lazy.Regexp(`_(?:windows|linux|darwin|freebsd|js|wasm|amd64|arm64)(?:_test)?\.go$`)

// mayDefine reports whether any code has a name other than as a member that it reads.
func (s *scene) mayDefine(c *candidate) bool {
	for f := range s.head.mayMention(c.Name) {
		if f.Role != index.Doc && (c.miss.In != link.InScope || f != c.file) && s.head.mayDefineIn(f, c.Name) {
			return true
		}
	}
	return false
}

func (d *side) mayDefineIn(f *index.File, name string) bool {
	for before, after := range occurrences(d.text(f), name) {
		member := strings.HasSuffix(before, ".") || strings.HasSuffix(before, "->") || strings.HasSuffix(before, "::")
		if !isComment(before) && (!member || assignment().MatchString(after) || strings.HasPrefix(after, ": ")) {
			return true
		}
	}
	return false
}
