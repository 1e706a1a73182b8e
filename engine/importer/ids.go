package importer

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"corbel/engine/bundle"
	"corbel/engine/plan"
)

// settleIDs renames what cannot keep its id here, wherever the bundle names it. A node keeps an id
// that its own flow has, as it is that node. The same bundle gets the same ids when it comes again.
func settleIDs(here *checkout, b *bundle.Bundle, r *report) {
	flows, nodes, rules := renames{}, renames{}, renames{}
	used := namer{}
	for i := range b.Flows {
		f := &b.Flows[i]
		f.ID = flows.give(f.ID, used.unique(valid(f.ID, "flow"), nil), r)
	}
	used = namer{}
	var clashing []*bundle.Node
	for i := range b.Nodes {
		n := &b.Nodes[i]
		n.Flow = cmp.Or(flows.of(n.Flow), plan.Ref(here.flowOf(string(n.Parent))), plan.Structure)
		if taken := here.flowOf(n.ID); taken == string(n.Flow) || taken == "" && plan.CheckID(n.ID) == nil {
			used[n.ID] = 1
		} else {
			clashing = append(clashing, n)
		}
	}
	for _, n := range clashing {
		id := valid(n.ID, "node")
		if id == n.ID {
			id = cmp.Or(slug(string(n.Flow)), "flow") + "-" + cmp.Or(slug(id), "node")
		}
		n.ID = nodes.give(n.ID, used.unique(id, func(id string) bool { return cmp.Or(here.flowOf(id), string(n.Flow)) != string(n.Flow) }), r)
	}
	for i := range b.Nodes {
		n := &b.Nodes[i]
		n.Parent = nodes.of(n.Parent)
		for j := range n.Edges {
			n.Edges[j].To = nodes.of(n.Edges[j].To)
		}
	}
	used = namer{}
	for i := range b.Rules {
		b.Rules[i].ID = rules.give(b.Rules[i].ID, used.unique(valid(b.Rules[i].ID, "rule"), nil), r)
	}
	for i := range b.Rules {
		rule := &b.Rules[i]
		rule.Flow, rule.SupersededBy = flows.of(rule.Flow), rules.of(rule.SupersededBy)
		nodes.inRule(&rule.Rule)
	}
}

// valid returns an id as it is, or else one that a new record may have.
func valid(id, otherwise string) string {
	if id = strings.ToLower(id); plan.CheckID(id) == nil && len(id) < 2*maxSlug+10 {
		return id
	}
	return cmp.Or(slug(id), otherwise)
}

// renames has the new id for each old one that changed.
type renames map[plan.Ref]plan.Ref

func (all renames) give(old, id string, r *report) string {
	if old = strings.ToLower(old); old != id {
		all[plan.Ref(old)] = plan.Ref(id)
		r.add("Given another id, as its own is taken or not allowed", quote(old)+" as "+id)
	}
	return id
}

func (all renames) of(id plan.Ref) plan.Ref {
	if id == "" {
		return ""
	}
	return cmp.Or(all[id], id)
}

func (all renames) inRule(r *plan.Rule) {
	for i, id := range r.Nodes {
		r.Nodes[i] = all.of(id)
	}
	lists := [][]plan.Pattern{r.From, r.Except, r.To, r.Allow}
	for _, layer := range r.Layers {
		lists = append(lists, layer.Paths)
	}
	for _, list := range lists {
		for i, p := range list {
			if id, ok := strings.CutPrefix(strings.ToLower(string(p)), "node:"); ok && all[plan.Ref(id)] != "" {
				list[i] = plan.Pattern("node:" + all[plan.Ref(id)])
			}
		}
	}
}

// maxSlug leaves room in an id for a flow's slug and a number.
const maxSlug = 48

// slug makes a part of an id from a name. It is empty for a name without Latin letters or digits.
func slug(name string) string {
	words := strings.FieldsFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(name[:min(len(name), 8*maxSlug)])), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := strings.Join(words, "-")
	return strings.TrimSuffix(joined[:min(len(joined), maxSlug)], "-")
}

// namer hands out ids, each once.
type namer map[string]int

// unique returns id, or else id with the lowest number that is neither handed out nor taken.
func (used namer) unique(id string, taken func(string) bool) string {
	for name := id; ; name = fmt.Sprintf("%s-%d", id, used[id]) {
		if used[name] == 0 && plan.CheckID(name) == nil && (taken == nil || !taken(name)) {
			used[name] = 1
			return name
		}
		used[id] = max(used[id], 1) + 1
	}
}
