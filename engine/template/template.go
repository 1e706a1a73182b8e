// Package template holds plans to start an empty repository from. Each is a txtar
// archive of records, as they would be in .corbel, and becomes a change set.
package template

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/plan"
)

//go:embed *.txtar
var archives embed.FS

const extension = ".txtar"

// Names lists the templates in order.
func Names() (names []string) {
	files, _ := archives.ReadDir(".") // the root always exists
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), extension))
	}
	return names
}

// Ops returns the title and the operations of a template. Its code is to lie under folder, or for "" at the root.
func Ops(name, folder string) (title string, ops []plan.Op, err error) {
	raw, err := archives.ReadFile(strings.Join(strings.Fields(strings.ToLower(name)), "-") + extension)
	if err != nil {
		return "", nil, fmt.Errorf("no template %q; the templates are %s", name, strings.Join(Names(), ", "))
	}
	if folder = path.Clean(strings.TrimSpace(folder)); !fs.ValidPath(folder) || strings.ContainsAny(folder, `*?{}:\`) {
		return "", nil, fmt.Errorf("%q cannot be a template's folder; give a plain path from the root of the checkout, such as src/shop", folder)
	}
	archive := txtar.Parse(raw)
	var nodes, edges, rules []plan.Op
	for _, file := range archive.Files {
		if path.Dir(file.Name) == "rules" {
			rule := &plan.Rule{}
			plan.Parse(file.Name, file.Data, rule)
			rules = append(rules, creation("rule", rule))
			continue
		}
		node := &plan.Node{}
		plan.Parse(file.Name, file.Data, node)
		for i, scope := range node.Scope {
			node.Scope[i] = plan.Pattern(path.Join(folder, string(scope)) + "/")
		}
		for _, edge := range node.Edges {
			edges = append(edges, plan.Op{Op: "create", Type: "edge", ID: node.ID, To: string(edge.To), Fields: fields(edge, "to")})
		}
		nodes = append(nodes, creation("node", node))
	}
	return strings.TrimSpace(string(archive.Comment)), append(append(nodes, edges...), rules...), nil
}

// creation leaves out a node's edges, so that a person decides each by itself.
func creation(kind string, record plan.Record) plan.Op {
	h := record.Head()
	return plan.Op{Op: "create", Type: kind, ID: h.ID, Title: &h.Title, Text: &h.Text, Fields: fields(record, "edges")}
}

func fields(of any, without string) json.RawMessage {
	keys := plan.Keys(of)
	delete(keys, without)
	encoded, _ := json.Marshal(keys) // they are JSON already
	return encoded
}
