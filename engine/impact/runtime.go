package impact

import (
	"strconv"

	"corbel/engine/index"
	"corbel/engine/target"
	"corbel/engine/wiring"
)

// runtimeLinks links the code that sends a request or a message to its handler. The
// relation names what is sent, as in "sends GET /users/:id to".
func runtimeLinks(g *Graph, batch []Symbol) (links []Link) {
	sought, files := map[Symbol]bool{}, map[index.ID]bool{}
	for _, s := range batch {
		sought[s], files[index.ID(s.File)] = true, true
	}
	for _, l := range wiring.Links(g.Snapshot, func(id index.ID) bool { return files[id] }) {
		from, handler, sent := g.at(l.From.Site), g.at(l.To.Site), l.Name
		if l.Kind == wiring.IPC {
			sent = strconv.Quote(sent)
		}
		// A handler written in place is a part of its symbol, and a change may be to another part.
		guess := l.From.Guess || !l.To.Found || l.To.Name == ""
		targets := []Symbol{handler}
		if handler.ID != 0 && g.Declaration(handler).Kind.IsType() {
			targets = g.WithMembers(handler)
		}
		for _, to := range targets {
			if sought[to] && to != from {
				links = append(links, Link{From: from, To: to, Relation: Relation("sends " + sent + " to"), Line: l.From.Line, Guess: guess})
			}
		}
	}
	return links
}

func (g *Graph) at(site wiring.Site) Symbol {
	return Symbol{File: int(site.File), ID: target.SymbolAt(g.Files[site.File].Facts, site.Line)}
}
