// Package approval is how a person's decision is asked for, given and kept.
// Whatever waits for a person is a Request, and a Decision holds only for the
// request exactly as it was shown.
package approval

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"corbel/engine/store"
)

// State says where a request stands.
type State string

// The states of a request.
const (
	Waiting State = "waiting"
	Decided State = "decided"
	// Replaced is for a request that its maker took back for another.
	Replaced State = "replaced"
	// Withdrawn is for a request about work that has moved on or ended.
	Withdrawn State = "withdrawn"
)

// Request is something that only a person may allow. Its items are numbered from 1.
type Request struct {
	ID      string    `json:"id"`
	Kind    string    `json:"kind"`
	Title   string    `json:"title"`
	Items   []Item    `json:"items"`
	Created time.Time `json:"created"`
	// Payload is what its Kind needs to show it and to carry it out.
	Payload json.RawMessage `json:"payload,omitempty"`

	State      State  `json:"state"`
	ReplacedBy string `json:"replacedBy,omitempty"`
	// Decision is nil unless the state is Decided.
	Decision *Decision `json:"decision,omitempty"`
}

// Item is a part of a request that is accepted or rejected by itself.
type Item struct {
	// Summary is one line in corbel's words, and Why is in those of whoever asks.
	Summary string `json:"summary"`
	Why     string `json:"why,omitempty"`
	// Diff shows what it does to files.
	Diff string `json:"diff,omitempty"`
	// Destructive says what would be lost or loosened.
	Destructive string `json:"destructive,omitempty"`
	// Needs has the numbers of the items that it cannot be accepted without.
	Needs []int `json:"needs,omitempty"`
	// Stale says why it can no longer be accepted.
	Stale string `json:"stale,omitempty"`
}

// Decision is a person's answer to a whole request.
type Decision struct {
	// Hash is that of the request which the person saw.
	Hash string `json:"hash"`
	// Answers has one entry for each item.
	Answers []Answer  `json:"answers"`
	Comment string    `json:"comment,omitempty"`
	By      Channel   `json:"by"`
	At      time.Time `json:"at"`
}

// Answer is the decision on one item.
type Answer struct {
	Accepted bool   `json:"accepted"`
	Comment  string `json:"comment,omitempty"`
}

// Channel is the way that a decision was given.
type Channel string

// The channels.
const (
	Terminal Channel = "terminal"
	// Viewer is a paired browser.
	Viewer Channel = "viewer"
	// Form is a form in the chat, which counts only while a person has it turned on.
	Form Channel = "form"
)

// Hash stands for all that is shown of a request, and all that it would do.
func (r *Request) Hash() string {
	data, _ := json.Marshal([]any{r.Kind, r.Title, r.Items, r.Payload}) // the payload came from JSON
	return store.Digest(data)
}

// Moot reports whether a waiting request has nothing left that could be accepted.
func (r *Request) Moot() bool {
	return r.State == Waiting && !slices.ContainsFunc(r.Items, func(item Item) bool { return item.Stale == "" })
}

// Blocked says, for each item, why it cannot be accepted along with those that
// accepted reports, directly or through others. It is "" for one that can.
func (r *Request) Blocked(accepted func(i int) bool) []string {
	reasons := make([]string, len(r.Items))
	for again := true; again; {
		again = false
		for i, item := range r.Items {
			if reasons[i] != "" {
				continue
			}
			if at := slices.IndexFunc(item.Needs, func(n int) bool { return reasons[n-1] != "" || !accepted(n-1) }); item.Stale != "" {
				reasons[i], again = "it is stale: "+item.Stale, true
			} else if at >= 0 {
				reasons[i], again = fmt.Sprintf("it needs %d", item.Needs[at]), true
			}
		}
	}
	return reasons
}

// Reconcile turns down the accepted answers that do not hold with the others.
// It returns the reason for each of those, and "" for the rest.
func (r *Request) Reconcile(answers []Answer) []string {
	reasons := r.Blocked(func(i int) bool { return answers[i].Accepted })
	for i, reason := range reasons {
		if !answers[i].Accepted {
			reasons[i] = ""
		} else if reason != "" {
			answers[i].Accepted = false
		}
	}
	return reasons
}

// check says why a decision does not fit the request.
func (r *Request) check(d Decision) error {
	if d.Hash != r.Hash() {
		return ErrChanged
	}
	if len(d.Answers) != len(r.Items) {
		return fmt.Errorf("the decision has %d answers for %d items", len(d.Answers), len(r.Items))
	}
	for i, reason := range r.Blocked(func(i int) bool { return d.Answers[i].Accepted }) {
		if reason != "" && d.Answers[i].Accepted {
			return fmt.Errorf("%d cannot be accepted, as %s", i+1, reason)
		}
	}
	return nil
}

func (r *Request) close(decision Decision) error {
	if err := r.check(decision); err != nil {
		return err
	}
	decision.At = time.Now().UTC()
	r.State, r.Decision = Decided, &decision
	return nil
}
