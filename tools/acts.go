package tools

import (
	"context"
	"errors"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/graph"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/store"
)

// Acts are the changes that only a person makes. Each is a deciding command,
// which shows what it would do and asks before it does.
var Acts = []Act{
	markAct("lock", "Make a node refuse an agent's changes", func(n *plan.Node) *bool { return &n.Locked }, true),
	markAct("unlock", "Let agents propose changes to a node again", func(n *plan.Node) *bool { return &n.Locked }, false),
	markAct("pin", "Keep a node as it is in a resync", func(n *plan.Node) *bool { return &n.Pinned }, true),
	markAct("unpin", "Let a resync change a node again", func(n *plan.Node) *bool { return &n.Pinned }, false),
	baselineAct,
	grantAct,
	revokeAct,
	pruneAct,
	boundaryAct,
	goalAct,
	applyAct,
	discardAct,
	automationAct,
	visibilityAct,
	attachAct,
	trashAct,
	linkAct,
	unlinkAct,
	{Name: "form", Words: "on|off", Summary: "Allow or stop deciding by a form in the chat", prepare: prepareForm},
}

// Act is a deciding command.
type Act struct {
	// Words stands for the command's words in its help. NODE completes.
	Name, Words, Summary string
	// prepare says in a line what the act would do, and returns that. It writes nothing, and
	// reads the local records only through tx. An effect that changes nothing is not asked about.
	// Of one that is Discreet, as a shelf.Change of a hidden record is, neither the line nor an event is kept.
	prepare func(ctx context.Context, c *call, tx *store.Tx, words []string) (string, approval.Effect, error)
	// finish, if set, follows the decision with work that is too large for an effect. It may be cut off, and be done again.
	finish func(ctx context.Context, c *call, words []string, decided time.Time) error
}

func markAct(name, summary string, mark func(*plan.Node) *bool, value bool) Act {
	return Act{Name: name, Words: "NODE", Summary: summary, prepare: func(_ context.Context, c *call, _ *store.Tx, words []string) (string, approval.Effect, error) {
		if len(words) != 1 {
			return "", approval.Effect{}, errors.New(name + " takes one node; `corbel map` shows their ids")
		}
		id := bareNode(words[0])
		if n, err := graph.Of(c.Snapshot).Find(c.Snapshot, id); err == nil && plan.Of(c.Snapshot).Nodes.Get(id) == nil {
			id = n.ID
		}
		n, err := proposal.Record(c.Snapshot, strings.ToLower(id))
		if err != nil || *mark(n) == value {
			return name + " node " + id, approval.Effect{}, err
		}
		*mark(n) = value
		w, err := plan.Save(c.Snapshot, n)
		return name + " node " + n.ID, approval.Effect{Writes: []store.Write{w}}, err
	}}
}

func prepareForm(_ context.Context, _ *call, _ *store.Tx, words []string) (string, approval.Effect, error) {
	switch strings.ToLower(strings.Join(words, " ")) {
	case "on":
		return "let a form in the chat decide requests in this clone; corbel cannot tell your answer from one that the client or its hooks give", approval.SetForm(true), nil
	case "off":
		return "stop deciding by a form in the chat", approval.SetForm(false), nil
	}
	return "", approval.Effect{}, errors.New("form takes on or off")
}

// takeFromEnds offers take the words at either end, until it leaves one. It returns those in between.
func takeFromEnds(words []string, take func(word string) bool) []string {
	for len(words) > 0 && take(words[0]) {
		words = words[1:]
	}
	for len(words) > 0 && take(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	return words
}
