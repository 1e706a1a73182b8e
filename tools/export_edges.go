package tools

import (
	"context"
	"io"

	"corbel/engine/export"
	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/wiring"
	"corbel/engine/xref"
)

type edgeLine struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
	Line int32  `json:"line"`
	// Symbol is the name of what a call runs, a route or a channel, and Guess marks a target that is not certain.
	Symbol string `json:"symbol,omitempty"`
	Guess  bool   `json:"guess,omitempty"`
}

// exportEdges writes every edge between files as a line of JSON, in the order of the files.
func exportEdges(_ context.Context, c *call, _ export.Choice, out io.Writer) error {
	snapshot := c.Snapshot
	encoder := jsonTo(out)
	runtime := runtimeEdges(snapshot)
	for id := range snapshot.Files {
		for _, line := range append(edgesFrom(snapshot, index.ID(id)), runtime[index.ID(id)]...) {
			if err := encoder.Encode(line); err != nil {
				return err
			}
		}
	}
	return nil
}

func edgesFrom(snapshot *index.Snapshot, id index.ID) (lines []edgeLine) {
	from := snapshot.Files[id].Path
	for _, edge := range snapshot.Edges(id) {
		line := edgeLine{From: from, To: edge.To, Kind: "import", Line: edge.Line}
		if edge.Qualified {
			line.Kind = lang.Uses.String()
		}
		lines = append(lines, line)
	}
	for _, edge := range xref.Of(snapshot).From(int(id)) {
		if to := snapshot.Files[edge.To.File]; edge.Kind == lang.Calls && to.Path != from {
			lines = append(lines, edgeLine{from, to.Path, "call", edge.Line, to.Facts.Symbol(edge.To.ID).Name, edge.Guess})
		}
	}
	return lines
}

// runtimeEdges returns the requests and messages by the file that sends them.
func runtimeEdges(snapshot *index.Snapshot) map[index.ID][]edgeLine {
	lines := map[index.ID][]edgeLine{}
	for _, l := range wiring.Links(snapshot, func(index.ID) bool { return true }) {
		if from, to := l.From.File, l.To.File; from != to {
			lines[from] = append(lines[from], edgeLine{snapshot.Files[from].Path, snapshot.Files[to].Path, l.Kind, l.From.Line, snapshot.Gate.Redact(l.Name), l.From.Guess})
		}
	}
	return lines
}
