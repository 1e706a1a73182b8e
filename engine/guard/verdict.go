package guard

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/store"
)

// Action is what has to happen next.
type Action string

// The actions, the mildest first.
const (
	Finalize Action = "finalize"
	Repack   Action = "repack"
	RunTests Action = "run-tests"
	Repair   Action = "repair"
	Block    Action = "block"
	Review   Action = "human-review"
)

var byGravity = []Action{"", Finalize, Repack, RunTests, Repair, Block, Review}

func (a Action) gravity() int { return slices.Index(byGravity, a) }

// Finding is one thing that a guard found.
type Finding struct {
	// ID stays the same while the finding does, wherever its line moves.
	ID    string `json:"id"`
	Guard string `json:"guard"`
	// Code names the kind of finding, such as "unknown-symbol".
	Code string `json:"code"`
	// Action is empty for a finding that only informs.
	Action Action `json:"action,omitempty"`
	Path   string `json:"path,omitempty"`
	Line   int32  `json:"line,omitempty"`
	// Message says what is wrong, and Fix what to do.
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	// Accepted marks a finding that would have had an Action, had a person not let it pass.
	Accepted bool `json:"accepted,omitempty"`
}

// String gives the finding in a line.
func (f Finding) String() string {
	line := f.Message
	if f.Fix != "" {
		line += "; " + f.Fix
	}
	switch {
	case f.Line > 0:
		return fmt.Sprintf("%s:%d: %s", f.Path, f.Line, line)
	case f.Path != "":
		return f.Path + ": " + line
	}
	return line
}

// about returns the finding with its ID. subject tells it from others of its code in its file.
func (f Finding) about(subject ...string) Finding {
	f.ID = "g-" + digest(append([]string{f.Code, f.Path}, subject...))
	return f
}

func digest(parts []string) string {
	return store.Digest(strings.Join(parts, "\x00"))[:10]
}

// Level is how much a change could break.
type Level string

// The levels of risk.
const (
	Low    Level = "low"
	Medium Level = "medium"
	High   Level = "high"
)

// Risk is a level with its reasons. It never decides a verdict.
type Risk struct {
	Level   Level    `json:"level"`
	Reasons []string `json:"reasons,omitempty"`
}

// Verdict is the judgement of all the guards.
type Verdict struct {
	// Action is the gravest of the findings', or Finalize.
	Action Action `json:"action"`
	// Findings has the gravest first, and those that only inform last.
	Findings []Finding `json:"findings"`
	Risk     Risk      `json:"risk"`
	// Failure is the same for the same failure. It is empty unless something needs repair or is blocked.
	Failure string `json:"failure,omitempty"`
}
