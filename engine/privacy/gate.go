// Package privacy decides what an agent may see: it withholds files by path,
// and finds secrets in text.
package privacy

import (
	"cmp"
	"slices"
	"strings"
)

// Gate is the check that every answer passes. It is safe for concurrent use.
type Gate struct {
	neverSend, allow []glob
}

// NewGate returns a gate that withholds the default files, less those that
// match allow, and every file that matches neverSend. Both lists hold globs in
// the manner of .gitignore. The error names a glob that cannot be used.
func NewGate(neverSend, allow []string) (*Gate, error) {
	var g Gate
	var err error
	if g.neverSend, err = parseGlobs("never-send", neverSend); err != nil {
		return nil, err
	}
	if g.allow, err = parseGlobs("allow", allow); err != nil {
		return nil, err
	}
	return &g, nil
}

// Withholds reports whether the content of a file must never be sent. The path
// is relative to the repository, and neither its letter case nor its Unicode form matters.
func (g *Gate) Withholds(path string) bool {
	path = fold(path)
	return matchesAny(g.neverSend, path) || holdsCredentials(path) && !matchesAny(g.allow, path)
}

// Names reports whether one of the user's own never-send patterns matches a path.
func (g *Gate) Names(path string) bool { return matchesAny(g.neverSend, fold(path)) }

// Screen checks one item, such as a doc comment. A high-risk finding blocks it:
// clean is empty and blockedBy names the rule. Other findings are replaced as
// by Redact. An item that was cut short loses its unfinished last word, as no
// pattern knows the first half of a secret. For a part of a file use ScreenLines.
func (g *Gate) Screen(item string) (clean, blockedBy string) {
	clean, blockedBy = screen(item, 0, len(item))
	return withoutCutWord(clean), blockedBy
}

// withoutCutWord drops a long word that runs into the ellipsis at the end of a long text.
func withoutCutWord(text string) string {
	const ellipsis, shortestCutText, longestHarmlessWord = "…", 100, 7
	body, cut := strings.CutSuffix(text, ellipsis)
	if !cut || len(text) < shortestCutText {
		return text
	}
	kept := strings.TrimRightFunc(body, func(r rune) bool { return ' ' < r && r < 0x7f && !strings.ContainsRune("\"'`]", r) })
	if len(body)-len(kept) <= longestHarmlessWord {
		return text
	}
	return kept + ellipsis
}

// ScreenLines is Screen for the lines first to last of a file, counted from 1
// and limited to those that exist. It also finds secrets that begin or end
// outside them, such as a private key. The last line keeps its line break.
func (g *Gate) ScreenLines(file string, first, last int) (clean, blockedBy string) {
	start := skipLines(file, 0, first-1)
	return screen(file, start, skipLines(file, start, last-max(first, 1)+1))
}

// Redact replaces every finding with [REDACTED:rule], and keeps the number of lines.
func (g *Gate) Redact(text string) string {
	return redact(text, 0, len(text), find(text, 0, len(text)))
}

// finding is a secret at text[start:end].
type finding struct {
	start, end int
	rule       string
	risk       risk
}

// risk says how sure a rule is that it has found a working credential.
type risk uint8

const (
	guessed  risk = iota // a random-looking value under a telling name
	probable             // a known shape that may be public, expired or for tests
	high                 // a private key, or a provider's live credential
)

// margin is how many bytes around an excerpt can hold the rest of a rule's match.
const margin = 1024

// find returns, in order, the secrets that reach into text[start:end].
func find(text string, start, end int) []finding {
	if start == end {
		return nil
	}
	from, to := lineStart(text, max(start-margin, 0)), lineEnd(text, min(end+margin, len(text)))
	found := defaultRules().scan(text[from:to])
	for i := range found {
		found[i].start += from
		found[i].end += from
	}
	found = append(found, privateKeys(text)...)
	found = slices.DeleteFunc(found, func(f finding) bool { return f.end <= start || f.start >= end })
	slices.SortFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.risk, a.risk), cmp.Compare(a.rule, b.rule))
	})
	return found
}

func screen(text string, start, end int) (clean, blockedBy string) {
	found := find(text, start, end)
	for _, f := range found {
		if f.risk == high {
			return "", f.rule
		}
	}
	return redact(text, start, end, found), ""
}

// redact returns text[start:end] with one mark for each group of overlapping findings.
func redact(text string, start, end int, found []finding) string {
	if len(found) == 0 {
		return text[start:end]
	}
	var out strings.Builder
	at := start
	for i, f := range found {
		if i == 0 || f.start >= at {
			out.WriteString(text[at:max(at, f.start)])
			out.WriteString(markPrefix + f.rule + "]")
		}
		if after := min(f.end, end); after > at {
			out.WriteString(strings.Repeat("\n", strings.Count(text[max(at, f.start):after], "\n")))
			at = after
		}
	}
	return out.String() + text[at:end]
}

const markPrefix = "[REDACTED:"

func skipLines(text string, at, lines int) int {
	for ; lines > 0 && at < len(text); lines-- {
		at = min(lineEnd(text, at)+1, len(text))
	}
	return at
}

func lineStart(text string, at int) int { return strings.LastIndexByte(text[:at], '\n') + 1 }

func lineEnd(text string, at int) int {
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(text)
}
