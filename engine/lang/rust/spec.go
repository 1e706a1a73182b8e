package rust

import "strings"

// spec is what an import says, which is more than its path: the meaning of a path
// depends on the inline module that it stands in. As text, in lang.Import.Spec:
//
//	crate::store::Row as Record
//	super::* in tests
//	mod sys = ./unix.rs
//	extern crate log
//	include!() = ./tables.rs
//	bail!
type spec struct {
	form form
	// path ends in "*" for a glob, and in "!" for a macro's invocation.
	path  string
	alias string
	// scope is the path of the inline module around the import. It ends in blockScope inside a block of code.
	scope string
	// at is a module's file or, if it is empty or ends in "/", the folder to look for
	// it in. After "./" it starts from the file's own folder, and otherwise from
	// where the file keeps its modules.
	at string
}

type form string

const (
	usePath     form = ""
	modFile     form = "mod "
	externCrate form = "extern crate "
	includeFile form = "include!()"
)

// blockScope is a keyword, so no module has it for a name.
const blockScope = "fn"

func (s spec) String() string {
	text := string(s.form) + s.path
	if s.alias != "" {
		text += " as " + s.alias
	}
	if s.scope != "" {
		text += " in " + s.scope
	}
	if s.at != "" {
		text += " = " + s.at
	}
	return text
}

func parseSpec(text string) (s spec) {
	for _, form := range [...]form{modFile, externCrate, includeFile} {
		if rest, ok := strings.CutPrefix(text, string(form)); ok {
			s.form, text = form, rest
			break
		}
	}
	text, s.at, _ = strings.Cut(text, " = ")
	text, s.scope, _ = strings.Cut(text, " in ")
	s.path, s.alias, _ = strings.Cut(text, " as ")
	return s
}

// searches reports whether a module's file goes by the module's name.
func (s spec) searches() bool { return s.at == "" || strings.HasSuffix(s.at, "/") }

// binds returns the name that the import brings into its scope.
func (s spec) binds() string {
	if s.alias != "" {
		return s.alias
	}
	return lastSegment(s.path)
}

func lastSegment(path string) string { return path[strings.LastIndexByte(path, ':')+1:] }

func joinPath(a, b string) string {
	if a == "" || a == "::" || b == "" {
		return a + b
	}
	return a + "::" + b
}
