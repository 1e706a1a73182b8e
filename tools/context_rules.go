package tools

import (
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/pack"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/rank"
	"corbel/engine/rule"
)

// ruleBrief is a rule in two lines.
type ruleBrief struct {
	ID       string `json:"id"`
	Standing string `json:"standing"`
	Title    string `json:"title"`
	Reason   string `json:"reason"`
	// Terms says what a policy checks.
	Terms string `json:"terms,omitempty"`
}

// packRules is a pack's share of the rules.
type packRules struct {
	lists.Part[ruleBrief]
	section *pack.Section
}

const (
	// maxTerms is the most bytes of a policy's keys in a brief.
	maxTerms = 300
	// maxPackRules is the most rules in a pack.
	maxPackRules = 20
)

// rulesFor adds the rules that bear on the nodes that were asked for, and on the pack's
// leading files. It returns nil if there are none.
func (c *call) rulesFor(p *pack.Pack, focus rank.Focus) *packRules {
	if len(plan.Of(c.Snapshot).Rules.Sound) == 0 {
		return nil
	}
	nodes := focus.Nodes()
	var files []index.ID
	for _, node := range p.Nodes {
		for _, name := range node.Owns {
			if id, ok := c.ID(name); ok {
				files = append(files, id)
			}
		}
	}
	rules := &packRules{Part: c.ruleBriefs(rule.For(c.Snapshot, files, nodes), maxPackRules)}
	if rules.Total == 0 {
		return nil
	}
	rules.section = p.AddSection(len(rules.Items), func(shown int) string { return fmt.Sprint(rules.Items[:shown]) })
	return rules
}

func (r *packRules) write(p *page) {
	if r != nil && !r.section.Repeated {
		writeRuleBriefs(p, lists.Part[ruleBrief]{Total: r.Total, Items: r.Items[:r.section.Shown]})
	}
}

func (c *call) ruleBriefs(rules []*plan.Rule, limit int) lists.Part[ruleBrief] {
	return lists.MapPart(rules, limit, func(r *plan.Rule) ruleBrief {
		terms := strings.TrimPrefix(strings.Join(termsOf(r), "; "), "check: ")
		return ruleBrief{r.ID, ruleStanding(r), c.screen(r.Title), c.reasonOf(r), phrase.Cut(terms, maxTerms)}
	})
}

func writeRuleBriefs(p *page, briefs lists.Part[ruleBrief]) {
	writePart(p, "Rules:", briefs, "raise budget, or inspect a node for its own", func(p *page, r ruleBrief) {
		p.line("%s", strings.TrimSuffix(fmt.Sprintf("rule:%s (%s): %s", r.ID, r.Standing, r.Terms), ": "))
		if words := slices.DeleteFunc([]string{strings.TrimSuffix(r.Title, "."), r.Reason}, func(s string) bool { return s == "" }); len(words) > 0 {
			p.line("  > %s", strings.Join(words, ". "))
		}
	})
}
