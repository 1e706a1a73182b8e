package chunk

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// Nodes returns the chunks of the structure's nodes, and then of those of the lenses.
func Nodes(s *index.Snapshot) []Chunk {
	var l list
	add := func(id, name, about string, record *plan.Node, facts ...string) {
		c, parts := Chunk{ID: "node:" + id, Kind: Node, Title: name, Node: id}, []string{name, about}
		if record != nil {
			if c.Path = record.Path; record.Text != "" {
				parts[1] = record.Text
			}
			for _, criterion := range record.Criteria {
				facts = append(facts, "Must hold: "+criterion.Text)
			}
			for _, e := range record.Edges {
				facts = append(facts, strings.TrimSpace("Edge: "+e.Label)+" node:"+string(e.To))
			}
			if tags := slices.Concat(record.Tags, record.Stack); len(tags) > 0 {
				facts = append(facts, "Tags: "+strings.Join(tags, ", "))
			}
		}
		l.addScreened(s, c, append(parts, strings.Join(facts, "\n"))...)
	}
	for _, n := range graph.Of(s).Nodes() {
		var trail, parts []string
		for _, above := range n.Trail() {
			trail = append(trail, above.Name)
		}
		for _, child := range n.Children {
			parts = append(parts, child.Name)
		}
		facts := []string{"In the structure: " + strings.Join(trail, " > ")}
		if parts != nil {
			facts = append(facts, "Parts: "+strings.Join(parts, ", "))
		}
		add(n.ID, n.Name, n.Purpose(s).Text, n.Record, facts...)
	}
	for _, flow := range lens.IDs(s) {
		for _, n := range lens.Get(s, flow).Nodes {
			add(n.ID, n.Name, n.About, n.Record, strings.TrimSpace("In the flow "+n.Flow.Name+": "+n.Kind))
		}
	}
	return l.chunks
}

// Rules returns the chunks of the rules that are in force.
func Rules(s *index.Snapshot) []Chunk {
	var l list
	for _, r := range plan.Of(s).Rules.Sound {
		if !r.Active() || r.Withheld {
			continue
		}
		keys := plan.Keys(r)
		keys["kind"], _ = json.Marshal(r.EffectiveKind()) // a string always encodes
		var terms []string
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			terms = append(terms, key+": "+string(keys[key]))
		}
		l.addScreened(s, Chunk{ID: "rule:" + r.ID, Kind: Rule, Title: r.Name(), Path: r.Path}, r.Name(), r.Text, strings.Join(terms, "\n"))
	}
	return l.chunks
}

// addScreened adds a chunk whose text is some paragraphs, without those that the gate blocks.
func (l *list) addScreened(s *index.Snapshot, c Chunk, paragraphs ...string) {
	var kept []string
	for _, text := range paragraphs {
		if clean, _ := s.Gate.Screen(strings.TrimSpace(text)); clean != "" {
			kept = append(kept, clean)
		}
	}
	c.ID, c.Node, c.Path, c.Text = s.Gate.Redact(c.ID), s.Gate.Redact(c.Node), s.Gate.Redact(c.Path), strings.Join(kept, "\n\n")
	c.Title = phrase.Cut(s.Gate.Redact(c.Title), maxTitle)
	l.add(c)
}
