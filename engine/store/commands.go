package store

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Commands are the project's own, for verify. None runs by itself.
type Commands struct {
	Build Lines `json:"build"`
	Lint  Lines `json:"lint"`
	// Test replaces the inferred commands.
	Test Lines `json:"test"`
	// Format is never run by corbel. Its edits void no proof.
	Format Lines `json:"format"`
}

// Lines are commands for a shell in the checkout's root.
type Lines []string

// UnmarshalJSON accepts a list or a single command.
func (l *Lines) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(asList(data), (*[]string)(l)) != nil {
		return fmt.Errorf("each of commands must be a line of shell in quotes, or a list of them; found: %s", data)
	}
	*l = slices.DeleteFunc(*l, func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range *l {
		if err := checkShell(line); err != nil {
			return err
		}
	}
	return nil
}

// maxCommand bounds the nesting of a command too, which the parser follows by recursion.
const maxCommand = 16 << 10

func checkShell(line string) error {
	if len(line) > maxCommand {
		return fmt.Errorf("a command is longer than %d KiB, which is the limit; put it in a script", maxCommand>>10)
	} else if _, err := syntax.NewParser().Parse(strings.NewReader(line), ""); err != nil {
		return fmt.Errorf("the command %q is not valid shell: %w", line, err)
	}
	return nil
}

// Seconds is a time limit. Zero stands for the default.
type Seconds int

// UnmarshalJSON accepts up to a day.
func (s *Seconds) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*int)(s)) != nil || *s < 0 || *s > 86400 {
		return fmt.Errorf("a time limit must be a whole number of seconds, up to 86400; found: %s", data)
	}
	return nil
}
