package privacy

import (
	"strings"

	"corbel/engine/lazy"
)

// Private keys are found here, and not by the gitleaks rule, which needs both
// markers (an excerpt may have one) and takes any code between them for a key.
const privateKeyRule = "private-key"

const (
	// minKeyLine is the shortest run of base64 that counts as a line of a key.
	minKeyLine = 32
	// maxKeyGap is the most bytes of headers, quotes or line numbers between a key's parts.
	maxKeyGap = 300
)

var keyMarker = lazy.Regexp(`----[- ](?i:(BEGIN)|END)[ \w-]{0,40}?(?i:PRIVATE KEY(?: BLOCK)?)[- ]----`)

// privateKeys finds the key material that follows a BEGIN marker or precedes an END marker.
func privateKeys(text string) []finding {
	markers := keyMarker().FindAllStringSubmatchIndex(text, -1)
	var found []finding
	for i, marker := range markers {
		previous, next := 0, len(text)
		if i > 0 {
			previous = markers[i-1][1]
		}
		if i+1 < len(markers) {
			next = markers[i+1][0]
		}
		start, end := marker[0], marker[1]
		if begins := marker[2] >= 0; begins {
			end += keyLength(text[end:next], func(s string, i int) byte { return s[i] })
		} else {
			start -= keyLength(text[previous:start], func(s string, i int) byte { return s[len(s)-1-i] })
		}
		if end-start > marker[1]-marker[0] {
			found = append(found, finding{start, end, privateKeyRule, high})
		}
	}
	return found
}

// keyLength says how far the lines of a key reach into text, whose bytes are read in the order of at.
func keyLength(text string, at func(string, int) byte) int {
	var length, run, capitals, others int
	for i := 0; i <= len(text) && i-run-length <= maxKeyGap; i++ {
		if i < len(text) && isBase64(at(text, i)) {
			run++
			if c := at(text, i); 'A' <= c && c <= 'Z' {
				capitals++
			} else if c <= '9' {
				others++
			}
			continue
		}
		// Paths and identifiers have few capitals, or else no digits.
		if run >= minKeyLine && capitals*6 >= run && (others > 0 || length > 0 || run >= 2*minKeyLine) {
			length = i
		}
		run, capitals, others = 0, 0, 0
	}
	return length
}

func isBase64(c byte) bool { return isLetter(c) || isDigit(c) || strings.IndexByte("+/=", c) >= 0 }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
