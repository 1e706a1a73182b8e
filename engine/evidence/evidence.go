// Package evidence decides which commands must pass for a change, and keeps the proof that they did.
package evidence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/phrase"
)

// Criterion is an acceptance criterion of a node.
type Criterion struct {
	Node string `json:"node"`
	Text string `json:"text"`
	// Check is a shell command that passes when the criterion is met, or empty.
	Check string `json:"check,omitempty"`
	// Reason is recorded on a run where no check can show the criterion. It stands in for Check.
	Reason string `json:"reason,omitempty"`
}

// State is what the stored proofs show of a check, for one tree.
type State string

// The states of a check.
const (
	// Missing has never been run.
	Missing State = "missing"
	// Stale was run, and the code has changed since.
	Stale State = "stale"
	// Empty is a test command that succeeded and ran no test. It proves nothing.
	Empty State = "empty"
	// Failed ended with an error or ran out of time.
	Failed State = "failed"
	Passed State = "passed"
)

// Purpose is why a check is needed.
type Purpose string

// The purposes, in the order that their checks run.
const (
	Build Purpose = "build"
	Lint  Purpose = "lint"
	Tests Purpose = "tests"
	// Acceptance is the check of a Criterion.
	Acceptance Purpose = "acceptance"
)

// Check is a command that must pass.
type Check struct {
	Purpose Purpose `json:"purpose"`
	// Command is a shell line for the checkout's root. Only an Open check may lack one.
	Command string `json:"command,omitempty"`
	// Open says that no test can be run for the change, so that any command which tests, builds or runs the code will do.
	Open bool `json:"open,omitempty"`
	// Files are the test files that Command was chosen to run, or for an Open check the changed files.
	Files []string `json:"files,omitempty"`
	// Criterion is set for Acceptance.
	Criterion *Criterion `json:"criterion,omitempty"`
	// Unfit says why corbel does not run Command unless it is asked for by name.
	Unfit string `json:"unfit,omitempty"`
	State State  `json:"state"`
	// Proof is what State rests on. It is nil for Missing.
	Proof *Proof `json:"proof,omitempty"`
}

// String names the check in a sentence.
func (c Check) String() string {
	if c.Command == "" {
		return "a command that tests, builds or runs the changed code"
	}
	short := phrase.Cut(c.Command, maxShown)
	if short != c.Command && !c.Open && c.Files != nil {
		return fmt.Sprintf("%s [%d test files]", short, len(c.Files))
	}
	return short
}

// maxShown is the most bytes of a command that String gives.
const maxShown = 200

// Due reports whether verify has the check to run.
func (c Check) Due() bool { return c.State != Passed && c.Command != "" && c.Unfit == "" }

// Ran is what a command's output says of its tests.
type Ran string

// It is neither for output in which no runner's summary was found.
const (
	SomeTests Ran = "some"
	NoTests   Ran = "none"
)

// Proof is the record of a command that corbel ran, or of a report from CI.
type Proof struct {
	ID string `json:"id"`
	// Command is a shell line for the checkout's root. A report has none.
	Command string        `json:"command,omitempty"`
	At      time.Time     `json:"at"`
	Took    time.Duration `json:"took"`
	Exit    int           `json:"exit"`
	// TimedOut says that it was stopped at its time limit.
	TimedOut bool `json:"timed_out,omitempty"`
	Tests    Ran  `json:"tests,omitempty"`
	// Stdout and Stderr are the SHA-256 hashes of all that it wrote.
	Stdout string `json:"stdout_sha256,omitempty"`
	Stderr string `json:"stderr_sha256,omitempty"`
	// Before and After are the Tree at its start and at its end.
	Before string `json:"tree_before"`
	After  string `json:"tree_after"`
	// Edited has some of the files that changed while it ran, and so void it.
	Edited []string `json:"edited,omitempty"`
	// Holds lists the trees that it speaks for.
	Holds []string `json:"holds,omitempty"`
	// Failure is the same for two runs that fail in the same way, and empty for a pass.
	Failure string `json:"failure,omitempty"`
	// Output is the part of a failure's output that says most, redacted.
	Output string  `json:"output,omitempty"`
	Report *Report `json:"report,omitempty"`
}

// State is what the proof shows by itself, for a tree that it holds for.
func (p *Proof) State() State {
	switch {
	case p.Tests == NoTests && p.Failure == "":
		return Empty
	case p.Failure != "":
		return Failed
	}
	return Passed
}

func (p *Proof) holdsFor(s *index.Snapshot) bool { return slices.Contains(p.Holds, Tree(s)) }

// Outcome says in a few words how it ended.
func (p *Proof) Outcome() string {
	took := p.Took.Round(100 * time.Millisecond)
	switch {
	case p.Report != nil:
		return fmt.Sprintf("reported by CI for %.9s, not run by corbel: %d passed, %d failed", p.Report.Commit, p.Report.Passed, p.Report.Failed)
	case p.TimedOut:
		return fmt.Sprintf("stopped at its time limit, after %v", p.Took.Round(time.Second))
	case p.State() == Empty:
		return "it ran no test"
	case p.Exit == exitNotFound:
		return "exit 127: a program was not found"
	}
	return fmt.Sprintf("exit %d in %v", p.Exit, took)
}

// Unequipped reports whether it failed for want of its runner, and not by the code's fault.
func (p *Proof) Unequipped() bool {
	return p.Exit == exitNotFound || strings.Contains(p.Output, ": No module named ") && !strings.Contains(p.Output, "Traceback") || strings.Contains(p.Output, "npx canceled")
}

// exitNotFound is a shell's answer to a program that does not exist.
const exitNotFound = 127
