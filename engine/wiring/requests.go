package wiring

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/wiring/sketch"
)

// Callers returns, for each of the snapshot's Routes, the requests that reach it.
var Callers = index.PerSnapshot(func(s *index.Snapshot) [][]Caller {
	routes := Routes(s).Routes
	if routes == nil {
		return nil
	}
	q := &requester{machine: newMachine(s), registrations: Routes(s).registrations}
	t := indexRoutes(routes)
	q.run(q, clientRoots(s, t))
	callers, fits := make([][]Caller, len(routes)), map[request][]match{}
	named := map[Site]bool{}
	for _, r := range q.requests {
		named[r.Site] = named[r.Site] || r.method != Any
	}
	for _, r := range q.requests {
		if r.method == Any && named[r.Site] {
			continue
		}
		key := request{method: r.method, url: r.url}
		if _, ok := fits[key]; !ok {
			fits[key] = t.matches(r.method, addressOf(r.url, false))
		}
		found := nearest(s, routes, fits[key], r.File)
		for _, m := range found {
			rival := slices.ContainsFunc(found, func(other match) bool { return routes[other.route].Handler.Site != routes[m.route].Handler.Site })
			callers[m.route] = append(callers[m.route], Caller{r.Site, r.guess || !m.exact || rival})
		}
	}
	for i := range callers {
		callers[i] = distinct(callers[i])
	}
	return callers
})

// distinct sorts callers and keeps the surest for each line.
func distinct(callers []Caller) []Caller {
	doubt := map[bool]int{true: 1}
	slices.SortFunc(callers, func(a, b Caller) int { return cmp.Or(a.compare(b.Site), doubt[a.Guess]-doubt[b.Guess]) })
	return slices.CompactFunc(callers, func(a, b Caller) bool { return a.Site == b.Site })
}

type request struct {
	Site
	method, url string
	guess       bool
}

// client is an instance of an HTTP library.
type client struct {
	base string
	// method is set in a chain that names it before the URL.
	method string
}

// requester is the observer that finds requests.
type requester struct {
	*machine
	requests      []request
	registrations map[registration]bool
}

const mockRequests = "org.springframework.test.web.servlet.request.MockMvcRequestBuilders"

// The parts of HTTP libraries: those that send as they are, and those that give a client when called or named as a type.
var (
	senders = []outside{
		"axios", "ky", "got", "superagent", "ofetch.ofetch", "$fetch", "$http", "requests", "httpx", "net/http", "net/http.DefaultClient", "net/http/httptest",
	}
	// genericSenders are the names that suggest a request, whatever they belong to.
	genericSenders = []string{"request", "fetch", "ajax", "inject"}
	fetchers       = []outside{"fetch", "window.fetch", "globalThis.fetch", "self.fetch", "node-fetch", "cross-fetch", "undici.fetch", "Request", "useFetch", "swr", "EventSource"}
	clientMakers   = []outside{
		"axios.create", "axios.AxiosInstance", "ky.create", "ky.extend", "got.extend", "ofetch.ofetch.create", "supertest", "supertest.agent", "@angular/common/http.HttpClient", "@nestjs/axios.HttpService",
		"@playwright/test.APIRequestContext", "requests.Session", "requests.session", "httpx.Client", "httpx.AsyncClient", "aiohttp.ClientSession", "fastapi.testclient.TestClient",
		"starlette.testclient.TestClient", "django.test.Client", "rest_framework.test.APIClient", "flask.testing.FlaskClient", "net/http.Client",
		"org.springframework.web.client.RestTemplate", "org.springframework.web.client.RestClient", "org.springframework.boot.test.web.client.TestRestTemplate",
		"org.springframework.web.reactive.function.client.WebClient", "org.springframework.test.web.reactive.server.WebTestClient",
	}
)

func (q *requester) follows(arg value) bool {
	_, isClient := arg.(*client)
	return isClient || isPath(arg)
}

func (q *requester) instance(of outside, _ *scope) value {
	if slices.Contains(clientMakers, of) {
		return &client{}
	}
	return nil
}

// defined reads the interfaces from which Spring makes clients.
func (q *requester) defined(class *object) {
	if !class.scope.module.isJVM() {
		return
	}
	base := ""
	if feign := q.annotation(class.class, class.scope, "FeignClient"); feign != nil {
		base = q.option(feign.arg(-1, "path"))
	} else if !importsAny(class.scope.module.File, "org.springframework.web.service.annotation") {
		return
	}
	q.eachMapping(class, func(methods []string, path string, f *function, _ *call) {
		q.requests = append(q.requests, request{Site{class.scope.module.id, f.Line}, methods[0], under(base, path), false})
	})
}

// verbIn returns the method that a client's function of some name sends, or "".
func verbIn(name string) string {
	for _, suffix := range []string{"ForObject", "ForEntity", "ForLocation", "Form"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return verbOf(name)
}

func (q *requester) called(c *call) (value, bool) {
	if c.decorated != nil || q.registrations[registration{c.site(), c.name}] {
		return nil, false
	}
	verb := verbIn(c.name)
	addressed := func() bool { return slices.ContainsFunc(c.args, isPath) || slices.ContainsFunc(c.args, q.isOptions) }
	if pending(c.callee) && verb == "" && !addressed() {
		return nil, false
	}
	name := c.name
	var to *client
	switch callee := q.force(c.callee).(type) {
	case *function, *object:
		if verb != "" && len(c.args) > 0 {
			c.args[0] = q.force(c.args[0])
		}
		if !addressed() {
			return nil, false
		}
		return q.calledOwn(callee, c), true
	case *client:
		to, name = callee, ""
	case method:
		if to, _ = callee.of.(*client); to == nil {
			return nil, false
		}
	case outside:
		switch owner := outside(strings.TrimSuffix(string(callee), "."+name)); {
		case slices.Contains(clientMakers, callee):
			return &client{base: q.baseOf(c)}, true
		case slices.Contains(senders, callee) || slices.Contains(fetchers, callee):
			to, name = &client{}, ""
		case slices.Contains(senders, owner):
			to = &client{}
		case owner == mockRequests || owner == callee && importsAny(c.in.module.File, mockRequests):
			to = &client{base: hole} // these leave out the application's own prefix
		}
	}
	return q.send(c, to, name)
}

// calledOwn follows a call that gives an address to the project's own code. If no request
// is seen to come of it, the call may still look like one.
func (q *requester) calledOwn(callee value, c *call) value {
	before := len(q.requests)
	result := q.apply(callee, c, true)
	if !slices.ContainsFunc(q.requests[before:], func(r request) bool { return r.Site == c.origin(r.url).site() && r.method != Any }) {
		q.send(c, nil, c.name)
	}
	return result
}

// isOptions reports whether a value is a table that describes a request.
func (q *requester) isOptions(v value) bool {
	table, _ := v.(*object)
	return table != nil && table.class == nil && isPath(table.fields["url"])
}

func (q *requester) baseOf(c *call) string {
	for _, key := range []string{"baseURL", "baseUrl", "prefixUrl", "base_url"} {
		if base, ok := c.arg(-1, key); ok {
			return q.text(base)
		}
		if c.in.module.isPython() || c.name != "create" && c.name != "extend" {
			continue
		}
		if base, ok := q.field(c.at(0), key); ok {
			return q.text(base)
		}
	}
	return ""
}

// send records the request that a call of a client makes. With no client, it goes by how the call looks.
func (q *requester) send(c *call, to *client, name string) (value, bool) {
	method, url := verbIn(name), c.at(0, "url", "path")
	if c.in.module.isGo() && !isPath(url) && isPath(c.at(1)) { // after a context
		url = c.args[1]
	}
	options := slices.IndexFunc(c.args, q.isOptions)
	// As in NewRequest("GET", url) and xhr.open("GET", url).
	pair := slices.IndexFunc(c.args[:max(0, len(c.args)-1)], func(arg value) bool { return !pending(arg) && q.methodOf(arg) != Any })
	switch {
	case options >= 0:
		url, _ = q.field(c.args[options], "url")
		_, named := q.field(c.args[options], "method")
		if named || method == "" {
			method = q.methodIn(c.args[options])
		}
		// Options pass through many hands, and other things than requests have a URL.
		if to == nil && (!c.nodes[options].Is(sketch.Table) || c.origin(q.text(url)) != c && !named || !named && verbIn(name) == "" && !slices.Contains(genericSenders, name)) {
			return nil, false
		}
	case method != "" && len(c.args)+len(c.keyed) == 0 && c.in.module.isJVM(): // get().uri(...)
		return &client{method: method}, true
	case method != "":
	case name == "uri" && to != nil:
		method = cmp.Or(to.method, Any)
	case name == "exchange" && len(c.args) > 1:
		method = q.methodOf(c.at(1))
	case pair >= 0 && (to != nil || isPath(q.force(c.args[pair+1]))):
		method, url = q.methodOf(c.args[pair]), c.args[pair+1]
	case strings.HasPrefix(name, "NewRequest") && to != nil:
		method, url = Any, c.at(len(c.args)-2)
	case name == "" && to != nil, slices.Contains(genericSenders, name):
		if method = "GET"; len(c.args) > 1 {
			method = q.methodIn(c.args[1])
		}
	default:
		return nil, false
	}
	written := q.text(url)
	registers := slices.Contains(routingNames, strings.ToLower(name)) || pair < 0 && len(c.args) > 1 && c.nodes[len(c.args)-1].Is(sketch.Func)
	if to == nil && (!strings.Contains(written, "/") || strings.ContainsAny(written, " \n") || registers) {
		return nil, false
	}
	r := request{c.origin(written).site(), method, written, to == nil && options < 0}
	switch {
	case strings.Contains(written, "://"):
	case to != nil && to.base != "":
		r.url = under(to.base, written)
	case to == nil && (options >= 0 || pair >= 0 || namesClient(c.receiver()+name)), to != nil && !isPath(text(written)): // a base may be set elsewhere
		r.url = under(hole, strings.TrimPrefix(written, hole))
	}
	if written != hole && r.url != hole+"/" {
		q.requests = append(q.requests, r)
	}
	return nil, true
}

func namesClient(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"http", "api", "client", "request", "fetch", "axios", "agent", "session"}, func(word string) bool { return strings.Contains(name, word) })
}

func (q *requester) methodOf(v value) string { return q.methods(v, Any)[0] }

// methodIn returns the method that a request's options name: GET if they surely name none.
func (q *requester) methodIn(options value) string {
	table, ok := q.force(options).(*object)
	if !ok {
		return Any
	}
	if _, open := table.fields[""]; !open && table.class == nil && len(q.texts(table.fields["type"])) == 0 {
		if _, named := table.fields["method"]; !named {
			return "GET"
		}
	}
	return q.methodOf(list{table.fields["method"], table.fields["type"]}) // jQuery's name for it
}
