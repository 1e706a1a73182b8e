package tools

import (
	"cmp"
	"context"

	"corbel/engine/impact"
	"corbel/engine/target"
)

type pathAnswer struct {
	// From depends on To. They are the targets and the argument to, in whichever order holds.
	From string `json:"from"`
	To   string `json:"to"`
	// Path is empty if neither depends on the other.
	Path       []step     `json:"path"`
	BlindSpots blindSpots `json:"blind_spots"`
}

func (c *call) findPath(ctx context.Context, g *impact.Graph, from []impact.Symbol, fromName, to string) (*pathAnswer, error) {
	end, err := target.Find(c.Snapshot, to, c.request.Dir)
	if err != nil {
		return nil, err
	}
	a := &pathAnswer{From: fromName, To: end.Name(c.Snapshot), BlindSpots: c.blindSpots()}
	chain, err := g.Path(ctx, from, g.Seeds(end))
	if chain == nil && err == nil {
		if chain, err = g.Path(ctx, g.Seeds(end), from); chain != nil {
			a.From, a.To = a.To, a.From
		}
	}
	a.Path = c.steps(chain)
	return a, err
}

func (a *pathAnswer) write(p *page) {
	if len(a.Path) == 0 {
		p.line("No chain of calls, references or imports leads from %s to %s, or back.", a.From, a.To)
		a.BlindSpots.write(p)
		return
	}
	p.line("%s depends on %s in %s:", a.From, a.To, count(len(a.Path), "step"))
	for _, s := range a.Path {
		p.line("  %s %s %s%s", s.From, s.Relation, cmp.Or(s.To.Symbol, s.To.Path), guessMark(s.Guess))
	}
}
