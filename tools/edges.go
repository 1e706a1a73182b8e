package tools

import (
	"bufio"
	"encoding/json"
	"io"

	"corbel/engine/index"
)

type edgeLine struct {
	From string `json:"from"`
	To   string `json:"to"`
	Kind string `json:"kind"`
	Line int32  `json:"line"`
}

// ExportEdges writes every edge between files as a line of JSON, in the order of the files.
func ExportEdges(snapshot *index.Snapshot, to io.Writer) error {
	out := bufio.NewWriter(to)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for id, file := range snapshot.Files {
		for _, edge := range snapshot.Edges(index.ID(id)) {
			if err := encoder.Encode(edgeLine{file.Path, edge.To, "import", edge.Line}); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}
