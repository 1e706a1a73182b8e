package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/index"
)

// topic is a heading for notices, of which an agent gets each once.
type topic struct {
	heading string
	notices []notice
	// shownBy names what shows those that do not fit.
	shownBy string
}

type notice struct{ key, text string }

const (
	maxNotices = 8
	maxOwed    = 5
)

// tell gives the agent what is owed to it and what is new to it, or keeps that until it can hear.
func (c handling) tell(ctx context.Context, s *index.Snapshot, topics []topic) error {
	var briefing string
	var texts, recall []string
	if !c.Unheard {
		m := c.remember(nil)
		if recall = m.Recall; m.Unbriefed {
			briefing = c.Briefing(ctx, s, c.Session)
		}
	}
	recalled := c.recalled(ctx, s, recall)
	c.remember(func(m *memo) {
		for _, t := range topics {
			var lines []string
			for _, n := range t.notices {
				if !slices.Contains(m.Told, n.key) {
					m.Told, lines = append(m.Told, n.key), append(lines, n.text)
				}
			}
			if lines != nil {
				m.Owed = append(m.Owed, s.Gate.Redact("corbel: "+t.heading+"\n"+listed(lines, maxNotices, t.shownBy)))
			}
		}
		if m.Owed = m.Owed[max(0, len(m.Owed)-maxOwed):]; c.Unheard || c.late() {
			return
		}
		if m.Unbriefed && briefing != "" {
			texts = []string{briefing}
		}
		texts, m.Owed, m.Unbriefed = append(texts, m.Owed...), nil, false
		before := len(m.Recall)
		if m.Recall = slices.DeleteFunc(m.Recall, func(id string) bool { return slices.Contains(recall, id) }); recalled != "" && len(m.Recall) < before {
			texts = append(texts, recalled)
		}
	})
	if texts == nil {
		return nil
	}
	return c.say(s, Answer{Context: strings.Join(texts, "\n\n")})
}

func (t topic) String() string {
	var lines []string
	for _, n := range t.notices {
		lines = append(lines, n.text)
	}
	return t.heading + "\n" + listed(lines, maxNotices, t.shownBy)
}

// listed gives up to limit lines, and says how many more there are and what shows them.
func listed(lines []string, limit int, shownBy string) string {
	if len(lines) <= limit {
		return strings.Join(lines, "\n")
	}
	return fmt.Sprintf("%s\nand %d more; see %s", strings.Join(lines[:limit], "\n"), len(lines)-limit, shownBy)
}
