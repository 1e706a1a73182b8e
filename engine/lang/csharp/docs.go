package csharp

import (
	"html"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lazy"
)

var (
	docReference = lazy.Regexp(`<\w+\s+(?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>`)
	docTag       = lazy.Regexp(`</?\w[^<>]*>`)
)

// doc returns the summary of an XML comment as plain text.
func doc(comment string) string {
	if !strings.Contains(comment, "<") {
		return lang.Doc(comment)
	}
	markers := comment[:min(3, len(comment))]
	if _, summary, ok := strings.Cut(comment, "<summary>"); ok {
		summary, _, _ = strings.Cut(summary, "</summary>")
		comment = markers + " " + summary
	}
	if strings.Contains(comment, "<") {
		comment = docTag().ReplaceAllString(docReference().ReplaceAllString(comment, "${1}"), "")
	}
	return lang.Doc(html.UnescapeString(strings.ReplaceAll(comment, filler, "")))
}
