package diagram

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/store"
)

func randomLevel(random *rand.Rand) *Level {
	l := &Level{}
	shapes := strings.Fields("rounded rounded rounded rounded database diamond cloud actor")
	for i := range random.IntN(3) {
		l.Frames = append(l.Frames, &Frame{ID: fmt.Sprint("group", i), Name: "Group"})
	}
	for i := range len(l.Frames) + 1 + random.IntN(14) {
		c := &Card{ID: fmt.Sprint(i), Name: strings.Repeat("name ", 1+random.IntN(8)), Purpose: "Some", Place: Inside, Shape: shapes[random.IntN(len(shapes))], Locked: random.IntN(5) == 0}
		if i < len(l.Frames) || len(l.Frames) > 0 && random.IntN(3) == 0 {
			c.Group = l.Frames[i%len(l.Frames)].ID
		} else if random.IntN(5) == 0 {
			c.Place = []Place{Around, Outside}[random.IntN(2)]
		}
		l.Cards = append(l.Cards, c)
	}
	for range random.IntN(30) {
		from, to := l.Cards[random.IntN(len(l.Cards))].ID, l.Cards[random.IntN(len(l.Cards))].ID
		if from != to && l.Edge(from, to) == nil {
			l.Edges = append(l.Edges, &Edge{From: from, To: to, State: precedence[random.IntN(len(precedence))], Count: random.IntN(200), Label: strings.Repeat("verb", random.IntN(3))})
		}
	}
	sortEdges(l.Edges)
	return l
}

// along samples a spline.
func along(points []Point) (samples []Point) {
	for i := 0; i+3 < len(points); i += 3 {
		for t := 0.05; t < 1; t += 0.1 {
			var at Point
			for j, weight := range []float64{(1 - t) * (1 - t) * (1 - t), 3 * t * (1 - t) * (1 - t), 3 * t * t * (1 - t), t * t * t} {
				at.X, at.Y = at.X+weight*points[i+j].X, at.Y+weight*points[i+j].Y
			}
			samples = append(samples, at)
		}
	}
	return samples
}

func TestNothingOverlapsAndEdgesPassNoCard(t *testing.T) {
	routed := 0
	for seed := range uint64(60) {
		l := randomLevel(rand.New(rand.NewPCG(seed, 0)))
		l.Arrange(Wide, seed%4 == 0)
		boxes := map[string]Box{}
		for _, c := range l.Cards {
			boxes["card "+c.ID] = c.Box
			for _, f := range l.Frames {
				if f.W > 0 && f.overlaps(c.Box) != (c.Group == f.ID) {
					t.Errorf("seed %d: card %s is on the wrong side of %s", seed, c.ID, f.ID)
				}
			}
		}
		for _, f := range l.Frames {
			boxes[f.ID] = Box{f.X, f.Y, min(f.W, textWidth(f.Name, textSize)), frameTitle - 4}
		}
		for _, e := range l.Edges {
			if e.Caption == nil {
				if e.State == Violating && l.Card(e.From).Place == Inside && l.Card(e.To).Place == Inside && len(l.Frames) == 0 {
					t.Errorf("seed %d: the violation %s -> %s is hidden", seed, e.From, e.To)
				}
				continue
			}
			routed++
			boxes["edge "+e.From+" "+e.To] = e.Caption.Box
			for _, at := range along(e.Points) {
				for _, c := range l.Cards {
					if c.ID != e.From && c.ID != e.To && c.overlaps(Box{X: at.X, Y: at.Y}) {
						t.Fatalf("seed %d: the edge %s -> %s passes through %s", seed, e.From, e.To, c.ID)
					}
				}
			}
		}
		for name, a := range boxes {
			if !(a.X >= -1 && a.Y >= -1 && a.X+a.W <= l.Width+1 && a.Y+a.H <= l.Height+1) {
				t.Errorf("seed %d: %s lies outside, at %v", seed, name, a)
			}
			for other, b := range boxes {
				if name < other && a.overlaps(b) {
					t.Errorf("seed %d: %s overlaps %s", seed, name, other)
				}
			}
		}
	}
	if routed < 200 {
		t.Errorf("only %d edges were routed", routed)
	}
}

const shop = `-- go.mod --
module shop
-- web/web.go --
package web
import (_ "shop/pay"; _ "shop/mail"; _ "shop/store")
-- pay/pay.go --
package pay
import _ "shop/store"
-- mail/mail.go --
package mail
-- store/store.go --
package store
-- .corbel/nodes/web.md --
---
edges: [{to: pay, label: charges}]
---
-- .corbel/nodes/mail.md --
---
edges: [{to: store}, {to: pay, kind: concept, confidence: 0.5}]
---
-- .corbel/rules/no-sql.md --
---
check: forbidden-dependency
from: web/
to: store/
---
`

func describe(l *Level) string {
	var lines []string
	for _, c := range l.Cards {
		if c.Change != "" || c.Violations > 0 {
			lines = append(lines, fmt.Sprintf("%s %s %d", c.ID, c.Change, c.Violations))
		}
	}
	for _, e := range l.Edges {
		lines = append(lines, fmt.Sprintf("%s>%s %s %v", e.From, e.To, e.caption().Text, e.Evidence(1)))
	}
	return strings.Join(lines, "\n")
}

func TestAMoveIsNoRemoval(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, shop).Repo)
	after := s.With([]store.Write{{Path: ".corbel/nodes/mail.md", After: []byte("---\nparent: web\nscope: mail/\nedges: [{to: store}]\n---\n")}})
	for level, lines := range map[string][]string{"root": {"mail moved-out", "mail>store moved", "mail>pay removed"}, "web": {"mail moved-in", "mail>store moved"}} {
		l, err := Between(s, after, "", level)
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range lines {
			if !strings.Contains(describe(l), line) {
				t.Errorf("%q is not in\n%s", line, describe(l))
			}
		}
	}
}

func TestStatesAndChanges(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, shop).Repo)
	want := `web  1
web>store violating · 1 [web/web.go:2 imports store]
web>mail undeclared · 1 [web/web.go:2 imports mail]
web>pay ✓ charges · 1 [web/web.go:2 imports pay]
mail>store absent []
mail>pay inferred []
pay>store 1 [pay/pay.go:2 imports store]`
	if got := describe(Find(s, "root").Level(nil)); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	after := s.With([]store.Write{{Path: ".corbel/nodes/mail.md"}, {Path: ".corbel/nodes/gifts.md", After: []byte("---\nscope: gifts/\nedges: [{to: pay}]\n---\n")}})
	l, err := Between(s, after, "", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"mail changed 0", "gifts added 0", "gifts>pay added []", "mail>store removed []", "pay>store 1 "} {
		if !strings.Contains(describe(l), line) {
			t.Errorf("%q is not in\n%s", line, describe(l))
		}
	}
	if focus := FocusOn("gifts", "pay", s, after); focus == nil || *focus != (Focus{"structure", "root", "gifts", "pay"}) {
		t.Errorf("the new edge is at %v", focus)
	}
}
