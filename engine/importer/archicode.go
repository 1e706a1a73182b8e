package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/bundle"
	"corbel/engine/lens"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// keyed is a list, which ArchiCode stores as one or as an object by id.
type keyed[T any] []T

func (k *keyed[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]T)(k))
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		var item T
		if _, err = decoder.Token(); err == nil {
			err = decoder.Decode(&item)
		}
		*k = append(*k, item)
	}
	return err
}

// archiFlow and the types after it have the keys of ArchiCode's files that are read.
type archiFlow struct {
	ID, Name, Description string
	Nodes                 keyed[archiNode]
	Edges                 keyed[archiEdge]
	Subflows              keyed[struct{ ID, Name, ParentNodeID, ParentSubflowID string }]
	Groups                keyed[struct{ ID, Name, Color string }]
}

type archiNode struct {
	ID, Type, Title, Description, Stage string
	ParentID, SubflowID, GroupID        string
	Ignored, Locked                     bool
	Visual                              struct{ BackgroundColor, Shape string }
	TechStack, AcceptanceCriteria       []string
	AcceptanceChecks                    []struct{ Criterion, TestCommand string }
	ImplementationScope                 struct {
		Claims []struct{ Relation, Path, Symbol string }
	}
	CustomProperties   map[string]string
	RuleIDs            []string
	Attachments, Todos []struct{}
}

type archiEdge struct {
	Source, Target, Label string
	Bidirectional         bool
	Evidence              struct {
		Confidence float64
		Locations  []struct {
			Path string
			Line int
		}
	}
}

type archiProject struct {
	SchemaVersion int
	Settings      struct {
		CustomNodeProperties []struct{ ID, Label string }
		NodeRules            []archiRule
	}
}

// archiReader makes a lens of each flow.
type archiReader struct {
	out    *bundle.Bundle
	report *report
	// properties has the label of each custom property.
	properties       map[string]string
	flowIDs, nodeIDs namer
	// attached has, by rule, the nodes that name it.
	attached map[string][]plan.Ref
}

func readArchiCode(files map[string][]byte, r *report) (*bundle.Bundle, error) {
	a := &archiReader{bundle.New(), r, map[string]string{}, namer{}, namer{}, map[string][]plan.Ref{}}
	project := archiProject{SchemaVersion: 1}
	if data, has := files["project.json"]; has {
		if err := decodeArchiFile("project.json", data, &project); err != nil {
			return nil, err
		} else if project.SchemaVersion != 1 {
			return nil, fmt.Errorf("its schemaVersion is %d, and only 1 is read", project.SchemaVersion)
		}
		r.once(lost + "the project's settings, providers, commands, permissions, runs and artifacts")
	}
	for _, p := range project.Settings.CustomNodeProperties {
		a.properties[p.ID] = short(p.Label)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		var flow archiFlow
		if !strings.HasPrefix(name, "flows/") {
			if name != "project.json" && len(bytes.Trim(files[name], "[] \r\n")) > 0 {
				r.add(lost+"notes", quote(name))
			}
		} else if err := decodeArchiFile(name, files[name], &flow); err != nil {
			return nil, err
		} else if err := a.flow(flow); err != nil {
			return nil, err
		}
	}
	if len(a.out.Flows) == 0 {
		return nil, errors.New("it has no flow")
	} else if len(project.Settings.NodeRules) > maxRules {
		return nil, tooMany(maxRules, "rules")
	}
	a.rules(project.Settings.NodeRules)
	r.once(lost + "positions, sizes, flags, the results of checks and the styles of lines")
	return a.out, nil
}

func decodeArchiFile(name string, data []byte, into any) error {
	text, err := decode(data)
	if err == nil {
		data, err = standardJSON(text)
	}
	if err == nil {
		err = explainJSON(data, json.Unmarshal(data, into))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// archiID keeps an id, less the word that ArchiCode starts it with.
func archiID(id, kind string) string { return cmp.Or(slug(strings.TrimPrefix(id, kind+"-")), kind) }

func (a *archiReader) flow(f archiFlow) error {
	if len(a.out.Nodes)+len(f.Nodes)+len(f.Subflows) > maxNodes {
		return tooMany(maxNodes, "nodes")
	} else if edgesIn(a.out)+len(f.Edges) > maxEdges {
		return tooMany(maxEdges, "edges")
	}
	flow := bundle.Flow{Title: short(f.Name), Text: f.Description, Declared: true}
	flow.ID = a.flowIDs.unique(archiID(f.ID, "flow"), func(id string) bool { return id == plan.Structure || lens.CanDerive(id) })
	groups, groupIDs := map[string]plan.Ref{}, namer{}
	for _, g := range f.Groups {
		id := groupIDs.unique(archiID(g.ID, "group"), nil)
		groups[g.ID], flow.Groups = plan.Ref(id), append(flow.Groups, plan.Group{ID: id, Name: short(g.Name), Color: colorOf(g.Color)})
	}
	a.out.Flows = append(a.out.Flows, flow)
	first, at := len(a.out.Nodes), map[string]int{}
	add := func(id, kind string, n bundle.Node) plan.Ref {
		n.ID, n.Flow, n.Declared = a.nodeIDs.unique(flow.ID+"-"+archiID(id, kind), nil), plan.Ref(flow.ID), true
		a.out.Nodes = append(a.out.Nodes, n)
		return plan.Ref(n.ID)
	}
	nodes, subflows := map[string]plan.Ref{}, map[string]plan.Ref{}
	for _, n := range f.Nodes {
		at[n.ID] = len(a.out.Nodes)
		nodes[n.ID] = add(n.ID, "node", a.node(n))
		for _, rule := range n.RuleIDs {
			a.attached[rule] = append(a.attached[rule], nodes[n.ID])
		}
	}
	// A subflow is a node's children. One that belongs to no node becomes one.
	own := map[int]string{}
	for _, s := range f.Subflows {
		if subflows[s.ID] = nodes[s.ParentNodeID]; subflows[s.ID] == "" {
			own[len(a.out.Nodes)] = s.ParentSubflowID
			subflows[s.ID] = add(s.ID, "subflow", bundle.Node{Title: short(s.Name)})
		} else if short(s.Name) != a.out.Nodes[at[s.ParentNodeID]].Title {
			a.report.add(lost+"the name of a subflow, whose nodes are now the children of its node", quote(s.Name))
		}
	}
	for i, above := range own {
		a.out.Nodes[i].Parent = subflows[above]
	}
	for i, n := range f.Nodes {
		node := &a.out.Nodes[first+i]
		if node.Parent, node.Group = cmp.Or(nodes[n.ParentID], subflows[n.SubflowID]), groups[n.GroupID]; string(node.Parent) == node.ID {
			node.Parent = ""
		}
	}
	for _, e := range f.Edges {
		if nodes[e.Source] == "" || nodes[e.Target] == "" {
			a.report.add(lost+"an edge of a node that is missing", quote(e.Source)+" -> "+quote(e.Target))
			continue
		}
		if a.edge(&a.out.Nodes[at[e.Source]], nodes[e.Target], e); e.Bidirectional {
			a.edge(&a.out.Nodes[at[e.Target]], nodes[e.Source], e)
		}
	}
	return nil
}

func (a *archiReader) node(from archiNode) (n bundle.Node) {
	n.Title, n.Kind, n.Locked, n.Stack = short(from.Title), short(from.Type), from.Locked, trimmed(from.TechStack)
	n.Color, n.Shape = colorOf(from.Visual.BackgroundColor), from.Visual.Shape
	doc := []string{from.Description + "\n"}
	for _, id := range slices.Sorted(maps.Keys(from.CustomProperties)) {
		if value := phrase.Flat(from.CustomProperties[id]); value != "" {
			doc = append(doc, "- "+cmp.Or(a.properties[id], short(id))+": "+value)
		}
	}
	n.Text = strings.TrimSpace(strings.Join(doc, "\n"))
	if from.Ignored {
		n.Tags = []string{"ignored"}
	}
	if from.Stage == "planned" || from.Stage == plan.PlanApproved {
		n.Stage = plan.PlanApproved
	} else if from.Stage != "draft-approved-production" && from.Stage != "" {
		a.report.add(lost+"the stages working, draft and draft-rejected, which here come from runs", quote(from.Title))
	}
	unchecked := map[string]int{}
	for _, text := range trimmed(from.AcceptanceCriteria) {
		n.Criteria = append(n.Criteria, plan.Criterion{Text: text})
		unchecked[text] = len(n.Criteria)
	}
	for _, check := range from.AcceptanceChecks {
		if c := (plan.Criterion{Text: strings.TrimSpace(check.Criterion), Check: strings.TrimSpace(check.TestCommand)}); unchecked[c.Text] > 0 {
			n.Criteria[unchecked[c.Text]-1], unchecked[c.Text] = c, 0
		} else if c.Text != "" {
			n.Criteria = append(n.Criteria, c)
		}
	}
	for _, claim := range from.ImplementationScope.Claims {
		if p := a.patterns(strings.TrimSuffix(claim.Path+":"+claim.Symbol, ":")); claim.Relation == "share" {
			n.Shares = append(n.Shares, p...)
		} else {
			n.Scope = append(n.Scope, p...)
		}
	}
	for range from.Todos {
		a.report.add(lost+"a node's todos", quote(from.Title))
	}
	for range from.Attachments {
		a.report.add(lost+"a node's attachments", quote(from.Title))
	}
	return n
}

func trimmed(texts []string) (kept []string) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" {
			kept = append(kept, text)
		}
	}
	return kept
}

// patterns reads paths and globs, which in ArchiCode all start at the root.
func (a *archiReader) patterns(globs ...string) (patterns []plan.Pattern) {
	for _, glob := range trimmed(globs) {
		if glob = strings.ReplaceAll(glob, `\`, "/"); !strings.Contains(strings.TrimSuffix(glob, "/"), "/") && strings.ContainsAny(glob, "*?") {
			glob = "/" + glob
		}
		if p := plan.Pattern(""); p.UnmarshalText([]byte(glob)) == nil {
			patterns = append(patterns, p)
		} else {
			a.report.add(lost+"a path that the plan cannot hold", quote(glob))
		}
	}
	return patterns
}

func (a *archiReader) edge(from *bundle.Node, to plan.Ref, e archiEdge) {
	edge := plan.Edge{To: to, Label: short(e.Label), Kind: plan.Concept, Confidence: min(max(e.Evidence.Confidence, 0), 1)}
	for _, at := range e.Evidence.Locations {
		edge.Evidence = append(edge.Evidence, a.patterns(strings.TrimSuffix(fmt.Sprint(at.Path, ":", at.Line), ":0"))...)
	}
	i := slices.IndexFunc(from.Edges, func(other bundle.Edge) bool { return other.To == to })
	if i < 0 {
		from.Edges = append(from.Edges, bundle.Edge{Edge: edge, Declared: true})
		return
	}
	if first := &from.Edges[i]; !strings.Contains(first.Label, edge.Label) {
		first.Label = short(strings.TrimPrefix(first.Label+"; "+edge.Label, "; "))
	}
	from.Edges[i].Evidence = append(from.Edges[i].Evidence, edge.Evidence...)
	a.report.add(joinedEdges, from.ID+" -> "+string(to))
}
