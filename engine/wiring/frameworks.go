package wiring

import (
	"slices"
	"strings"
	"sync"
)

// framework says how a library's routers are made and used.
type framework struct {
	name string
	// makers are the functions that return a router, and types the types of one, after module.
	module, makers, types string
	// use applies a method of a router, and returns its result.
	use func(v *server, r *router, name string, c *call) value
	// trimsSlash is set if a path is served the same without a final slash.
	trimsSlash bool
}

var (
	netHTTP = &framework{name: "net/http"}
	django  = &framework{name: "Django"}
	nest    = &framework{name: "NestJS", trimsSlash: true}
	spring  = &framework{name: "Spring"}
	next    = &framework{name: "Next.js", trimsSlash: true}
)

// serverModules are the imports that mark a file as one that may register routes. net/http alone says too little.
var serverModules = []string{
	"github.com/go-chi/chi", "github.com/gin-gonic/gin", "github.com/labstack/echo", "github.com/gorilla/mux", "github.com/gofiber/fiber",
	"express", "express-promise-router", "fastify", "fastify-plugin", "@fastify/autoload", "hono", "@hono/zod-openapi", "@koa/router", "koa-router", "@nestjs/common", "@nestjs/core",
	"fastapi", "flask", "django.urls", "django.conf.urls", "rest_framework.routers", springAnnotations,
}

func frameworks() []*framework {
	goRouter, scriptRouter := (*server).useGoRouter, (*server).useScriptRouter
	return []*framework{
		{"net/http", "net/http", "NewServeMux", "ServeMux", (*server).useServeMux, false},
		{"chi", "github.com/go-chi/chi", "NewRouter NewMux", "Router Mux", goRouter, true},
		{"Gin", "github.com/gin-gonic/gin", "New Default", "Engine RouterGroup IRouter IRoutes", goRouter, false},
		{"Echo", "github.com/labstack/echo", "New", "Echo Group", goRouter, false},
		{"Fiber", "github.com/gofiber/fiber", "New", "App Router", goRouter, true},
		{"gorilla/mux", "github.com/gorilla/mux", "NewRouter", "Router", (*server).useGorilla, false},
		{"Express", "express", ". Router", "Express Application Router IRouter", scriptRouter, true},
		{"Express", "express-promise-router", ".", "", scriptRouter, true},
		{"Fastify", "fastify", ". fastify Fastify", "FastifyInstance", scriptRouter, true},
		{"Hono", "hono", "Hono", "Hono", scriptRouter, true},
		{"Hono", "hono/tiny", "Hono", "Hono", scriptRouter, true},
		{"Hono", "hono/quick", "Hono", "Hono", scriptRouter, true},
		{"Hono", "@hono/zod-openapi", "OpenAPIHono", "OpenAPIHono", scriptRouter, true},
		{"Koa", "@koa/router", ". Router", "", scriptRouter, true},
		{"Koa", "koa-router", ".", "", scriptRouter, true},
		{"FastAPI", "fastapi", "FastAPI APIRouter routing.APIRouter", "FastAPI APIRouter routing.APIRouter", (*server).usePythonRouter, false},
		{"Flask", "flask", "Flask Blueprint blueprints.Blueprint", "Flask Blueprint", (*server).usePythonRouter, false},
		{"Django", "rest_framework.routers", "DefaultRouter SimpleRouter", "", (*server).useViewSets, false},
	}
}

var routerTables = sync.OnceValues(func() (makers, types map[outside]*framework) {
	makers, types = map[outside]*framework{}, map[outside]*framework{}
	for _, f := range frameworks() {
		for name := range strings.FieldsSeq(f.makers) {
			makers[outside(strings.TrimSuffix(f.module+"."+name, ".."))] = f
		}
		for name := range strings.FieldsSeq(f.types) {
			types[outside(f.module+"."+name)] = f
		}
	}
	return makers, types
})

// routingNames are the methods for which it is worth finding out whether their receiver is a router.
var routingNames = strings.Fields(`use route register mount group all any on handle handlefunc handlerfunc method methodfunc match with basepath openapi
	pathprefix subrouter methods path api_route add_api_route websocket include_router add_url_rule register_blueprint`)

// wires reports whether a function's name suggests that it is given a router, so that its arguments are worth finding out.
func wires(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, "mount") || strings.Contains(name, "route") && !strings.HasPrefix(name, "new")
}

func (v *server) called(c *call) (value, bool) {
	if c.name == "setGlobalPrefix" || c.name == "enableVersioning" {
		v.configureNest(c)
	}
	if wires(c.name) {
		for i, arg := range c.args {
			c.args[i] = v.force(arg)
		}
	}
	if pending(c.callee) && verbOf(c.name) == "" && !slices.Contains(routingNames, strings.ToLower(c.name)) {
		return nil, false
	}
	switch callee := v.force(c.callee).(type) {
	case method:
		if r, ok := callee.of.(*router); ok && r.use != nil {
			return r.use(v, r, callee.name, c), true
		}
	case outside:
		makers, _ := routerTables()
		if f := makers[callee]; f != nil {
			prefix, given := c.arg(-1, "prefix", "url_prefix")
			if !given && f.name == "Koa" {
				prefix, given = v.field(c.at(0), "prefix")
			}
			return &router{framework: f, prefix: v.option(prefix, given), frame: c.in.frame}, true
		}
		switch callee {
		case "net/http.Handle", "net/http.HandleFunc":
			return v.useServeMux(v.defaultMux, c.name, c), true
		case "net/http.StripPrefix":
			if inner, ok := v.force(c.at(1)).(*router); ok {
				outer := &router{framework: inner.framework}
				inner.mountOn(outer, v.text(c.at(0)))
				return outer, true
			}
		case "@hono/zod-openapi.createRoute":
			return c.at(0), true
		}
		if name, ok := strings.CutPrefix(strings.Replace(string(callee), "django.conf.", "django.", 1), "django.urls."); ok {
			return v.useDjango(name, c), true
		}
	}
	return nil, false
}

// handlerAt takes the argument at a position, counted from the end if it is negative.
func (v *server) handlerAt(c *call, i int, key string) Handler {
	if c.decorated != nil {
		return v.handler(c.decorated, c.decorated.Node, c)
	}
	if i < 0 {
		i += len(c.args)
	}
	return v.handler(c.at(i, key), c.nodeAt(i, key), c)
}

// routerIn returns the router that a value is or, as Go's handlers often do, embeds.
func (v *server) routerIn(item value) *router {
	if o, ok := item.(*object); ok && o.class != nil && o.scope.module.isGo() {
		for _, base := range o.class.Params {
			if r, ok := v.force(v.eval(base, o.scope)).(*router); ok {
				return r
			}
		}
	}
	r, _ := item.(*router)
	return r
}

// mountAll mounts the routers among values, and reports whether there were any.
func (v *server) mountAll(values value, on *router, prefix string) (found bool) {
	for _, item := range v.items(values) {
		if child := v.routerIn(item); child != nil && child != on {
			child.mountOn(on, prefix)
			found = true
		}
	}
	return found
}
