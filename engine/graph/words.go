package graph

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
)

// maxID leaves room for an extension in a file name on every file system.
const maxID = 120

// folderID spells a path with dots.
func folderID(dir string) string {
	parts := meaningfulParts(dir)
	for i := range parts {
		parts[i] = slug(parts[i])
	}
	return cmp.Or(strings.Join(parts, "."), RootID)
}

// groupID cannot be a folder's id, as no slug has two dashes in a row.
func groupID(dir, label string) string { return folderID(dir) + "--" + slug(label) }

// slug keeps the ASCII letters, digits and underscores of a name. A name with
// other letters gets a hash, so that it cannot be taken for another.
func slug(name string) string {
	text := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !isAlphanumeric(r)
	}), "-")
	if text == "" || strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return withHash(text, name)
	}
	return text
}

func withHash(id, of string) string {
	id = strings.TrimRight(id[:min(len(id), maxID-7)], ".-")
	return strings.TrimPrefix(fmt.Sprintf("%s-%06x", id, xxh3.HashString(of)&0xffffff), "-")
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// stem is a file's name up to its first extension.
func stem(file string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(file), "."), ".")
	return name
}

// words splits a name at punctuation and changes of case, in lower case.
func words(name string) []string {
	var all []string
	for _, part := range strings.FieldsFunc(name, func(r rune) bool { return !isAlphanumeric(r) }) {
		runes, start := []rune(part), 0
		for i := 1; i < len(runes); i++ {
			endsAcronym := i+1 < len(runes) && i-start > 1 && unicode.IsLower(runes[i+1])
			if unicode.IsUpper(runes[i]) && (!unicode.IsUpper(runes[i-1]) || endsAcronym) {
				all, start = append(all, strings.ToLower(string(runes[start:i]))), i
			}
		}
		all = append(all, strings.ToLower(string(runes[start:])))
	}
	return all
}

// singular drops a version number and a plural ending, so that plugin, plugins and plugin6 are one word.
func singular(word string) string {
	if bare := strings.TrimRight(word, "0123456789"); len(bare) > 3 {
		word = bare
	}
	switch {
	case len(word) <= 3 || strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "us") || strings.HasSuffix(word, "is") || strings.HasSuffix(word, "as"):
		return word
	case strings.HasSuffix(word, "ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	}
	return strings.TrimSuffix(word, "s")
}
