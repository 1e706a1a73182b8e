package typescript

import (
	"slices"
	"strings"
	"unicode"

	"corbel/engine/lang"
	"corbel/engine/lazy"
)

// markup gathers the code in a component's markup into one script, with each piece on its own line number.
type markup struct {
	src  string
	code strings.Builder
	// counted is the offset in src that code has reached, and lines the line breaks up to there that code still lacks.
	counted, lines int
	// line is the number of line breaks before counted.
	line int32
	// locals are the names that loops, slots and snippets bind. Each hides its name in the whole markup.
	locals []string
	// tags are Vue's component tags, which a framework may import.
	tags []lang.Import
}

var (
	word = lazy.Regexp(`[\pL_$][\pL\d_$]*`)
	// loopHead parts Vue's "item in items".
	loopHead  = lazy.Regexp(`\s(?:in|of)\s`)
	directive = lazy.Regexp(`^(use|transition|in|out|animate|let):([\w$.]+)(?:=\{([^{}]*|\{[^{}]*\})\})?`)
)

// statement adds code that starts at an offset of the file. Offsets must not decrease.
func (m *markup) statement(at int, code string) {
	breaks := strings.Count(m.src[m.counted:at], "\n")
	m.counted, m.lines, m.line = at, m.lines+breaks, m.line+int32(breaks)
	if m.lines > 0 {
		m.code.WriteString(strings.Repeat("\n", m.lines))
		m.lines = 0
	}
	m.code.WriteString("{" + code + "}")
	m.lines -= strings.Count(code, "\n")
}

func (m *markup) expression(at int, code string) {
	if strings.TrimSpace(code) != "" {
		m.statement(at, "("+code+")")
	}
}

func (m *markup) bind(pattern string) {
	m.locals = append(m.locals, word().FindAllString(pattern, -1)...)
}

// element notes an opening tag. Rendering a component calls it.
func (m *markup) element(at int, name string, svelte bool) {
	if strings.Contains(name, ":") || !unicode.IsUpper(rune(name[0])) && !strings.Contains(name, ".") && (svelte || !strings.Contains(name, "-")) {
		return
	}
	if strings.Contains(name, "-") {
		name = pascalCase(name)
	}
	m.statement(at, name+"()")
	if !svelte && !strings.Contains(name, ".") {
		m.tags = append(m.tags, lang.Import{Spec: name, Line: m.line + 1, Flags: lang.Implicit})
	}
}

func (m *markup) vueAttribute(at int, name, value string) {
	switch {
	case name == "v-for":
		if in := loopHead().FindStringIndex(value); in != nil {
			m.bind(value[:in[0]])
			m.expression(at+in[1], value[in[1]:])
		}
	case strings.HasPrefix(name, "#") || strings.HasPrefix(name, "v-slot"):
		m.bind(value)
	case strings.HasPrefix(name, "@") || strings.HasPrefix(name, "v-on:"):
		m.statement(at, value)
	case strings.HasPrefix(name, ":") || strings.HasPrefix(name, "v-"):
		m.expression(at, value)
	}
}

// svelteDirective reads an attribute that starts at an offset, if its name holds code, as that of use:tooltip does.
func (m *markup) svelteDirective(at int) {
	switch found := directive().FindStringSubmatch(m.src[at:]); {
	case found == nil:
	case found[1] == "let":
		m.bind(found[2] + " " + found[3])
	default:
		m.statement(at, found[2]+"()")
	}
}

// svelteTag reads what is between a pair of braces.
func (m *markup) svelteTag(at int, text string) {
	keyword, rest := text, ""
	if space := strings.IndexFunc(text, unicode.IsSpace); space >= 0 {
		keyword, rest = text[:space], text[space:]
	}
	switch keyword {
	case "#if", "#key", "@html", "@render", "@attach", "@debug":
		m.expression(at, rest)
	case ":else":
		m.expression(at, strings.TrimPrefix(strings.TrimSpace(rest), "if"))
	case "#each", "#await":
		for _, separator := range [...]string{" as ", " then", " catch"} {
			if before, pattern, ok := strings.Cut(rest, separator); ok {
				pattern, _, _ = strings.Cut(pattern, "(") // the key
				rest = before
				m.bind(pattern)
			}
		}
		m.expression(at, rest)
	case ":then", ":catch", "#snippet":
		m.bind(rest)
	case "@const":
		pattern, value, _ := strings.Cut(rest, "=")
		m.bind(pattern)
		m.expression(at, value)
	default:
		if !strings.HasPrefix(text, "/") {
			m.expression(at, strings.TrimPrefix(text, "..."))
		}
	}
}

// pascalCase turns "user-card" into "UserCard".
func pascalCase(name string) string {
	return strings.Join(nameParts(name), "")
}

// markup records what a component's markup imports and refers to, once its scripts have been read.
func (w *walker) markup(s script) error {
	tree, err := tsGrammar.Parse(s.text)
	if err != nil {
		return err
	}
	w.x.enter(part{root: tree.Root(), src: s.text})
	w.x.imports()
	defer w.Close(w.Open())
	known := map[string]bool{}
	for _, name := range s.markup.locals {
		known[name] = true
		w.Bind(name, lang.Unknown)
	}
	for _, symbol := range w.x.facts.Symbols {
		known[symbol.Name] = known[symbol.Name] || symbol.Parent == 0
	}
	for _, imp := range w.x.facts.Imports {
		for _, b := range imp.Names {
			known[b.As], known[pascalCase(b.As)] = true, true
		}
	}
	w.x.facts.Imports = append(w.x.facts.Imports, slices.DeleteFunc(s.markup.tags, func(tag lang.Import) bool {
		seen := known[tag.Spec]
		known[tag.Spec] = true
		return seen
	})...)
	w.statements(tree.Root())
	return nil
}
