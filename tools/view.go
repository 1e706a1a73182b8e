package tools

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/change"
	"corbel/engine/graph"
)

// viewLink returns the viewer's page for an answer. It is empty if there is no such page, or no viewer.
func (c *call) viewLink(result answer) string {
	route, has := routeOf(result)
	if !has || c.request.Host.Viewer == nil {
		return ""
	}
	link, err := c.request.Host.Viewer(c.Repo)
	if err != nil { // `corbel open` says why
		return ""
	}
	return link + route
}

func routeOf(result answer) (route string, has bool) {
	page := func(name string, pairs ...string) (string, bool) {
		params := url.Values{}
		for pair := range slices.Chunk(pairs, 2) {
			if pair[1] != "" {
				params.Set(pair[0], pair[1])
			}
		}
		return strings.TrimSuffix("#/"+name+"?"+params.Encode(), "?"), true
	}
	switch a := result.(type) {
	case *statusAnswer:
		return "", true
	case *mapAnswer:
		if a.ID == graph.RootID {
			return "", true
		}
		return page("map", "node", a.ID)
	case *lensAnswer:
		if a.Node != nil {
			return page("map", "node", a.Node.ID)
		}
		return page("map", "flow", a.Flow)
	case *fileAnswer:
		return page("code", "target", a.Path)
	case *symbolAnswer:
		return page("code", "target", a.Path+":"+a.Symbol)
	case *linesAnswer:
		return page("code", "target", fmt.Sprintf("%s:%d-%d", a.Path, a.Source.First, a.Source.Last))
	case *impactAnswer:
		if a.sole != "" {
			return page("code", "target", a.sole, "view", "impact")
		}
	case *pathAnswer:
		if a.sole != "" {
			return page("code", "target", a.sole, "view", "path", "to", a.other)
		}
	case *noteAnswer:
		if a.asked {
			return "#/inbox", true
		}
	case *timelineAnswer:
		if q := a.query; len(a.Events) > 0 {
			return page("timeline", "node", q.Node, "path", q.Path, "run", q.Run, "session", q.Session, "kind", string(q.Kind), "actor", q.Actor)
		}
	case *runAnswer:
		return page("runs", "run", a.ID)
	case *jobAnswer:
		return page("runs", "run", a.ID)
	case *queueAnswer:
		return "#/queue", len(a.Runs) > 0
	case *automationAnswer:
		return page("automations", "automation", a.Name)
	case *automationList:
		return "#/automations", len(a.Automations) > 0
	case *serviceAnswer:
		if a.Request != nil {
			return routeOf(a.Request)
		}
		return page("services", "service", a.Name)
	case *serviceList:
		return "#/services", len(a.Services) > 0
	case *todoAnswer:
		return page("todos", "todo", a.ID)
	case *todoList:
		if a.Todos.Total > 0 {
			return "#/todos", true
		}
	case *ruleAnswer:
		return page("rules", "rule", a.ID)
	case *Checked:
		return "#/rules", true
	case *diffAnswer:
		if a.Files > 0 {
			return page("changes", "range", a.page, "flow", a.Flow)
		}
	case *graphDiff:
		if a.Range == change.Uncommitted {
			return page("compare", "range", "HEAD..."+change.WorkingTree)
		}
		return page("compare", "range", a.Range)
	case *plannedAnswer:
		return page("inbox", "request", a.Request)
	case *proposeAnswer:
		if a.Request != nil {
			return routeOf(a.Request)
		}
	case *sessionAnswer:
		return page("sessions", "session", a.ID)
	case *sessionsAnswer:
		if len(a.Sessions) > 0 {
			return page("sessions", "all", "1")
		}
	case *memoryAnswer:
		return page("memory", "memory", a.ID)
	case *memoryChanged:
		if a.Request != nil {
			return routeOf(a.Request)
		}
	case *memoryImport:
		if a.Request != nil {
			return routeOf(a.Request)
		}
	case *verdictAnswer:
		if a.Request != nil {
			return routeOf(a.Request)
		}
	case *requestAnswer:
		if a.State == approval.Waiting {
			return page("inbox", "request", a.ID)
		}
	}
	return "", false
}
