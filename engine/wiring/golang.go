package wiring

import (
	"cmp"
	"strings"
)

// useServeMux takes patterns of the form "[METHOD ][HOST]/PATH".
func (v *server) useServeMux(r *router, name string, c *call) value {
	if name != "Handle" && name != "HandleFunc" || v.mountAll(c.at(1), r, "") {
		return nil
	}
	method, pattern := splitPattern(v.text(c.at(0)))
	if start := strings.IndexByte(pattern, '/'); start > 0 && !strings.HasPrefix(pattern, hole) {
		pattern = pattern[start:]
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "*"
	}
	v.addHandled(r, method, pattern, c)
	return nil
}

// addHandled adds the route of a call such as Handle(pattern, handler), under the path that was read from its pattern.
func (v *server) addHandled(r *router, method, path string, c *call) {
	for _, e := range v.add(r, []string{method}, c.at(0), v.handlerAt(c, 1, ""), c) {
		e.path = path
	}
}

func splitPattern(pattern string) (method, path string) {
	if first, rest, ok := strings.Cut(pattern, " "); ok {
		return cmp.Or(verbOf(first), Any), strings.TrimSpace(rest)
	}
	return Any, pattern
}

// useGoRouter is for chi, Gin, Echo and Fiber.
func (v *server) useGoRouter(r *router, name string, c *call) value {
	add := func(methods []string, path int) {
		handler := -1
		if r.name == "Echo" { // its middleware comes last
			handler = path + 1
		}
		if len(c.args) > path+1 {
			v.add(r, methods, c.at(path), v.handlerAt(c, handler, ""), c)
		}
	}
	switch {
	case verbOf(name) != "":
		add([]string{verbOf(name)}, 0)
	case name == "Any" || name == "All":
		add([]string{Any}, 0)
	case r.name == "chi" && (name == "Handle" || name == "HandleFunc"):
		if method, pattern := splitPattern(v.text(c.at(0))); !v.mountAll(c.at(1), r, "") {
			v.addHandled(r, method, pattern, c)
		}
	case name == "Handle" || name == "Method" || name == "MethodFunc" || name == "Match" || name == "Add":
		add(v.methods(c.at(0), Any), 1)
	case name == "Mount":
		if !v.mountAll(c.at(1), r, v.text(c.at(0))) {
			v.add(r, []string{Any}, v.join([]value{c.at(0), text("/*")}), v.handlerAt(c, 1, ""), c)
		}
	case name == "Group" && r.name == "chi":
		v.callBack(c.at(0), c, r)
	case name == "Group" || name == "Route":
		group := r.group(v.text(c.at(0)))
		if name == "Route" {
			v.callBack(c.at(1), c, group)
		}
		return group
	}
	return r
}

// useGorilla reads chains, in which the methods can come before or after the handler.
func (v *server) useGorilla(r *router, name string, c *call) value {
	chained := r.group("")
	chained.last, chained.fixed = r.last, r.fixed
	switch name {
	case "Path", "PathPrefix":
		chained.prefix, chained.fixed = v.text(c.at(0)), name == "Path"
	case "Methods":
		if r.last == nil {
			chained.last = []*endpoint{{}}
		}
		for _, e := range chained.last {
			e.methods = v.methods(list(c.args), Any)
		}
	case "Handle", "HandleFunc", "Handler", "HandlerFunc":
		path, methods := c.at(0), []string{Any}
		if r.last != nil {
			methods = r.last[0].methods
		}
		if strings.HasPrefix(name, "Handler") {
			if path = text("*"); r.fixed {
				path = text("")
			}
		}
		if !v.mountAll(c.at(len(c.args)-1), r.top(), "") {
			chained.last = v.add(r, methods, path, v.handlerAt(c, -1, ""), c)
		}
	}
	return chained
}

// top returns the router that a chain of groups started from.
func (r *router) top() *router {
	for range maxDepth {
		if len(r.mounts) > 0 {
			r = r.mounts[0].on
		}
	}
	return r
}
