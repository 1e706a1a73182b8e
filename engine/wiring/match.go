package wiring

import (
	"slices"
	"strings"

	"corbel/engine/index"
)

// SplitRoute reads a name such as "GET /users/:id".
func SplitRoute(name string) (method, url string, ok bool) {
	method, url, _ = strings.Cut(strings.TrimSpace(name), " ")
	method, url = strings.ToUpper(method), strings.TrimSpace(url)
	return method, url, (method == Any || slices.Contains(verbs, method)) && len(url) <= maxText && isPath(text(strings.TrimPrefix(url, Unknown)))
}

// Match returns the positions of the routes that have a pattern or, failing that, that
// a URL leads to. With the method Any, it takes all the routes below a prefix.
// Where a route starts with Unknown, a name can leave that out or put anything in its place.
func Match(routes []Route, method, url string) (found []int) {
	pattern := strings.TrimSuffix(visible(normalize(strings.ReplaceAll(url, Unknown, hole))), "/") + "/"
	for i, r := range routes {
		own := strings.TrimSuffix(r.Path, "/") + "/"
		if (r.Method == method || r.Method == Any) && own == pattern || method == Any && (strings.HasPrefix(own, pattern) || strings.HasPrefix(own, Unknown+pattern)) {
			found = append(found, i)
		}
	}
	if found == nil {
		to := addressOf(url, false)
		to.host = ""
		for _, m := range indexRoutes(routes).matches(method, to) {
			found = append(found, m.route)
		}
	}
	for rest := pattern; found == nil && method == Any && strings.Count(rest, "/") > 2; {
		rest = rest[1+strings.IndexByte(rest[1:], '/'):]
		for i, r := range routes {
			if strings.HasPrefix(r.Path+"/", Unknown+rest) {
				found = append(found, i)
			}
		}
	}
	return found
}

type match struct {
	route int
	exact bool
}

// routeIndex finds routes by their last literal segment, which a request must have to fit.
type routeIndex struct {
	routes    []Route
	bySegment map[string][]int
}

func indexRoutes(routes []Route) routeIndex {
	t := routeIndex{routes, map[string][]int{}}
	for i, r := range routes {
		last := ""
		for _, segment := range r.address.segments {
			if !strings.ContainsAny(segment, ":*"+hole) {
				last = segment
			}
		}
		t.bySegment[last] = append(t.bySegment[last], i)
	}
	return t
}

// matches returns the routes that fit a request best.
func (t routeIndex) matches(method string, to address) (found []match) {
	if to.foreign() {
		return nil
	}
	best, candidates := 1, slices.Clone(t.bySegment[""])
	for _, segment := range to.segments {
		candidates = append(candidates, t.bySegment[strings.TrimSuffix(segment, hole)]...)
	}
	slices.Sort(candidates)
	for _, i := range slices.Compact(candidates) {
		r := &t.routes[i]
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
