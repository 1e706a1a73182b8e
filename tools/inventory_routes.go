package tools

import (
	"fmt"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/target"
	"corbel/engine/wiring"
)

type route struct {
	Method    string `json:"method"`
	Pattern   string `json:"pattern"`
	Framework string `json:"framework"`
	// Path and Line say where it is registered.
	Path    string       `json:"path"`
	Line    int32        `json:"line"`
	Handler routeHandler `json:"handler"`
	// Callers is left out of the overview, and a list of routes has only their totals.
	Callers *lists.Part[reference] `json:"callers,omitempty"`
}

type routeHandler struct {
	place
	// Name is what the registration calls it, and Found says that place is its declaration.
	Name  string `json:"name"`
	Found bool   `json:"found"`
}

type channel struct {
	Name     string                `json:"name"`
	To       string                `json:"to"`
	Handlers []routeHandler        `json:"handlers"`
	Senders  lists.Part[reference] `json:"senders"`
}

func (c *call) placeAt(site wiring.Site) place {
	return placeIn(c.Snapshot, impact.Symbol{File: int(site.File), ID: target.SymbolAt(c.Files[site.File].Facts, site.Line)}, site.Line)
}

func (c *call) handlerOf(h wiring.Handler) routeHandler {
	return routeHandler{c.placeAt(h.Site), h.Name, h.Found}
}

// callersOf lists the product's callers before its tests.
func (c *call) callersOf(callers []wiring.Caller, limit int) lists.Part[reference] {
	var links []impact.Link
	for _, caller := range callers {
		links = append(links, impact.Link{From: impact.Symbol{File: int(caller.File)}, Line: caller.Line, Guess: caller.Guess})
	}
	c.testsLast(links)
	return lists.MapPart(links, limit, func(l impact.Link) reference {
		return reference{place: c.placeAt(wiring.Site{File: index.ID(l.From.File), Line: l.Line}), Relation: impact.Calls, Guess: l.Guess}
	})
}

func (c *call) routeOf(r wiring.Route) route {
	return route{r.Method, r.Path, r.Framework, c.Files[r.File].Path, r.Line, c.handlerOf(r.Handler), nil}
}

func (c *call) routes(limit int, withCallers bool) (_ *lists.Part[route], partial bool) {
	served := wiring.Routes(c.Snapshot)
	list := &lists.Part[route]{Total: len(served.Routes), Items: []route{}}
	for i, r := range lists.First(served.Routes, limit) {
		if list.Items = append(list.Items, c.routeOf(r)); withCallers {
			list.Items[i].Callers = new(c.callersOf(wiring.Callers(c.Snapshot)[i], 0))
		}
	}
	return list, served.Partial
}

func (c *call) channelOf(found wiring.Channel, limit int) channel {
	return channel{found.Name, found.To, lists.Map(found.Handlers, c.handlerOf), c.callersOf(found.Senders, limit)}
}

func (c *call) channels(limit int) *lists.Part[channel] {
	return new(lists.MapPart(wiring.Channels(c.Snapshot), limit, func(found wiring.Channel) channel { return c.channelOf(found, 1) }))
}

// from describes a handler to someone who is looking at a file.
func (h routeHandler) from(file string) string {
	switch {
	case !h.Found && h.Name != "":
		return h.Name + " (not found)"
	case h.Name == "" && h.Path == file:
		return "inline"
	case h.Path == file && h.Symbol != "":
		return h.Symbol
	}
	return h.String()
}

func (a *inventoryAnswer) writeRoutes(p *page) {
	if a.Routes == nil || a.Routes.Total == 0 {
		return
	}
	p.heading("HTTP routes (%d); inspect one as \"%s %s\":", a.Routes.Total, a.Routes.Items[0].Method, a.Routes.Items[0].Pattern)
	for i, r := range a.Routes.Items {
		if i == 0 || r.Path != a.Routes.Items[i-1].Path || r.Framework != a.Routes.Items[i-1].Framework {
			p.line("  %s, %s", r.Path, r.Framework)
		}
		callers := ""
		if r.Callers != nil && r.Callers.Total > 0 {
			callers = ", " + phrase.Count(r.Callers.Total, "caller")
		}
		p.line("    %d %s %s -> %s%s", r.Line, r.Method, r.Pattern, r.Handler.from(r.Path), callers)
	}
	if p.cut(len(a.Routes.Items), a.Routes.Total, a.more("routes")+", or inspect a prefix, as \"ANY /api\""); a.Partial {
		p.line("Some may be missing: the code that registers them was too much to follow.")
	}
}

func (c channel) String() string {
	handler, sender := "no handler found", "no sender found"
	if len(c.Handlers) > 0 {
		handler = "handled at " + c.Handlers[0].String() + andMore(len(c.Handlers))
	}
	if c.Senders.Total > 0 {
		sender = "sent from " + c.Senders.Items[0].String() + andMore(c.Senders.Total)
	}
	return fmt.Sprintf("%q to %s: %s; %s", c.Name, c.To, handler, sender)
}
