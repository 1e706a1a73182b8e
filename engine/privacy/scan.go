package privacy

import "strings"

// scanner runs each rule only where one of its keywords occurs, as regular
// expressions are too slow to run over every answer in full.
type scanner struct {
	rules []*rule
	// keywords are grouped by the bucket of their first two bytes.
	keywords [1 << 10][]keyword
}

type keyword struct {
	text string
	rule int
}

// bucket is the same for either letter case.
func bucket(a, b byte) int { return int(a&31)<<5 | int(b&31) }

func newScanner(rules []*rule) *scanner {
	s := &scanner{rules: rules}
	for i, r := range rules {
		for _, text := range r.Keywords {
			b := bucket(text[0], text[1])
			s.keywords[b] = append(s.keywords[b], keyword{text, i})
		}
	}
	return s
}

// scan returns the findings of every rule, in no order and perhaps repeated.
func (s *scanner) scan(text string) []finding {
	var found []finding
	// done holds for each rule the offset before which its keywords are dealt with.
	done := make([]int, len(s.rules))
	for start, end := 0, 0; start < len(text); start = end + 1 {
		end = lineEnd(text, start)
		reach := statementEnd(text, start, end)
		random := mayHoldToken(text[start:reach])
		for i := start; i+1 < end; i++ {
			for _, k := range s.keywords[bucket(text[i], text[i+1])] {
				if done[k.rule] > i || !strings.EqualFold(text[i:min(i+len(k.text), end)], k.text) {
					continue
				}
				done[k.rule] = end
				switch r := s.rules[k.rule]; {
				case r.wholeText:
					found, done[k.rule] = r.match(found, text, 0, len(text)), len(text)
				case random || r.anyValue:
					found = r.match(found, text, start, reach)
				}
			}
		}
	}
	return found
}

// statementEnd extends a line over the next one if its value is still to come.
func statementEnd(text string, start, end int) int {
	line := strings.TrimRight(text[start:end], " \t\r\"'`")
	if end < len(text) && line != "" && strings.IndexByte("=:>|,(", line[len(line)-1]) >= 0 {
		return lineEnd(text, end+1)
	}
	return end
}

// mayHoldToken reports whether text has a word that could have been generated:
// one of some length with a digit, or a long one that is no path or selector.
func mayHoldToken(text string) bool {
	const withDigit, withoutDigit = 8, 20
	length, unbroken, digit := 0, 0, false
	for i := range len(text) {
		c := text[i]
		switch {
		case isLetter(c) || isDigit(c) || c == '_' || c == '-' || c == '+':
			length, unbroken, digit = length+1, unbroken+1, digit || isDigit(c)
		case c == '/' || c == '.' || c == '=':
			length, unbroken = length+1, 0
		default:
			length, unbroken, digit = 0, 0, false
		}
		if unbroken >= withoutDigit || digit && length >= withDigit {
			return true
		}
	}
	return false
}
