package proposal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/plan"
)

// The verbs of an operation.
const (
	create = "create"
	update = "update"
	move   = "move"
	remove = "delete"
)

// What an operation applies to.
const (
	flowType     = "flow"
	nodeType     = "node"
	edgeType     = "edge"
	groupType    = "group"
	ruleType     = "rule"
	settingsType = "settings"
)

// normalize gives an operation one spelling, and finds the mistakes that show in it alone.
func normalize(s *index.Snapshot, op *plan.Op) error {
	for _, word := range []*string{&op.Op, &op.Type, &op.ID, &op.To, &op.Flow} {
		*word = strings.ToLower(strings.TrimSpace(*word))
	}
	op.ID, op.To = strings.TrimPrefix(op.ID, op.Type+":"), strings.TrimPrefix(op.To, "node:")
	op.ID = strings.TrimPrefix(op.ID, "node:")
	fields, err := fieldsOf(op.Fields)
	if err != nil {
		return err
	}
	if err := checkShape(*op, len(fields) > 0); err != nil {
		return err
	}
	// A node's place and a group's name are keys like any other.
	set := func(key, value string) { fields[key], _ = json.Marshal(value) } // a string always encodes
	if op.Type == nodeType && op.Op == move {
		set("parent", op.To)
		set("flow", op.Flow)
	} else if op.Type == nodeType && op.Flow != "" {
		set("flow", op.Flow)
	}
	if op.Type == groupType && op.Title != nil {
		set("name", *op.Title)
		op.Title = nil
	}
	if op.Fields, err = json.Marshal(fields); err != nil {
		return err
	}
	for _, text := range []*string{op.Title, op.Text, &op.Why, new(string(op.Fields))} {
		if text == nil {
			continue
		}
		if _, secret := s.Gate.Screen(*text); secret != "" {
			return fmt.Errorf("it holds a secret (%s), which would be committed; leave that out", secret)
		}
	}
	return nil
}

// fieldsOf also takes an object that a client has put in a string.
func fieldsOf(raw json.RawMessage) (map[string]json.RawMessage, error) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		raw = []byte(text)
	}
	fields := map[string]json.RawMessage{}
	if len(bytes.TrimSpace(raw)) > 0 && (json.Unmarshal(raw, &fields) != nil || fields == nil) {
		return nil, errors.New(`fields must be an object, such as {"scope": ["src/billing/"]}`)
	}
	return fields, nil
}

func checkShape(op plan.Op, hasFields bool) error {
	hasBody := op.Title != nil || op.Text != nil
	switch {
	case !slices.Contains([]string{create, update, move, remove}, op.Op):
		return errors.New("op must be create, update, move or delete")
	case !slices.Contains([]string{flowType, nodeType, edgeType, groupType, ruleType, settingsType}, op.Type):
		return errors.New("type must be flow, node, edge, group, rule or settings; notes need no proposal")
	case op.Type == settingsType && (op.ID != "" || hasBody):
		return errors.New(`settings take only fields, such as {"index": {"exclude": ["gen/"]}}`)
	case op.Type != settingsType && op.ID == "":
		return errors.New("id is missing")
	case op.Op == move && op.Type != nodeType && op.Type != edgeType:
		return errors.New("only nodes and edges move; update the keys that place it, or delete it and create another")
	case op.Op == move && op.Type == nodeType && op.To == "" && op.Flow == "":
		return errors.New("give the new parent in to, or a lens in flow to put the node at its top")
	case op.Type == edgeType && op.To == "":
		return errors.New("to is missing; id is the node that an edge leaves, and to the one that it leads to")
	case op.Op == move && op.Type == edgeType && !hasFields:
		return errors.New(`give the new target in fields, as {"to": "ID"}`)
	case op.Type == edgeType && hasBody:
		return errors.New("an edge has no title or text; put a label in fields")
	case op.Type == groupType && op.Text != nil:
		return errors.New("a group has no text")
	case op.To != "" && op.Type != edgeType && op.Op != move:
		return errors.New("to is for an edge or a move; a node's parent and a rule's to go in fields")
	case op.Flow != "" && op.Type != nodeType && op.Type != groupType && op.Type != edgeType:
		return errors.New("flow is for a node or a group; a rule's flow goes in fields")
	case op.Op == remove && (hasBody || hasFields && op.Type != edgeType):
		return errors.New("delete takes no title, text or fields; to clear one key, update it to null")
	case op.Op == create && op.Type != edgeType && op.Type != settingsType:
		return plan.CheckID(op.ID)
	}
	return nil
}
