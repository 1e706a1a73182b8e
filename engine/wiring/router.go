package wiring

import "slices"

// router is anything that routes are added to: an application, a group, a blueprint, a controller.
type router struct {
	*framework
	// prefix is its own, which comes after that of a mount.
	prefix string
	mounts []mount
	// assumed is set for one of which only the type is known.
	assumed bool
	// frame is where it was made.
	frame *frame
	// fixed is set where a call names the method and the path is the router's own.
	fixed bool
	// last holds the endpoints of the call that gave this router, which a chained call may narrow.
	last []*endpoint

	visiting bool
	reaches  []reach
}

type mount struct {
	on     *router
	prefix string
	// replaces is set if prefix stands in for the router's own.
	replaces bool
}

// reach is one way from an application to a router.
type reach struct {
	prefix string
	root   *router
}

// maxReaches is the most prefixes that are kept of one router.
const maxReaches = 32

type endpoint struct {
	on      *router
	methods []string
	path    string
	site    Site
	handler Handler
}

func (r *router) mountOn(parent *router, prefix string) {
	r.mounts = append(r.mounts, mount{on: parent, prefix: prefix})
}

// group returns a new router below r.
func (r *router) group(prefix string) *router {
	child := &router{framework: r.framework}
	child.mountOn(r, prefix)
	return child
}

func (r *router) reached() []reach {
	if r.reaches != nil || r.visiting {
		return r.reaches
	}
	r.visiting = true
	var found []reach
	for _, m := range r.mounts {
		for _, above := range m.on.reached() {
			next := reach{under(above.prefix, m.prefix), above.root}
			if !m.replaces {
				next.prefix = under(next.prefix, r.prefix)
			}
			if len(found) < maxReaches && len(next.prefix) < maxText && !slices.Contains(found, next) {
				found = append(found, next)
			}
		}
	}
	if found == nil {
		found = []reach{{r.prefix, r}}
	}
	r.visiting, r.reaches = false, found
	return found
}
