// Package linguist tells a file's language and sort by the tables of GitHub's Linguist, as go-enry packs them.
//
// It reads the tables itself, because importing go-enry's main package keeps a statistical classifier
// that corbel never asks. Building its 10 MB would double the time that every command takes to start.
package linguist

import (
	"path"
	"slices"
	"strings"

	"github.com/go-enry/go-enry/v2/data"
)

// Kind is what a language is for.
type Kind = data.Type

// The kinds. An unknown language has none of them.
const (
	Data        = data.TypeData
	Programming = data.TypeProgramming
	Markup      = data.TypeMarkup
	Prose       = data.TypeProse
)

// KindOf returns what a language is for.
func KindOf(language string) Kind { return Kind(data.LanguagesType[language]) }

// Extension returns a language's usual extension with its dot, or "".
func Extension(language string) string { return first(data.ExtensionsByLanguage[language]) }

// Language names a file's language from its path and its first bytes, which may be nil. It is "" if they do not tell.
func Language(name string, head []byte) string {
	candidates := data.LanguagesByFilename[path.Base(name)]
	if len(candidates) == 0 {
		candidates = byExtension(name)
	}
	if len(candidates) == 0 {
		candidates = data.LanguagesByInterpreter[interpreter(string(head))]
	}
	if len(candidates) < 2 {
		return first(candidates)
	}
	for _, usual := range usualLanguages {
		if slices.Contains(candidates, usual) && (usual == "XML") == strings.HasPrefix(string(head), "<?xml") {
			return usual
		}
	}
	if heuristics := data.ContentHeuristics[strings.ToLower(path.Ext(name))]; heuristics != nil {
		candidates = append(heuristics.Match(head), candidates...)
	}
	return candidates[0]
}

// usualLanguages share an extension with a rare language, or with XML.
var usualLanguages = []string{"XML", "TypeScript", "TSX", "Rust", "C#", "PHP", "Markdown", "JSON", "YAML", "HTML", "SQL", "Text"}

// byExtension goes by the longest extension that is known, so .blade.php wins over .php.
func byExtension(name string) []string {
	base := strings.ToLower(path.Base(name))
	for i, letter := range base {
		if letter != '.' {
			continue
		}
		if languages := data.LanguagesByExtension[base[i:]]; languages != nil {
			return languages
		}
	}
	return nil
}

// interpreter returns the program that a #! line names, past env and its arguments, and without a minor version.
func interpreter(head string) string {
	line, _, _ := strings.Cut(head, "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	if !isScript {
		return ""
	}
	for word := range strings.FieldsSeq(line) {
		if program := path.Base(word); program != "env" && word[0] != '-' && !strings.Contains(word, "=") {
			if data.LanguagesByInterpreter[program] == nil {
				program, _, _ = strings.Cut(program, ".")
			}
			return program
		}
	}
	return ""
}

func first(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[0]
}
