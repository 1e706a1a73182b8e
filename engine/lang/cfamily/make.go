package cfamily

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/slash"
)

// makefile is a Makefile, a Makefile.in or a Makefile.am, with the files that it includes.
type makefile struct {
	*build
	dir       string
	variables map[string]string
	// order lists the variables as first set, and flags the rest that may hold include flags.
	order, flags []string
	seen         map[string]bool
	// fuel bounds the bytes that are expanded.
	fuel int
}

func (b *build) readMakefile(file string) {
	m := &makefile{build: b, dir: path.Dir(file), seen: map[string]bool{}, fuel: 64 * maxValue}
	top := m.dir
	for dir := range slash.Above(file) {
		if b.tree.IsFile(path.Join(dir, "configure.ac")) || b.tree.IsFile(path.Join(dir, "configure.in")) {
			top = dir
			break
		}
	}
	m.variables = map[string]string{"MAKEFILE_LIST": root + file}
	for _, name := range []string{"srcdir", "abs_srcdir", "builddir", "CURDIR", "PWD"} {
		m.variables[name] = root + m.dir
	}
	for _, name := range []string{"top_srcdir", "abs_top_srcdir", "top_builddir"} {
		m.variables[name] = root + top
	}
	m.load(file)
	for _, name := range m.order {
		if !strings.HasPrefix(name, "ACLOCAL") {
			m.flags = append(m.flags, m.variables[name])
		}
	}
	if path.Ext(file) == ".am" {
		b.declare(m.dir, folders{{dir: m.dir, quotedOnly: true}}, false)
	}
	// A variable with a part of the flags must not compete with the one that has them all in order.
	var lists []folders
	for _, text := range m.flags {
		if list := flagFolders(strings.Fields(m.expand(text, 0)), b.relativeTo(m.dir)); list != nil {
			lists = append(lists, list)
		}
	}
	slices.SortStableFunc(lists, func(a, b folders) int { return len(b) - len(a) })
	var whole []folders
	for _, list := range lists {
		if !slices.ContainsFunc(whole, func(longer folders) bool { return isPartOf(list, longer) }) {
			whole = append(whole, list)
			b.declare(m.dir, list, false)
		}
	}
}

func isPartOf(part, whole folders) bool {
	for _, f := range whole {
		if len(part) > 0 && part[0] == f {
			part = part[1:]
		}
	}
	return len(part) == 0
}

func (m *makefile) load(file string) {
	m.seen[file] = true
	conditions := 0
	for line := range strings.Lines(strings.ReplaceAll(m.read(file), "\\\n", " ")) {
		line, _, _ = strings.Cut(line, "#")
		first, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch first {
		case "if", "ifeq", "ifneq", "ifdef", "ifndef":
			conditions++
		case "endif":
			conditions--
		case "include", "-include", "sinclude":
			for written := range strings.FieldsSeq(m.expand(rest, 0)) {
				if other := locate(m.dir, written); m.tree.IsFile(other) && !m.seen[other] {
					m.load(other)
				}
			}
		case "export", "override":
			m.assign(rest, conditions > 0)
		default:
			m.assign(line, conditions > 0)
		}
	}
}

// assign takes in a line that sets a variable, and keeps any other that has an include flag.
func (m *makefile) assign(line string, conditional bool) {
	left, value, isAssignment := strings.Cut(line, "=")
	name, value := strings.TrimSpace(strings.TrimRight(left, ":+?!")), strings.TrimSpace(value)
	if !isAssignment || strings.ContainsAny(name, " \t:$") {
		if strings.Contains(line, "-I") || strings.Contains(line, " -i") {
			m.flags = append(m.flags, line)
		}
		return
	}
	if conditional && strings.HasSuffix(left, "+") && strings.Contains(value, "-I") { // branches may exclude one another, so none comes first
		m.flags = append(m.flags, value)
		return
	}
	old, known := m.variables[name]
	if strings.HasSuffix(left, ":") || strings.Contains(value, "("+name+")") {
		value = m.expand(value, 0)
	}
	switch {
	case !known:
		m.order = append(m.order, name)
	case strings.HasSuffix(left, "?") || strings.Contains(value, "@"+name+"@"):
		return
	case strings.HasSuffix(left, "+"):
		if value = old + " " + value; len(value) > maxValue {
			return
		}
	case conditional:
		m.flags = append(m.flags, old)
	}
	m.variables[name] = value
}

// expand replaces variables, and the functions that lists of folders are commonly built with.
func (m *makefile) expand(text string, depth int) string {
	if m.fuel -= len(text) + 1; m.fuel < 0 || depth > maxNesting {
		return unknown
	}
	var out strings.Builder
	for {
		before, rest, ok := strings.Cut(text, "$")
		if out.WriteString(before); !ok || rest == "" {
			break
		}
		end := closing(rest)
		if text = rest[end+1:]; end == 0 {
			out.WriteString(unknown)
		} else {
			out.WriteString(m.reference(rest[1:end], depth+1))
		}
	}
	text = out.String()
	if strings.Contains(text, "srcdir@") {
		text = strings.NewReplacer("@srcdir@", root+m.dir, "@top_srcdir@", m.variables["top_srcdir"]).Replace(text)
	}
	return text
}

// closing returns the position of the bracket that closes the one that text starts with, or 0.
func closing(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '{':
			depth++
		case ')', '}':
			depth--
		}
		if depth <= 0 {
			return i
		}
	}
	return len(text) - 1
}

func (m *makefile) reference(inner string, depth int) string {
	function, rest, isCall := strings.Cut(inner, " ")
	if !isCall {
		name, rule, isRule := strings.Cut(inner, ":")
		value, known := m.variables[m.expand(name, depth)]
		if !known {
			return unknown
		}
		if pattern, replacement, _ := strings.Cut(rule, "="); isRule {
			return m.substitute(pattern, m.expand(replacement, depth), m.expand(value, depth))
		}
		return m.expand(value, depth)
	}
	args := append(strings.SplitN(rest, ",", 3), "", "")
	switch function {
	case "addprefix":
		_, list, _ := strings.Cut(rest, ",")
		return m.substitute("%", m.expand(args[0], depth)+"%", m.expand(list, depth))
	case "patsubst":
		return m.substitute(args[0], m.expand(args[1], depth), m.expand(args[2], depth))
	case "foreach":
		body := strings.NewReplacer("$("+args[0]+")", "%", "${"+args[0]+"}", "%").Replace(args[2])
		return m.substitute("%", m.expand(body, depth), m.expand(args[1], depth))
	case "strip", "abspath", "realpath", "sort", "lastword", "firstword", "wildcard":
		return strings.TrimSpace(m.expand(rest, depth))
	case "dir":
		return path.Dir(m.expand(rest, depth)) + "/"
	case "shell":
		if rest == "pwd" {
			return root + m.dir
		}
	}
	return unknown
}

// substitute rewrites each word of a list that matches a pattern with a "%".
func (m *makefile) substitute(pattern, replacement, list string) string {
	prefix, suffix, _ := strings.Cut(strings.TrimSpace(pattern), "%")
	words := strings.Fields(list)
	if m.fuel -= len(words) * len(replacement); m.fuel < 0 {
		return unknown
	}
	for i, word := range words {
		if stem, ok := strings.CutPrefix(word, prefix); ok && strings.HasSuffix(stem, suffix) {
			words[i] = strings.Replace(replacement, "%", strings.TrimSuffix(stem, suffix), 1)
		}
	}
	return strings.Join(words, " ")
}
