package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"corbel/engine/automation"
	"corbel/engine/drive"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// allAutomations is the target of inspect that lists them.
const allAutomations = automation.Prefix + automation.Every

type automationAnswer struct {
	Name  string           `json:"name"`
	State automation.State `json:"state"`
	// Why explains a pause.
	Why string `json:"why,omitempty"`
	// When is Schedule in words, and Terms says who does the Work, where, and within which limits.
	When     string              `json:"when"`
	Schedule automation.Schedule `json:"schedule"`
	Work     string              `json:"work"`
	Terms    string              `json:"terms"`
	Next     []time.Time         `json:"next"`
	// Origin is the checkout that its runs start from, unless it is this one.
	Origin  string         `json:"origin,omitempty"`
	Firings []firingAnswer `json:"firings"`

	// unkept is set where no daemon keeps its time.
	unkept bool
}

type firingAnswer struct {
	automation.Firing
	// Standing is that of its run now.
	Standing string `json:"standing,omitempty"`
}

type automationList struct {
	Automations []*automationAnswer `json:"automations"`
}

// inspectAutomation returns nil for a target that names no automation.
func (c *call) inspectAutomation(ctx context.Context, target string, _ int) (a answer, err error) {
	if !strings.HasPrefix(strings.TrimSpace(target), automation.Prefix) {
		return nil, nil
	} else if automation.Name(target) == automation.Every {
		all, err := c.automations(ctx)
		return &automationList{all}, outOfReach(err, "inspect")
	}
	err = c.desk().View(ctx, func(tx *store.Tx) error {
		one, err := automation.Get(tx, target)
		if err == nil {
			a = c.describeAutomation(tx, one, true)
		}
		return err
	})
	return a, outOfReach(err, "inspect")
}

func (c *call) automations(ctx context.Context) ([]*automationAnswer, error) {
	described := []*automationAnswer{}
	err := c.desk().View(ctx, func(tx *store.Tx) error {
		all, err := automation.All(tx)
		for _, one := range all {
			described = append(described, c.describeAutomation(tx, one, false))
		}
		return err
	})
	return described, err
}

func (c *call) describeAutomation(tx *store.Tx, one *automation.Automation, inFull bool) *automationAnswer {
	a := &automationAnswer{
		Name: one.Name, State: one.State(), When: one.Schedule.String(), Schedule: one.Schedule, Firings: []firingAnswer{},
		Work: c.screen(one.Order.Item().Why), Terms: one.Order.Terms(), Next: nonNil(one.Next(5)),
	}
	if a.State == automation.Paused {
		a.Why = one.Paused
	}
	if one.Checkout.Root != c.Repo.Root {
		a.Origin = one.Checkout.Root
	}
	for _, f := range one.Firings {
		shown := firingAnswer{Firing: f}
		if j, err := drive.Get(tx, c.Repo, f.Run); err == nil { // a firing may have no run
			shown.Standing = j.Standing()
		}
		if a.Firings = append(a.Firings, shown); !inFull {
			break
		}
	}
	if !inFull {
		a.Work, a.Next = oneLine(a.Work), lists.First(a.Next, 1)
	}
	a.unkept = a.State == automation.Active && c.request.Host.DaemonPID == 0
	return a
}

const unkeptNote = "Note: only the daemon fires automations, and none answered; `corbel daemon start` starts it."

// standing says its state, with its next time.
func (a *automationAnswer) standing() string {
	switch a.State {
	case automation.Active:
		return "next on " + a.Schedule.Local(a.Next[0])
	case automation.Paused:
		return "paused, as " + a.Why
	}
	return string(a.State)
}

func (a *automationAnswer) firing(f firingAnswer) string {
	return strings.TrimSuffix(fmt.Sprintf("%s %s; %s", a.Schedule.Local(f.At), f.Firing, f.Standing), "; ")
}

func (a *automationAnswer) writeHead(p *page) {
	p.heading("%s%s: %s", automation.Prefix, a.Name, a.standing())
	p.quote(a.Work)
	p.line("When: %s", a.When)
	p.line("With: %s", a.Terms)
	if a.Origin != "" {
		p.line("From the checkout %s", a.Origin)
	}
}

func (a *automationAnswer) write(p *page) {
	a.writeHead(p)
	writeSection(p, "After that:", a.Next[min(1, len(a.Next)):], func(p *page, at time.Time) { p.line("  %s", a.Schedule.Local(at)) })
	writeSection(p, "Latest firings:", a.Firings, func(p *page, f firingAnswer) { p.line("  %s", a.firing(f)) })
	if a.unkept {
		p.heading(unkeptNote)
	}
}

func (l *automationList) write(p *page) {
	if len(l.Automations) == 0 {
		p.line("There are no automations. A person makes one with `corbel automation add`, and an agent with propose.")
	}
	unkept := false
	for _, a := range l.Automations {
		a.writeHead(p)
		for _, f := range a.Firings {
			p.line("Last: %s", a.firing(f))
		}
		unkept = unkept || a.unkept
	}
	if unkept {
		p.heading(unkeptNote)
	}
}

// automationStatus has those that may still fire, or whose last time came to nothing.
type automationStatus struct{ lists.Part[*automationAnswer] }

// automationStatus leaves it to recordsStatus to say that the records cannot be read.
func (c *call) automationStatus(ctx context.Context, limit int) (s automationStatus) {
	all, _ := c.automations(ctx)
	for _, a := range all {
		if a.State == automation.Ended && !a.failed() {
			continue
		} else if s.Total++; s.Total <= limit {
			s.Items = append(s.Items, a)
		}
	}
	return s
}

func (a *automationAnswer) failed() bool {
	return len(a.Firings) > 0 && a.Firings[0].Outcome == automation.Failed
}

func (s automationStatus) write(p *page) {
	writeCounted(p, "Automations", s.Part, "inspect "+allAutomations+" for all", func(p *page, a *automationAnswer) {
		if p.line("%s%s: %s", automation.Prefix, a.Name, a.standing()); a.failed() {
			p.line("  %s", a.firing(a.Firings[0]))
		}
	})
}
