package privacy

import (
	"cmp"
	"slices"
	"strings"
)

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
