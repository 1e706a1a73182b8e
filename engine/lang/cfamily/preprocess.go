package cfamily

import (
	"slices"
	"strings"

	"corbel/engine/lang"
)

// source is a file's tokens, with its directives taken out.
type source struct {
	scanner
	tokens   []token
	includes []lang.Import
	// macros holds each #define from its name on, and they leave it as they are declared.
	macros [][]token
	// firstCode is where the first token or directive starts, an include guard aside.
	firstCode int32

	conditions []condition
	// depth counts the open brackets in tokens, and dead the conditions whose current branch never holds.
	depth, dead int
	// headerNames gives the files that macros stand for, as #include would spell them.
	headerNames map[string][]string
}

// condition is an #if that has not ended.
type condition struct {
	// start and depth are those of the tokens where the current branch began.
	start, depth int
	dead         bool
	// uneven is set once a branch has opened or closed a bracket for the code after it.
	uneven bool
	// guard is the name after an #ifndef that may be an include guard.
	guard string
}

// includeNext marks the Spec of an #include_next.
const includeNext = "next "

func preprocess(src string) *source {
	const bytesPerToken = 5
	s := &source{scanner: scanner{src: src, line: 1}, tokens: make([]token, 0, len(src)/bytesPerToken+lookAhead), firstCode: int32(len(src))}
	for {
		before := s.lastLine
		t, ok := s.next(false)
		switch {
		case !ok:
			return s
		case t.text == "#" && t.line > before:
			s.directive(t)
			continue
		case s.dead > 0:
			continue
		case t.class == opener:
			s.depth++
		case t.class == closer:
			s.depth--
		}
		s.tokens, s.firstCode = append(s.tokens, t), min(s.firstCode, t.start)
	}
}

// restOfLine returns the tokens up to the end of a directive.
func (s *source) restOfLine() (rest []token) {
	for t, ok := s.next(true); ok; t, ok = s.next(true) {
		rest = append(rest, t)
	}
	return rest
}

func (s *source) directive(hash token) {
	word, _ := s.next(true)
	switch word.text {
	case "include", "import", "include_next":
		s.firstCode = min(s.firstCode, hash.start)
		s.include(word)
		s.restOfLine()
		return
	}
	rest := s.restOfLine()
	never := len(rest) == 1 && rest[0].text == "0"
	switch word.text {
	case "if", "ifdef", "ifndef":
		s.conditions = append(s.conditions, condition{})
		s.beginBranch(never)
		if name := slices.IndexFunc(rest, func(t token) bool { return t.class == identifier && t.text != "defined" }); name >= 0 && s.firstCode > hash.start {
			s.conditions[len(s.conditions)-1].guard = rest[name].text
		}
	case "elif", "elifdef", "elifndef", "else", "endif":
		if len(s.conditions) == 0 {
			return
		}
		if s.endBranch(); word.text == "endif" {
			s.conditions = s.conditions[:len(s.conditions)-1]
		} else {
			s.beginBranch(never)
		}
	case "define":
		if len(rest) == 0 || rest[0].class < literal || s.dead > 0 || s.isGuard(rest) {
			return
		}
		s.macros, s.firstCode = append(s.macros, rest), min(s.firstCode, hash.start)
		if last := rest[len(rest)-1]; len(rest) == 2 && last.text[0] == '"' || len(rest) > 3 && rest[1].text == "<" && last.text == ">" {
			put(&s.headerNames, rest[0].text, s.src[rest[1].start:int(last.start)+len(last.text)])
		}
	}
}

func (s *source) isGuard(macro []token) bool {
	name := macro[0].text
	return len(s.conditions) == 1 && s.conditions[0].guard == name &&
		(len(macro) == 1 || len(macro) == 2 && macro[1].text == "1" && strings.Contains(name, "_H"))
}

func (s *source) beginBranch(dead bool) {
	c := &s.conditions[len(s.conditions)-1]
	if c.start, c.depth, c.dead = len(s.tokens), s.depth, dead; dead {
		s.dead++
	}
}

// endBranch keeps a branch unless it would open or close a bracket that an earlier one already has.
func (s *source) endBranch() {
	switch c := &s.conditions[len(s.conditions)-1]; {
	case c.dead:
		s.dead--
	case s.depth == c.depth:
	case c.uneven:
		s.tokens, s.depth = s.tokens[:c.start], c.depth
	default:
		c.uneven = true
	}
}

// include records an import whose Spec is a path in angle brackets, a path that was in quotes, or a macro and "()".
func (s *source) include(word token) {
	const maxAlternatives = 16
	first, ok := s.next(true)
	names := []string{first.text}
	switch {
	case !ok:
		return
	case first.text == "<": // what follows is a file's name, in which "//" starts no comment
		end := strings.IndexAny(s.src[s.at:], ">\n")
		if end < 0 || s.src[s.at+end] == '\n' {
			return
		}
		s.at += end + 1
		names[0] = s.src[first.start:s.at]
	case first.class == identifier:
		if names = s.headerNames[first.text]; names == nil {
			names = []string{first.text + "()"}
		}
	case first.text[0] != '"':
		return
	}
	for _, name := range names[:min(len(names), maxAlternatives)] {
		if name = strings.Trim(name, `"`); word.text == "include_next" {
			name = includeNext + name
		}
		s.includes = append(s.includes, lang.Import{Spec: name, Line: word.line})
	}
}

func put[V any](table *map[string][]V, key string, values ...V) {
	if *table == nil {
		*table = map[string][]V{}
	}
	(*table)[key] = append((*table)[key], values...)
}
