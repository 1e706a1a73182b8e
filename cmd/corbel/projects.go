package main

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"corbel/engine/phrase"
	"corbel/engine/projects"
	"corbel/server/client"
	"corbel/tools"
)

// projectPatience is how long one project's index may hold up the list.
const projectPatience = 20 * time.Second

type listedProject struct {
	Root string `json:"root"`
	// Waiting is nil if Error says why it could not be counted.
	Waiting *projects.Waiting `json:"waiting,omitempty"`
	Error   string            `json:"error,omitempty"`
	Links   []string          `json:"links"`
	// Broken has the links that no longer hold.
	Broken []string `json:"brokenLinks,omitempty"`
}

func (a *app) projectsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "projects",
		Short:   "List the repositories that corbel is used in, and what waits in each",
		GroupID: groupDecide,
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.listProjects(cmd.Context()) },
	}
}

func (a *app) listProjects(ctx context.Context) error {
	if err := noAgent("projects"); err != nil {
		return err
	}
	if repo, err := a.client().Repo(ctx); err == nil { // the list is also of use outside a repository
		if err := projects.Register(repo); err != nil {
			return err
		}
	}
	all, err := projects.All()
	if err != nil {
		return err
	}
	listed := make([]listedProject, len(all))
	var asking sync.WaitGroup
	slots := make(chan struct{}, 4) // each may hold an index in memory
	for i, p := range all {
		slots <- struct{}{}
		asking.Go(func() {
			listed[i] = surveyProject(ctx, p)
			<-slots
		})
	}
	asking.Wait()
	var lines []string
	for _, p := range listed {
		lines = append(lines, p.lines()...)
	}
	text := cmp.Or(strings.Join(lines, "\n"), "corbel has not been used in any repository yet; run `corbel init` in one.")
	return a.print(projectsResult{listed}, text)
}

// surveyProject starts no daemon.
func surveyProject(ctx context.Context, p projects.Project) listedProject {
	listed := listedProject{Root: p.Root, Links: []string{}}
	for _, other := range p.Links() {
		if projects.Linked(p, other) {
			listed.Links = append(listed.Links, other.Root)
		} else {
			listed.Broken = append(listed.Broken, other.Root)
		}
	}
	c := client.New(client.Options{Dir: p.Root, NoDaemon: true})
	defer c.Close()
	if kept, err := c.Keep(ctx, tools.Keeping{Chore: tools.CountWaiting}, client.Waiting{Patience: projectPatience}); err != nil {
		listed.Error = err.Error()
	} else {
		listed.Waiting = &kept.Waiting
	}
	return listed
}

func (p listedProject) lines() []string {
	var parts []string
	add := func(n int, noun, state string) {
		if n > 0 {
			parts = append(parts, phrase.Count(n, noun)+" "+state)
		}
	}
	if w := p.Waiting; w != nil {
		add(w.Requests, "request", "to decide")
		add(w.Questions, "question", "open")
		add(w.Runs, "run", "unfinished")
		add(w.Started, "todo", "in progress")
		add(w.Startable, "todo", "to start")
	} else {
		parts = []string{"not counted: " + p.Error}
	}
	lines := []string{p.Root, "  " + cmp.Or(strings.Join(parts, ", "), "nothing waits")}
	for _, root := range p.Links {
		lines = append(lines, "  linked to "+root)
	}
	for _, root := range p.Broken {
		lines = append(lines, "  its link to "+root+" no longer holds")
	}
	return lines
}
