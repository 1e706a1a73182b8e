// Package plan reads and writes what a project has declared in .corbel: its flows,
// nodes, rules and notes, each a Markdown file with YAML front matter.
package plan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/store"
)

// Problem is a mistake in a file of the plan.
type Problem struct {
	Path   string `json:"path"`
	Line   int32  `json:"line"`
	Reason string `json:"reason"`
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.Path, p.Line, p.Reason) }

// Plan is all the records of one snapshot. Callers must not change it.
type Plan struct {
	Flows Set[*Flow]
	Nodes Set[*Node]
	Rules Set[*Rule]
	Notes Set[*Note]
	// Problems has the faults and warnings of all records, in order of path.
	Problems []Problem
}

// Set holds the records of one type.
type Set[R Record] struct {
	// Sound and Broken are in order of id. Of two records with one id, the second is broken.
	Sound, Broken []R
}

// Get returns the sound record with an id, or nil.
func (s Set[R]) Get(id string) (none R) {
	if i, ok := slices.BinarySearchFunc(s.Sound, id, func(r R, id string) int { return cmp.Compare(r.Head().ID, id) }); ok {
		return s.Sound[i]
	}
	return none
}

// Of returns the plan of a snapshot.
func Of(s *index.Snapshot) *Plan {
	once, _ := byGate(s).LoadOrStore(s.Gate, sync.OnceValue(func() *Plan { return read(s) }))
	return once.(func() *Plan)()
}

// byGate keeps a plan for each set of privacy rules, as a commit's records are read under those of today.
var byGate = index.PerDeclared(func(*index.Snapshot) *sync.Map { return new(sync.Map) })

func read(s *index.Snapshot) *Plan {
	p := &Plan{}
	p.Flows, p.Nodes = load[*Flow](s, p), load[*Node](s, p)
	p.Rules, p.Notes = load[*Rule](s, p), load[*Note](s, p)
	p.findMisplaced(s.Declared)
	slices.SortStableFunc(p.Problems, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
	p.Problems = slices.Compact(p.Problems)
	return p
}

func load[R Record](s *index.Snapshot, p *Plan) (set Set[R]) {
	var none R
	d := s.Declared
	first := map[string]string{}
	for _, name := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(d.Files)), maps.Keys(d.Unread)))) {
		if folderOf(name) != none.Folder() && name != store.Dir || IsAside(name) {
			continue
		}
		record := blank(none).(R)
		h := record.Head()
		if Parse(name, d.Files[name], record); s.Gate.Names(name) {
			withhold(record)
		}
		switch {
		case d.Unread[name] != "":
			h.Faults = []Problem{{name, 1, "not read: " + d.Unread[name]}}
		case !isMarkdown(name):
			h.Faults = []Problem{{name, 1, "not read: a record is a .md file with YAML front matter"}}
		case first[h.ID] != "":
			h.Faults = append(h.Faults, Problem{name, 1, first[h.ID] + " has the same id; rename one of them"})
		default:
			first[h.ID] = name
		}
		if p.Problems = append(append(p.Problems, h.Faults...), h.Warnings...); h.Faults == nil {
			set.Sound = append(set.Sound, record)
		} else {
			set.Broken = append(set.Broken, record)
		}
	}
	byID := func(a, b R) int { return cmp.Compare(a.Head().ID, b.Head().ID) }
	slices.SortStableFunc(set.Sound, byID)
	slices.SortStableFunc(set.Broken, byID)
	return set
}

// withhold takes the prose out of a never-send record. It leaves what places the record, and what rules judge.
func withhold(record Record) {
	h := record.Head()
	h.Title, h.Text, h.Withheld = "", "", true
	switch r := record.(type) {
	case *Node:
		r.Attachments = slices.Repeat([]string{withheld}, min(1, len(r.Attachments)))
		r.Criteria = slices.Repeat([]Criterion{{Text: withheld}}, len(r.Criteria))
	case *Rule:
		r.Alternatives, r.Consequences = nil, nil
	case *Note:
		r.Author = ""
	}
}

const withheld = "[withheld: a never-send file]"

// IsAside reports whether a file is a folder's README, or what an editor or a merge tool leaves behind.
func IsAside(name string) bool {
	name = strings.ToLower(path.Base(name))
	return slices.Contains([]string{"readme.md", "thumbs.db", "desktop.ini"}, name) || strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") ||
		slices.Contains([]string{".orig", ".bak", ".rej", ".swp", ".tmp"}, path.Ext(name))
}

// FlowOf returns the id of a node's flow: its own, or else that of the nearest declared node above it that has one.
func (p *Plan) FlowOf(n *Node) string {
	for range len(p.Nodes.Sound) + 1 { // parents may form a cycle
		if n == nil || n.Flow != "" {
			break
		}
		n = p.Nodes.Get(string(n.Parent))
	}
	if n == nil || n.Flow == "" {
		return Structure
	}
	return string(n.Flow)
}

// Whole fails if a rule, a node or a flow cannot be read. It is for what is written out of the plan, and has no place to say what it lacks.
func (p *Plan) Whole() error {
	var broken Record
	switch {
	case len(p.Rules.Broken) > 0:
		broken = p.Rules.Broken[0]
	case len(p.Nodes.Broken) > 0:
		broken = p.Nodes.Broken[0]
	case len(p.Flows.Broken) > 0:
		broken = p.Flows.Broken[0]
	default:
		return nil
	}
	return fmt.Errorf("a record cannot be read, and would be left out; mend it first: %s", broken.Head().Faults[0])
}
