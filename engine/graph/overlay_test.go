package graph

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// sketch gives each node with its own files and, in brackets, its children.
func sketch(s *index.Snapshot, n *Node) string {
	var parts []string
	for _, id := range slices.Concat(n.Files, n.Tests) {
		parts = append(parts, s.Files[id].Path)
	}
	for _, child := range n.Children {
		parts = append(parts, sketch(s, child))
	}
	return n.ID + "[" + strings.Join(parts, " ") + "]"
}

func TestOverlay(t *testing.T) {
	repo := gittest.New(t, "")
	for _, name := range strings.Fields("pay/card/a.py pay/card/b.py pay/bank/c.py mail/d.py mail/e.py tests/test_d.py") {
		repo.Write(name, "x = 1\n")
	}
	base := indextest.Snapshot(t, repo.Repo)
	const card, bank, mail = "pay.card[pay/card/a.py pay/card/b.py]", "pay.bank[pay/bank/c.py]", "mail[mail/d.py mail/e.py tests/test_d.py]"
	for _, c := range []struct{ name, nodes, want, remarks string }{
		{"a doc alone changes nothing", "mail: kind: service", "pay[" + card + " " + bank + "] " + mail, ""},
		{"a new node takes a folder's place", "money: scope: pay", "money[" + card + " " + bank + "] " + mail, ""},
		{"scopes nest", "money: scope: pay; cards: scope: pay/card", "money[cards[pay/card/a.py pay/card/b.py] " + bank + "] " + mail, ""},
		{"it gathers folders", "out: scope: [mail, pay/bank]", "out[" + mail + " " + bank + "] pay[" + card + "]", ""},
		{"it takes a file", "b: scope: pay/card/b.py", "pay[pay.card[pay/card/a.py b[pay/card/b.py]] " + bank + "] " + mail, ""},
		{"a planned node waits where its files will be", "cash: scope: pay/cash/", "pay[" + card + " " + bank + " cash[]] " + mail, ""},
		{"a derived node moves", "mail: parent: pay", "pay[" + mail + " " + card + " " + bank + "]", ""},
		{"a lens takes nothing", "f: {flow: features, scope: mail}", "pay[" + card + " " + bank + "] " + mail, ""},
		{"a narrow scope leaves a file unowned", "mail: scope: mail/d.py", "pay[" + card + " " + bank + "] " + mail, "mail/e.py"},
		{"two scopes name a file", "x: scope: mail; y: scope: mail", "pay[" + card + " " + bank + "] x[mail/d.py mail/e.py tests/test_d.py y[]]", "also in the scope of x"},
		{"parents form a cycle", "x: parent: y; y: parent: x", "pay[" + card + " " + bank + "] " + mail + " y[x[]]", "x lies under this node"},
		{"a parent is misspelt", "x: parent: mial", "pay[" + card + " " + bank + "] " + mail + " x[]", "the closest is mail"},
	} {
		var writes []store.Write
		for node := range strings.SplitSeq(c.nodes, "; ") {
			id, front, _ := strings.Cut(node, ": ")
			writes = append(writes, store.Write{Path: ".corbel/nodes/" + id + ".md", After: []byte("---\n" + front + "\n---\n")})
		}
		s := base.With(writes)
		m := Of(s)
		if got := sketch(s, m.Root); got != "root["+c.want+"]" {
			t.Errorf("%s:\n got %s\nwant root[%s]", c.name, got, c.want)
		}
		remarks := fmt.Sprint(m.Problems)
		for _, id := range m.Unowned {
			remarks += s.Files[id].Path
		}
		if !strings.Contains(remarks, c.remarks) || c.remarks == "" && remarks != "[]" {
			t.Errorf("%s: remarks %s", c.name, remarks)
		}
	}
}

func saving(t *testing.T, s *index.Snapshot, records []*plan.Node) *index.Snapshot {
	var writes []store.Write
	for _, record := range records {
		w, err := plan.Save(s, record)
		check(t, err)
		writes = append(writes, w)
	}
	return s.With(writes)
}

func seeded(t *testing.T, seed uint64) (*project, *index.Snapshot) {
	p := newProject(seed, 150)
	return p, indextest.Snapshot(t, p.save(t).Repo)
}

func TestSavingNodesLeavesTheMapAsItIs(t *testing.T) {
	for seed := range uint64(8) {
		p, s := seeded(t, seed)
		want := sketch(s, Of(s).Root)
		for _, share := range []int{8, 3, 1} {
			nodes := slices.DeleteFunc(slices.Clone(Of(s).Nodes()), func(n *Node) bool { return n.Record != nil || p.IntN(share) > 0 })
			s = saving(t, s, Declare(s, nodes...))
			m := Of(s)
			if diff := cmp.Diff(strings.Fields(want), strings.Fields(sketch(s, m.Root))); diff != "" || m.Problems != nil || m.Unowned != nil {
				t.Fatalf("seed %d: problems %v, unowned %v (-want +got):\n%s", seed, m.Problems, m.Unowned, diff)
			}
		}
	}
}

func TestAnyPlanGivesATreeWithOneOwnerAFile(t *testing.T) {
	p, base := seeded(t, 1)
	ids := []string{"a", "b", "c", "d"}
	for _, n := range Of(base).Nodes()[:8] {
		ids = append(ids, n.ID)
	}
	for seed := range uint64(200) {
		p.Rand = rand.New(rand.NewPCG(seed, 1))
		var records []*plan.Node
		for _, i := range p.Perm(len(ids))[:6] {
			record := &plan.Node{Header: plan.Header{ID: ids[i]}, Parent: plan.Ref(p.pick([]string{"", ids[p.IntN(len(ids))]}))}
			for range p.IntN(3) {
				record.Scope = append(record.Scope, plan.Pattern(p.pick([]string{p.pick(p.dirs), p.pick(p.code), p.pick(p.dirs) + "/*", "**"})))
			}
			records = append(records, record)
		}
		s := saving(t, base, records)
		m := Of(s)
		if files, tests := m.Root.Covered(); len(files)+len(tests) != len(s.Files) {
			t.Fatalf("seed %d: the root covers %d of %d files", seed, len(files)+len(tests), len(s.Files))
		}
		for _, record := range records {
			if n := m.Node(record.ID); n == nil || !m.Root.Covers(n) || n.Record == nil {
				t.Fatalf("seed %d: %s is %+v", seed, record.ID, n)
			}
		}
		if m.Edges(m.Root); sketch(s, m.Root) != sketch(s, layOver(s, plan.Of(s)).Root) {
			t.Fatalf("seed %d: two maps of one plan differ", seed)
		}
	}
}
