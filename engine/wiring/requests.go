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
	q := &requester{machine: newMachine(s), registering: map[Site]bool{}}
	for _, r := range routes {
		q.registering[r.Site] = true
	}
	q.run(q, clientRoots(s, routes))
	callers, fits := make([][]Caller, len(routes)), map[request][]match{}
	for _, r := range q.requests {
		key := request{method: r.method, url: r.url}
		if _, ok := fits[key]; !ok {
			fits[key] = matches(routes, r.method, addressOf(r.url, false))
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

// Match returns the positions of the routes that a method and a URL or a pattern lead to. The method may be Any.
func Match(routes []Route, method, url string) (found []int) {
	for i, r := range routes {
		if (r.Method == method || method == Any) && strings.TrimSuffix(r.Path, "/") == strings.TrimSuffix(normalize(url), "/") {
			found = append(found, i)
		}
	}
	if found == nil {
		for _, m := range matches(routes, method, addressOf(url, false)) {
			found = append(found, m.route)
		}
	}
	return found
}

type match struct {
	route int
	exact bool
}

// matches returns the routes that fit a request best.
func matches(routes []Route, method string, to address) (found []match) {
	if to.foreign() {
		return nil
	}
	best := 1
	for i, r := range routes {
		if method != r.Method && method != Any && r.Method != Any {
			continue
		}
		score, exact := fit(to, r.address)
		if score > best {
			best, found = score, nil
		}
		if score == best {
			found = append(found, match{i, exact})
		}
	}
	return found
}

// maxRivals is the most routes that one request is said to reach. With more, it says nothing.
const maxRivals = 6

// nearest keeps the matches that share the most folders with the file that asks, as one repository can hold many applications.
func nearest(s *index.Snapshot, routes []Route, found []match, from index.ID) (kept []match) {
	best := 0
	for _, m := range found {
		a, b, shared := strings.Split(s.Files[from].Path, "/"), strings.Split(s.Files[routes[m.route].File].Path, "/"), 0
		for shared < min(len(a), len(b)) && a[shared] == b[shared] {
			shared++
		}
		if shared > best {
			best, kept = shared, nil
		}
		if shared == best {
			kept = append(kept, m)
		}
	}
	if len(kept) > maxRivals {
		return nil
	}
	return kept
}

var requestingWords = wordsOf("fetch axios request requests httpx client get post put patch delete url uri api")

// clientRoots returns the files that may hold a request for one of routes.
func clientRoots(s *index.Snapshot, routes []Route) (roots []index.ID) {
	seen := map[string]bool{}
	var segments words
	for _, r := range routes {
		for _, segment := range slices.Backward(r.address.segments) {
			if !strings.ContainsAny(segment, ":*"+hole) {
				if first := strings.FieldsFunc(segment, func(r rune) bool { return r == '-' || r == '.' }); len(first) > 0 && !seen[first[0]] {
					seen[first[0]], segments = true, append(segments, wordsOf(first[0])...)
				}
				break
			}
		}
	}
	for id, f := range s.Files {
		if !readable(f) || !requestingWords.in(f) {
			continue
		}
		// The path may be a constant of another file.
		isRoot := f.Language != "Go" && mentions(f, "fetch") || importsAny(f, "axios", "supertest", "@angular/common/http", "fastapi.testclient", "org.springframework.cloud.openfeign")
		if !isRoot && segments.in(f) {
			found, _ := cluesOf(s, f)
			isRoot = found.path
		}
		if isRoot {
			roots = append(roots, index.ID(id))
		}
	}
	return roots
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
	requests    []request
	registering map[Site]bool
}

// The parts of HTTP libraries: those that send as they are, and those that give a client when called or named as a type.
var (
	senders = []outside{
		"axios", "ky", "got", "superagent", "ofetch.ofetch", "$fetch", "$http", "requests", "httpx", "net/http", "net/http.DefaultClient",
		"org.springframework.test.web.servlet.request.MockMvcRequestBuilders", "MockMvcRequestBuilders",
	}
	fetchers     = []outside{"fetch", "window.fetch", "globalThis.fetch", "self.fetch", "node-fetch", "cross-fetch", "undici.fetch", "Request", "useFetch", "swr", "EventSource"}
	clientMakers = []outside{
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
	if !class.scope.module.isJava() {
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
	if c.decorated != nil || q.registering[c.site()] && c.args != nil && !c.in.module.isJava() && len(c.args) > 1 {
		return nil, false
	}
	verb := verbIn(c.name)
	if pending(c.callee) && verb == "" && !slices.ContainsFunc(c.args, isPath) && !slices.ContainsFunc(c.args, q.isOptions) {
		return nil, false
	}
	callee, name := q.force(c.callee), c.name
	var to *client
	switch f := callee.(type) {
	case *function, *object:
		return q.calledOwn(c, verb)
	case *client:
		to, name = f, ""
	case method:
		if to, _ = f.of.(*client); to == nil {
			return nil, false
		}
	case outside:
		if slices.Contains(clientMakers, f) {
			return &client{base: q.baseOf(c)}, true
		}
		if slices.Contains(senders, f) || slices.Contains(fetchers, f) {
			to, name = &client{}, ""
		} else if owner := strings.TrimSuffix(string(f), "."+name); slices.Contains(senders, outside(owner)) || owner == "net/http/httptest" || verb != "" && importsAny(c.in.module.File, string(senders[len(senders)-2])) {
			to = &client{}
		}
	}
	return q.send(c, to, name)
}

// calledOwn follows a call of the project's own code. If that sends nothing, the call may still look like a request.
func (q *requester) calledOwn(c *call, verb string) (value, bool) {
	if verb != "" && len(c.args) > 0 {
		c.args[0] = q.force(c.args[0])
	}
	if !slices.ContainsFunc(c.args, isPath) && !slices.ContainsFunc(c.args, q.isOptions) {
		return nil, false
	}
	before := len(q.requests)
	result := q.apply(q.force(c.callee), c, true)
	if !slices.ContainsFunc(q.requests[before:], func(r request) bool { return len(addressOf(r.url, false).segments) > 0 && r.Site != c.site() || r.Site == c.origin(r.url).site() && r.method != Any }) || slices.ContainsFunc(c.args, q.isOptions) {
		q.send(c, nil, c.name)
	}
	return result, true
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
	options := slices.IndexFunc(c.args, q.isOptions)
	switch {
	case options >= 0:
		url, _ = q.field(c.args[options], "url")
		if given, ok := q.field(c.args[options], "method"); ok || method == "" {
			method = q.methodOf(given, ok)
		}
	case method != "" && len(c.args)+len(c.keyed) == 0 && c.in.module.isJava(): // get().uri(...)
		return &client{method: method}, true
	case method != "":
	case name == "uri" && to != nil:
		method = cmp.Or(to.method, Any)
	case name == "exchange" && len(c.args) > 1:
		method = q.methodOf(c.at(1), true)
	case strings.HasPrefix(name, "NewRequest") || (name == "request" || name == "open") && len(c.args) > 1 && q.methodOf(c.at(0), true) != Any:
		at := 0
		if strings.HasSuffix(name, "WithContext") {
			at = 1
		}
		method, url = q.methodOf(c.at(at), true), c.at(at+1)
	case name == "" && to != nil, name == "request" || name == "fetch":
		given, ok := q.field(c.at(1), "method")
		_, isTable := q.force(c.at(1)).(*object)
		method = q.methodOf(given, ok || len(c.args) > 1 && !isTable)
	default:
		return nil, false
	}
	written := q.text(url)
	if to == nil && (!strings.Contains(written, "/") || strings.ContainsAny(written, " \n") || len(c.args) > 1 && c.nodes[len(c.args)-1].Is(sketch.Func)) {
		return nil, false
	}
	r := request{c.origin(written).site(), method, written, to == nil && options < 0}
	switch {
	case strings.Contains(written, "://"):
	case to != nil && to.base != "":
		r.url = under(to.base, written)
	case to == nil || !isPath(text(written)): // a base may be set elsewhere
		r.url = under(hole, strings.TrimPrefix(written, hole))
	}
	if written != hole && r.url != hole+"/" {
		q.requests = append(q.requests, r)
	}
	return nil, true
}

// methodOf returns the method that a setting names: GET if it is left out, and Any if it is unknown.
func (q *requester) methodOf(v value, given bool) string {
	if !given {
		return "GET"
	}
	return q.methods(v, Any)[0]
}
