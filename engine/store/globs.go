package store

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"corbel/engine/wildcard"
)

// Globs are path patterns in the manner of .gitignore: one with no "/" before
// its end matches at any depth, and one that matches a folder matches all under it.
// An accent matches whether or not it is stored apart from its letter.
type Globs []string

// UnmarshalJSON accepts a list or a single pattern.
func (g *Globs) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(asList(data), (*[]string)(g)); err != nil {
		return err
	}
	for i, pattern := range *g {
		pattern = norm.NFC.String(strings.TrimSpace(pattern))
		switch {
		case wildcard.Check(pattern) != nil:
			return wildcard.Check(pattern)
		case strings.Contains(pattern, `\`):
			return fmt.Errorf("the pattern %q has a backslash; separate folders with /", pattern)
		case strings.HasPrefix(pattern, "!"):
			return fmt.Errorf("the pattern %q is negated, which is not supported", pattern)
		case strings.HasPrefix(pattern+"/", "../"):
			return fmt.Errorf("the pattern %q leads out of the repository; start it from the root", pattern)
		case pattern == "" || !doublestar.ValidatePattern(pattern):
			return fmt.Errorf("%q is not a valid pattern", pattern)
		}
		if rest, ok := strings.CutPrefix(pattern, "./"); ok {
			pattern = "/" + rest
		}
		(*g)[i] = pattern
	}
	return nil
}

// Match reports whether a pattern matches name or a folder above it.
func (g Globs) Match(name string) bool {
	return slices.ContainsFunc(g, func(pattern string) bool {
		return wildcard.Match(path.Join(fromRoot(pattern), "**"), norm.NFC.String(name))
	})
}

func (g Globs) mayMatchUnder(dir string) bool {
	dir = norm.NFC.String(dir)
	return slices.ContainsFunc(g, func(pattern string) bool {
		base, _ := doublestar.SplitPattern(fromRoot(pattern))
		return base == "." || strings.HasPrefix(base+"/", dir+"/") || strings.HasPrefix(dir+"/", base+"/")
	})
}

func fromRoot(pattern string) string {
	pattern = strings.TrimSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		return "**/" + pattern
	}
	return strings.TrimPrefix(pattern, "/")
}
