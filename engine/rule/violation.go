package rule

import (
	"cmp"
	"encoding/hex"

	"corbel/engine/plan"
	"corbel/engine/store"
)

// Key tells one violation from all others, wherever its line is. It is a line of the baseline.
type Key struct {
	Rule string `json:"rule"`
	// From is the file, the folder or the node:ID at fault. To is what it imports, relates to or lacks, if anything.
	From string `json:"from"`
	To   string `json:"to,omitempty"`
}

func (k Key) compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Rule, other.Rule), cmp.Compare(k.From, other.From), cmp.Compare(k.To, other.To))
}

func (k Key) id() string {
	return store.Digest(k.Rule + "\x00" + k.From + "\x00" + k.To)[:2*idBytes]
}

const idBytes = 6

// IsID reports whether a name has the form of a violation's id.
func IsID(name string) bool {
	sum, err := hex.DecodeString(name)
	return err == nil && len(sum) == idBytes
}

// Violation is one place where a policy is not kept.
type Violation struct {
	ID string `json:"id"`
	Key
	Path     string `json:"path"`
	Line     int32  `json:"line"`
	Message  string `json:"message"`
	Severity string `json:"severity"`
	Enforced bool   `json:"enforced"`
	// New is set unless it is in the baseline or, when there is a base, at that revision.
	New bool `json:"new"`
	// ByBase is set if it is judged by the base's rule, as the present rules let it pass.
	ByBase bool `json:"byBase,omitempty"`
	// Chain is the cycle or the path, starting with this import. It is nil until Traced.
	Chain []Step `json:"chain,omitempty"`

	trace func() []Step
}

// Step is one import of a chain.
type Step struct {
	Path string `json:"path"`
	Line int32  `json:"line"`
	To   string `json:"to"`
}

// Traced returns the violation with its Chain, which takes a search to find.
func (v Violation) Traced() Violation {
	if v.trace != nil {
		v.Chain = v.trace()
	}
	return v
}

// Fails reports whether the violation makes a check fail.
func (v Violation) Fails() bool { return v.New && v.blocks() }

func (v Violation) blocks() bool { return v.Enforced && v.Severity == plan.Error }
