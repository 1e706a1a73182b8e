package plan

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strings"

	"corbel/engine/document"
)

// Op is one operation of a change set.
type Op struct {
	Op   string `json:"op" jsonschema:"enum=create,enum=update,enum=move,enum=delete"`
	Type string `json:"type" jsonschema:"enum=flow,enum=node,enum=edge,enum=group,enum=rule,enum=settings"`
	// ID is the record's id: for an edge that of the node that it leaves, and for settings empty.
	ID string `json:"id,omitempty" jsonschema_description:"A slug. For an edge, the node that it leaves."`
	// To is the node that an edge leads to, or the new parent of a node that moves.
	To string `json:"to,omitempty" jsonschema_description:"An edge's target, or a moved node's new parent."`
	// Flow is the flow of a group or of a node. The default is the structure.
	Flow string `json:"flow,omitempty" jsonschema_description:"Of a node or group. Default: structure."`
	// Title and Text replace those of the record's body.
	Title *string `json:"title,omitempty"`
	Text  *string `json:"text,omitempty" jsonschema_description:"A node's doc or a rule's reason, in Markdown."`
	// Fields is a JSON object of the keys to set, as Patch takes it.
	Fields json.RawMessage `json:"fields,omitempty" jsonschema:"type=object" jsonschema_description:"Keys to set; a list is replaced whole, and null clears. Node: kind, parent, group, scope, entry, tags, criteria [{text, check}]. Edge: label, kind, evidence. Rule: kind, nodes, check, from, to, severity, enforcement. Settings: as in project.json."`
	// Why tells the person who decides what the operation is for.
	Why string `json:"why,omitempty"`
}

// Patch sets the fields of a record, an edge or a group that a JSON object has
// keys for; null clears one. Other fields are not touched, so patch a shallow copy.
func Patch(into any, fields []byte) error {
	from, err := document.JSON(string(fields))
	if err != nil {
		return err
	}
	var d decoder
	d.table(from, reflect.ValueOf(into).Elem())
	var reasons []string
	if !reflect.ValueOf(into).Elem().FieldByName("Other").IsValid() {
		for _, item := range from.Items {
			if isOwnKey(item.Key) {
				reasons = append(reasons, item.Key+" is a person's own key, which is edited by hand")
			}
		}
	}
	for _, problem := range slices.Concat(d.warnings, d.faults) {
		reasons = append(reasons, problem.Reason)
	}
	if reasons != nil {
		return errors.New(strings.Join(reasons, "; "))
	}
	return nil
}

// Overwritten returns, by key, the values of a record, an edge or a group that Patch would set from fields.
func Overwritten(in any, fields []byte) map[string]any {
	var given map[string]json.RawMessage
	_ = json.Unmarshal(fields, &given) // what is not an object sets nothing
	values, record := map[string]any{}, reflect.ValueOf(in).Elem()
	for key := range given {
		if f, ok := fieldFor(fieldsOf(record.Type()), key); ok {
			values[f.key] = record.FieldByIndex(f.Index).Interface()
		}
	}
	return values
}
