package store

import (
	"bytes"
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

// EncodeLike returns a text in UTF-8, with the line ends and the byte order mark of the file that it replaces.
func EncodeLike(old []byte, text string) []byte {
	const byteOrderMark = "\uFEFF"
	if bytes.Contains(old, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if bytes.HasPrefix(old, []byte(byteOrderMark)) {
		text = byteOrderMark + text
	}
	return []byte(text)
}
