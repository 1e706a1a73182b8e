package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/impact"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/target"
)

// findChanges returns the changes that targets name, or nil if they name things in the repository.
func (c *call) findChanges(ctx context.Context, targets []string) (*change.Set, error) {
	for _, name := range targets {
		if name = strings.TrimSpace(name); !change.IsSpec(name) || c.File(name) != nil {
			continue
		}
		if _, err := target.Find(c.Snapshot, name, c.request.Dir); name != change.Uncommitted && err == nil {
			continue
		}
		if len(targets) > 1 {
			return nil, errors.New("give changes, such as diff or main...HEAD, as the only target")
		}
		return change.Open(ctx, c.workspace.Index, c.Snapshot, name)
	}
	return nil, nil
}

// review is what impact adds for a diff or a range.
type review struct {
	Files lists.Part[changedFile] `json:"files"`
	// Stale has the unchanged uses of what changed its signature, moved or went.
	Stale    lists.Part[staleTarget] `json:"stale"`
	Untested lists.Part[place]       `json:"untested"`
}

type changedFile struct {
	Path    string                    `json:"path"`
	How     change.How                `json:"how"`
	Was     string                    `json:"was,omitempty"`
	Symbols lists.Part[changedSymbol] `json:"symbols"`
	// SharedWith has the other nodes of a file that is listed under one.
	SharedWith []string `json:"shared_with,omitempty"`
}

type changedSymbol struct {
	Name string     `json:"name"`
	How  change.How `json:"how"`
}

type staleTarget struct {
	changedSymbol
	Was  string                `json:"was,omitempty"`
	Now  string                `json:"now,omitempty"`
	Uses lists.Part[reference] `json:"uses"`
}

// review describes a set of changes. c holds its Head, and g that snapshot's graph.
func (c *call) review(ctx context.Context, set *change.Set, g *impact.Graph, limit int) (*review, error) {
	stale, err := set.Stale(ctx)
	if err != nil {
		return nil, err
	}
	untested, err := set.Untested(ctx, g)
	if err != nil {
		return nil, err
	}
	return &review{
		Files:    changedFiles(set, set.Files, (limit+1)/2, 2*limit),
		Stale:    lists.PartOf(c.staleTargets(set, stale, limit), limit),
		Untested: lists.MapPart(untested, limit, func(s impact.Symbol) place { return declarationOf(c.Snapshot, s) }),
	}, nil
}

func changedFiles(set *change.Set, changed []*change.File, mostSymbols, limit int) lists.Part[changedFile] {
	var files []changedFile
	for _, f := range changed {
		var symbols []changedSymbol
		for _, s := range f.Symbols {
			symbols = append(symbols, changedSymbol{set.ShortName(s), s.How})
		}
		files = append(files, changedFile{Path: f.Path(), How: f.How, Symbols: lists.PartOf(symbols, mostSymbols)})
		if f.How == change.Moved {
			files[len(files)-1].Was = f.Old.Path
		}
	}
	return lists.PartOf(files, limit)
}

func (c *call) staleTargets(set *change.Set, stale []change.Stale, limit int) (targets []staleTarget) {
	at := map[change.Symbol]int{}
	for _, use := range stale {
		i, known := at[use.Symbol]
		if !known {
			t := staleTarget{changedSymbol: changedSymbol{use.Symbol.Name, use.Symbol.How}}
			if old, now := use.Symbol.Old, use.Symbol.New; use.Symbol.How == change.Signature {
				t.Was = c.screen(set.Base.Files[old.File].Facts.Symbol(old.ID).Signature)
				t.Now = c.screen(set.Head.Files[now.File].Facts.Symbol(now.ID).Signature)
			}
			i, at[use.Symbol], targets = len(targets), len(targets), append(targets, t)
		}
		where := place{use.Path, use.Line, placeIn(set.Base, use.From, 0).Symbol}
		targets[i].Uses.Items = append(targets[i].Uses.Items, reference{place: where, Relation: use.Relation, Guess: use.Guess})
	}
	for i := range targets {
		uses := targets[i].Uses.Items
		slices.SortStableFunc(uses, func(a, b reference) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
		targets[i].Uses = lists.PartOf(uses, limit)
	}
	return targets
}

func (r *review) write(p *page) {
	p.heading("Changed (%s):", phrase.Count(r.Files.Total, "file"))
	for _, f := range r.Files.Items {
		p.line("  %s", f)
	}
	p.cut(len(r.Files.Items), r.Files.Total, raiseLimit)
	for _, t := range r.Stale.Items {
		if t.How != change.Signature {
			writeReferences(p, fmt.Sprintf("%s was %s, and these unchanged uses no longer find it", t.Name, t.How), t.Uses)
			continue
		}
		writeReferences(p, t.Name+" has a new signature, and these uses are unchanged", t.Uses)
		p.quote("was: " + t.Was + "\nnow: " + t.Now)
	}
	p.cut(len(r.Stale.Items), r.Stale.Total, "raise limit for more changed signatures")
	writeCounted(p, "Changes that no test reaches", r.Untested, raiseLimit, writeIndented)
}

func (f changedFile) String() string {
	line := printable(f.Path)
	switch f.How {
	case change.Added, change.Removed:
		return fmt.Sprintf("%s (%s)", line, f.How)
	case change.Moved:
		line += " (moved from " + printable(f.Was) + ")"
	}
	var symbols []string
	for _, s := range f.Symbols.Items {
		if symbols = append(symbols, s.Name); s.How != change.Edited {
			symbols[len(symbols)-1] += " (" + string(s.How) + ")"
		}
	}
	if rest := f.Symbols.Total - len(symbols); rest > 0 {
		symbols = append(symbols, fmt.Sprintf("and %d more", rest))
	}
	return strings.TrimSuffix(line+": "+strings.Join(symbols, ", "), ": ")
}
