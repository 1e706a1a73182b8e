package nominal

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Join puts a name in a namespace, which may be empty.
func Join(namespace, name string) string {
	if namespace == "" {
		return name
	}
	return namespace + "." + name
}

// Split cuts a dotted name before its last part.
func Split(dotted string) (namespace, name string) {
	dot := strings.LastIndexByte(dotted, '.')
	return dotted[:max(dot, 0)], dotted[dot+1:]
}

// Capitalised reports whether a name starts with a capital letter, as by custom those of types do.
func Capitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// Capitalise makes the first letter of a name a capital.
func Capitalise(name string) string {
	_, size := utf8.DecodeRuneInString(name)
	return strings.ToUpper(name[:size]) + name[size:]
}

// Identifiers returns the set of the identifiers in some source.
func Identifiers(src string) map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsFuncSeq(src, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		names[name] = true
	}
	return names
}
