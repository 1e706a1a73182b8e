package todo

import (
	"cmp"
	"slices"
	"strings"

	"corbel/engine/shelf"
)

// Workstream is the name of an effort, in lower case and with hyphens for spaces.
type Workstream string

// WorkstreamOf makes the spellings of one name equal.
func WorkstreamOf(name string) Workstream {
	return Workstream(strings.Join(strings.Fields(strings.ToLower(name)), "-"))
}

// UnmarshalText takes a name as WorkstreamOf does.
func (w *Workstream) UnmarshalText(text []byte) error {
	*w = WorkstreamOf(string(text))
	return nil
}

// OpenWorkstream is a workstream with the count of its open todos.
type OpenWorkstream struct {
	Name string `json:"name"`
	Open int    `json:"open"`
}

// OpenWorkstreams returns the workstreams that have open todos, the largest first.
var OpenWorkstreams = shelf.Per(func(set *Set) (streams []OpenWorkstream) {
	open := map[Workstream]int{}
	for _, e := range set.Entries {
		if t := e.Record; t.Workstream != "" && t.State().Open() {
			open[t.Workstream]++
		}
	}
	for name, n := range open {
		streams = append(streams, OpenWorkstream{string(name), n})
	}
	slices.SortFunc(streams, func(a, b OpenWorkstream) int { return cmp.Or(b.Open-a.Open, strings.Compare(a.Name, b.Name)) })
	return streams
})
