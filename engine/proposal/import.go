package proposal

import (
	"io/fs"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/note"
	"corbel/engine/plan"
)

// Import is New for records that were written elsewhere, and so may speak of code that this checkout lacks.
// What they cite need not exist, a rule need not have anything to judge, and a new node brings its lock, pin and stage.
func Import(s *index.Snapshot, title string, ops []plan.Op) (*approval.Request, error) {
	return request(s, title, payload{Ops: slices.Clone(ops), Imported: true})
}

// restores reports whether an operation may set what is otherwise a person's to set. It is never so for a node that has a file.
func (d *draft) restores(op plan.Op) bool { return d.imported && op.Op == create }

// restored names those keys for the node's summary.
func restored(n *plan.Node) (marks string) {
	if n.Locked {
		marks += " (locked)"
	}
	if n.Pinned {
		marks += " (pinned)"
	}
	return marks
}

// bringsCheck reports whether a node gains a command.
func bringsCheck(was, n *plan.Node) bool {
	return slices.ContainsFunc(n.Criteria, func(c plan.Criterion) bool {
		return c.Check != "" && (was == nil || !slices.ContainsFunc(was.Criteria, func(old plan.Criterion) bool { return old.Check == c.Check }))
	})
}

// checkImported is what remains of checkCited where a file need not exist.
func checkImported(s *index.Snapshot, was, n *plan.Node) error {
	for _, attachment := range lists.Without(n.Attachments, was.Attachments) {
		if err := CheckImportedAttachment(s, attachment); err != nil {
			return err
		}
	}
	return nil
}

// CheckImportedAttachment says why an import cannot attach a path or an address.
func CheckImportedAttachment(s *index.Snapshot, attachment string) error {
	if fs.ValidPath(attachment) && !strings.ContainsAny(attachment, `:\`) && !s.Gate.Withholds(attachment) {
		return nil
	}
	return note.CheckAttachment(s, attachment)
}
