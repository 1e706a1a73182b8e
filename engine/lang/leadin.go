package lang

import (
	"strings"
)

// LeadsIn reports whether a line is a comment or an annotation, and so belongs to the declaration below it.
func LeadsIn(line string) bool {
	line = strings.TrimSpace(line)
	for _, mark := range []string{"//", "/*", "*", "# ", "#:", "#[", "@", "["} {
		if strings.HasPrefix(line, mark) {
			return true
		}
	}
	return line == "#"
}
