package tools

import (
	"net/url"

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
	page := func(name, key, value string) (string, bool) {
		return "#/" + name + "?" + url.Values{key: {value}}.Encode(), true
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
	case *ruleAnswer:
		return page("rules", "rule", a.ID)
	case *Checked:
		return "#/rules", true
	case *graphDiff:
		if a.Range == change.Uncommitted {
			return page("compare", "range", "HEAD..."+change.Worktree)
		}
		return page("compare", "range", a.Range)
	case *plannedAnswer:
		return page("inbox", "request", a.Request)
	case *proposeAnswer:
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
