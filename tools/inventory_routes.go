package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/impact"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/names"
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
	Callers *part[reference] `json:"callers,omitempty"`
}

type routeHandler struct {
	place
	// Name is what the registration calls it, and Found says that place is its declaration.
	Name  string `json:"name"`
	Found bool   `json:"found"`
}

type channel struct {
	Name     string          `json:"name"`
	To       string          `json:"to"`
	Handlers []routeHandler  `json:"handlers"`
	Senders  part[reference] `json:"senders"`
}

func (c *call) placeAt(site wiring.Site) place {
	return placeIn(c.Snapshot, impact.Symbol{File: int(site.File), ID: target.SymbolAt(c.Files[site.File].Facts, site.Line)}, site.Line)
}

func (c *call) handlerOf(h wiring.Handler) routeHandler {
	return routeHandler{c.placeAt(h.Site), h.Name, h.Found}
}

// callersOf lists the product's callers before its tests.
func (c *call) callersOf(callers []wiring.Caller, limit int) part[reference] {
	var links []impact.Link
	for _, caller := range callers {
		links = append(links, impact.Link{From: impact.Symbol{File: int(caller.File)}, Line: caller.Line, Guess: caller.Guess})
	}
	c.testsLast(links)
	list := part[reference]{len(links), []reference{}}
	for _, l := range first(links, limit) {
		list.Items = append(list.Items, reference{place: c.placeAt(wiring.Site{File: index.ID(l.From.File), Line: l.Line}), Relation: impact.Calls, Guess: l.Guess})
	}
	return list
}

func (c *call) routeOf(r wiring.Route) route {
	return route{r.Method, r.Path, r.Framework, c.Files[r.File].Path, r.Line, c.handlerOf(r.Handler), nil}
}

func (c *call) routes(limit int, withCallers bool) (_ *part[route], partial bool) {
	served := wiring.Routes(c.Snapshot)
	list := &part[route]{len(served.Routes), []route{}}
	for i, r := range first(served.Routes, limit) {
		if list.Items = append(list.Items, c.routeOf(r)); withCallers {
			list.Items[i].Callers = new(c.callersOf(wiring.Callers(c.Snapshot)[i], 0))
		}
	}
	return list, served.Partial
}

func (c *call) channelOf(found wiring.Channel, limit int) channel {
	out := channel{found.Name, found.To, []routeHandler{}, c.callersOf(found.Senders, limit)}
	for _, h := range found.Handlers {
		out.Handlers = append(out.Handlers, c.handlerOf(h))
	}
	return out
}

func (c *call) channels(limit int) *part[channel] {
	all := wiring.Channels(c.Snapshot)
	list := &part[channel]{len(all), []channel{}}
	for _, found := range first(all, limit) {
		list.Items = append(list.Items, c.channelOf(found, 1))
	}
	return list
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
			callers = ", " + count(r.Callers.Total, "caller")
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
		handler = "handled at " + c.Handlers[0].String() + others(len(c.Handlers))
	}
	if c.Senders.Total > 0 {
		sender = "sent from " + c.Senders.Items[0].String() + others(c.Senders.Total)
	}
	return fmt.Sprintf("%q to %s: %s; %s", c.Name, c.To, handler, sender)
}

func others(total int) string {
	if total < 2 {
		return ""
	}
	return fmt.Sprintf(" and %d more", total-1)
}

// wiringAnswer is what inspect gives for a route or a channel.
type wiringAnswer struct {
	Kind     string      `json:"kind"`
	Routes   part[route] `json:"routes"`
	Channels []channel   `json:"channels"`
}

// findRoutes returns the routes that a name such as "GET /users/:id" stands for. It gives no error for a name of another form.
func (c *call) findRoutes(name string) ([]int, error) {
	method, url, ok := wiring.SplitRoute(name)
	if !ok {
		return nil, nil
	}
	routes := wiring.Routes(c.Snapshot).Routes
	if found := wiring.Match(routes, method, url); found != nil {
		return found, nil
	}
	var known []string
	for _, r := range routes {
		known = append(known, r.String())
	}
	hint := ""
	if near := names.Nearest(method+" "+url, slices.Values(known), 3); len(near) > 0 {
		hint = "; closest: " + strings.Join(near, ", ")
	}
	return nil, fmt.Errorf("none of %s matches %s %s%s; inspect %sroutes lists them", count(len(routes), "route"), method, url, hint, topicPrefix)
}

// findChannels returns the channels of a name, which may follow "ipc:".
func (c *call) findChannels(name string) []wiring.Channel {
	return slices.DeleteFunc(slices.Clone(wiring.Channels(c.Snapshot)), func(found wiring.Channel) bool {
		return found.Name != name && "ipc:"+found.Name != name
	})
}

// inspectWiring is for a name that is nothing in the code. It returns unknown if that is no route or channel either.
func (c *call) inspectWiring(name string, limit int, unknown error) (answer, error) {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, topicPrefix) {
		return nil, fmt.Errorf("no topic %q; the topics are %s", lang.Cut(name, 60), strings.Join(slices.Sorted(maps.Keys(sought)), ", "))
	}
	found, err := c.findRoutes(name)
	if err != nil {
		return nil, err
	}
	a := &wiringAnswer{"route", part[route]{len(found), []route{}}, []channel{}}
	for i, at := range first(found, limit) {
		a.Routes.Items = append(a.Routes.Items, c.routeOf(wiring.Routes(c.Snapshot).Routes[at]))
		a.Routes.Items[i].Callers = new(c.callersOf(wiring.Callers(c.Snapshot)[at], max(1, limit/len(found))))
	}
	if found != nil {
		return a, nil
	}
	for _, found := range c.findChannels(name) {
		a.Kind, a.Channels = "channel", append(a.Channels, c.channelOf(found, limit))
	}
	if len(a.Channels) == 0 {
		return nil, unknown
	}
	return a, nil
}

// handlerTargets returns the handlers of the route or the channel of a name, for impact.
func (c *call) handlerTargets(name string, unknown error) (targets []target.Target, _ error) {
	found, err := c.findRoutes(name)
	if err != nil {
		return nil, err
	}
	var handlers []wiring.Handler
	for _, at := range found {
		handlers = append(handlers, wiring.Routes(c.Snapshot).Routes[at].Handler)
	}
	for _, channel := range c.findChannels(name) {
		handlers = append(handlers, channel.Handlers...)
	}
	for _, h := range first(handlers, maxTargets) {
		t := target.Target{Kind: target.Lines, File: h.File, First: h.Line, Last: h.Line}
		if id := target.SymbolAt(c.Files[h.File].Facts, h.Line); id != 0 {
			t = target.Target{Kind: target.Symbol, File: h.File, Symbols: []lang.SymbolID{id}}
		}
		targets = append(targets, t)
	}
	if targets == nil {
		return nil, unknown
	}
	return targets, nil
}

func (a *wiringAnswer) write(p *page) {
	for _, r := range a.Routes.Items {
		p.heading("%s %s, a route of %s at %s:%d", r.Method, r.Pattern, r.Framework, r.Path, r.Line)
		p.line("Handler: %s", r.Handler.from(""))
		writeCallers(p, "Callers", *r.Callers)
	}
	p.cut(len(a.Routes.Items), a.Routes.Total, "raise limit for more")
	for _, c := range a.Channels {
		p.heading("%q, an IPC channel to %s", c.Name, c.To)
		for _, h := range c.Handlers {
			p.line("Handler: %s", h.from(""))
		}
		if len(c.Handlers) == 0 {
			p.line("No handler was found.")
		}
		writeCallers(p, "Senders", c.Senders)
	}
}

func writeCallers(p *page, title string, callers part[reference]) {
	if writeReferences(p, title, callers); callers.Total == 0 {
		p.line("%s: none found; an address that is made at run time is not seen.", title)
	}
}
