package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"corbel/engine/approval"
	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Budget is how far a goal may go without a person.
type Budget struct {
	// Rounds counts the times that its agent wants to stop and is sent back.
	Rounds int `json:"rounds"`
	// Time counts only while the goal has the turn and waits for nobody.
	Time time.Duration `json:"time"`
}

// UsualBudget is for a goal that is given none, and MaxBudget is the most that one may be given at once.
var (
	UsualBudget = Budget{8, 2 * time.Hour}
	MaxBudget   = Budget{1000, 7 * 24 * time.Hour}
)

// maxIdle is how many rounds in a row a goal may stand still.
const maxIdle = 3

func (b Budget) String() string {
	return phrase.Count(b.Rounds, "round") + " and " + toMinute(b.Time)
}

func toMinute(d time.Duration) string { return phrase.Duration(d.Round(time.Minute)) }

// Goal makes a run go on by itself, until it is verified and reviewed or its budget is used up.
type Goal struct {
	Budget Budget `json:"budget"`
	Used   Budget `json:"used"`
	// Taken is set once a session has taken it up. Until then its run has no base.
	Taken bool `json:"taken,omitempty"`
	// Ticked is when Used.Time was last brought up to date. It is zero while the clock stands still.
	Ticked time.Time `json:"ticked,omitzero"`
	// Progress marks the code and the checkpoints at the latest round, and Idle counts the rounds since they changed.
	Progress string `json:"progress,omitempty"`
	Idle     int    `json:"idle,omitempty"`
	// Request is the latest that asked whether it goes on.
	Request string `json:"request,omitempty"`
}

func (g *Goal) String() string {
	return fmt.Sprintf("%d of %d rounds and %s of %s used", g.Used.Rounds, g.Budget.Rounds, toMinute(g.Used.Time), toMinute(g.Budget.Time))
}

func (g *Goal) untaken() bool { return g != nil && !g.Taken }

// OutOfTime reports whether there is a goal whose time is used up. Its run must then edit nothing.
func (g *Goal) OutOfTime() bool { return g != nil && g.Used.Time >= g.Budget.Time }

// SetGoal returns what makes a goal with the id by.Key, and says that in a line. No session has it until one resumes it. It writes nothing.
func (k Keeper) SetGoal(ctx context.Context, tx *store.Tx, s *index.Snapshot, by Caller, order Order, budget Budget) (string, approval.Effect, error) {
	w, err := begin(ctx, tx, s, timeline.Person, "")
	if err != nil {
		return "", approval.Effect{}, err
	} else if r := w.onTodo(order.Todo); r != nil {
		return Rebudget(ctx, tx, s, r.ID, &budget)
	}
	r, err := w.newRun(by.Key, order)
	if err != nil {
		return "", approval.Effect{}, err
	}
	if order.Todo != "" {
		d, e, err := k.findTodo(w, by, order)
		if err == nil {
			err = d.MayStart(e)
		}
		if err != nil {
			return "", approval.Effect{}, err
		}
		w.takeTodo(r, e.Record)
	}
	r.Goal, r.ReviewCode = &Goal{Budget: budget}, true
	w.runs = append(w.runs, r)
	w.tell(r, "set as a goal, of up to %s", budget)
	records, err := w.result()
	return fmt.Sprintf("set a goal, which an agent takes up when you tell it to, and then works on for up to %s: %s", budget, phrase.Flat(r.Task)), approval.Effect{Records: records}, err
}

// Rebudget returns what gives an unfinished run a fresh budget, or for nil makes a goal an ordinary run, and says that in a line.
// The id "" stands for the only goal.
func Rebudget(ctx context.Context, tx *store.Tx, s *index.Snapshot, id string, budget *Budget) (summary string, _ approval.Effect, _ error) {
	w, err := begin(ctx, tx, s, timeline.Person, "")
	if err != nil {
		return "", approval.Effect{}, err
	}
	if goals := lists.Keep(w.runs, func(r *Run) bool { return r.Goal != nil }); id == "" && len(goals) != 1 {
		return "", approval.Effect{}, fmt.Errorf("%d goals are unfinished here; `corbel status` lists them, to name one as run:ID", len(goals))
	} else if id == "" {
		id = goals[0].ID
	}
	r, err := w.unfinished(id, w.session)
	if err != nil {
		return "", approval.Effect{}, err
	}
	if r.Goal != nil && r.Request != "" && r.Request == r.Goal.Request {
		err = w.withdraw(r)
	}
	switch {
	case budget != nil:
		summary = fmt.Sprintf("let an agent keep working on run %s, for up to %s from now", r.ID, budget)
		r.Goal, r.ReviewCode = &Goal{Budget: *budget, Taken: !r.Goal.untaken()}, true
		w.tell(r, "set as a goal, of up to %s", budget)
	case r.Goal == nil:
		return "", approval.Effect{}, fmt.Errorf("run %s is no goal", r.ID)
	case r.Goal.untaken():
		summary = "cancel goal " + r.ID + ", which nobody has taken up"
		err = errors.Join(err, w.end(r, Cancelled, &Failure{Family: "user-action", Code: "cancelled"}))
	default:
		summary, r.Goal = "make goal "+r.ID+" an ordinary run, which its agent may leave or cancel", nil
		w.tell(r, "is no longer a goal")
	}
	records, unstored := w.result()
	return summary, approval.Effect{Records: records}, errors.Join(err, unstored)
}

// tick counts a goal's time since it was last changed, and asks a person once that is used up.
func (w *work) tick(r *Run) error {
	g, now := r.Goal, time.Now().UTC()
	if !g.Ticked.IsZero() {
		g.Used.Time += min(max(0, now.Sub(g.Ticked)), maxSilence)
	}
	if g.Ticked = (time.Time{}); r.Request != "" || r.Hold != "" || !r.Turn.Writing {
		return nil
	} else if g.OutOfTime() {
		return w.askGoal(r, "its time is used up")
	}
	if w.actor != timeline.Person && !w.resting { // after a decision, the agent may not go on for hours
		g.Ticked = now
	}
	return nil
}

// Pursue is for a session that wants to stop, and whose run is a goal. It says why the session must go on, or is "".
// free lets it stop whatever the goal lacks, as when it has asked a question.
func (k Keeper) Pursue(ctx context.Context, session string, free bool) (reason string, err error) {
	err = k.update(ctx, session, func(w *work) error {
		r := w.of(session)
		if r == nil || r.Goal == nil || r.Turn.Branch != w.branch {
			return nil
		}
		if err := errors.Join(w.wake(r), w.tick(r)); err != nil {
			return err
		}
		g, progress := r.Goal, mark([]any{evidence.Tree(w.s), r.Checkpoints, r.Plan, r.State})
		if w.resting = true; free || r.Hold != "" || r.Request != "" {
			return nil
		}
		if g.Idle++; progress != g.Progress {
			g.Progress, g.Idle = progress, 0
		}
		switch {
		case g.Used.Rounds >= g.Budget.Rounds:
			return w.askGoal(r, "its rounds are used up")
		case g.Idle >= maxIdle:
			return w.askGoal(r, fmt.Sprintf("it has not moved in %d rounds", maxIdle))
		}
		w.resting = false
		g.Used.Rounds++
		w.tell(r, "sent back, for round %d of %d", g.Used.Rounds, g.Budget.Rounds)
		reason = fmt.Sprintf("Run %s is a goal that the person has set, and it is not reached: %s. Go on. Next: %s. "+
			"`corbel inspect run:%[1]s` has its task and its plan. If it cannot be reached, call run with fail and say why, and the person decides.", r.ID, g, r.Next())
		return nil
	})
	return reason, err
}

func (w *work) askGoal(r *Run, why string) error {
	w.tell(r, "stopped, as %s", why)
	err := w.ask(r, goalBudget, "Goal "+r.ID, asked{}, approval.Item{Summary: fmt.Sprintf("let it go on for %s more, as %s; rejecting ends it, and keeps its edits", r.Goal.Budget, why), Why: r.lastNote()})
	r.Goal.Request = r.Request
	return err
}

func decideBudget(w *work, r *Run, d *decision) error {
	if r.Goal == nil {
		return nil
	} else if !d.accepted(0) {
		return w.end(r, Failed, &Failure{"user-action", "goal-not-reached", d.comment()})
	}
	r.Goal.Used, r.Goal.Idle = Budget{}, 0
	return nil
}

// askToEnd stands in for an agent's ending of a goal.
func (w *work) askToEnd(r *Run, state State, why Failure) error {
	w.tell(r, "asked to end as %s (%s/%s)", state, why.Family, why.Code)
	item := approval.Item{Summary: fmt.Sprintf("end it as %s (%s/%s), and keep its edits; rejecting sends its agent on", state, why.Family, why.Code), Why: why.Detail}
	err := w.ask(r, goalEnd, "Give up goal "+r.ID, asked{Each: []string{string(state), why.Family, why.Code}}, item)
	r.Goal.Request = r.Request
	return err
}

func decideEnd(w *work, r *Run, d *decision) error {
	if !d.accepted(0) {
		return nil
	}
	return w.end(r, State(d.Each[0]), &Failure{d.Each[1], d.Each[2], cmp.Or(d.Items[0].Why, d.comment())})
}
