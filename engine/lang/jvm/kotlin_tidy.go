package jvm

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/lang/syntax"
)

// The Kotlin grammar misreads much ordinary code, often without an error: it takes
// an annotated class for an expression, f<T>(x) for two comparisons, and a function
// called open for a modifier. So it is given a tidied source that has the same
// lines, no comments or annotations, and these marks, which leave one reading.
const (
	// nameMark, a letter, starts a name that is spelt like a keyword.
	nameMark = "\u02b9"
	// typeMark starts the type arguments of a call. Only marks have tabs.
	typeMark = "out\t"
	// endMark ends the last statement or member in braces.
	endMark = ";\t"
)

var unmark = strings.NewReplacer(nameMark, "", typeMark, "", endMark, " ")

// lead is what stood before a token in the source.
type lead struct {
	doc string
	// line is that of the first annotation, or 0.
	line int32
}

// annotated is a name in an annotation.
type annotated struct {
	name string
	line int32
	// isType is set for the annotation's own name, as against one in its arguments.
	isType bool
	// before is the offset of the token that follows the annotation.
	before int
}

// tidied is a Kotlin source made fit for the grammar, with what was taken out. Offsets are in out.
type tidied struct {
	out         []byte
	leads       map[int]lead
	annotations []annotated
	// facade is the argument of @file:JvmName.
	facade string

	rest string
	line int32
	// last is the latest token, and lastLine its line.
	last     string
	lastLine int32
	// class is the offset of the latest such keyword.
	class int
	// pending and annotations[placed:] wait for the next token.
	pending      lead
	placed       int
	inAnnotation bool
	depth        int
}

type kotlinPatterns struct{ annotation, accessor, context, header, typeArguments *regexp.Regexp }

var kotlinText = sync.OnceValue(func() kotlinPatterns {
	return kotlinPatterns{
		annotation:    regexp.MustCompile(`^@(?:[a-z]+:\s*)?(?:\[[^\]]{0,500}\]|([\pL_][\pL\d_.]*)(?:<[^()\n]{0,200}>)?)`),
		accessor:      regexp.MustCompile(`^(?:get *\( *\)|set *\( *[\pL\d_]+ *(?::[^=\n]{0,200})?\))\s*[={:]`),
		context:       regexp.MustCompile(`^context\([\pL\d_]+ *:[^(){}"]{1,300}\)\s+[\pL@]`),
		header:        regexp.MustCompile(`^class +[\pL\d_]+(?:<[^(){}]*>)?\s*(?:(?:public|protected|internal|private|actual)\s+)*$`),
		typeArguments: regexp.MustCompile(`^<[\pL\d_., ]{1,200}> ?[({]`),
	}
})

var softKeywords = sync.OnceValue(func() map[string]bool {
	return lang.Words(`abstract actual annotation companion const crossinline data dynamic enum expect external final infix inline inner
		instanceof internal lateinit noinline open operator override private protected public sealed suspend tailrec value vararg where`)
})

func tidy(src string) *tidied {
	t := &tidied{rest: src, line: 1, leads: map[int]lead{}, out: make([]byte, 0, len(src)+1)}
	t.code(0)
	t.out = append(t.out, '\n') // without it, the grammar's scanner can run past the end for ever
	return t
}

// take removes the next n bytes from the source and returns them.
func (t *tidied) take(n int) string {
	text := t.rest[:min(n, len(t.rest))]
	t.rest, t.line = t.rest[len(text):], t.line+int32(strings.Count(text, "\n"))
	return text
}

func (t *tidied) write(text string) { t.out = append(t.out, text...) }

// token moves the next n bytes to the output, after a mark.
func (t *tidied) token(mark string, n int) {
	if !t.inAnnotation {
		if t.pending != (lead{}) {
			t.leads[len(t.out)], t.pending = t.pending, lead{}
		}
		for ; t.placed < len(t.annotations); t.placed++ {
			t.annotations[t.placed].before = len(t.out)
		}
	}
	t.write(mark)
	t.last, t.lastLine = t.take(n), t.line
	t.write(t.last)
}

// code copies code up to and with the bracket that closes it, or to the end for 0.
func (t *tidied) code(closer byte) {
	if t.depth++; t.depth > syntax.MaxDepth {
		t.write(t.take(len(t.rest)))
	}
	defer func() { t.depth-- }()
	for open := 0; t.rest != ""; {
		switch c := t.rest[0]; {
		case c == '\n':
			if t.write(t.take(1)); strings.HasPrefix(t.rest, "\n") && !strings.HasPrefix(t.pending.doc, "/**") {
				t.pending.doc = ""
			}
		case c == ' ' || c == '\t':
			t.rest, t.out = t.rest[1:], append(t.out, ' ')
		case strings.HasPrefix(t.rest, "//") || strings.HasPrefix(t.rest, "/*"):
			t.comment()
		case c == '"' || c == '$':
			t.text()
		case c == '\'':
			t.token("", until(t.rest, min(2+strings.Count(t.rest[:min(2, len(t.rest))], `\`), len(t.rest)), "'\n")+1)
		case c == '`':
			t.token("", until(t.rest, 1, "`\n")+1)
		case c == '@':
			t.annotation()
		case wordLength(t.rest) > 0:
			t.word()
		case strings.HasPrefix(t.rest, "->"):
			t.token("", 2)
		case c == closer && open == 0:
			t.token("", 1)
			return
		case c == '}' && t.lastLine == t.line && t.last != "{" && t.last != ";" && t.last != "->":
			t.token(endMark, 1)
			open--
		default:
			switch c {
			case '(', '{':
				open++
			case ')', '}':
				open--
			}
			t.token("", 1)
		}
	}
}

// until returns the offset of the first of chars in text[from:], or the end.
func until(text string, from int, chars string) int {
	if i := strings.IndexAny(text[from:], chars); i >= 0 {
		return from + i
	}
	return len(text)
}

func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return i
		}
	}
	return len(text)
}

func (t *tidied) word() {
	n := wordLength(t.rest)
	word, mark := t.rest[:n], ""
	switch {
	case strings.HasPrefix(t.rest[n:], "@"): // a label
		n += 1 + wordLength(t.rest[n+1:])
	case word == "context" && t.lastLine < t.line && kotlinText().context.MatchString(t.rest): // context parameters
		t.write(strings.Repeat("\n", strings.Count(t.take(strings.IndexByte(t.rest, ')')+1), "\n")))
		return
	case word == "if" && t.lastLine == t.line && nominal.Capitalised(t.last): // a guard in a when is read as one more condition
		t.take(n)
		t.write(",")
		return
	case t.inAnnotation && t.last != "." && nominal.Capitalised(word):
		t.annotations = append(t.annotations, annotated{name: word, line: t.line})
	case t.looksLikeKeyword(word):
		mark = nameMark
	}
	breaks := 0
	if word == "class" {
		t.class = len(t.out)
	} else if head := t.out[min(t.class, len(t.out)):]; word == "constructor" && len(head) < 500 && kotlinText().header.Match(head) {
		// On a line of its own, a nested class's primary constructor is taken for one of the outer class.
		breaks = bytes.Count(head, []byte("\n"))
		copy(head, bytes.ReplaceAll(head, []byte("\n"), []byte(" ")))
	}
	t.token(mark, n)
	t.write(strings.Repeat("\n", breaks))
	if strings.HasPrefix(t.rest, "<") && nominal.Capitalised(t.rest[1:]) && kotlinText().typeArguments.MatchString(t.rest) {
		t.token("", 1)
		t.write(typeMark)
	}
}

// looksLikeKeyword reports whether the word that starts the rest is a name that the grammar could take for a keyword.
func (t *tidied) looksLikeKeyword(word string) bool {
	first := t.lastLine < t.line
	accessor := word == "get" || word == "set"
	if !accessor && !softKeywords()[word] {
		return first && 'a' <= word[0] && word[0] <= 'z' && strings.ContainsAny(word, "0123456789_") // as in1 is read as "in"
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimLeft(t.rest[len(word):], " \t"))
	switch {
	case t.last == "." || t.last == "fun" || t.last == "val" || t.last == "var":
		return true
	case next == '\n' || next == '/':
		return !first && !softKeywords()[t.last]
	case accessor:
		return next != '}' && next != ';' && !kotlinText().accessor.MatchString(t.rest)
	}
	return !unicode.IsLetter(next) && next != '@' && next != '`' && (word != "suspend" || next != '(')
}

// comment drops a comment, and keeps it as the next token's documentation unless it trails code.
func (t *tidied) comment() {
	end, block := until(t.rest, 0, "\n"), t.rest[1] == '*'
	if block {
		end = 2
		for depth := 1; depth > 0 && end < len(t.rest); end++ {
			if strings.HasPrefix(t.rest[end:], "/*") {
				depth, end = depth+1, end+1
			} else if strings.HasPrefix(t.rest[end:], "*/") {
				depth, end = depth-1, end+1
			}
		}
	}
	trails := t.lastLine == t.line || t.pending.line != 0
	text := t.take(end)
	t.write(" " + strings.Repeat("\n", strings.Count(text, "\n")))
	switch doc := t.pending.doc; {
	case trails || t.inAnnotation:
	case block || doc == "":
		t.pending.doc = text
	case strings.HasPrefix(doc, "//") && len(doc) < 1000:
		t.pending.doc += "\n" + text
	}
}

// text copies a string, writing $name as ${name}.
func (t *tidied) text() {
	dollars := len(t.rest) - len(strings.TrimLeft(t.rest, "$"))
	if !strings.HasPrefix(t.rest[dollars:], `"`) {
		t.token("", dollars)
		return
	}
	t.take(dollars)
	quote, sign := `"`, strings.Repeat("$", max(dollars, 1))
	if strings.HasPrefix(t.rest, `"""`) {
		quote = `"""`
	}
	for t.token("", len(quote)); t.rest != ""; {
		after, interpolates := strings.CutPrefix(t.rest, sign)
		switch c := t.rest[0]; {
		case strings.HasPrefix(t.rest, quote) && (quote == `"` || !strings.HasPrefix(t.rest, `""""`)):
			t.token("", len(quote))
			return
		case c == '\n' && quote == `"`:
			return
		case interpolates && strings.HasPrefix(after, "{"):
			t.take(len(sign) - 1)
			t.token("", 2)
			t.code('}')
		case interpolates && wordLength(after) > 0 && (after[0] < '0' || after[0] > '9'):
			t.take(len(sign))
			t.write("${" + nameMark + t.take(wordLength(after)) + "}")
		case c == '\\' && quote == `"`:
			t.write(t.take(2))
		case c == '"' || c == '$':
			t.take(1)
		default:
			t.write(t.take(until(t.rest, 1, "\"$\\\n")))
		}
	}
}

// annotation drops an annotation, and notes the names in it.
func (t *tidied) annotation() {
	match := kotlinText().annotation.FindStringSubmatch(t.rest)
	if match == nil {
		t.token("", 1)
		return
	}
	start, line, last, lastLine, within := len(t.out), t.line, t.last, t.lastLine, t.inAnnotation
	if match[1] != "" {
		t.annotations = append(t.annotations, annotated{name: match[1], line: line, isType: true})
	}
	if t.take(len(match[0])); strings.HasPrefix(t.rest, "(") {
		t.inAnnotation = true
		t.token("", 1)
		t.code(')')
	}
	if parts := bytes.Split(t.out[start:], []byte(`"`)); strings.HasPrefix(match[0], "@file:") && strings.HasSuffix(match[1], "JvmName") && len(parts) == 3 {
		t.facade = string(parts[1])
	}
	t.out = append(t.out[:start], strings.Repeat("\n", int(t.line-line))...)
	t.last, t.lastLine, t.inAnnotation = last, lastLine, within
	if t.pending.line == 0 {
		t.pending.line = line
	}
}
