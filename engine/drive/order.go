package drive

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"corbel/engine/phrase"
	"corbel/engine/plan"
)

// MaxText is the most bytes in a task, or in what a person says to a run.
const MaxText = 20_000

// Limits bound a job. A zero Rounds or Time stands for the usual one, and a zero Cost for none.
type Limits struct {
	// Rounds counts the executor's turns, apart from those that follow a person's word.
	Rounds int `json:"rounds,omitempty"`
	// Time passes while the executor or a check runs.
	Time time.Duration `json:"time,omitempty"`
	// Cost is in US dollars, as the executor reports it.
	Cost float64 `json:"cost,omitempty"`
}

// Usual has the limits of an order that names none, and Most the highest that one may name.
var (
	Usual = Limits{Rounds: 5, Time: time.Hour}
	Most  = Limits{Rounds: 100, Time: 168 * time.Hour, Cost: 10_000}
)

// OrUsual fills in the limits that were left out.
func (l Limits) OrUsual() Limits {
	return Limits{cmp.Or(l.Rounds, Usual.Rounds), cmp.Or(l.Time, Usual.Time), l.Cost}
}

// Check says which limit is out of range.
func (l Limits) Check() error {
	switch {
	case l.Rounds < 0 || l.Rounds > Most.Rounds:
		return fmt.Errorf("rounds must be a whole number from 1 to %d", Most.Rounds)
	case l.Time != 0 && l.Time < time.Second || l.Time > Most.Time:
		return fmt.Errorf("time must be from 1s to %s, such as 45m or 1h30m", phrase.Duration(Most.Time))
	case !(l.Cost >= 0 && l.Cost <= Most.Cost): // so NaN fails too
		return fmt.Errorf("cost must be in US dollars, up to %.0f", Most.Cost)
	}
	return nil
}

func (l Limits) String() string {
	l = l.OrUsual()
	if l.Cost == 0 {
		return phrase.Count(l.Rounds, "round") + " and " + phrase.Duration(l.Time)
	}
	return fmt.Sprintf("%s, %s and $%.2f", phrase.Count(l.Rounds, "round"), phrase.Duration(l.Time), l.Cost)
}

// Order is the work that a job does, and how. Its Task has been redacted by whoever made it.
type Order struct {
	Task string `json:"task,omitempty"`
	// Todo is an id. It takes the place of Task.
	Todo string `json:"todo,omitempty"`
	// Nodes has ids.
	Nodes []string       `json:"nodes,omitempty"`
	Paths []plan.Pattern `json:"paths,omitempty"`
	// Pending adds the nodes of all the changes that are pending when the work begins.
	Pending bool `json:"pending,omitempty"`
	// Plan, ReviewPlan and ReviewCode are those of an ordinary run.
	Plan       string `json:"plan,omitempty"`
	ReviewPlan bool   `json:"reviewPlan,omitempty"`
	ReviewCode bool   `json:"reviewCode,omitempty"`

	// Executor may be left to the Profile.
	Executor string `json:"executor,omitempty"`
	Profile  string `json:"profile,omitempty"`
	Limits   Limits `json:"limits,omitzero"`
	// Here has it work in the checkout where it was ordered, and not in a worktree of its own.
	Here bool `json:"here,omitempty"`
	// Continue is the id of a run to go on with, which is then told the Task, if there is one.
	Continue string `json:"continue,omitempty"`
}

// Check says why an order cannot be carried out in any repository.
func (o Order) Check() error {
	subject := o.Todo != "" || len(o.Nodes) > 0 || o.Pending
	switch size := max(len(o.Task), len(o.Plan)); {
	case size > MaxText:
		return fmt.Errorf("a text has %d bytes and the limit is %d; keep the rest in a file, and name that", size, MaxText)
	case o.Continue != "" && (subject || len(o.Paths) > 0):
		return errors.New("a run that is continued keeps its todo, nodes and paths, so give none")
	case o.Continue == "" && !subject && strings.TrimSpace(o.Task) == "":
		return errors.New("task is empty; say what is to be done, or name a todo, nodes or the pending changes")
	case o.Todo != "" && o.Task != "":
		return errors.New("give a task or a todo, not both")
	}
	return o.Limits.Check()
}

// Work names what the order is about, with none of a todo's words.
func (o Order) Work() string {
	switch {
	case o.Continue != "":
		return strings.TrimSuffix("go on with run "+o.Continue+": "+o.Task, ": ")
	case o.Todo != "":
		return "todo:" + o.Todo
	case o.Task != "":
		return o.Task
	case o.Pending:
		return "implement the pending changes"
	}
	return "build " + strings.Join(o.Nodes, ", ")
}

// Terms says who works where, and within which limits.
func (o Order) Terms() string {
	who, where := cmp.Or(o.Executor, "the profile's executor"), " in a worktree of its own"
	if o.Profile != "" {
		who += " (profile " + o.Profile + ")"
	}
	if o.Continue != "" {
		where = " where the run is"
	} else if o.Here {
		where = " in this checkout"
	}
	return who + where + ", for at most " + o.Limits.String()
}
