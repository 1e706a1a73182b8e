package wiring

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/wiring/sketch"
)

// useScriptRouter is for Express, Fastify, Hono and Koa.
func (v *server) useScriptRouter(r *router, name string, c *call) value {
	verb := verbOf(name)
	if name == "all" {
		verb = Any
	}
	first := v.force(c.at(0))
	_, isFunction := first.(*function)
	switch {
	case verb != "" && r.fixed:
		v.add(r, []string{verb}, text(""), v.handlerAt(c, -1, ""), c)
	case verb != "" && len(c.args) > 1 && !isFunction:
		r.last = v.add(r, []string{verb}, first, v.optionsHandler(c, len(c.args)-1), c)
	case verb != "" && r.last != nil && r.name == "Hono": // a chained handler takes the path before it
		v.add(r, []string{verb}, text(r.last[0].path), v.handlerAt(c, -1, ""), c)
	case name == "on" && r.name == "Hono":
		v.add(r, v.methods(first, Any), c.at(1), v.handlerAt(c, -1, ""), c)
	case name == "openapi" || name == "route" && r.name == "Fastify":
		methods, _ := v.field(first, "method")
		url, ok := v.field(first, "url")
		if !ok {
			url, _ = v.field(first, "path")
		}
		v.add(r, v.methods(methods, Any), url, v.optionsHandler(c, len(c.args)-1), c)
	case name == "route" && r.name == "Express":
		route := r.group(v.text(first))
		route.fixed = true
		return route
	case name == "use" || name == "route":
		v.useMiddleware(r, first, c)
	case name == "basePath" || name == "prefix":
		r.prefix = under(r.prefix, v.text(first))
	case name == "register":
		options := c.at(1)
		if plugin, _ := first.(outside); strings.Contains(string(plugin), "autoload") {
			v.autoload(r, options, c)
		} else {
			v.callBack(first, c, r.group(v.option(v.field(options, "prefix"))), options)
		}
	}
	return r
}

// optionsHandler takes the handler at a position, or the one that the options there name.
func (v *server) optionsHandler(c *call, i int) Handler {
	handler, ok := v.field(c.at(i), "handler")
	if !ok {
		return v.handlerAt(c, i, "")
	}
	var written *sketch.Node
	if options := c.nodeAt(i, ""); options.Is(sketch.Table) {
		written = options.Part(slices.IndexFunc(options.Parts, func(n *sketch.Node) bool { return n.Key == "handler" }))
	}
	return v.handler(handler, written, c)
}

func (v *server) useMiddleware(r *router, first value, c *call) {
	prefixes := v.texts(first)
	if prefixes == nil {
		// An unknown value before a router is middleware, unless its name says otherwise.
		if prefixes = []string{""}; !known(first) && len(c.args) > 1 && (c.name == "route" || c.nodes[0].Is(sketch.Join) || namesPath(c.nodes[0].LastName())) {
			prefixes[0] = hole
		}
	}
	for _, prefix := range prefixes {
		v.mountAll(list(c.args), r, prefix)
	}
}

func namesPath(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"path", "prefix", "url", "base", "root", "route"}, func(word string) bool { return strings.Contains(name, word) })
}

// autoload registers the plugins under a folder as @fastify/autoload does: each below its own folder's path.
func (v *server) autoload(r *router, options value, c *call) {
	folder, _ := v.field(options, "dir")
	written := v.text(folder)
	dir := path.Join(c.in.module.dir(), written[strings.LastIndex(written, hole)+1:])
	if written == hole {
		return
	}
	passed, _ := v.field(options, "options")
	base := r.group(v.option(v.field(passed, "prefix")))
	for id, f := range v.Under(dir) {
		if readable(f) && f.Role != index.Test {
			below := strings.TrimPrefix(path.Dir(f.Path), dir)
			if _, params := v.field(options, "routeParams"); params {
				below = strings.ReplaceAll(below, "/_", "/:")
			}
			mod := v.load(id)
			if own, ok := v.export(mod, "autoPrefix"); ok {
				below = v.text(own)
			}
			v.callBack(mod, c, base.group(below), passed)
		}
	}
}
