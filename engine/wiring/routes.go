package wiring

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
)

// Any is the Method of a route that takes every method, or whose methods are not known.
const Any = "ANY"

// Route is a path that the repository serves over HTTP.
type Route struct {
	Method string
	// Path has its prefixes, :name for a parameter, * for any rest, and Unknown.
	Path      string
	Framework string
	// Site is where the route is registered.
	Site
	Handler Handler

	address address
}

func (r Route) String() string { return r.Method + " " + r.Path }

// Served is what a snapshot serves.
type Served struct {
	// Routes are in the order of their sites. One that is mounted twice is there twice.
	Routes []Route
	// Partial is set if the code was too much to follow in full.
	Partial bool

	// registrations are the calls that add routes. Many look like requests.
	registrations map[registration]bool
}

type registration struct {
	Site
	callee string
}

// Routes returns the routes that the code outside tests registers.
var Routes = index.PerSnapshot(func(s *index.Snapshot) Served {
	v := &server{machine: newMachine(s), registrations: map[registration]bool{}, defaultMux: &router{framework: netHTTP}, nestApps: map[string]*nestApp{}}
	v.run(v, serverRoots(s))
	v.addPages()
	return Served{v.routes(), v.partial, v.registrations}
})

// server is the observer that finds routes.
type server struct {
	*machine
	endpoints     []*endpoint
	registrations map[registration]bool
	// defaultMux is net/http's.
	defaultMux *router
	nestApps   map[string]*nestApp
}

func (v *server) follows(arg value) bool {
	_, isRouter := arg.(*router)
	return isRouter || isPath(arg)
}

func (v *server) instance(of outside, in *scope) value {
	_, types := routerTables()
	if f := types[of]; f != nil {
		return &router{framework: f, assumed: true, frame: in.frame}
	}
	return nil
}

// add records a route for each string that paths holds.
func (v *server) add(r *router, methods []string, paths value, h Handler, c *call) (added []*endpoint) {
	for _, p := range v.items(paths) {
		origin := c.origin(v.text(p))
		if last := len(origin.args) - 1; origin != c && last > 0 { // a helper that is given the path may be given the handler too
			if _, ok := v.force(origin.args[last]).(*function); ok {
				h = v.handlerAt(origin, last, "")
			}
		}
		if !h.Found {
			h.Site = origin.site()
		}
		v.registrations[registration{origin.site(), origin.name}] = true
		added = append(added, &endpoint{r, methods, v.text(p), origin.site(), h})
	}
	v.endpoints = append(v.endpoints, added...)
	return added
}

// supposed reports whether a router was made up to read a function that is also called with a real one.
func (v *server) supposed(r *router) bool {
	for f := r.frame; f != nil; f = f.outer {
		if f.call == nil && v.entered[f.function] {
			return true
		}
	}
	return false
}

func (v *server) routes() (routes []Route) {
	// Of the readings of one line, only the best informed are kept.
	type reading struct {
		Route
		doubt int
	}
	var readings []reading
	least := map[Site]int{}
	for _, e := range v.endpoints {
		for _, to := range e.on.reached() {
			full, doubt := normalize(under(to.prefix, e.path)), 0
			a := addressOf(full, true)
			if e.path == hole || standsIn(v.Files[e.site.File]) {
				continue
			}
			if v.supposed(to.root) {
				doubt = 2
			} else if to.root.assumed {
				doubt = 1
			}
			if known, ok := least[e.site]; !ok || doubt < known {
				least[e.site] = doubt
			}
			if e.on.trimsSlash && len(a.segments) > 0 {
				full = strings.TrimSuffix(full, "/")
			}
			for _, method := range e.methods {
				readings = append(readings, reading{Route{method, visible(full), e.on.name, e.site, e.handler, a}, doubt})
			}
		}
	}
	for _, r := range readings {
		if r.doubt == least[r.Site] {
			routes = append(routes, r.Route)
		}
	}
	order := func(a, b Route) int {
		return cmp.Or(a.compare(b.Site), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method))
	}
	slices.SortStableFunc(routes, order)
	return slices.CompactFunc(routes, func(a, b Route) bool { return order(a, b) == 0 })
}

// standsIn reports whether a file's routes are for tests. Go keeps the helpers that packages share in ordinary files.
func standsIn(f *index.File) bool {
	return f.Role == index.Test || f.Language == "Go" && (importsAny(f, "testing") || importsAny(f, "net/http/httptest") && testServers.in(f))
}

var testServers = wordsOf("NewServer NewTLSServer NewUnstartedServer")
