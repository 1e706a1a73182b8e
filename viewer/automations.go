package viewer

import (
	"time"

	"corbel/engine/automation"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// comingTimes is how many of an automation's next times are shown.
const comingTimes = 3

type automationEntry struct {
	Name  string           `json:"name"`
	State automation.State `json:"state"`
	// Why says why it is paused.
	Why      string `json:"why,omitempty"`
	Schedule string `json:"schedule"`
	Work     string `json:"work"`
	Terms    string `json:"terms"`
	// Origin is the checkout where its runs are ordered, if that is another.
	Origin   string    `json:"origin,omitempty"`
	Approved time.Time `json:"approved"`
	// Next has its coming times, on the clock of its own zone.
	Next    []string `json:"next"`
	Firings []firing `json:"firings"`
}

type firing struct {
	automation.Firing
	Local string    `json:"local"`
	Job   *jobEntry `json:"job,omitempty"`
}

func (c *call) automations() (any, error) {
	var all []*automation.Automation
	err := c.desk().View(c.ctx, func(tx *store.Tx) (err error) {
		all, err = automation.All(tx)
		return err
	})
	return lists.Map(all, c.automationEntry), err
}

func (c *call) automationEntry(a *automation.Automation) automationEntry {
	out := automationEntry{
		Name: a.Name, State: a.State(), Schedule: a.Schedule.String(), Work: c.withTodoTitles(a.Order.Item().Why), Terms: a.Order.Terms(),
		Approved: a.Approved, Next: lists.Map(a.Next(comingTimes), a.Schedule.Local),
	}
	if out.State == automation.Paused {
		out.Why = a.Paused
	}
	if a.Checkout.Root != c.Repo.Root {
		out.Origin = a.Checkout.Root
	}
	out.Firings = lists.Map(a.Firings, func(f automation.Firing) firing {
		shown := firing{Firing: f, Local: a.Schedule.Local(f.At)}
		if j, err := c.jobs().Get(c.ctx, f.Run); err == nil { // a firing may have no run
			shown.Job = new(c.jobEntry(j))
		}
		return shown
	})
	return out
}
