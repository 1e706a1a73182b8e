package linguist

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/go-enry/go-enry/v2/data"
	"github.com/go-enry/go-enry/v2/regex"
)

// IsDocumentation reports whether a path is one where projects keep their documents or examples.
func IsDocumentation(name string) bool { return matches(data.DocumentationMatchers, name) }

// IsTest reports whether a path is named as tests are.
func IsTest(name string) bool { return matches(data.TestMatchers, name) }

// IsVendored reports whether a path is one where projects keep copies of others' work.
func IsVendored(name string) bool { return data.FastVendorMatcher.MatchString(name) }

func matches(patterns []regex.EnryRegexp, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern regex.EnryRegexp) bool { return pattern.MatchString(name) })
}

// IsBinary applies git's test: a zero byte among the first 8,000.
func IsBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

// IsGenerated reports whether a file's path or content shows that a program wrote it.
func IsGenerated(name string, content []byte) bool {
	lower := strings.ToLower(name)
	ext := path.Ext(lower)
	_, known := data.GeneratedCodeExtensions[ext]
	return known ||
		slices.ContainsFunc(data.GeneratedCodeNameMatchers, func(match data.GeneratedCodeNameMatcher) bool { return match(name) }) ||
		slices.ContainsFunc(data.GeneratedCodeMatchers, func(match data.GeneratedCodeMatcher) bool { return match(lower, ext, content) })
}
