package phrase

import "strings"

// Quote marks each line of a text with "> ", so that none can pose as a line of the message around it. No break ends the last.
func Quote(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight("> "+line, " \n"))
	}
	return strings.Join(lines, "\n")
}
