package memory

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
)

// Edit makes or changes one memory. What it leaves empty stays as it is.
type Edit struct {
	// ID is empty for a new memory. Revision, if set, must be the one that the memory has.
	ID, Revision string
	// Text may start with a heading, which is then the Title. A new text confirms the memory.
	Title, Text string
	Kind        string
	// Scope has files and symbols, which are cited; folders, globs, nodes and flow:ID; and workstream:NAME.
	// "project" stands for none of them. A new memory without it takes what its text names.
	Scope []string
	// Tests, unless nil, replaces those of a known issue.
	Tests []string
	// Dir is the absolute folder that a relative path is also tried from.
	Dir string
	// Status Active confirms the memory: it holds for the code as that is now.
	Status     string
	Visibility shelf.Visibility
	// Place is Shared or Local. A new memory is a person's to share, and otherwise local.
	Place  shelf.Place
	Delete bool
}

// The most bytes of text in a memory that an agent saves by itself, and in any.
const (
	MaxOwnText = 2000
	MaxText    = 64 << 10
)

// patch is an Edit whose names have been looked up. A request holds it until it is decided.
type patch struct {
	ID string `json:"id"`
	// Revision is empty for a new memory, which has an Origin.
	Revision   string           `json:"revision,omitempty"`
	Title      string           `json:"title,omitempty"`
	Text       string           `json:"text,omitempty"`
	Kind       string           `json:"kind,omitempty"`
	Scope      *scope           `json:"scope,omitempty"`
	Workstream *string          `json:"workstream,omitempty"`
	Tests      *[]plan.Pattern  `json:"tests,omitempty"`
	Status     string           `json:"status,omitempty"`
	Visibility shelf.Visibility `json:"visibility,omitempty"`
	Place      shelf.Place      `json:"place,omitempty"`
	Origin     string           `json:"origin,omitempty"`
	Source     string           `json:"source,omitempty"`
	Created    string           `json:"created,omitempty"`
	Delete     bool             `json:"delete,omitempty"`
}

// asTyped takes the byte order mark and the carriage returns out of a text that may have come from a file.
func asTyped(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

// resolve checks an edit of old, which is nil for a new memory.
func (e Edit) resolve(s *index.Snapshot, old *Memory) (p patch, err error) {
	p = patch{Place: e.Place, Delete: e.Delete}
	p.Title, p.Text = plan.SplitTitle(asTyped(e.Text))
	p.Title = cmp.Or(phrase.Flat(e.Title), p.Title)
	var kindErr, statusErr error
	p.Kind, kindErr = shelf.Keyword("kind", e.Kind, Kinds)
	p.Status, statusErr = shelf.Keyword("status", e.Status, Statuses)
	switch err := errors.Join(kindErr, statusErr, p.Visibility.UnmarshalText([]byte(e.Visibility))); {
	case err != nil:
		return p, err
	case len(e.Title)+len(e.Text) > MaxText:
		return p, fmt.Errorf("the text has %d bytes and the limit is %d; keep it in a file, or as an artifact", len(e.Title)+len(e.Text), MaxText)
	case max(len(e.Scope), len(e.Tests)) > MaxNames:
		return p, fmt.Errorf("give at most %d names in scope, and as many tests; a folder stands for all its files", MaxNames)
	case old == nil && p.Title+p.Text == "":
		return p, errors.New("text is empty; say what is worth remembering")
	}
	if err := p.resolveScope(s, e); err != nil {
		return p, fmt.Errorf("scope: %w", err)
	}
	if e.Tests != nil {
		tests, err := testsOf(s, e.Tests, e.Dir)
		if p.Tests = &tests; err != nil {
			return p, fmt.Errorf("tests: %w", err)
		} else if tests != nil && old == nil {
			p.Kind = cmp.Or(p.Kind, KnownIssue)
		}
		if tests != nil && cmp.Or(p.Kind, cmp.Or(old, &Memory{}).EffectiveKind()) != KnownIssue {
			return p, errors.New("only a known issue has tests; give the kind known-issue")
		}
	}
	switch {
	case p.Scope != nil:
	case old == nil:
		p.Scope = new(mentioned(s, p.Title+"\n"+p.Text))
	case p.Status == Active || p.Text != "" && p.Text != old.Text:
		p.Scope = confirmed(s, old)
	}
	return p, nil
}

// confirmed returns a memory's scope with the marks of the code as it is now.
func confirmed(s *index.Snapshot, m *Memory) *scope {
	sc := &scope{m.Flow, m.Nodes, m.Paths, slices.Clone(m.Cites)}
	for i, c := range m.Cites {
		if _, found := locate(s, c.Code); found {
			sc.Cites[i].Mark = cmp.Or(cite(s, c.Code).Mark, c.Mark)
		}
	}
	return sc
}

func (p *patch) resolveScope(s *index.Snapshot, e Edit) error {
	for _, name := range e.Scope {
		name = strings.TrimSpace(name)
		if workstream, ok := strings.CutPrefix(name, "workstream:"); ok {
			p.Workstream = new(strings.ToLower(strings.Join(strings.Fields(workstream), "-")))
			continue
		}
		p.Scope = cmp.Or(p.Scope, &scope{})
		if err := p.Scope.add(s, name, e.Dir); err != nil {
			return err
		}
	}
	return nil
}

// apply returns the memory that the patch makes of old, which may be nil, at a time, and its place.
// The memory is old's own if nothing in it changes.
func (p patch) apply(old *Entry, at time.Time) (*Memory, shelf.Place) {
	now := at.UTC().Format(time.RFC3339)
	m, place := Memory{Header: plan.Header{ID: p.ID}, Kind: Gotcha, Created: cmp.Or(p.Created, now)}, shelf.Local
	if old != nil {
		m, place = *old.Record, old.Place
	}
	m.Title, m.Text, m.Kind = cmp.Or(p.Title, m.Title), cmp.Or(p.Text, m.Text), cmp.Or(p.Kind, m.Kind)
	m.Origin, m.Source = cmp.Or(p.Origin, m.Origin), cmp.Or(p.Source, m.Source)
	if p.Scope != nil {
		cites := slices.Clone(p.Scope.Cites)
		for i := range cites {
			if at := slices.IndexFunc(m.Cites, func(c Cite) bool { return c.Code == cites[i].Code }); at >= 0 {
				cites[i].Other = m.Cites[at].Other
			}
		}
		m.Flow, m.Nodes, m.Paths, m.Cites = p.Scope.Flow, p.Scope.Nodes, p.Scope.Paths, cites
	}
	if p.Workstream != nil {
		m.Workstream = *p.Workstream
	}
	if p.Tests != nil {
		m.Tests = *p.Tests
	}
	// A default is not written out.
	if p.Status != "" && p.Status != cmp.Or(m.Status, Active) {
		m.Status = strings.TrimPrefix(p.Status, Active)
	} else if p.Status == "" && old != nil && m.Status == Outdated && m.Text != old.Record.Text {
		m.Status = ""
	}
	if p.Visibility != "" && p.Visibility != cmp.Or(m.Visibility, shelf.Eligible) {
		if m.Visibility = p.Visibility; m.Visibility == shelf.Eligible {
			m.Visibility = ""
		}
	}
	if place = cmp.Or(p.Place, place); m.Visibility.Hides() {
		place = shelf.Hidden
	} else if place == shelf.Hidden {
		place = shelf.Local
	}
	if old != nil && reflect.DeepEqual(&m, old.Record) {
		return old.Record, place
	} else if old != nil {
		m.Updated = now
	}
	return &m, place
}
