package note

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Attach adds a file of the checkout or a web address to a node, and gives a derived node its record.
func (a Actor) Attach(s *index.Snapshot, node, attachment string) ([]store.Write, error) {
	record, err := a.editable(s, node)
	if err != nil || slices.Contains(record.Attachments, attachment) {
		return nil, err
	}
	if err := CheckAttachment(s, attachment); err != nil {
		return nil, err
	}
	record.Attachments = append(slices.Clip(record.Attachments), attachment)
	return save(s, record)
}

// CheckAttachment says why something cannot be attached to a node.
func CheckAttachment(s *index.Snapshot, attachment string) error {
	address, err := url.Parse(attachment)
	switch isFile := s.File(attachment) != nil; {
	case isFile && s.Gate.Withholds(attachment):
		return fmt.Errorf("%w: %s is a never-send file", ErrRefused, attachment)
	case isFile:
	case err != nil || address.Host == "" || address.Scheme != "https" && address.Scheme != "http":
		return fmt.Errorf("%q is neither an indexed file of the checkout nor an http or https address", attachment)
	case s.Gate.Redact(attachment) != attachment:
		return fmt.Errorf("%w: the address holds a secret, and attachments are committed; leave that out", ErrRefused)
	}
	return nil
}

// Detach takes an attachment off a node. It deletes no file.
func (a Actor) Detach(s *index.Snapshot, node, attachment string) ([]store.Write, error) {
	record, err := a.editable(s, node)
	if err != nil || !slices.Contains(record.Attachments, attachment) {
		return nil, cmp.Or(err, fmt.Errorf("%s has no attachment %q; inspect the node to see them", node, attachment))
	}
	record.Attachments = slices.DeleteFunc(slices.Clone(record.Attachments), func(other string) bool { return other == attachment })
	return save(s, record)
}

// editable returns a copy of a node's record, or a new one that claims nothing.
func (a Actor) editable(s *index.Snapshot, node string) (*plan.Node, error) {
	if old := plan.Of(s).Nodes.Get(node); old != nil {
		if old.Locked && a.isAgent() {
			return nil, fmt.Errorf("%w: the node %s is locked; add a note on it instead", ErrRefused, node)
		}
		if old.Withheld {
			return nil, fmt.Errorf("%w: %s is a never-send file, so edit it by hand", ErrRefused, old.Path)
		}
		return new(*old), nil
	}
	record := &plan.Node{Header: plan.Header{ID: node}}
	if graph.Of(s).Node(node) == nil {
		n := lens.Find(s, node)
		if n == nil {
			return nil, fmt.Errorf("no node %q", node)
		}
		record.Flow = plan.Ref(n.Flow.ID)
	}
	return record, nil
}
