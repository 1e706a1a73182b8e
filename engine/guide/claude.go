package guide

import (
	"bytes"
	"strings"

	"corbel/engine/index"
)

// Unread returns a file of Claude Code's that keeps it from reading the section of Agents, or "".
func (set *Set) Unread(s *index.Snapshot) string {
	hiding := ""
	for _, name := range []string{".claude/CLAUDE.md", "CLAUDE.md"} {
		resolved, data, err := read(s, nil, name)
		if resolved == set.Documents[0].Path || string(data) == Agents || bytes.Contains(data, []byte("@"+Agents)) || bytes.Contains(data, []byte("./"+Agents)) {
			return ""
		} else if err == nil && data != nil {
			hiding = name
		}
	}
	return hiding
}

// Import returns the line with which a file of Claude Code's takes in Agents.
func Import(from string) string {
	return "@" + strings.Repeat("../", strings.Count(from, "/")) + Agents
}
