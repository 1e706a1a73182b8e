package tools

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lists"
	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/target"
	"corbel/engine/wiring"
)

// wiringAnswer is what inspect gives for a route or a channel.
type wiringAnswer struct {
	Kind     string            `json:"kind"`
	Routes   lists.Part[route] `json:"routes"`
	Channels []channel         `json:"channels"`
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
		hint = "; " + names.Closest(near)
	}
	return nil, fmt.Errorf("none of %s matches %s %s%s; inspect %sroutes lists them", phrase.Count(len(routes), "route"), method, url, hint, topicPrefix)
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
		return nil, fmt.Errorf("no topic %q; the topics are %s", phrase.Cut(name, 60), strings.Join(slices.Sorted(maps.Keys(topics)), ", "))
	}
	found, err := c.findRoutes(name)
	if err != nil {
		return nil, err
	}
	a := &wiringAnswer{"route", lists.Part[route]{Total: len(found), Items: []route{}}, []channel{}}
	for i, at := range lists.First(found, limit) {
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
	for _, h := range lists.First(handlers, maxTargets) {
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
	p.cut(len(a.Routes.Items), a.Routes.Total, raiseLimit)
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

func writeCallers(p *page, title string, callers lists.Part[reference]) {
	if writeReferences(p, title, callers); callers.Total == 0 {
		p.line("%s: none found; an address that is made at run time is not seen.", title)
	}
}
