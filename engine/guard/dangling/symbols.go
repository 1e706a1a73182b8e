package dangling

import (
	"iter"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lang/link"
	"corbel/engine/lazy"
	"corbel/engine/xref"
)

// symbols lists the names in a file that the linker does not find.
func (d *side) symbols(f *index.File) (all []*candidate) {
	if !f.Parsed() || f.Facts.Gap != "" {
		return nil
	}
	for _, miss := range append(xref.Of(d.Snapshot).Misses(int(d.id(f))), d.strayReceivers(f)...) {
		c := &candidate{Reference: Reference{Kind: Symbol, Name: miss.Name, Line: miss.Line}, miss: miss}
		switch miss.In {
		case link.InScope:
			c.weigh = (*scene).weighName
		case link.InModule:
			c.weigh, c.target = (*scene).weighExport, "in "+moduleKey(d.Files[miss.Module])
		default:
			if c.weigh, c.target = (*scene).weighMember, "."; miss.Closed {
				c.target = "closed"
			}
		}
		if !strings.HasPrefix(miss.Name, "__") && (miss.In != link.InScope || !isBuiltin(dialectOf(f), miss.Name)) {
			all = append(all, c)
		}
	}
	return all
}

// moduleKey names a module in a way that outlasts a move.
func moduleKey(module *index.File) string {
	if dialectOf(module) == golang {
		return module.Facts.Package
	}
	return moduleName(module.Path)
}

// weighName is for a name that stands alone.
func (s *scene) weighName(c *candidate) bool {
	if !s.head.has(c.file, c.Name) { // the extractor made it up
		return false
	}
	c.Problem, c.Home = c.Name+" is not declared or imported here", s.homeOf(c)
	dialect := dialectOf(c.file)
	if dialect == golang {
		return s.weighGoName(c)
	}
	if dialect != python && dialect != script {
		return s.weighDoubt(c)
	}
	files, open := s.head.withWildcards(c.file, false)
	slip := c.nearest(c.Name, namesOf(files))
	old := s.base.File(c.Path)
	dropped := old != nil && hasTopName([]*index.File{old}, c.Name)
	if dropped && c.Home == "" {
		c.Removed = true
	}
	if open || s.head.mayBind(c) || s.head.anyHas(files[1:], c.Name) || s.head.tolerated(c) {
		return false
	}
	text := s.head.text(c.file)
	if dialect == python {
		injected := s.head.mentioned(c.Name, func(f *index.File) bool {
			return strings.Contains(s.head.text(f), "builtins") && assigns(s.head.text(f), c.Name)
		})
		c.Certain = !injected && (slip || dropped || !dynamicPython().MatchString(text) && path.Base(c.Path) != "conf.py") && path.Ext(c.Path) == ".py"
		return !injected
	}
	// There is no end to what a page, a runner or a bundler may make global, so it has to look like one of the project's names.
	global := s.head.mentioned(c.Name, func(f *index.File) bool {
		text := s.head.text(f)
		return f != c.file && (f.Role == index.Config || strings.Contains(path.Base(f.Path), "config.") || f.Language == "HTML" ||
			dialectOf(f) == script && (!isModule().MatchString(text) || declaresGlobal(text, c.Name) || assigns(text, c.Name)))
	})
	required, _ := s.head.required(manifest.NPM, c.Path)
	automatic := required["nuxt"] || required["unplugin-auto-import"] || !isModule().MatchString(text) || slices.Contains([]string{".vue", ".svelte"}, path.Ext(c.Path))
	c.Certain = !global && !automatic && (slip || dropped || c.Home != "" && !strings.Contains(path.Ext(c.Path), "j"))
	return !global && (c.Certain || !automatic || slip)
}

var (
	dynamicPython = lazy.Regexp(`(?m)^def __getattr__|^__getattr__|\b(?:globals|locals|vars)\(\)|\bsys\.modules\[|\bexec\(|__path__\b|\bglobal_enum\b|_convert_\(`)
	globalBlock   = lazy.Regexp(`(?s)\bdeclare global\b.*?(?:\n\}|$)`)
	isModule      = lazy.Regexp(`(?m)^(?:import|export)\b|\brequire\(|\bmodule\.exports\b`)
	declaration   = lazy.Regexp(`\b(?:def|class|function\*?|const|let|var|type|interface|enum|namespace|module|as|for|infer|global|nonlocal|lambda|import)\s+$|^\s*(?:import|from)\b`)
	assignment    = lazy.Regexp(`^\s*(?:=(?:$|[^=])|:=|\?\?=|\|\|=)`)
)

// declaresGlobal reports whether a name is in a module's `declare global` block.
func declaresGlobal(text, name string) bool {
	return slices.ContainsFunc(globalBlock().FindAllString(text, -1), func(block string) bool { return hasWord(block, name) })
}

// mayBind reports whether a file's text could bind a name in a way that its extractor missed.
func (d *side) mayBind(c *candidate) bool {
	var lines []int32
	for _, other := range d.listed[c.file] {
		if other.same(c) {
			lines = append(lines, other.Line)
		}
	}
	for i, line := range strings.Split(d.text(c.file), "\n") {
		for before, after := range occurrences(line, c.Name) {
			if declaration().MatchString(before) && (dialectOf(c.file) == python || !strings.HasSuffix(before, "as ")) && !isComment(line) || strings.Contains(before, "/* global") {
				return true
			}
			if isComment(line) || strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...") {
				continue
			}
			used := slices.Contains(lines, int32(i+1)) || strings.IndexAny(after, "(.[") == 0 || strings.HasSuffix(before, "</")
			if !used || assignment().MatchString(after) && !strings.Contains(before, ":") || strings.HasPrefix(after, " in ") && strings.HasSuffix(before, "[") {
				return true
			}
		}
	}
	return false
}

// assigns reports whether a text may set a member of some name, or names it in quotes, as setattr would.
func assigns(text, name string) bool {
	for before, after := range occurrences(text, name) {
		if strings.HasSuffix(before, ".") && (assignment().MatchString(after) || strings.HasPrefix(after, ": ")) || strings.HasSuffix(before, `"`) || strings.HasSuffix(before, "'") {
			return true
		}
	}
	return false
}

// namesOf is topNames for several files.
func namesOf(files []*index.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range files {
			for name := range topNames(f) {
				if !yield(name) {
					return
				}
			}
		}
	}
}

func hasTopName(files []*index.File, name string) bool {
	return slices.Contains(slices.Collect(namesOf(files)), name)
}

// allNames yields the names of all symbols in the language of a file.
func (d *side) allNames(like *index.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range d.Files {
			for i := 0; f.Parser() == like.Parser() && f.Role != index.Fixture && i < len(f.Facts.Symbols); i++ {
				if !yield(f.Facts.Symbols[i].Name) {
					return
				}
			}
		}
	}
}

// declares reports whether any file has a symbol of a name.
func (s *scene) declares(name string) bool {
	for f := range s.head.mayMention(name) {
		if slices.ContainsFunc(f.Facts.Symbols, func(symbol lang.Symbol) bool { return symbol.Name == name && symbol.Kind != lang.Section }) {
			return true
		}
	}
	return false
}

// homeOf returns the only other file that exports a name, or "".
func (s *scene) homeOf(c *candidate) (home string) {
	for f := range s.head.mayMention(c.Name) {
		exports := func(symbol lang.Symbol) bool {
			return symbol.Name == c.Name && symbol.Parent == 0 && symbol.Receiver == "" && symbol.Exported
		}
		if f.Parser() == c.file.Parser() && f.Role != index.Fixture && slices.ContainsFunc(f.Facts.Symbols, exports) {
			if home != "" {
				return ""
			}
			home = f.Path
		}
	}
	return home
}

// weighDoubt is for a name that may well be a library's. It is worth telling if the change
// removed the last of that name, or if it is new to the repository and a slip from one of its own.
func (s *scene) weighDoubt(c *candidate) bool {
	if s.declares(c.Name) {
		return false
	}
	if c.Removed {
		return s.linkedBefore(c)
	}
	return len(c.Name) > 5 && !s.base.mentioned(c.Name, anyFile) && !s.mayDefine(c) && c.slipAmong(c.Name, s.head.allNames(c.file))
}

// linkedBefore reports whether the file's old version had a reference to a symbol of the name.
func (s *scene) linkedBefore(c *candidate) bool {
	id, ok := s.base.ID(c.Path)
	return ok && slices.ContainsFunc(xref.Of(s.base.Snapshot).From(int(id)), func(e link.Edge) bool {
		return !e.Guess && s.base.Files[e.To.File].Facts.Symbol(e.To.ID).Name == c.Name
	})
}
