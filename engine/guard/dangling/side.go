package dangling

import (
	"cmp"
	"iter"
	"slices"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
)

// side is one snapshot of a change, with what has been read of it.
type side struct {
	*index.Snapshot
	texts  map[*index.File]string
	listed map[*index.File][]*candidate
	// err is the first failure to read a file.
	err error
}

func newSide(s *index.Snapshot) *side {
	return &side{Snapshot: s, texts: map[*index.File]string{}, listed: map[*index.File][]*candidate{}}
}

// text is empty for a file that is nil or skipped.
func (d *side) text(f *index.File) string {
	text, known := d.texts[f]
	if !known && f != nil && f.Skipped == "" {
		var err error
		text, err = d.Source(f)
		d.texts[f], d.err = text, cmp.Or(d.err, err)
	}
	return text
}

func (d *side) id(f *index.File) index.ID {
	id, _ := d.ID(f.Path)
	return id
}

// declared returns the names that a file gives to others: its symbols, its imports and exports, and its scripts.
func (d *side) declared(f *index.File) map[string]bool {
	all := map[string]bool{}
	for _, symbol := range f.Facts.Symbols {
		if symbol.Kind != lang.Section {
			all[symbol.Name] = true
		}
	}
	for _, export := range f.Facts.Exports {
		all[export.As] = true
	}
	for imp, to := range d.Imports(d.id(f)) {
		for _, b := range imp.Names {
			if imp.Flags&lang.Reexport == 0 && dialectOf(f) != python {
				continue
			}
			if all[cmp.Or(b.As, "*"+imp.Spec)] = true; b.Name == "*" && to.Status == lang.ToFile {
				for name := range topNames(d.File(to.Target)) {
					all[name] = true
				}
			}
		}
	}
	for _, script := range d.manifest(f).Scripts {
		all[script.Name] = true
	}
	return all
}

// topNames yields what is declared or imported at the top of a file.
func topNames(f *index.File) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range f.Facts.Symbols {
			if s.Parent == 0 && s.Receiver == "" && !yield(s.Name) {
				return
			}
		}
		for _, imp := range f.Facts.Imports {
			for _, b := range imp.Names {
				if b.As != "" && !yield(b.As) {
					return
				}
			}
		}
	}
}

// mayMention yields the files that have all the words of a name, in any case and with any punctuation.
func (d *side) mayMention(name string) iter.Seq[*index.File] {
	var words []terms.Term
	for token := range terms.Tokens(name) {
		if token.Last {
			words = append(words, token.Whole)
		}
	}
	return func(yield func(*index.File) bool) {
		for _, f := range d.Files {
			if words != nil && !slices.ContainsFunc(words, func(word terms.Term) bool { return f.Words.Count(word) == 0 }) && !yield(f) {
				return
			}
		}
	}
}

// mentioned reports whether a file that counts has a name, as it is spelt.
func (d *side) mentioned(name string, counts func(*index.File) bool) bool {
	for f := range d.mayMention(name) {
		if counts(f) && d.has(f, name) {
			return true
		}
	}
	return false
}

func anyFile(*index.File) bool { return true }

func (d *side) has(f *index.File, name string) bool { return hasWord(d.text(f), name) }

// The dialects that are known well enough for certainty about symbols and packages.
const (
	golang = "go"
	python = "python"
	script = "typescript"
)

func dialectOf(f *index.File) string {
	if !f.Parsed() {
		return ""
	}
	return f.Parser().Name()
}
