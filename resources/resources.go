// Package resources names what a client can attach to a conversation by URI. A
// resource's text is a tool's answer, so the two never differ.
package resources

import (
	"encoding/json"
	"net/url"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
)

const nodePrefix = "corbel://node/"

// NodeTemplate is the URI template of every node.
const NodeTemplate = nodePrefix + "{id}"

// Node describes a node of the map in a list.
type Node struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Purpose string `json:"purpose,omitempty"`
}

// Root is the one node that can be listed without an index.
var Root = Node{ID: graph.RootID, Name: "The whole repository", Purpose: "The top level of the map."}

// URI returns the node's address.
func (n Node) URI() string { return nodePrefix + n.ID }

// Call returns the tool call whose answer is the text at a node's URI.
func Call(uri string) (tool string, arguments []byte, err error) {
	id, err := url.PathUnescape(strings.TrimPrefix(uri, nodePrefix))
	if err != nil {
		return "", nil, err
	}
	arguments, err = json.Marshal(map[string]string{"node": id})
	return "map", arguments, err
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

// NodeIDs lists the ids that hold typed, in the map's order, with those that start with it first.
func NodeIDs(s *index.Snapshot, typed string) []string {
	typed = strings.ToLower(typed)
	var starting, holding []string
	for _, n := range graph.Of(s).Nodes() {
		if strings.HasPrefix(n.ID, typed) {
			starting = append(starting, n.ID)
		} else if strings.Contains(n.ID, typed) {
			holding = append(holding, n.ID)
		}
	}
	return append(starting, holding...)
}
