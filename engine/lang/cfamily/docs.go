package cfamily

import (
	"sort"
	"strings"

	"corbel/engine/lang"
)

// fileDoc returns the first comment above all code that is neither a licence nor a declaration's own.
func (s *source) fileDoc() string {
	for _, c := range s.comments {
		if c.start > s.firstCode {
			break
		}
		if c.trails || s.adjoins(c, s.firstCode) && !strings.HasPrefix(s.src[s.firstCode:], "#include") {
			continue
		}
		if doc := lang.FileDoc(s.commentText(c)); doc != "" {
			return doc
		}
	}
	return ""
}

// adjoins reports whether a comment ends directly before an offset, or on the line above.
func (s *source) adjoins(c comment, offset int32) bool {
	between := s.src[c.end:max(c.end, offset)]
	return strings.TrimLeft(between, " \t\n") == "" && strings.Count(between, "\n") < 2
}

// commentText leaves out rulers, and the mark that Doxygen gives a trailing comment.
func (s *source) commentText(c comment) string {
	text := s.src[c.start:c.end]
	if len(text) > 4 && text[3] == '<' {
		text = text[:3] + text[4:]
	}
	if strings.Trim(text, "/*-=_# \t\n") == "" {
		return ""
	}
	return text
}

// doc returns the comment above the declaration that starts at an offset, or else the one that trails its last line.
func (s *source) doc(start, line int32) string {
	next := sort.Search(len(s.comments), func(i int) bool { return s.comments[i].start >= start })
	if next > 0 && !s.comments[next-1].trails && s.adjoins(s.comments[next-1], start) {
		if next == 1 {
			return lang.FileDoc(s.commentText(s.comments[0]))
		}
		return lang.Doc(s.commentText(s.comments[next-1]))
	}
	if next < len(s.comments) && s.comments[next].line == line {
		if c := s.comments[next]; c.end == int32(len(s.src)) || s.src[c.end] == '\n' {
			return lang.Doc(s.commentText(c))
		}
	}
	return ""
}

// spell puts tokens on one line, with a space where the source has a gap.
func spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && int(tokens[i-1].start)+len(tokens[i-1].text) < int(t.start) && tokens[i-1].text != "(" && t.text != ")" {
			text.WriteByte(' ')
		}
		if text.WriteString(t.text); text.Len() > lang.MaxSignature {
			break
		}
	}
	return lang.Signature(text.String())
}
