package shelf

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/phrase"
)

// Keyword returns the one of known that a typed word stands for, in any letter case and with a space or an underscore
// for a hyphen. It is "" for "". key is the record's key that takes those values.
func Keyword[T ~string](key, word string, known []T) (T, error) {
	given := T(strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(word, "_", " "))), "-"))
	if given != "" && !slices.Contains(known, given) {
		return "", fmt.Errorf("no %s %q; choose from %s", key, word, phrase.List(known))
	}
	return given, nil
}
