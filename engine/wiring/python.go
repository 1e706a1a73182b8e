package wiring

import (
	"maps"
	"slices"
	"strings"

	"corbel/engine/wiring/sketch"
)

// usePythonRouter is for FastAPI and Flask.
func (v *server) usePythonRouter(r *router, name string, c *call) value {
	path := c.at(0, "path", "rule")
	switch name {
	case "route", "api_route", "websocket", "add_api_route":
		v.add(r, v.methods(c.at(-1, "methods"), "GET"), path, v.handlerAt(c, 1, "endpoint"), c)
	case "add_url_rule":
		if view, ok := c.arg(2, "view_func"); ok && !v.addViewClass(r, path, view, c) {
			v.add(r, v.methods(c.at(-1, "methods"), "GET"), path, v.handlerAt(c, 2, "view_func"), c)
		}
	case "include_router", "register_blueprint":
		prefix, given := c.arg(-1, "prefix", "url_prefix")
		if child, ok := v.force(c.at(0, "router", "blueprint")).(*router); ok {
			child.mounts = append(child.mounts, mount{r, v.option(prefix, given), given && r.name == "Flask"})
		}
	case "mount":
		v.mountAll(c.at(1, "app"), r, v.text(path))
	default:
		if verb := verbOf(name); verb != "" && c.decorated != nil {
			v.add(r, []string{verb}, path, v.handlerAt(c, 0, ""), c)
		}
	}
	return nil
}

// addViewClass adds a route for each method of a class that is named after one of HTTP's.
func (v *server) addViewClass(r *router, path, view value, c *call) (added bool) {
	class, _ := v.force(view).(*object)
	// A generic view inherits methods besides its own.
	if class == nil || class.class == nil || slices.ContainsFunc(class.class.Params, func(base *sketch.Node) bool {
		return !slices.Contains([]string{"View", "APIView", "MethodView"}, base.LastName()) && !strings.HasSuffix(base.LastName(), "Mixin")
	}) {
		return false
	}
	for _, verb := range verbs {
		if f, ok := class.fields[strings.ToLower(verb)].(*function); ok {
			v.add(r, []string{verb}, path, v.handler(f, f.Node, c), c)
			added = true
		}
	}
	return added
}

// useDjango makes a router of each call of path, re_path and include.
func (v *server) useDjango(name string, c *call) value {
	r := &router{framework: django, frame: c.in.frame}
	switch name {
	case "include", "i18n.i18n_patterns":
		for _, item := range v.items(list(c.args)) {
			if dotted, ok := item.(text); ok {
				if mod := v.pythonModule(c.in.module, string(dotted)); mod != nil {
					item = mod
				}
			}
			if mod, ok := item.(*module); ok {
				item = v.member(mod, "urlpatterns")
			}
			v.mountAll(item, r, "")
		}
		return r
	case "path", "re_path", "url":
		if r.prefix = v.text(c.at(0, "route")); name != "path" {
			r.prefix = fromRegexp(r.prefix)
		}
		view := c.at(1, "view")
		switch {
		case v.mountAll(view, r, ""), r.prefix == hole, v.addViewClass(r, text(""), view, c):
		case c.nodeAt(1, "view").LastName() == "urls": // an outside application, such as the admin
			v.add(r, []string{Any}, text("*"), v.handlerAt(c, 1, "view"), c)
		default:
			v.add(r, v.viewMethods(view), text(""), v.handlerAt(c, 1, "view"), c)
		}
		return r
	}
	return nil
}

// viewMethods returns the methods that a view's decorators allow.
func (v *server) viewMethods(view value) []string {
	if f, ok := v.force(view).(*function); ok {
		for _, decorator := range f.Decorators {
			switch name := decorator.LastName(); name {
			case "require_GET", "require_POST":
				return []string{strings.TrimPrefix(name, "require_")}
			case "api_view", "require_http_methods":
				return v.methods(v.eval(decorator.Part(1), f.scope), Any)
			}
		}
	}
	return []string{Any}
}

// useViewSets is for the routers of Django REST framework.
func (v *server) useViewSets(r *router, name string, c *call) value {
	if name != "register" {
		return nil
	}
	list := r.group(fromRegexp(v.text(c.at(0, "prefix"))) + "/")
	detail, h := list.group(":pk/"), v.handlerAt(c, 1, "viewset")
	v.add(list, []string{Any}, text(""), h, c)
	v.add(detail, []string{Any}, text(""), h, c)
	class, _ := v.force(c.at(1, "viewset")).(*object)
	if class == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(class.fields)) {
		f, _ := class.fields[name].(*function)
		if f == nil {
			continue
		}
		for _, decorator := range f.Decorators {
			if decorator.Is(sketch.Call) && decorator.LastName() == "action" {
				action, on := v.callOf(decorator, f.scope), list
				if action.nodeAt(-1, "detail").LastName() == "True" {
					on = detail
				}
				if path, ok := action.arg(-1, "url_path"); ok {
					name = fromRegexp(v.text(path))
				}
				v.add(on, v.methods(action.at(-1, "methods"), "GET"), text(name+"/"), v.handler(f, f.Node, c), c)
			}
		}
	}
	return nil
}
