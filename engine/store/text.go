package store

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes UTF-8, with or without a byte order mark, or marked UTF-16, and
// turns CRLF into LF. Invalid UTF-8 is passed through, for the caller to judge.
func Text(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return strings.ReplaceAll(string(decoded), "\r\n", "\n"), err
}
