package dangling

import (
	"iter"
	"path"
	"strings"
	"unicode"
)

func hasWord(text, word string) bool {
	for range occurrences(text, word) {
		return true
	}
	return false
}

// occurrences yields the rest of the line before and after each use of a whole word.
func occurrences(text, word string) iter.Seq2[string, string] {
	return func(yield func(before, after string) bool) {
		for at := 0; word != ""; {
			i := strings.Index(text[at:], word)
			if i < 0 {
				return
			}
			start := at + i
			if at = start + len(word); start > 0 && inWord(text[start-1]) || at < len(text) && inWord(text[at]) {
				continue
			}
			before := text[max(0, start-maxLine):start]
			after, _, _ := strings.Cut(text[at:min(len(text), at+maxLine)], "\n")
			if !yield(before[strings.LastIndexByte(before, '\n')+1:], after) {
				return
			}
		}
	}
}

// maxLine is the most bytes of a line that are looked at on either side of a word.
const maxLine = 400

func inWord(b byte) bool {
	return b == '_' || b >= 0x80 || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))
}

// moduleName is a file's name up to its first dot, as an import would have it.
func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// lastName returns the last name of a qualified one.
func lastName(spec string) string { return spec[strings.LastIndexAny(spec, `./\:`)+1:] }

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "/*")
}
