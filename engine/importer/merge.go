package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/bundle"
	"corbel/engine/graph"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/privacy"
	"corbel/engine/proposal"
)

const (
	// maxApart is the most nodes and edges of an import in which a new node's edges are decided one by one.
	maxApart = 500
	// maxRounds bounds how often a change set is tried again without what was refused.
	maxRounds = 12
)

// subject names what an operation is about, whatever its verb.
type subject struct{ kind, id, to, flow string }

func subjectOf(op plan.Op) subject { return subject{op.Type, op.ID, op.To, op.Flow} }

func (s subject) String() string {
	return strings.TrimSuffix(s.kind+" "+quote(s.id)+" -> "+quote(s.to), ` -> ""`)
}

// merger works out the operations that make a checkout hold all that a bundle does.
type merger struct {
	here *checkout
	in   *bundle.Bundle
	// then is the checkout as it will be with what the bundle declares, or nil. What the code shows there needs no record.
	then *checkout
	// nodes has those of the bundle by id.
	nodes map[string]*bundle.Node
	// refused has the reason for each thing that a proposal would not take, and unscoped the same for a node's scope.
	refused, unscoped map[subject]string

	// ops and report are of the round under way.
	ops    []plan.Op
	report *report
}

// merge returns the request, or nil if there is nothing to do. It leaves out what a proposal refuses, and reports that.
func merge(here *checkout, in *bundle.Bundle, title string, r *report) (*approval.Request, error) {
	settleIDs(here, in, r)
	then, err := withDeclared(here, in)
	if err != nil {
		return nil, err
	}
	return propose(here, then, in, title, r)
}

// withDeclared returns a checkout as it would be with only what a bundle declares, or nil if that changes nothing that matters.
// A declared node takes files from derived ones, and their imports with them.
func withDeclared(here *checkout, in *bundle.Bundle) (*checkout, error) {
	part := bundle.Bundle{Flows: lists.Keep(in.Flows, func(f bundle.Flow) bool { return f.Declared })}
	for _, n := range in.Nodes {
		if n.Declared {
			n.Edges = lists.Keep(n.Edges, func(e bundle.Edge) bool { return e.Declared })
			part.Nodes = append(part.Nodes, n)
		}
	}
	if !here.hasCode(graph.RootID) || edgesIn(&part) == edgesIn(in) || !slices.ContainsFunc(part.Nodes, func(n bundle.Node) bool { return n.Scope != nil }) {
		return nil, nil
	}
	request, err := propose(here, nil, &part, "", &report{})
	if request == nil {
		return nil, err
	}
	_, after, err := proposal.Preview(here.s, request)
	if err != nil {
		return nil, err
	}
	return newCheckout(after), nil
}

func propose(here, then *checkout, in *bundle.Bundle, title string, r *report) (*approval.Request, error) {
	m := &merger{here: here, then: then, in: in, nodes: map[string]*bundle.Node{}, refused: map[subject]string{}, unscoped: map[subject]string{}}
	for i := range in.Nodes {
		m.nodes[in.Nodes[i].ID] = &in.Nodes[i]
	}
	for round := 1; ; round++ {
		m.ops, m.report = nil, &report{}
		m.draft()
		var request *approval.Request
		var err error
		all := &report{slices.Concat(r.remarks, m.report.remarks), r.further + m.report.further}
		if m.ops != nil {
			m.ops[0].Why = here.s.Gate.Redact(strings.Join(all.lines(), "\n")) // whoever decides may not be who imports
			request, err = proposal.Import(here.s, title, m.ops)
		}
		mistakes, ok := errors.AsType[*proposal.Mistakes](err)
		if !ok || round == maxRounds {
			*r = *all
			return request, err
		}
		for i, mistake := range mistakes.Of {
			about, reason := subjectOf(m.ops[i]), phrase.Line(mistake.Error(), 240)
			if about.kind == "node" && m.nodes[about.id].Scope != nil && m.unscoped[about] == "" { // another node may own its files
				m.unscoped[about] = reason
			} else {
				m.refused[about] = reason
			}
		}
	}
}

func (m *merger) draft() {
	for _, f := range m.in.Flows {
		m.flow(f)
	}
	apart := len(m.in.Nodes)+edgesIn(m.in) <= maxApart
	var later []bundle.Node
	for _, n := range m.in.Nodes {
		if n, hasEdgesLeft := m.node(n, apart); hasEdgesLeft {
			later = append(later, n)
		}
	}
	for _, n := range later {
		m.edges(n)
	}
	for _, r := range m.in.Rules {
		m.rule(r)
	}
	m.leftovers()
}

// add appends an operation, unless an earlier round has shown that it cannot be.
func (m *merger) add(op plan.Op, fields map[string]json.RawMessage) bool {
	if reason := m.refused[subjectOf(op)]; reason != "" {
		m.report.add("Not carried over ("+reason+")", subjectOf(op).String())
		return false
	}
	op.Fields, _ = json.Marshal(fields) // they are JSON already
	m.ops = append(m.ops, op)
	return true
}

// content is a record as an operation sets it.
type content struct {
	title, text string
	keys        map[string]json.RawMessage
}

// withheld starts what an export has in place of a text with a secret.
var withheld, _, _ = strings.Cut(privacy.Shown("", "rule"), "(")

// changedKeys drops from keys those that are as in was, and those that would put an export's mark over what it stands for.
func changedKeys(keys, was map[string]json.RawMessage) map[string]json.RawMessage {
	maps.DeleteFunc(keys, func(key string, value json.RawMessage) bool {
		return bytes.Equal(value, was[key]) || was[key] != nil && bytes.Contains(value, []byte(withheld))
	})
	return keys
}

// put creates a record or, given the one that has a file, updates what differs. What is empty changes nothing.
func (m *merger) put(kind, id string, is content, was *content) {
	op := plan.Op{Op: "create", Type: kind, ID: id}
	if was != nil {
		op.Op, is.keys = "update", changedKeys(is.keys, was.keys)
	}
	was = cmp.Or(was, &content{})
	for _, text := range []*string{&is.title, &is.text} {
		if strings.HasPrefix(*text, withheld) {
			*text = ""
			m.report.add(lost+"a title or a doc that its export withheld", id)
		}
	}
	if title := phrase.Flat(is.title); title != "" && title != phrase.Flat(was.title) {
		if strings.HasSuffix(strings.TrimRight(title, "#"), " ") { // Markdown would take these for the end of the heading
			title += " #"
		}
		op.Title = &title
	}
	if text := strings.ReplaceAll(is.text, "\r\n", "\n"); strings.TrimSpace(text) != "" && strings.TrimSpace(text) != strings.TrimSpace(was.text) {
		op.Text = &text
	}
	if op.Op == "create" || op.Title != nil || op.Text != nil || len(is.keys) > 0 {
		m.add(op, is.keys)
	}
}

func (m *merger) flow(f bundle.Flow) {
	is := content{f.Title, f.Text, plan.Keys(&f.Flow)}
	was, _ := m.here.flow(f.ID)
	if was == nil {
		m.put("flow", f.ID, is, nil)
		return
	}
	if delete(is.keys, "groups"); f.Declared && was.Declared {
		m.put("flow", f.ID, is, &content{was.Title, was.Text, plan.Keys(&was.Flow)})
	} else if f.Declared {
		m.put("flow", f.ID, is, nil)
	}
	for _, g := range f.Groups {
		op, keys := plan.Op{Op: "create", Type: "group", ID: g.ID, Flow: f.ID}, plan.Keys(&g)
		if old := groupOf(was, g.ID); old != nil {
			if op.Op = "update"; len(changedKeys(keys, plan.Keys(old))) == 0 {
				continue
			}
		}
		delete(keys, "id")
		m.add(op, keys)
	}
}

func groupOf(f *bundle.Flow, id string) *plan.Group {
	if f == nil {
		return nil
	}
	if i := slices.IndexFunc(f.Groups, func(g plan.Group) bool { return strings.EqualFold(g.ID, id) }); i >= 0 {
		return &f.Groups[i]
	}
	return nil
}

// flowOf returns the flow that a node will be in, or "" if there will be no such node.
func (m *merger) flowOf(id plan.Ref) string {
	if n := m.nodes[string(id)]; n != nil && m.refused[subject{kind: "node", id: n.ID}] == "" {
		return string(n.Flow)
	}
	return m.here.flowOf(string(id))
}

// node adds the operation for a node, and returns it with the edges that need their own.
func (m *merger) node(n bundle.Node, apart bool) (_ bundle.Node, hasEdgesLeft bool) {
	m.trim(&n)
	was, before := m.here.node(n.ID), len(m.ops)
	is := content{n.Title, n.Text, plan.Keys(&n.Node)}
	if n.Flow == plan.Structure {
		delete(is.keys, "flow")
	}
	switch {
	case was == nil || !was.Declared && (n.Declared || !m.here.hasCode(n.ID) && (n.Title != was.Title || n.Text != was.Text)):
		if together := !apart || n.Locked; together && n.Edges != nil {
			is.keys["edges"], _ = json.Marshal(lists.Map(n.Edges, func(e bundle.Edge) plan.Edge { return e.Edge })) // they came from JSON or from text
			n.Edges = nil
		}
		if was != nil && is.text == was.Text { // the code says so, and no doc need repeat it
			is.text = ""
		}
		m.put("node", n.ID, is, nil)
	case n.Declared:
		if n.Locked && !was.Locked || n.Pinned && !was.Pinned {
			m.report.add(lost+"the lock or pin of a node that is here already", n.ID)
		}
		delete(is.keys, "locked")
		delete(is.keys, "pinned")
		delete(is.keys, "stage")
		m.put("node", n.ID, is, &content{was.Title, was.Text, plan.Keys(&was.Node)})
	}
	if len(m.ops) > before {
		m.remarkOn(n, m.ops[before])
	}
	return n, n.Edges != nil && m.flowOf(plan.Ref(n.ID)) != ""
}

// remarkOn tells what a person should know before they accept a node's operation.
func (m *merger) remarkOn(n bundle.Node, op plan.Op) {
	if reason := m.unscoped[subjectOf(op)]; reason != "" {
		m.report.add(lost+"a scope ("+reason+")", n.ID)
	}
	if _, sets := plan.Overwritten(&n.Node, op.Fields)["criteria"]; sets && slices.ContainsFunc(n.Criteria, func(c plan.Criterion) bool { return c.Check != "" }) {
		m.report.add("Read the check commands of these nodes before you accept them; an import runs and grants none", n.ID)
	}
}

// trim takes out of a copy of a node what cannot be here, so that the rest of it can.
func (m *merger) trim(n *bundle.Node) {
	if m.unscoped[subject{kind: "node", id: n.ID}] != "" {
		n.Scope = nil
	}
	if n.Stage != plan.PlanApproved { // the code here decides whether it is built
		n.Stage = ""
	}
	if n.Parent != "" && m.flowOf(n.Parent) != string(n.Flow) {
		m.report.add(lost+"a parent that its flow lacks", n.ID)
		n.Parent = ""
	}
	was, _ := m.here.flow(string(n.Flow))
	if n.Group != "" && groupOf(was, string(n.Group)) == nil && !slices.ContainsFunc(m.in.Flows, func(f bundle.Flow) bool {
		return f.ID == string(n.Flow) && groupOf(&f, string(n.Group)) != nil
	}) {
		m.report.add(lost+"a group that its flow lacks", n.ID)
		n.Group = ""
	}
	n.Attachments = slices.DeleteFunc(slices.Clone(n.Attachments), func(attachment string) bool {
		refused := proposal.CheckImportedAttachment(m.here.s, attachment) != nil
		if refused {
			m.report.add(lost+"an attachment that is never-send, or neither a path in the checkout nor a web address", n.ID)
		}
		return refused
	})
	all, seen := n.Edges, map[[2]string]bool{}
	n.Edges = nil
	for _, e := range all {
		switch key := [2]string{string(e.To), kindOf(e)}; {
		case m.flowOf(e.To) == "":
			m.report.add(lost+"an edge to a node that is missing", n.ID+" -> "+quote(string(e.To)))
		case string(e.To) == n.ID || seen[key]:
			m.report.add(lost+"an edge that repeats another, or leads back to its node", n.ID)
		case !e.Declared && m.then != nil && m.then.joins(n.ID, e.To):
		default:
			n.Edges, seen[key] = append(n.Edges, e), true
		}
	}
}

func kindOf(e bundle.Edge) string { return cmp.Or(e.Kind, plan.Code) }

func (m *merger) edges(n bundle.Node) {
	was := map[plan.Ref][]bundle.Edge{}
	for _, e := range cmp.Or(m.here.node(n.ID), &bundle.Node{}).Edges {
		was[e.To] = append(was[e.To], e)
	}
	for _, e := range n.Edges {
		op, keys, others := plan.Op{Op: "create", Type: "edge", ID: n.ID, To: string(e.To)}, plan.Keys(&e.Edge), was[e.To]
		at := slices.IndexFunc(others, func(other bundle.Edge) bool { return other.Declared && kindOf(other) == kindOf(e) })
		if !e.Declared && others != nil || at >= 0 && len(changedKeys(keys, plan.Keys(&others[at].Edge))) == 0 {
			continue
		} else if at >= 0 {
			if op.Op = "update"; len(others) > 1 {
				keys["kind"], _ = json.Marshal(kindOf(e)) // a string always encodes
			}
		}
		delete(keys, "to")
		m.add(op, keys)
	}
}

// rule replaces a rule whole, as the keys of one check make no sense under another.
func (m *merger) rule(r bundle.Rule) {
	is, old := content{r.Title, r.Text, plan.Keys(&r.Rule)}, plan.Of(m.here.s).Rules.Get(r.ID)
	if old == nil {
		m.put("rule", r.ID, is, nil)
		return
	}
	was := &content{old.Title, old.Text, plan.Keys(old)}
	for key := range was.keys {
		if is.keys[key] == nil {
			is.keys[key] = json.RawMessage("null")
		}
	}
	m.put("rule", r.ID, is, was)
}

// leftovers names the declared nodes of a lens that the source does not have, or no longer has.
func (m *merger) leftovers() {
	for _, f := range m.in.Flows {
		_, nodes := m.here.flow(f.ID)
		for _, n := range nodes {
			if n.Declared && m.nodes[n.ID] == nil && f.ID != plan.Structure {
				m.report.add("Left as they are, since an import deletes nothing: nodes of its flows that it does not have", n.ID)
			}
		}
	}
}
