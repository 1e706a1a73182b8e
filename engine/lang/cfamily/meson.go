package cfamily

import (
	"errors"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/phrase"
)

// meson runs the calls of meson.build files that bear on including. It takes every branch of an if.
type meson struct {
	*build
	seen      map[string]bool
	variables map[string]mesonValue
	// dir is the folder of the file being read, and text the rest of that file.
	dir, text string
	depth     int
}

// mesonValue is all that an expression holds, however it is nested.
type mesonValue struct {
	words    []string
	includes folders
}

func (v *mesonValue) add(other mesonValue) {
	const maxWords = 20_000
	if len(v.words)+len(other.words) < maxWords {
		v.words = append(v.words, other.words...)
	}
	v.includes = lists.AppendNew(v.includes, other.includes...)
}

func newMeson(b *build) *meson { return &meson{build: b, seen: map[string]bool{}} }

// top reads a file that no other has entered.
func (m *meson) top(file string) {
	m.variables = map[string]mesonValue{}
	m.subdir(path.Dir(file))
}

func (m *meson) subdir(dir string) {
	file := path.Join(dir, "meson.build")
	if m.seen[file] || !m.tree.IsFile(file) {
		return
	}
	outerDir, outerText := m.dir, m.text
	m.seen[file], m.dir, m.text = true, dir, m.read(file)
	for m.text != "" {
		line := strings.TrimLeft(m.text, " \t")
		name, rest := cutWord(line)
		rest = strings.TrimLeft(rest, " \t")
		var value mesonValue
		switch {
		case strings.HasPrefix(rest, "+="):
			value.add(m.variables[name])
			fallthrough
		case strings.HasPrefix(rest, "="):
			m.text = rest
			value.add(m.expression('\n'))
			m.variables[name] = value
		default:
			m.expression('\n')
		}
		m.skip(1)
	}
	m.dir, m.text = outerDir, outerText
}

func (m *meson) skip(bytes int) { m.text = m.text[min(bytes, len(m.text)):] }

func cutWord(text string) (word, rest string) {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end], text[end:]
}

// expression reads up to a stop or a closing bracket.
func (m *meson) expression(stop byte) (v mesonValue) {
	for joined := false; m.text != "" && m.text[0] != stop && !strings.ContainsRune(")]}", rune(m.text[0])); {
		var operand mesonValue
		switch c := m.text[0]; {
		case c == '#':
			line, _, _ := strings.Cut(m.text, "\n")
			m.skip(len(line))
		case c == '\'':
			operand.words = []string{m.quoted()}
		case c == '(' || c == '[' || c == '{':
			operand, _ = m.arguments()
		case isWordByte(c):
			var name string
			if name, m.text = cutWord(m.text); strings.HasPrefix(strings.TrimLeft(m.text, " "), "(") {
				m.text = strings.TrimLeft(m.text, " ")
				operand = m.call(name)
			} else {
				operand = m.variables[name]
			}
		default:
			joined = joined || c == '/'
			m.skip(1)
		}
		if last := len(v.words) - 1; joined && last >= 0 && len(operand.words) == 1 && len(v.words[last]) < lang.MaxSignature {
			v.words[last], joined = v.words[last]+"/"+operand.words[0], false
		} else {
			v.add(operand)
		}
	}
	return v
}

func (m *meson) quoted() (text string) {
	if rest, ok := strings.CutPrefix(m.text, "'''"); ok {
		text, m.text, _ = strings.Cut(rest, "'''")
		return text
	}
	end := 1
	for ; end < len(m.text) && m.text[end] != '\'' && m.text[end] != '\n'; end++ {
		if m.text[end] == '\\' && end+1 < len(m.text) {
			end++
		}
	}
	text = m.text[1:end]
	m.skip(end + 1)
	return text
}

// arguments reads from an opening bracket past its closing one.
func (m *meson) arguments() (positional mesonValue, named map[string]mesonValue) {
	if m.depth++; m.depth > 4*maxNesting {
		m.text = ""
		m.Fail(path.Join(m.dir, "meson.build"), errors.New("nested too deeply"))
	}
	named = map[string]mesonValue{}
	for more := true; more; more = strings.HasPrefix(m.text, ",") {
		for m.skip(1); ; _, m.text, _ = strings.Cut(m.text, "\n") {
			if m.text = strings.TrimSpace(m.text); !strings.HasPrefix(m.text, "#") {
				break
			}
		}
		if name, rest := cutWord(m.text); strings.HasPrefix(strings.TrimLeft(rest, " "), ":") {
			m.text = rest
			named[name] = m.expression(',')
		} else {
			positional.add(m.expression(','))
		}
	}
	m.skip(1)
	m.depth--
	return positional, named
}

// folders returns what a value holds of them, as objects or as strings.
func (m *meson) folders(v mesonValue) (list mesonValue) {
	for _, word := range v.words {
		if dir := m.relativeTo(m.dir)(word); dir != "" {
			list.add(mesonValue{includes: folders{{dir: dir}}})
		}
	}
	list.add(mesonValue{includes: v.includes})
	return list
}

func (m *meson) call(name string) (result mesonValue) {
	args, named := m.arguments()
	includes := m.folders(named["include_directories"])
	includes.add(mesonValue{includes: named["dependencies"].includes})
	for _, output := range named["output"].words {
		m.generated[output] = true
	}
	switch name {
	case "include_directories":
		result = m.folders(args)
		m.declare(m.dir, result.includes, true)
	case "declare_dependency":
		result = includes
		m.declare(m.dir, result.includes, true)
	case "files":
		for _, word := range args.words {
			result.words = append(result.words, root+locate(m.dir, word))
		}
	case "join_paths":
		result.words = []string{phrase.Cut(strings.Join(args.words, "/"), lang.MaxSignature)}
	case "subdir":
		if len(args.words) == 1 && locate(m.dir, args.words[0]) != "" {
			m.subdir(locate(m.dir, args.words[0]))
		}
	case "project":
		if len(args.words) > 0 && !strings.Contains(args.words[0], root) {
			m.AddPackage(lang.Package{Dir: m.dir, Name: args.words[0], Manifest: path.Join(m.dir, "meson.build")})
		}
	case "executable", "library", "static_library", "shared_library", "shared_module", "both_libraries", "build_target":
		t := &target{own: slices.Concat(folders{{dir: m.dir}}, includes.includes)} // its own folder is implied
		m.declare(m.dir, t.own, false)
		for _, word := range slices.Concat(args.words, named["sources"].words) {
			m.compiles(t, locate(m.dir, word))
		}
	}
	return result
}
