package csharp

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"corbel/engine/lang"
)

var (
	docReference = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`<\w+\s+(?:cref|name|langword)="(?:\w:)?([^"]*)"\s*/>`)
	})
	docTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`</?\w[^<>]*>`) })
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
