package wiring

import (
	"slices"

	"corbel/engine/index"
)

// The kinds of Link.
const (
	HTTP = "http"
	IPC  = "ipc"
)

// Link is an edge from a caller to the handler that it runs.
type Link struct {
	Kind string
	// Name is the route, as "GET /users/:id", or the channel.
	Name string
	From Caller
	To   Handler
}

// Links returns the edges to the handlers in the files that wanted accepts. It looks
// for requests only if there is a route among those.
func Links(s *index.Snapshot, wanted func(index.ID) bool) (links []Link) {
	routes := Routes(s).Routes
	if slices.ContainsFunc(routes, func(r Route) bool { return wanted(r.Handler.File) }) {
		for i, callers := range Callers(s) {
			for _, caller := range callers {
				if r := routes[i]; wanted(r.Handler.File) {
					links = append(links, Link{HTTP, r.String(), caller, r.Handler})
				}
			}
		}
	}
	for _, channel := range Channels(s) {
		for _, h := range channel.Handlers {
			for _, sender := range channel.Senders {
				if wanted(h.File) {
					links = append(links, Link{IPC, channel.Name, sender, h})
				}
			}
		}
	}
	return links
}
