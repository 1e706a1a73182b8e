package run

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/lens"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/proposal"
)

// Outcome is what a run's success means for the plan.
type Outcome struct {
	// Files lists all that it changed, and Added the new source files among them.
	Files []string `json:"files"`
	Added []string `json:"added,omitempty"`
	// Implemented and Pending have the summaries of its nodes' accepted changes, by whether the code now follows them.
	Implemented []string `json:"implemented,omitempty"`
	Pending     []string `json:"pending,omitempty"`
	// Offer is the id of the request that adds new files to scopes.
	Offer string `json:"offer,omitempty"`
	Docs  []Doc  `json:"docs,omitempty"`
	// Lessons is the id of the request that makes known issues of the bugs that it repaired.
	Lessons string `json:"lessons,omitempty"`
	// Unmet has the criteria with neither a check nor a reason.
	Unmet []Criterion `json:"unmet,omitempty"`
}

// Doc is a node's doc that a run has outdated.
type Doc struct {
	Node string `json:"node"`
	Path string `json:"path"`
	Why  string `json:"why"`
}

// outcomeOf works out the part that follows from the changes alone.
func outcomeOf(r *Run, changes *change.Set) *Outcome {
	o := &Outcome{Files: []string{}}
	for _, f := range changes.Files {
		if o.Files = append(o.Files, f.Path()); f.How != change.Edited && f.New != nil && f.New.Role == index.Source {
			o.Added = append(o.Added, f.Path())
		}
	}
	named := declared(changes.Head, r.Nodes)
	for _, n := range plan.Of(changes.Head).Nodes.Sound {
		if why := outdates(changes, n, slices.Contains(named, n)); why != "" {
			o.Docs = append(o.Docs, Doc{n.ID, n.Path, why})
		}
	}
	return o
}

// outdates says why a node's doc no longer fits the code, or is "".
func outdates(changes *change.Set, n *plan.Node, named bool) string {
	was := plan.Of(changes.Base).Nodes.Get(n.ID)
	if n.Text == "" || was == nil {
		return ""
	}
	untouched, grown := was.Text == n.Text, ""
	for _, f := range changes.Files {
		own := plan.Match(n.Scope, f.Path()) || f.Old != nil && plan.Match(n.Scope, f.Old.Path)
		if f.How == change.Added {
			if named && own && untouched && f.New.Role == index.Source && n.Stage != plan.PlanApproved {
				grown = "it is older than the new file " + f.Path()
			}
			continue
		}
		if f.How != change.Edited && (mentions(n.Text, f.Old.Path) || own && (f.New == nil || path.Base(f.Path()) != path.Base(f.Old.Path)) && mentions(n.Text, path.Base(f.Old.Path))) {
			return fmt.Sprintf("it names %s, which was %s", f.Old.Path, f.How)
		}
		for _, symbol := range f.Symbols {
			name := symbol.Name[strings.LastIndexByte(symbol.Name, '.')+1:]
			// A plain word counts only where it is written as code.
			cited := strings.Contains(n.Text, "`"+symbol.Name+"`") || strings.Contains(n.Text, "`"+symbol.Name+"(") ||
				own && (strings.Contains(n.Text, "`"+name+"`") || compound().MatchString(name) && mentions(n.Text, name))
			if cited && symbol.How == change.Removed {
				return "it names " + symbol.Name + ", which was removed"
			} else if cited && symbol.How == change.Signature && untouched {
				return "it names " + symbol.Name + ", which has a new signature"
			}
		}
	}
	return grown
}

var compound = lazy.Regexp(`[a-z0-9][A-Z]|\w_\w`)

func mentions(text, name string) bool {
	return strings.Contains(text, name) && regexp.MustCompile(`(^|[^\w/])`+regexp.QuoteMeta(name)+`($|\W)`).MatchString(text)
}

// succeed ends a verified run, and draws the consequences for its nodes.
func (w *work) succeed(r *Run) error {
	if err := w.end(r, Succeeded, nil); err != nil {
		return err
	}
	changes, err := proposal.ChangesIn(w.tx, w.s)
	named := declared(w.s, r.Nodes)
	for _, c := range changes {
		switch {
		case c.State != proposal.Pending || !slices.ContainsFunc(named, func(n *plan.Node) bool { return n.ID == c.Node }):
		case c.Followed(w.s):
			c.Implement(w.s, r.ID, w.records)
			r.Outcome.Implemented = append(r.Outcome.Implemented, c.Summary)
		default:
			r.Outcome.Pending = append(r.Outcome.Pending, c.Summary)
		}
	}
	return errors.Join(err, w.settleNodes(r, named), w.offerFiles(r, named), w.offerLessons(r))
}

// offerFiles proposes to add the run's new files to scopes that should have them.
func (w *work) offerFiles(r *Run, named []*plan.Node) error {
	gains := map[*plan.Node][]plan.Pattern{}
	for _, name := range r.Outcome.Added {
		for _, n := range homes(w.s, named, name) {
			gains[n] = append(gains[n], plan.Pattern(name))
		}
	}
	var ops []plan.Op
	for _, n := range plan.Of(w.s).Nodes.Sound {
		if gains[n] != nil && !n.Locked {
			scope := plan.Keys(&plan.Node{Scope: slices.Concat(n.Scope, gains[n])})["scope"]
			ops = append(ops, plan.Op{Op: "update", Type: "node", ID: n.ID, Fields: fmt.Appendf(nil, `{"scope":%s}`, scope), Why: "Run " + r.ID + " added " + phrase.List(gains[n]) + "."})
		}
	}
	request, err := proposal.New(w.s, "Add the new files of run "+r.ID+" to scopes", ops)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to offer, or the files stay drift that a resync reports
	}
	err = w.file(r, request)
	r.Outcome.Offer = request.ID
	return err
}

// homes returns the declared nodes that a new file should join: in each flow where none of the run's
// nodes has it, the one with the nearest file. Failing that, one with no owner joins the scope around it.
func homes(s *index.Snapshot, named []*plan.Node, name string) (nodes []*plan.Node) {
	id, ok := s.ID(name)
	if !ok {
		return nil
	}
	m := graph.Of(s)
	around := m.Owner(id)
	for around != nil && (around.Record == nil || around.Record.Scope == nil) {
		around = around.Parent
	}
	nearest, depth, settled := map[string]*plan.Node{}, map[string]int{}, map[string]bool{plan.Structure: around != nil && plan.Match(around.Record.Scope, name)}
	for _, n := range named {
		flow := plan.Of(s).FlowOf(n)
		files, _ := lens.Checker(s).Files(n.ID)
		settled[flow] = settled[flow] || plan.Match(n.Scope, name)
		for _, file := range files {
			if d := sharedFolders(s.Files[file].Path, name) + 1; n.Scope != nil && d > depth[flow] {
				nearest[flow], depth[flow] = n, d
			}
		}
	}
	if nearest[plan.Structure] == nil && around != nil && slices.Contains(m.Unowned, id) {
		nearest[plan.Structure] = plan.Of(s).Nodes.Get(around.ID)
	}
	for flow, n := range nearest {
		if !settled[flow] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func sharedFolders(a, b string) (n int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n++
		}
	}
	return n
}
