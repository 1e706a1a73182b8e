package cfamily

import "strings"

// scanner cuts text into tokens, and sets comments aside.
type scanner struct {
	src      string
	at       int
	line     int32
	comments []comment
	// lastLine is the line of the latest token.
	lastLine int32
	// unclosed is the line of a comment that never ends, or 0.
	unclosed int32
}

// comment is a block comment, or a run of line comments.
type comment struct {
	start, end    int32
	line, endLine int32
	// trails is set if it follows code on its line.
	trails bool
}

// next returns the next token. It returns false at the end of the text and,
// with oneLine set, at the end of the line.
func (s *scanner) next(oneLine bool) (token, bool) {
	for s.at < len(s.src) {
		switch c := s.src[s.at]; {
		case c == '\n':
			if oneLine {
				return token{}, false
			}
			s.at, s.line = s.at+1, s.line+1
		case c <= ' ':
			s.at++
		case c == '\\':
			if s.at++; strings.HasPrefix(strings.TrimLeft(s.src[s.at:], " \t"), "\n") {
				s.skipTo(s.at + strings.IndexByte(s.src[s.at:], '\n') + 1)
			}
		case c == '/' && (s.peek(1) == '/' || s.peek(1) == '*'):
			s.comment()
		default:
			t := token{start: int32(s.at), line: s.line}
			t.class = s.token(c)
			t.text, s.lastLine = s.src[t.start:s.at], s.line
			return t, true
		}
	}
	return token{}, false
}

func (s *scanner) peek(ahead int) byte {
	if s.at+ahead < len(s.src) {
		return s.src[s.at+ahead]
	}
	return 0
}

func (s *scanner) skipTo(end int) {
	s.line += int32(strings.Count(s.src[s.at:end], "\n"))
	s.at = end
}

// skipPast moves past the next mark that starts at from or later, or to the end. It reports whether there was one.
func (s *scanner) skipPast(from int, mark string) bool {
	i := strings.Index(s.src[from:], mark)
	if i < 0 {
		s.skipTo(len(s.src))
	} else {
		s.skipTo(from + i + len(mark))
	}
	return i >= 0
}

func (s *scanner) comment() {
	c := comment{start: int32(s.at), line: s.line, trails: s.lastLine == s.line}
	if s.peek(1) == '*' {
		if !s.skipPast(s.at+2, "*/") {
			s.unclosed = c.line
		}
	} else {
		for s.skipPast(s.at, "\n") {
			if s.src[s.at-2] != '\\' {
				s.at, s.line = s.at-1, s.line-1
				break
			}
		}
		if n := len(s.comments) - 1; n >= 0 && !c.trails {
			if last := s.comments[n]; !last.trails && last.endLine == c.line-1 && s.src[last.start+1] == '/' {
				c.start, c.line, s.comments = last.start, last.line, s.comments[:n]
			}
		}
	}
	c.end, c.endLine = int32(s.at), s.line
	s.comments = append(s.comments, c)
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || c == '_' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '$' || c >= 0x80
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// token moves past the token that starts with c.
func (s *scanner) token(c byte) class {
	start := s.at
	s.at++
	switch {
	case isDigit(c) || c == '.' && isDigit(s.peek(0)):
		for isWordByte(s.peek(0)) || s.peek(0) == '.' || s.peek(0) == '\'' && isWordByte(s.peek(1)) {
			s.at++
		}
		return literal
	case isWordByte(c):
		for s.at < len(s.src) && isWordByte(s.src[s.at]) {
			s.at++
		}
		if quote := s.peek(0); (quote == '"' || quote == '\'') && s.prefixed(s.src[start:s.at], quote) {
			return literal
		}
		class, _ := classify(s.src[start:s.at])
		return class
	}
	switch next := s.peek(0); c {
	case '"', '\'':
		s.quoted(c)
		return literal
	case '(', '[', '{':
		return opener
	case ')', ']', '}':
		return closer
	case '.':
		if next == '.' && s.peek(1) == '.' {
			s.at += 2
		}
	case ':', '#':
		if next == c {
			s.at++
		}
	case '&', '|', '+', '-', '<', '=':
		if next == c || next == '=' || c == '-' && next == '>' {
			s.at++
		}
	case '!', '*', '/', '%', '^', '>': // two of ">" may close two templates
		if next == '=' {
			s.at++
		}
	}
	return punctuation
}

// prefixed moves past a literal such as L"a" or R"(a)", if word is the prefix of one.
func (s *scanner) prefixed(word string, quote byte) bool {
	const maxDelimiter = 16
	switch word {
	case "R", "LR", "uR", "UR", "u8R":
		delimiter, _, ok := strings.Cut(s.src[s.at+1:min(len(s.src), s.at+2+maxDelimiter)], "(")
		if !ok || quote != '"' || strings.ContainsAny(delimiter, " \"\\\n") {
			return false
		}
		s.skipPast(s.at, ")"+delimiter+`"`)
	case "L", "u", "U", "u8":
		s.at++
		s.quoted(quote)
	default:
		return false
	}
	return true
}

// quoted moves past the closing quote. A literal without one, such as an apostrophe in #error, ends with its line.
func (s *scanner) quoted(quote byte) {
	for s.at < len(s.src) && s.src[s.at] != '\n' {
		c := s.src[s.at]
		if s.at++; c == quote {
			return
		}
		if c == '\\' && s.at < len(s.src) {
			s.skipTo(s.at + 1)
		}
	}
}
