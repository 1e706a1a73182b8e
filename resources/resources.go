// Package resources names what a client can attach to a conversation by URI. A
// resource's text is a tool's answer, so the two never differ.
package resources

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
)

const scheme = "corbel://"

// Kind is a type of resource. Its name and a colon make an id into a target of inspect.
type Kind struct {
	Name, Description string
	// ids is nil for a kind that is kept in the local records.
	ids func(*index.Snapshot) []string
}

// The kinds that callers single out.
const (
	NodeKind = "node"
	FlowKind = "flow"
	// These have no ids in a snapshot.
	TodoKind    = "todo"
	RunKind     = "run"
	RequestKind = "request"
	MemoryKind  = "memory"
)

// Kinds lists them all.
var Kinds = []Kind{
	{NodeKind, "A part of the repository: its doc, criteria, parts, files, edges, rules and open notes.", nodeIDs},
	{FlowKind, "A diagram: the structure, or a lens such as runtime or features.", func(s *index.Snapshot) []string { return append([]string{plan.Structure}, lens.IDs(s)...) }},
	{"rule", "Guidance, a decision or a policy, with its reason.", func(s *index.Snapshot) []string { return idsOf(plan.Of(s).Rules) }},
	{"note", "A remark or a question, with its replies.", func(s *index.Snapshot) []string { return idsOf(plan.Of(s).Notes) }},
	{MemoryKind, "Something that was learnt, with its scope and whether the code has changed since.", nil},
	{RunKind, "A piece of work: its state, its changes, the evidence that it lacks and the next action.", nil},
	{TodoKind, "A task or a bug: its text, plan, blockers, claim and runs.", nil},
	{RequestKind, "What a person is asked to decide, and their decision.", nil},
}

// Template returns the URI template of the kind's resources.
func (k Kind) Template() string { return scheme + k.Name + "/{id}" }

// KindOf returns the name of the kind of a URI or a template.
func KindOf(uri string) string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(uri, scheme), "/")
	return kind
}

// Node describes a node of the map in a list.
type Node struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Purpose string `json:"purpose,omitempty"`
}

// Root is the one node that can be listed without an index.
var Root = Node{ID: graph.RootID, Name: "The whole repository", Purpose: "The top level of the map."}

// URI returns the node's address.
func (n Node) URI() string { return scheme + NodeKind + "/" + n.ID }

// Call returns the tool call whose answer is the text at a URI.
func Call(uri string) (tool string, arguments []byte, err error) {
	kind := KindOf(uri)
	id, err := url.PathUnescape(strings.TrimPrefix(uri, scheme+kind+"/"))
	if err != nil {
		return "", nil, err
	}
	arguments, err = json.Marshal(map[string]string{"target": kind + ":" + id})
	return "inspect", arguments, err
}

// TopNodes lists the root's children. Their texts have passed the privacy gate.
func TopNodes(s *index.Snapshot) (nodes []Node) {
	for _, n := range graph.Of(s).Root.Children {
		purpose, blockedBy := s.Gate.Screen(n.Purpose(s).Text)
		if blockedBy != "" {
			purpose = ""
		}
		nodes = append(nodes, Node{n.ID, s.Gate.Redact(n.Name), purpose})
	}
	return nodes
}

// IDs lists the ids that a snapshot has of a kind.
func IDs(s *index.Snapshot, kind string) []string {
	if i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == kind }); i >= 0 && Kinds[i].ids != nil {
		return Kinds[i].ids(s)
	}
	return nil
}

// nodeIDs has those of the map in its order, and then the declared nodes of lenses.
func nodeIDs(s *index.Snapshot) (ids []string) {
	for _, n := range graph.Of(s).Nodes() {
		ids = append(ids, n.ID)
	}
	return append(ids, slices.DeleteFunc(idsOf(plan.Of(s).Nodes), func(id string) bool { return graph.Of(s).Node(id) != nil })...)
}

func idsOf[R plan.Record](set plan.Set[R]) (ids []string) {
	for _, record := range set.Sound {
		ids = append(ids, record.Head().ID)
	}
	return ids
}

// Completing returns the ids that hold typed, with those that start with it first.
func Completing(ids []string, typed string) []string {
	typed = strings.ToLower(typed)
	var starting, holding []string
	for _, id := range ids {
		if strings.HasPrefix(id, typed) {
			starting = append(starting, id)
		} else if strings.Contains(id, typed) {
			holding = append(holding, id)
		}
	}
	return append(starting, holding...)
}
