package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/audit"
	"corbel/engine/lists"
	"corbel/engine/pack"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/workspace"
)

const (
	// maxRunnersUp is how many of each kind a preview names of those that were never near to being sent.
	maxRunnersUp   = 10
	maxHiddenNamed = 50
	overBudget     = "the budget has no room for it; "
)

// Preview returns what the tool context would answer a session that has no run, and why. It records nothing.
// Its Items have passed the privacy gate too.
func Preview(ctx context.Context, w *workspace.Workspace, ask audit.Ask) (*audit.Preview, error) {
	c, err := newCall(ctx, w, Request{Dir: w.Repo.Root})
	if err != nil {
		return nil, err
	}
	return c.preview(ctx, ask)
}

func (c *call) preview(ctx context.Context, ask audit.Ask) (*audit.Preview, error) {
	in := contextInput{Task: ask.Task, Targets: ask.Targets, Limit: ask.Limit, Budget: ask.Budget}
	a, err := packContext(ctx, c, in)
	if err != nil {
		return nil, err
	}
	text := c.renderText(a)
	var items account
	items.addPack(a)
	if err := c.accountForRunnersUp(ctx, &items, a, in); err != nil {
		return nil, err
	}
	if err := c.accountForMemory(ctx, &items, a); err != nil {
		return nil, err
	}
	if ask.Reader == shelf.Person {
		if err := c.accountForHidden(ctx, &items); err != nil {
			return nil, err
		}
	}
	sorted := []audit.Item{}
	for _, in := range []bool{true, false} {
		for _, item := range items {
			if item.In == in {
				item.Name, item.Reason = c.Gate.Redact(item.Name), c.Gate.Redact(item.Reason)
				item.Title = phrase.Line(c.screen(item.Title), 120)
				sorted = append(sorted, item)
			}
		}
	}
	return &audit.Preview{Text: text, Tokens: len(text) * 10 / bytesPerTenTokens, Items: sorted}, nil
}

// account is the items of a preview.
type account []audit.Item

// chosen adds what a pack has chosen for a reason, which is in if it fits.
func (items *account) chosen(fits bool, kind, name, title, reason string) {
	if !fits {
		reason = overBudget + reason
	}
	*items = append(*items, audit.Item{Kind: kind, Name: name, Title: title, In: fits, Reason: reason})
}

func (items *account) out(kind, name, title, reason string) {
	*items = append(*items, audit.Item{Kind: kind, Name: name, Title: title, Reason: reason})
}

// rest stands for n items that are not named.
func (items *account) rest(kind string, n int, reason string) {
	if n > 0 {
		items.out(kind, fmt.Sprint(n, " more"), "", reason)
	}
}

func (items *account) addPack(a *contextAnswer) {
	for i, file := range a.Files {
		items.chosen(i < a.Shown.Files, "file", file.Path, extentOf(file, i < a.Shown.Files), file.Reason)
	}
	for i, file := range a.Tests {
		items.chosen(i < a.Shown.Tests, "test", file.Path, extentOf(file, i < a.Shown.Tests), file.Reason)
	}
	for _, command := range a.Commands {
		items.chosen(true, "command", command.String(), "", "runs the pack's tests")
	}
	for i, node := range a.Nodes {
		items.chosen(i < a.Shown.Nodes, "node", "node:"+node.ID, "", "owns "+strings.Join(lists.First(node.Owns, 3), ", "))
	}
	if r := a.Rules; r != nil {
		for i, rule := range r.Items {
			items.chosen(i < r.section.Shown, "rule", "rule:"+rule.ID, rule.Title, "bears on the leading files or the nodes asked for")
		}
		items.rest("rule", r.Total-len(r.Items), "a pack has at most "+phrase.Count(maxPackRules, "rule"))
	}
	if p := a.Pending; p != nil {
		for i, change := range p.Items {
			items.chosen(i < p.section.Shown, "change", change.ID, change.Summary, "is pending on node "+change.Node)
		}
		items.rest("change", p.Total-len(p.Items), "a pack has at most "+phrase.Count(len(p.Items), "pending change"))
	}
	if n := a.Notes; n != nil {
		for i, thread := range n.Items {
			items.chosen(i < n.section.Shown, "note", "note:"+thread.ID, thread.Text, "is open on node "+thread.Node)
		}
		items.rest("note", n.Total-len(n.Items), "a pack has at most "+phrase.Count(maxThreads, "note"))
	}
	if t := a.Todos; t != nil {
		for i, b := range t.Items {
			reason := "is open on node " + strings.Join(b.Nodes, ", ")
			if b.Pinned {
				reason = "is open and pinned"
			}
			items.chosen(i < t.section.Shown, "todo", "todo:"+b.ID, b.Title, reason)
		}
		items.rest("todo", t.Total-len(t.Items), fmt.Sprintf("a pack has at most %d pinned todos and %d others", maxPinnedTodos, maxPackTodos))
	}
	for i, convention := range a.Conventions {
		items.chosen(i < a.Shown.Conventions, "convention", convention.Path, "its name only", convention.Reason)
	}
}

// extentOf says how much of a file a pack has.
func extentOf(file pack.File, shown bool) string {
	var quoted []string
	for _, passage := range file.Passages {
		for _, excerpt := range passage.Source {
			quoted = append(quoted, fmt.Sprintf("%d-%d", excerpt.First, excerpt.Last))
		}
	}
	switch {
	case !shown:
		return ""
	case quoted != nil:
		return "lines " + strings.Join(quoted, ", ")
	case file.Skipped != "":
		return "its name only, as it is " + file.Skipped
	}
	return "no source, only where to look"
}

// accountForHidden adds the records that no pack has.
func (c *call) accountForHidden(ctx context.Context, items *account) error {
	return c.desk().View(ctx, func(tx *store.Tx) error {
		all, err := audit.ReadRecords(ctx, tx, c.workspace.Shelf, c.Snapshot, shelf.Person)
		if err != nil {
			return err
		}
		seen := map[string]int{}
		for _, r := range all.Unusual() {
			if kind, _, _ := strings.Cut(r.Name, ":"); r.Visibility.Hides() {
				if seen[kind]++; seen[kind] <= maxHiddenNamed {
					items.out(kind, r.Name, r.Headline, "it is "+string(r.Visibility))
				}
			}
		}
		for _, kind := range []string{"todo", "memory"} {
			items.rest(kind, seen[kind]-maxHiddenNamed, "they are hidden; `corbel visibility` lists them")
		}
		return nil
	})
}

// accountForRunnersUp adds the files and the tests that a higher limit would bring.
func (c *call) accountForRunnersUp(ctx context.Context, items *account, a *contextAnswer, in contextInput) error {
	if max(a.Matched.Files, a.Matched.Tests) <= a.limit {
		return nil
	}
	in.Limit = min(a.limit+maxRunnersUp, 100)
	wider, err := packContext(ctx, c, in)
	if err != nil {
		return err
	}
	reason := fmt.Sprint("ranked below the limit of ", a.limit)
	add := func(kind string, chosen, ranked []pack.File, matched int) {
		matched -= len(chosen)
		for _, file := range ranked {
			if !slices.ContainsFunc(chosen, func(f pack.File) bool { return f.Path == file.Path }) {
				items.out(kind, file.Path, "", reason+"; "+file.Reason)
				matched--
			}
		}
		items.rest(kind, matched, reason)
	}
	add("file", a.Files, wider.Files, a.Matched.Files)
	add("test", a.Tests, wider.Tests, a.Matched.Tests)
	return nil
}
