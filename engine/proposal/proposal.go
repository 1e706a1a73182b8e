// Package proposal turns an agent's change set into a request for a person, and
// what they accept into files of the plan and into changes that await their code.
package proposal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// KindName is the kind of the requests that New makes.
const KindName = "proposal"

// Kind shows proposals and carries them out.
var Kind = approval.Kind{Show: show, Carry: carry, About: about}

// maxMistakes is how many of a change set's mistakes its error lists.
const maxMistakes = 12

// ErrReserved is the cause of an error when an operation does what only a person may.
var ErrReserved = errors.New("only a person")

// Mistakes is the error for a change set that is refused.
type Mistakes struct {
	error
	// Of has each by the index of its operation.
	Of map[int]error
}

func (m *Mistakes) Unwrap() error { return m.error }

// payload is what a request keeps of its change set.
type payload struct {
	Ops []plan.Op `json:"ops"`
	// Bases has the hash of what each operation would overwrite, as it was when it was proposed.
	Bases []string `json:"bases"`
	// Imported marks a change set of Import.
	Imported bool `json:"imported,omitempty"`
}

func payloadOf(r *approval.Request) (p payload, err error) {
	if err := json.Unmarshal(r.Payload, &p); err != nil {
		return p, fmt.Errorf("read request %s: %w", r.ID, err)
	}
	return p, nil
}

// New validates a change set as a whole, and returns the request for it, which has no id yet.
func New(s *index.Snapshot, title string, ops []plan.Op) (*approval.Request, error) {
	if len(ops) == 0 {
		return nil, errors.New("the change set has no operations")
	}
	return request(s, title, payload{Ops: slices.Clone(ops)})
}

func request(s *index.Snapshot, title string, p payload) (*approval.Request, error) {
	mistakes := map[int]error{}
	for i := range p.Ops {
		if err := normalize(s, &p.Ops[i]); err != nil {
			mistakes[i] = err
		}
	}
	d := stageAll(s, p, func(i int) bool { return mistakes[i] == nil }, true)
	if len(mistakes) == 0 {
		mistakes = d.mistakes
	}
	if len(mistakes) > 0 {
		return nil, &Mistakes{explain("nothing was proposed", p.Ops, mistakes), mistakes}
	}
	r := &approval.Request{Kind: KindName, Title: Title(title)}
	for i, op := range p.Ops {
		r.Items, p.Bases = append(r.Items, d.item(i)), append(p.Bases, basis(s, op))
	}
	if r.Title == "" {
		if r.Title = label(p.Ops[0]); len(p.Ops) > 1 {
			r.Title += fmt.Sprintf(", and %d more", len(p.Ops)-1)
		}
	}
	var err error
	r.Payload, err = json.Marshal(p)
	return r, err
}

// Title makes a text fit to be a request's title.
func Title(text string) string { return phrase.Line(text, 200) }

func explain(outcome string, ops []plan.Op, mistakes map[int]error) error {
	errs := []error{errors.New(outcome + ":")}
	for n, i := range slices.Sorted(maps.Keys(mistakes)) {
		if n == maxMistakes {
			errs = append(errs, fmt.Errorf("and %d more", len(mistakes)-n))
			break
		}
		errs = append(errs, fmt.Errorf("operation %d (%s): %w", i+1, phrase.Cut(label(ops[i]), 280), mistakes[i]))
	}
	return errors.Join(errs...)
}

// label names an operation, as in "create edge a -> b".
func label(op plan.Op) string {
	text := phrase.Flat(op.Op + " " + op.Type + " " + op.ID)
	if op.Type == edgeType && op.To != "" {
		text += " -> " + op.To
	}
	return text
}

func show(s *index.Snapshot, r *approval.Request) ([]approval.Item, error) {
	p, err := payloadOf(r)
	if err != nil {
		return nil, err
	}
	items, d := restage(s, r, p)
	for i := range d.steps {
		items[i] = d.item(i)
	}
	return items, nil
}

// restage lays a proposal over the plan as it is now, leaving out what has gone stale. The items that it returns say which that is.
func restage(s *index.Snapshot, r *approval.Request, p payload) ([]approval.Item, *draft) {
	now := approval.Request{Items: slices.Clone(r.Items)}
	for i, op := range p.Ops {
		if basis(s, op) != p.Bases[i] {
			now.Items[i].Stale = "what it would change has been changed since it was proposed"
		}
	}
	for {
		for i, reason := range now.Blocked(func(int) bool { return true }) {
			now.Items[i].Stale = cmp.Or(now.Items[i].Stale, reason)
		}
		d := stageAll(s, p, func(i int) bool { return now.Items[i].Stale == "" }, false)
		for i, err := range d.mistakes {
			now.Items[i].Stale = err.Error()
		}
		if len(d.mistakes) == 0 {
			return now.Items, d
		}
	}
}

func carry(_ context.Context, _ *store.Tx, s *index.Snapshot, r *approval.Request) (approval.Effect, error) {
	p, err := payloadOf(r)
	if err != nil {
		return approval.Effect{}, err
	}
	_, shown := restage(s, r, p)
	d := stage(s, p, func(i int) bool { return r.Decision.Answers[i].Accepted }, shown.planned, false)
	if d.validate(); len(d.mistakes) > 0 {
		return approval.Effect{}, explain("nothing was decided, as the accepted operations do not hold without the others", p.Ops, d.mistakes)
	}
	return approval.Effect{Writes: d.writes(), Records: d.changes(r)}, nil
}

// about names the nodes that a proposal speaks of, whatever is decided.
func about(r *approval.Request) (e timeline.Event) {
	p, _ := payloadOf(r) // carry has read it
	for _, op := range p.Ops {
		if op.Type == nodeType || op.Type == edgeType {
			e.Nodes = append(e.Nodes, op.ID, op.To)
		}
	}
	return e
}
