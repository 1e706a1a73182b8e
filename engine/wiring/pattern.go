package wiring

import (
	"slices"
	"strings"

	"corbel/engine/lazy"
)

// parameter matches the ways that frameworks write one: {id}, {id:[0-9]{3}}, <int:id>, :id(\d+), *rest.
var parameter = lazy.Regexp(`\{((?:[^{}]|\{[^{}]*\})*)\}|<([^<>]*)>|(:\w+)(?:\([^()]*\)|\{[^{}]*\})|\*+\w*`)

// normalize writes a route's parameters as :name, and what matches any rest as *.
func normalize(pattern string) string {
	pattern = parameter().ReplaceAllStringFunc(pattern, func(p string) string {
		inner := p[1:max(1, len(p)-1)]
		switch p[0] {
		case '{':
			name, kind, _ := strings.Cut(inner, ":")
			switch {
			case inner == "$":
				return ""
			case strings.HasPrefix(inner, "/"): // an optional part, in Express
				return strings.ReplaceAll(inner+"?", "*?", "*")
			case strings.HasSuffix(name, "...") || strings.HasPrefix(name, "*") || kind == "path" || kind == ".*" || kind == ".+":
				return "*"
			}
			return ":" + strings.TrimSpace(name)
		case '<':
			if strings.HasPrefix(inner, "path:") {
				return "*"
			}
			return ":" + inner[strings.LastIndexByte(inner, ':')+1:]
		case ':':
			return p[:strings.IndexAny(p, "({")]
		}
		return "*"
	})
	for strings.Contains(pattern, "//") {
		pattern = strings.ReplaceAll(pattern, "//", "/")
	}
	if strings.HasPrefix(pattern, hole) {
		pattern = pattern[len(hole):]
		return hole + "/" + strings.TrimPrefix(pattern, "/")
	}
	return "/" + strings.TrimPrefix(pattern, "/")
}

// fromRegexp turns the regular expression of one of Django's routes into a pattern.
func fromRegexp(expr string) string {
	var out strings.Builder
	depth := 0
	for i := 0; i < len(expr); i++ {
		switch c := expr[i]; {
		case c == '\\' && i+1 < len(expr):
			if i++; depth == 0 && expr[i] != 'Z' && expr[i] != 'A' {
				out.WriteByte(expr[i])
			}
		case c == '(':
			if depth++; depth > 1 {
				continue
			}
			name, _, _ := strings.Cut(expr[i:], ">")
			if name, ok := strings.CutPrefix(name, "(?P<"); ok {
				out.WriteString(":" + name)
			} else if !strings.HasPrefix(expr[i:], "(?:") {
				out.WriteString(":_")
			}
		case c == ')':
			depth--
		case depth == 0 && c == '.' && strings.HasPrefix(expr[i:], ".*"):
		case depth == 0 && c != '^' && c != '$' && c != '?':
			out.WriteByte(c)
		}
	}
	return out.String()
}

// under puts a path below a prefix.
func under(prefix, path string) string {
	if prefix == "" || path == "" || strings.HasSuffix(prefix, "/") && strings.HasPrefix(path, "/") {
		return prefix + strings.TrimPrefix(path, prefix[max(0, len(prefix)-1):])
	}
	if strings.HasSuffix(prefix, "/") || strings.HasPrefix(path, "/") {
		return prefix + path
	}
	return prefix + "/" + path
}

// address is a route's path or a request's URL, by its segments.
type address struct {
	segments []string
	// open is set if an unknown number of segments comes first.
	open bool
	// host is empty if the URL names none.
	host string
}

func addressOf(url string, isRoute bool) (a address) {
	if !isRoute {
		url, _, _ = strings.Cut(url, "?")
		url, _, _ = strings.Cut(url, "#")
		if scheme, rest, ok := strings.Cut(url, "://"); ok && !strings.Contains(scheme, "/") {
			host, path, _ := strings.Cut(rest, "/")
			a.host, url = host, "/"+path
		}
		url = parameter().ReplaceAllString(url, hole) // a template, as Spring's clients take
	}
	url, a.open = strings.CutPrefix(url, hole)
	a.segments = strings.FieldsFunc(url, func(r rune) bool { return r == '/' })
	return a
}

// foreign reports whether a request goes to a named host on the internet.
func (a address) foreign() bool {
	name, _, _ := strings.Cut(a.host, ":")
	local := slices.ContainsFunc([]string{"localhost", "127.0.0.1", "0.0.0.0", ".local", ".internal", ".test", "example.com"}, func(end string) bool { return strings.HasSuffix(name, end) })
	return !local && strings.Contains(name, ".")
}

// fit scores how well a request matches a route: higher for more literal segments in
// common, and 0 for no match. exact is false if an unknown start had to be supposed.
func fit(request, route address) (score int, exact bool) {
	if score = fitSegments(request.segments, route.segments); score > 0 {
		return score + 1, true
	}
	// Supposing a start needs a literal segment in common.
	for skip := 1; request.open && skip < len(route.segments); skip++ {
		if rest := route.segments[skip:]; len(request.segments) > 0 && rest[0] == request.segments[0] {
			score = max(score, fitSegments(request.segments, rest))
		}
	}
	for skip := 1; route.open && len(route.segments) > 0 && skip < len(request.segments); skip++ {
		score = max(score, fitSegments(request.segments[skip:], route.segments))
	}
	return score, false
}

// The worth of one segment. A literal one outweighs any number of the others.
const (
	parameterFit = 2
	literalFit   = 1000
)

func fitSegments(request, route []string) (score int) {
	if len(request) == 0 && len(route) == 0 {
		return literalFit
	}
	for i, want := range route {
		switch {
		case strings.HasSuffix(want, "*") && i == len(route)-1 && (want == "*" || i < len(request) && strings.HasPrefix(request[i], strings.TrimSuffix(want, "*"))):
			return score / literalFit * literalFit
		case i >= len(request) && strings.HasSuffix(want, "?"):
		case i >= len(request):
			return 0
		case want == request[i] && want != hole, i == len(request)-1 && want+hole == request[i]: // the hole may be a query
			score += literalFit
		case strings.ContainsAny(want, ":*"+hole):
			start := want[:strings.IndexAny(want, ":*"+hole)]
			if !strings.HasPrefix(request[i], start) {
				return 0
			}
			score += parameterFit
		default:
			return 0
		}
	}
	if len(request) > len(route) || score < literalFit {
		return 0
	}
	return score
}
