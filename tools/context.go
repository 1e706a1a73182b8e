package tools

import (
	"context"
	"errors"
	"strings"

	"corbel/engine/rank"
)

var contextTool = Tool{
	Name:        "context",
	Summary:     "Find what to read for a task",
	Description: "The files to read for a task and the tests to run, best first. Call it first, with the task or the bug report as it is.",
	Example:     `{"task": "retry a failed payment"}`,
	Positional:  "task",
	ReadOnly:    true,
	handler:     handle(packContext),
}

type contextInput struct {
	Task   string `json:"task" jsonschema_description:"The task or bug report, with any stack trace, paths and identifiers."`
	Limit  int    `json:"limit,omitempty" jsonschema_description:"Most files, and most tests. Default 10, at most 100."`
	Budget int    `json:"budget,omitempty" jsonschema_description:"Most tokens of text. Default 3000, from 300 to 8000."`
	Where
}

type contextAnswer struct {
	Files []rankedFile `json:"files"`
	Tests []rankedFile `json:"tests"`
}

type rankedFile struct {
	Path string `json:"path"`
}

func packContext(_ context.Context, c *call, in contextInput) (*contextAnswer, error) {
	limit, limitErr := bounded("limit", in.Limit, 10, 1, 100)
	_, budgetErr := bounded("budget", in.Budget, 3000, 300, 8000)
	if err := errors.Join(limitErr, budgetErr); err != nil {
		return nil, err
	}
	if strings.TrimSpace(in.Task) == "" {
		return nil, errors.New("task is empty; describe the change or paste the bug report")
	}
	list := func(hits []rank.Hit) []rankedFile {
		files := []rankedFile{}
		for _, hit := range first(hits, limit) {
			files = append(files, rankedFile{c.Files[hit.ID].Path})
		}
		return files
	}
	files, tests := rank.Files(c.Snapshot, rank.Parse(in.Task))
	return &contextAnswer{list(files), list(tests)}, nil
}

func (a *contextAnswer) write(p *page) {
	p.heading("Files (%d):", len(a.Files))
	for _, file := range a.Files {
		p.line("  %s", file.Path)
	}
	p.heading("Tests (%d):", len(a.Tests))
	for _, file := range a.Tests {
		p.line("  %s", file.Path)
	}
}
