package plan

import "encoding/json"

// Op is one operation of a change set.
type Op struct {
	Op   string `json:"op" jsonschema:"enum=create,enum=update,enum=move,enum=delete"`
	Type string `json:"type" jsonschema:"enum=flow,enum=node,enum=edge,enum=group,enum=rule,enum=settings"`
	// ID is the record's id: for an edge that of the node that it leaves, and for settings empty.
	ID string `json:"id,omitempty"`
	// To is the node that an edge leads to, or the new parent of a node that moves.
	To string `json:"to,omitempty"`
	// Flow is the flow of a group. The default is the structure.
	Flow string `json:"flow,omitempty"`
	// Title and Text replace those of the record's body.
	Title *string `json:"title,omitempty"`
	Text  *string `json:"text,omitempty"`
	// Fields is a JSON object of the keys to set, as Patch takes it.
	Fields json.RawMessage `json:"fields,omitempty"`
	// Why tells the person who decides what the operation is for.
	Why string `json:"why,omitempty"`
}
