package proposal

import (
	"cmp"
	"encoding/json"

	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// basis hashes what an operation would overwrite in a snapshot. Edits to anything else leave it fresh.
func basis(s *index.Snapshot, op plan.Op) string {
	return store.Digest(encoded(overwritten(s, op)))[:24]
}

func overwritten(s *index.Snapshot, op plan.Op) (values []any) {
	p := plan.Of(s)
	edges := func(n *plan.Node, to string) {
		for _, e := range n.Edges {
			if string(e.To) == to {
				values = append(values, n.ID, e)
			}
		}
	}
	switch op.Type {
	case settingsType:
		text, _ := store.Text(s.Declared.Files[store.SettingsPath]) // the snapshot has read it
		return []any{text}
	case edgeType:
		edges(cmp.Or(p.Nodes.Get(op.ID), &plan.Node{}), op.To)
		return values
	case groupType:
		for _, g := range cmp.Or(p.Flows.Get(cmp.Or(op.Flow, plan.Structure)), &plan.Flow{}).Groups {
			if g.ID == op.ID {
				values = append(values, g)
			}
		}
		return values
	}
	record, err := (&draft{base: s}).existing(thing{op.Type, op.ID})
	if err != nil || op.Op == create { // a file that has appeared stops the operation by itself
		return nil
	}
	if op.Op == remove {
		text, _ := store.Text(s.Declared.Files[plan.PathOf(record)]) // the record was read from it
		if op.Type == nodeType {
			for _, n := range p.Nodes.Sound {
				edges(n, op.ID)
			}
		}
		return append(values, text)
	}
	return setBy(op, record)
}

// setBy returns the values of a record that an update would replace.
func setBy(op plan.Op, record plan.Record) (values []any) {
	if op.Title != nil {
		values = append(values, record.Head().Title)
	}
	if op.Text != nil {
		values = append(values, record.Head().Text)
	}
	return append(values, plan.Overwritten(record, op.Fields))
}

func encoded(value any) string {
	data, _ := json.Marshal(value) // records hold nothing that cannot be encoded
	return string(data)
}
