package tools

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/automation"
	"corbel/engine/drive"
	"corbel/engine/grant"
	"corbel/engine/memory"
	"corbel/engine/names"
	"corbel/engine/phrase"
	"corbel/engine/proposal"
	"corbel/engine/run"
	"corbel/engine/workspace"
)

// requestURI is followed by a request's id.
const requestURI = "corbel://request/"

// Desk returns the requests of a workspace, of every kind.
func Desk(w *workspace.Workspace) approval.Desk {
	kinds := map[string]approval.Kind{
		automation.KindName: automation.Kind,
		grant.KindName:      grant.Kind,
		proposal.KindName:   proposal.Kind,
		memory.RequestKind:  memory.Requests(w.Shelf),
	}
	maps.Copy(kinds, run.Kinds)
	maps.Copy(kinds, drive.Kinds)
	return approval.Desk{Repo: w.Repo, Records: w.Records, Index: w.Index, Kinds: kinds}
}

func (c *call) desk() approval.Desk { return Desk(c.workspace) }

// requestID takes an id in any form that an answer prints.
func requestID(name string) string { return names.ID("request", name) }

type requestAnswer struct {
	ID         string         `json:"id"`
	URI        string         `json:"uri"`
	Kind       string         `json:"kind"`
	Title      string         `json:"title"`
	State      approval.State `json:"state"`
	ReplacedBy string         `json:"replacedBy,omitempty"`
	Items      []requestItem  `json:"items"`
	Comment    string         `json:"comment,omitempty"`
	// Run is where the decision has left the run that asked.
	Run *runBrief `json:"run,omitempty"`

	// link is the request's page in the viewer, if there is one.
	link         string
	moot, inFull bool
	// brief leaves out what an agent has seen already.
	brief bool
}

type requestItem struct {
	approval.Item
	// Verdict is accepted, rejected or stale, once the request is decided.
	Verdict string `json:"verdict,omitempty"`
	Comment string `json:"comment,omitempty"`
	// Change is pending, implemented or obsolete, for an accepted item that asks for code.
	Change string `json:"change,omitempty"`

	// lacks is the number of a rejected item that this one needs.
	lacks int
}

func (c *call) describeRequest(ctx context.Context, r *approval.Request, inFull bool) (a *requestAnswer, err error) {
	a = &requestAnswer{ID: r.ID, URI: requestURI + r.ID, Kind: r.Kind, Title: c.screen(r.Title), State: r.State, ReplacedBy: r.ReplacedBy, moot: r.Moot(), inFull: inFull}
	a.link = c.viewLink(a)
	states := map[string]string{}
	if r.Decision != nil {
		a.Comment = c.screen(r.Decision.Comment)
		var changes []proposal.Change
		changes, err = proposal.Changes(ctx, c.desk(), c.Snapshot)
		for _, change := range changes {
			states[change.ID] = change.State
		}
	}
	for i, item := range r.Items {
		item.Summary, item.Stale = c.screen(item.Summary), c.screen(item.Stale)
		shown := requestItem{Item: item, Change: states[proposal.ChangeID(r.ID, i)]}
		if shown.Why, shown.Diff = c.screen(item.Why), ""; inFull {
			shown.Diff = c.screenDiff(item.Diff)
		}
		if r.Decision != nil {
			shown.Verdict, shown.Comment = "rejected", c.screen(r.Decision.Answers[i].Comment)
			if r.Decision.Answers[i].Accepted {
				shown.Verdict = "accepted"
			} else if item.Stale != "" {
				shown.Verdict = "stale"
			} else if at := slices.IndexFunc(item.Needs, func(n int) bool { return !r.Decision.Answers[n-1].Accepted }); at >= 0 {
				shown.lacks = item.Needs[at]
			}
		}
		a.Items = append(a.Items, shown)
	}
	return a, err
}

// screenDiff also withholds the diff of a file that is never-send by now.
func (c *call) screenDiff(diff string) string {
	if path := approval.NeverSent(c.Gate, diff); path != "" {
		return neverSent(path)
	}
	return c.screen(diff)
}

// maxListed is the most items that a summary of a waiting request lists.
const maxListed = 40

func (a *requestAnswer) write(p *page) {
	switch accepted := a.count("accepted"); {
	case a.State == approval.Replaced:
		p.line("Request %s was replaced by request %s.", a.ID, a.ReplacedBy)
	case a.State == approval.Withdrawn:
		p.line("Request %s was withdrawn, as its run has moved on.", a.ID)
	case a.State == approval.Decided:
		p.line("Request %s is decided: %d of %d accepted.", a.ID, accepted, len(a.Items))
	case a.moot && a.Kind != proposal.KindName:
		p.line("Request %s is stale: none of it can be accepted.", a.ID)
	case a.moot:
		p.line("Request %s is stale: none of it can be accepted. Propose again, and name it in replaces.", a.ID)
	default:
		p.line("Request %s waits for a person: %s.", a.ID, phrase.Count(len(a.Items), "item"))
	}
	if !a.brief {
		p.quote(a.Title)
	}
	if a.Comment != "" {
		p.line("The person's comment:")
		p.quote(a.Comment)
	}
	left := 0
	for i, item := range a.Items {
		switch plain := item.Stale == "" && item.Comment == "" && item.Verdict != "rejected"; {
		case plain && a.brief && a.State != approval.Decided:
		case plain && i >= maxListed && !a.inFull:
			left++
		default:
			item.write(p, i+1, a.inFull)
		}
	}
	p.cut(len(a.Items)-left, len(a.Items), "inspect request:"+a.ID+" for all")
	if a.State == approval.Waiting && !a.moot {
		ways := "run"
		if a.link != "" {
			ways = "open the link, or to run"
		}
		p.line("Ask the person to %s `corbel approve %s` in their own terminal; wait gives their decision. Link: %s", ways, a.ID, cmp.Or(a.link, a.URI))
	}
	if a.Run != nil {
		a.Run.Comment = "" // it is shown above
		p.line("")
		a.Run.write(p)
	}
}

func (a *requestAnswer) count(verdict string) (n int) {
	for _, item := range a.Items {
		if item.Verdict == verdict {
			n++
		}
	}
	return n
}

func (item requestItem) write(p *page, number int, inFull bool) {
	if item.Verdict == "" {
		p.line("%d. %s", number, Headline(item.Item))
	} else {
		p.line("%d. %s: %s", number, strings.TrimSuffix(item.Verdict+", "+item.Change, ", "), item.Summary)
		if item.Stale != "" {
			p.line("   %s", item.Stale)
		} else if item.lacks > 0 {
			p.line("   it needs %d", item.lacks)
		}
	}
	if p.quote(item.Comment); inFull && item.Why != "" {
		p.line("Why:")
		p.quote(item.Why)
	}
	if item.Diff != "" {
		p.line("Diff:")
		p.quote(item.Diff)
	}
}

// Headline is an item's summary with all that bears on deciding it.
func Headline(item approval.Item) string {
	line := item.Summary
	if item.Destructive != "" {
		line += " [DESTRUCTIVE: " + item.Destructive + "]"
	}
	if item.Stale != "" {
		line += " [STALE: " + item.Stale + "]"
	} else if item.Needs != nil {
		line += " [needs " + strings.ReplaceAll(strings.Trim(fmt.Sprint(item.Needs), "[]"), " ", ", ") + "]"
	}
	return line
}

// inspectRequest returns nil for a target that names no request.
func (c *call) inspectRequest(ctx context.Context, target string, _ int) (answer, error) {
	if !names.Is("request", target) {
		return nil, nil
	}
	r, err := c.desk().Get(ctx, requestID(target))
	if err != nil {
		return nil, outOfReach(err, "inspect")
	}
	return c.describeRequest(ctx, r, true)
}
