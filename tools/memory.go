package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"corbel/engine/memory"
	"corbel/engine/phrase"
	"corbel/engine/shelf"
)

var memoryTool = Tool{
	Name:        "memory",
	Summary:     "Keep what was learnt: gotchas, commands, terms, known issues and docs",
	Description: "Save what later sessions need and code does not say. It returns in context and before edits, marked if stale.",
	Example:     `{"action": "add", "text": "Totals are in cents.", "scope": ["Invoice"]}`,
	Actions: []Action{
		{"list", "Show memories, or those with some words", "text", []string{"kind", "scope", "status", "limit"}},
		{"add", "Save a memory", "text", []string{"kind", "scope", "tests", "share", "pin"}},
		{"update", "Change a memory, or share or pin it", "id", []string{"revision", "text", "kind", "scope", "tests", "share", "pin"}},
		{"confirm", "Say that a stale or archived memory holds for the code as it is", "id", []string{"revision"}},
		{"archive", "Keep a memory, and stop sending it", "id", []string{"revision"}},
		{"delete", "Move a memory to the trash, or delete an artifact", "id", []string{"revision"}},
		{"artifact", "Keep a long text with the run or the session", "text", nil},
		{"import", "Preview a folder of Markdown notes, and ask a person to import it", "text", []string{"kind", "share"}},
	},
	handler: handle(keepMemory),
}

type memoryInput struct {
	Action   string     `json:"action" jsonschema_description:"artifact: a long log."`
	ID       string     `json:"id,omitempty" jsonschema_description:"A memory."`
	Revision string     `json:"revision,omitempty" jsonschema_description:"As read."`
	Text     string     `json:"text,omitempty" jsonschema_description:"The memory, a query or a folder."`
	Kind     string     `json:"kind,omitempty" jsonschema_description:"gotcha, command, term, known-issue or doc."`
	Scope    stringList `json:"scope,omitempty" jsonschema_description:"Paths, symbols or nodes."`
	Tests    stringList `json:"tests,omitempty" jsonschema_description:"A known issue's."`
	Share    *bool      `json:"share,omitempty" jsonschema_description:"Ask to share it."`
	Pin      *bool      `json:"pin,omitempty" jsonschema_description:"Ask to always send it."`
	Status   string     `json:"status,omitempty" jsonschema_description:"active, stale or archived."`
	Limit    int        `json:"limit,omitempty" jsonschema_description:"Default 20."`
	Where
}

func (c *call) memoryKeeper() memory.Keeper {
	return memory.Keeper{Desk: c.desk(), Shelf: c.workspace.Shelf}
}

// memories returns the memories that an agent may see.
func (c *call) memories(ctx context.Context) (*memory.Set, error) {
	return shelf.Load[*memory.Memory](ctx, c.workspace.Shelf, c.Snapshot, shelf.Agent)
}

func keepMemory(ctx context.Context, c *call, in memoryInput) (a answer, err error) {
	if in.Action == "list" {
		return c.listMemories(ctx, in)
	}
	by, err := c.memoryCaller(ctx)
	switch id, isArtifact := strings.CutPrefix(strings.TrimSpace(in.ID), artifactPrefix); {
	case err != nil:
	case in.Action == "artifact":
		a, err = c.keepArtifact(ctx, by, in.Text)
	case in.Action == "delete" && isArtifact:
		a, err = c.dropArtifact(ctx, id)
	case in.Action == "import":
		a, err = c.importNotes(ctx, by, in)
	default:
		a, err = c.changeMemory(ctx, by, in)
	}
	if errors.Is(err, memory.ErrRefused) {
		err = phrase.Errorf(ErrRefused, "%w", err)
	}
	return a, outOfReach(refusedFor(err, memory.ErrRevised), "memory")
}

// memoryCaller is the caller, with the run that it works in.
func (c *call) memoryCaller(ctx context.Context) (memory.Caller, error) {
	by := memory.Caller{Key: c.newID(), Session: c.request.Session}
	r, err := c.runs().Bound(ctx, by.Session)
	if r != nil {
		by.Run, by.Workstream = r.ID, r.Workstream
	}
	return by, err
}

func (c *call) memoryEdit(in memoryInput) memory.Edit {
	e := memory.Edit{ID: strings.TrimSpace(in.ID), Revision: in.Revision, Text: in.Text, Kind: in.Kind, Scope: in.Scope, Tests: in.Tests, Dir: c.request.Dir, Delete: in.Action == "delete"}
	e.Status = map[string]string{"confirm": memory.Active, "archive": memory.Archived}[in.Action]
	if in.Share != nil && (*in.Share || in.Action == "update") {
		e.Place = map[bool]shelf.Place{true: shelf.Shared, false: shelf.Local}[*in.Share]
	}
	if in.Pin != nil && (*in.Pin || in.Action == "update") {
		e.Visibility = map[bool]shelf.Visibility{true: shelf.Pinned, false: shelf.Eligible}[*in.Pin]
	}
	return e
}

type memoryChanged struct {
	ID string `json:"id"`
	// Done is saved, updated, confirmed, archived or deleted. It is empty if nothing was stored.
	Done string `json:"done,omitempty"`
	// Memory is missing if it was deleted, or waits to be added.
	Memory  *memory.Card   `json:"memory,omitempty"`
	Similar []memory.Card  `json:"similar,omitempty"`
	Request *requestAnswer `json:"request,omitempty"`
}

func (c *call) changeMemory(ctx context.Context, by memory.Caller, in memoryInput) (*memoryChanged, error) {
	e := c.memoryEdit(in)
	switch rewrites := strings.TrimSpace(e.Text+e.Kind) != "" || len(e.Scope) > 0 || e.Tests != nil; {
	case in.Action != "add" && e.ID == "":
		return nil, errors.New("id is empty; list shows the memories")
	case in.Action != "update":
	case !rewrites && in.Share == nil && in.Pin == nil:
		return nil, errors.New("update needs a text, a kind, a scope, tests, share or pin")
	case rewrites && strings.TrimSpace(e.Revision) == "":
		return nil, fmt.Errorf("update needs the revision that it changes; inspect memory:%s shows it", memory.ID(e.ID))
	}
	result, err := c.memoryKeeper().Change(ctx, by, e)
	if err != nil {
		return nil, err
	}
	a := &memoryChanged{ID: cmp.Or(memory.ID(e.ID), by.Key)}
	if result.Changed {
		a.Done = map[string]string{"add": "saved", "update": "updated", "confirm": "confirmed", "archive": "archived", "delete": "deleted"}[in.Action]
	}
	if result.Entry != nil {
		a.ID, a.Memory = result.Entry.ID(), new(memory.Show(c.Snapshot, result.Entry, briefWidth))
	}
	for _, other := range result.Similar {
		a.Similar = append(a.Similar, memory.Show(c.Snapshot, other, briefWidth))
	}
	if result.Request != nil {
		a.Request, err = c.describeRequest(ctx, result.Request, false)
	}
	return a, err
}

func (a *memoryChanged) write(p *page) {
	switch m := a.Memory; {
	case a.Done == "deleted":
		p.line("Moved memory:%s to the trash.", a.ID)
	case a.Done != "":
		p.line("%s memory:%s, revision %s: a %s %s on %s.", strings.ToUpper(a.Done[:1])+a.Done[1:], a.ID, m.Revision, m.Place, m.Kind, flat(cmp.Or(strings.Join(m.Scope, ", "), "the whole project")))
		if m.Kind == memory.KnownIssue && m.Tests == nil && a.Done == "saved" {
			p.line("No test guards it; update takes the tests that verify is to require.")
		}
		if m.Stale != nil {
			p.line("It is stale: %s.", flat(strings.Join(m.Stale, "; ")))
		}
	case a.Request == nil:
		p.line("Nothing changed: memory:%s is so already, at revision %s.", a.ID, m.Revision)
	}
	writeSection(p, "It is much like what follows. If they say the same, update one and delete the other:", a.Similar, writeRevised)
	if a.Request != nil {
		if p.Len() > 0 {
			p.line("")
		}
		a.Request.write(p)
	}
}
