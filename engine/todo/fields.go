package todo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// Limits on one todo.
const (
	MaxTitle = 300
	MaxText  = 20_000
	maxItems = 200
)

// None clears a field.
const None = "none"

// Fields is a change to a todo. What is empty stays as it is, and None clears a text, a plan, a workstream or a list.
type Fields struct {
	Title string `json:"title,omitempty"`
	// Text is the description. If it has the heading "## Plan", what follows that is the Plan.
	Text     string `json:"text,omitempty"`
	Plan     string `json:"plan,omitempty"`
	Kind     string `json:"kind,omitempty"`
	Status   string `json:"status,omitempty"`
	Priority string `json:"priority,omitempty"`
	// Nodes and Blockers are added to those that it has, so that two changes at once both hold. "-ID" takes one off.
	Nodes      []string `json:"nodes,omitempty"`
	Blockers   []string `json:"blockers,omitempty"`
	Workstream string   `json:"workstream,omitempty"`
	// Visibility is for a person only.
	Visibility shelf.Visibility `json:"visibility,omitempty"`
}

// Empty reports whether the change would leave every field as it is.
func (f Fields) Empty() bool {
	return f.Title+f.Text+f.Plan+f.Kind+f.Status+f.Priority+f.Workstream+string(f.Visibility) == "" && len(f.Nodes)+len(f.Blockers) == 0
}

// given returns what a field is after a change.
func given(change, was string) string {
	if strings.EqualFold(strings.TrimSpace(change), None) {
		return ""
	}
	return cmp.Or(plan.TrimLines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(change)), was)
}

// apply returns a changed copy of a todo.
func (d *Draft) apply(f Fields, old *Todo) (*Todo, error) {
	t := *old
	kind, badKind := shelf.Keyword("kind", f.Kind, Kinds)
	status, badStatus := shelf.Keyword("status", f.Status, Statuses)
	priority, badPriority := shelf.Keyword("priority", f.Priority, Priorities)
	if err := errors.Join(badKind, badStatus, badPriority, f.check()); err != nil {
		return nil, err
	}
	if f.Visibility != "" && f.Visibility != cmp.Or(t.Visibility, shelf.Eligible) {
		if !d.by.Person {
			return nil, refuse("only a person changes a visibility, with `corbel visibility`")
		} else if err := t.Visibility.UnmarshalText([]byte(f.Visibility)); err != nil {
			return nil, err
		}
	}
	for _, words := range []string{f.Title, f.Text, f.Plan, f.Workstream} {
		if clean := d.s.Gate.Redact(words); clean != words && !t.Visibility.Hides() {
			return nil, refuse("the text holds a secret, and todos are committed; leave out what is marked: %s", clean)
		}
	}
	// A default is not written out.
	if kind != "" && kind != cmp.Or(t.Kind, Task) {
		t.Kind = strings.TrimPrefix(kind, Task)
	}
	if priority != "" && priority != cmp.Or(t.Priority, Normal) {
		t.Priority = strings.TrimPrefix(priority, Normal)
	}
	t.Status, t.Workstream = cmp.Or(status, t.Status), WorkstreamOf(given(f.Workstream, string(t.Workstream)))
	if title := phrase.Flat(f.Title); title != "" {
		if t.Title = title; strings.HasSuffix(strings.TrimRight(title, "#"), " ") { // Markdown drops these from a heading
			t.Title = strings.TrimRight(title, "# ")
		}
	}
	description, inText, _ := split(given(f.Text, old.Description()))
	if inText != "" && strings.TrimSpace(f.Plan) != "" {
		return nil, errors.New(`the text has a heading "## Plan", and plan is given too; give the plan once`)
	}
	steps := given(f.Plan, cmp.Or(inText, old.Plan()))
	if before, under, _ := split(steps); before == "" && steps != old.Plan() { // it repeats the heading
		steps = under
	}
	if description != old.Description() || steps != old.Plan() {
		t.Text = join(description, steps)
	}
	if old.Visibility.Hides() && !t.Visibility.Hides() && d.s.Gate.Redact(t.Words()) != t.Words() {
		return nil, refuse("the text holds a secret, so it stays hidden; leave out what is marked: %s", d.s.Gate.Redact(t.Title+"\n"+t.Text))
	}
	var badNode, badBlocker error
	t.Nodes, badNode = edited(t.Nodes, f.Nodes, nodeID, func(id string) (string, error) { return findNode(d.s, id) })
	t.Blockers, badBlocker = edited(t.Blockers, f.Blockers, ID, func(id string) (string, error) { return id, d.mayBlock(id, t.ID) })
	return &t, errors.Join(badNode, badBlocker)
}

func (f Fields) check() error {
	switch {
	case len(f.Title) > MaxTitle:
		return fmt.Errorf("the title has %d bytes and the limit is %d; put the rest in text", len(f.Title), MaxTitle)
	case len(f.Text) > MaxText || len(f.Plan) > MaxText:
		return fmt.Errorf("a text has %d bytes and the limit is %d; keep the rest in a file, and name that", max(len(f.Text), len(f.Plan)), MaxText)
	case len(f.Workstream) > maxName:
		return fmt.Errorf("a workstream's name has up to %d bytes", maxName)
	case len(f.Nodes) > maxItems || len(f.Blockers) > maxItems:
		return fmt.Errorf("give at most %d nodes, and as many blockers", maxItems)
	}
	return nil
}

// edited returns a list after some changes. admit checks an id that is added, and gives its proper form.
func edited[T ~string](list []T, changes []string, bare func(string) string, admit func(string) (string, error)) ([]T, error) {
	was, list := list, slices.Clone(list)
	for _, change := range changes {
		name, off := strings.CutPrefix(strings.TrimSpace(change), "-")
		id, err := bare(name), error(nil)
		switch {
		case id == None:
			list = nil
			continue
		case id == "":
			continue
		case !slices.Contains(was, T(id)):
			id, err = admit(id)
		}
		switch has := slices.Contains(list, T(id)); {
		case off:
			list = slices.DeleteFunc(list, func(other T) bool { return other == T(id) })
		case err != nil:
			return nil, err
		case !has:
			list = append(list, T(id))
		}
	}
	if len(list) == 0 {
		return nil, nil
	}
	return list, nil
}

func nodeID(name string) string { return strings.TrimPrefix(strings.TrimSpace(name), "node:") }

// findNode returns the id of the node, in any flow, that an id or a path stands for.
func findNode(s *index.Snapshot, name string) (string, error) {
	if id := strings.ToLower(name); lens.Find(s, id) != nil || graph.Of(s).Node(id) == nil && plan.Of(s).Nodes.Get(id) != nil {
		return id, nil
	}
	n, err := graph.Of(s).Find(s, name)
	if err != nil {
		return "", err
	}
	return n.ID, nil
}

// NodeIDs returns the ids that a todo's nodes have now, without those that have gone.
func (t *Todo) NodeIDs(s *index.Snapshot) (ids []string) {
	for _, ref := range t.Nodes {
		if n := graph.Of(s).Node(string(ref)); n != nil {
			ids = append(ids, n.ID)
		} else if lens.Find(s, string(ref)) != nil {
			ids = append(ids, string(ref))
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// UnknownNodes returns those of a todo's nodes that neither the map, a flow nor the plan has.
func (t *Todo) UnknownNodes(s *index.Snapshot) (ids []string) {
	for _, ref := range t.Nodes {
		if id := string(ref); graph.Of(s).Node(id) == nil && lens.Find(s, id) == nil && plan.Of(s).Nodes.Get(id) == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
