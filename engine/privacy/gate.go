// Package privacy decides what an agent may see: it withholds files by path,
// and finds secrets in text.
package privacy

import "strings"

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
