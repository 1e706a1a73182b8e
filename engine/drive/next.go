package drive

import (
	"context"
	"fmt"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/guard"
	"corbel/engine/note"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Do is a kind of move.
type Do string

// The moves.
const (
	// Wait has the driver ask again.
	Wait   Do = "wait"
	Turn   Do = "turn"
	Verify Do = "verify"
	Exit   Do = "exit"
)

// Move is what a driver does next.
type Move struct {
	Do  Do   `json:"do"`
	Job *Job `json:"job"`
	// Prompt is a turn's. Told is the same without the task and its context, which may have a todo's words and any source.
	Prompt string `json:"prompt,omitempty"`
	Told   string `json:"told,omitempty"`
	// Left is what the move may take of the limits on time and cost.
	Left Limits `json:"left,omitzero"`
}

// Site does for a job what needs the checkouts and the faces. Its texts have passed the privacy gate.
type Site interface {
	// Place returns the job's worktree and its id, and makes it if there is none.
	Place(context.Context, *Job) (git.Repo, string, error)
	// Brief starts the job's run or, if that has Begun, resumes it. It returns the task with its context.
	Brief(context.Context, *Job, run.Caller) (string, error)
	// Decided says what has become of a request of the job's.
	Decided(context.Context, *Job, *approval.Request) (string, error)
}

// Next takes a driver's report, and returns its next move. It gives Wait only at a deadline, or when the job's Standing is new to the driver.
func (b Jobs) Next(ctx context.Context, site Site, id string, rep Report, until time.Time) (Move, error) {
	err := b.Record(ctx, id, rep)
	for c := (course{Jobs: b, site: site, rep: rep}); err == nil; {
		changed := b.Desk.Records.Changed()
		if c.j, err = b.Get(ctx, id); err != nil {
			break
		}
		var move Move
		switch move, err = c.step(ctx); {
		case err != nil, move.Do == "":
		case move.Do != Wait || c.j.Standing() != rep.Standing || !time.Now().Before(until):
			move.Job = c.j
			return move, nil
		case c.j.State == Suspended:
			err = pause(ctx, changed, time.Until(until))
		default:
			err = pause(ctx, changed, min(mostPause, time.Until(until)))
		}
	}
	return Move{}, err
}

// Disturbs reports whether a driver is to cut its move short.
func (j *Job) Disturbs(driver int) bool {
	return j.Stop || j.State != Running || j.Progress.Driver != driver || j.steered() && (j.Session != "" || j.Progress.Verify)
}

// course is the search for one job's next move.
type course struct {
	Jobs
	site Site
	rep  Report
	j    *Job
	// brief is set if the run has just been started or resumed.
	brief string
}

func (c *course) change(ctx context.Context, change func(edit)) (err error) {
	c.j, err = c.update(ctx, c.j.ID, func(e edit) error {
		change(e)
		return nil
	})
	return err
}

func (c *course) giveUp(ctx context.Context, state run.State, why run.Failure) (Move, error) {
	_, err := c.end(ctx, c.j, state, why)
	return Move{}, err
}

// step returns a move, or else the zero one once it has changed the job. While the job waits, it writes nothing.
func (c *course) step(ctx context.Context) (Move, error) {
	switch j := c.j; {
	case !j.Active() || j.Progress.Driver != c.rep.Driver:
		return Move{Do: Exit}, nil
	case j.Stop:
		return c.giveUp(ctx, run.Cancelled, cancelled)
	case j.Progress.Failed != nil:
		return c.giveUp(ctx, run.Failed, *j.Progress.Failed)
	case j.State == Suspended:
		return c.release(ctx)
	case j.State == Queued:
		return c.admit(ctx)
	case j.Dir == git.Repo{} && j.Order.Here:
		return Move{}, c.change(ctx, func(e edit) { e.Dir = e.Origin })
	case j.Dir == git.Repo{}:
		dir, tree, err := c.site.Place(ctx, j)
		if err != nil {
			return Move{}, err
		}
		return Move{}, c.change(ctx, func(e edit) { e.Dir, e.Tree = dir, tree })
	}
	k, err := c.Keeper(c.j.Dir)
	if err != nil {
		return Move{}, err
	}
	if !c.j.Begun {
		return Move{}, c.begin(ctx, k)
	}
	return c.goOn(ctx, k)
}

// admit lets a queued job run if there is room.
func (c *course) admit(ctx context.Context) (move Move, err error) {
	err = c.Desk.Exclusive(ctx, func(tx *store.Tx) error {
		jobs, err := Unfinished(tx, c.Desk.Repo)
		i := slices.IndexFunc(jobs, func(j *Job) bool { return j.ID == c.j.ID && j.State == Queued })
		if err != nil || i < 0 {
			return err
		}
		j, why := jobs[i], hindrance(jobs[i], jobs, max(1, c.rep.Most))
		switch why {
		case "":
			j.State = Running
		case j.Why:
			move.Do = Wait
			return nil
		}
		j.Why = why
		return tx.Put(j.records())
	})
	return move, err
}

func (c *course) begin(ctx context.Context, k run.Keeper) (err error) {
	if c.brief, err = c.site.Brief(ctx, c.j, c.j.caller()); err != nil {
		return err
	}
	s, err := k.Desk.Index.Snapshot(ctx)
	if err != nil {
		return err
	}
	return c.change(ctx, func(e edit) {
		e.Begun = true
		for _, t := range note.Questions(s) {
			e.Progress.Notes = append(e.Progress.Notes, t.ID)
		}
	})
}

// release queues a suspended job once nothing holds it up. It keeps its old place in the queue.
func (c *course) release(ctx context.Context) (Move, error) {
	k, err := c.Keeper(c.j.Dir)
	if err != nil {
		return Move{}, err
	}
	r, err := k.Get(ctx, c.j.ID)
	if err != nil {
		return Move{}, err
	}
	waiting, err := awaited(ctx, k, c.j.Requests...)
	if err != nil || !r.Finished() && (c.j.Question != "" || waiting != nil) {
		return Move{Do: Wait}, err
	}
	return Move{}, c.change(ctx, func(e edit) {
		if e.State == Suspended {
			e.State, e.Why = Queued, ""
		}
	})
}

// awaited returns those of some requests that still wait.
func awaited(ctx context.Context, k run.Keeper, requests ...string) (ids []string, err error) {
	waiting, err := k.Desk.Waiting(ctx)
	for _, r := range waiting {
		if slices.Contains(requests, r.ID) {
			ids = append(ids, r.ID)
		}
	}
	return ids, err
}

// goOn finds the move of a job that has its run and its place among those that are running.
func (c *course) goOn(ctx context.Context, k run.Keeper) (Move, error) {
	j := c.j
	r, err := k.Get(ctx, j.ID)
	switch {
	case err != nil:
		return Move{}, err
	case j.Progress.Reopen || r.State == run.Succeeded && j.steered():
		if _, err := k.Reopen(ctx, j.caller(), j.ID); err != nil {
			return Move{}, err
		}
		return Move{}, c.change(ctx, func(e edit) { e.Progress.Reopen = false })
	case r.Finished():
		return c.giveUp(ctx, r.State, run.Failure{})
	case r.Hold == run.Queued && j.Why != "":
		return Move{Do: Wait}, nil
	}
	if r, err = k.Join(ctx, j.caller(), j.ID); err != nil || r.Finished() {
		return Move{}, err
	}
	switch {
	case r.Hold == run.Paused: // its agent has changed the branch
		c.brief, err = c.site.Brief(ctx, j, j.caller())
		return Move{}, err
	case r.Why != j.Why:
		return Move{}, c.change(ctx, func(e edit) { e.Why = r.Why })
	case r.Hold == run.Queued:
		return Move{Do: Wait}, nil
	}
	// A verdict's request is made afresh by the next verdict.
	if stale := j.Progress.Verify && r.State == run.AwaitingCodeReview; r.Request != "" && !stale && !j.steered() && !slices.Contains(j.Requests, r.Request) {
		if waiting, err := awaited(ctx, k, r.Request); err != nil {
			return Move{}, err
		} else if waiting != nil {
			return Move{}, c.change(ctx, func(e edit) { e.Requests = append(e.Requests, r.Request) })
		}
	}
	if j.Requests != nil || j.Question != "" {
		return Move{}, c.settle(ctx, k, r)
	}
	verify := j.Progress.Verify && !j.steered() && !r.ReviewPlan
	if why := j.spent(verify); why != nil {
		return c.giveUp(ctx, run.Failed, *why)
	} else if verify {
		return c.hand(ctx, Move{Do: Verify})
	}
	return c.turn(ctx, k, r)
}

// settle suspends a job that waits for a person, or else puts their decisions in its News.
func (c *course) settle(ctx context.Context, k run.Keeper, r *run.Run) error {
	waiting, err := awaited(ctx, k, c.j.Requests...)
	if err != nil {
		return err
	}
	if !c.j.steered() && (waiting != nil || c.j.Question != "") {
		return c.change(ctx, func(e edit) {
			if e.steered() { // a word has come since the job was read
				return
			} else if e.State, e.Why = Suspended, "it has a question"; waiting != nil && e.Question == "" {
				e.Why = "request " + waiting[0] + " waits for a person"
			}
		})
	}
	var news []string
	planned := false
	for _, id := range c.j.Requests {
		request, err := k.Desk.Get(ctx, id)
		if err != nil {
			return err
		}
		text, err := c.site.Decided(ctx, c.j, request)
		if err != nil {
			return err
		}
		news, planned = append(news, text), planned || run.Behind(request) == ""
	}
	_, err = c.update(ctx, c.j.ID, func(e edit) error {
		// Findings that a person has let pass need only another verdict.
		e.Progress.Verify = r.State == run.Verifying && !planned
		e.Requests, e.Progress.Free, e.Progress.Briefed = nil, !e.Progress.Verify, e.Progress.Briefed && !planned
		for _, text := range news {
			e.tell(text)
		}
		return e.withdrawQuestion(e.tx, e.also)
	})
	return err
}

// spent says which limit keeps a job from its checks or else from a turn, or is nil.
func (j *Job) spent(verify bool) *run.Failure {
	limit := j.Order.Limits.OrUsual()
	switch {
	case j.Used.Time >= limit.Time:
		return &run.Failure{Family: "harness", Code: "time-limit", Detail: "it has used its " + phrase.Duration(limit.Time)}
	case verify:
	case limit.Cost > 0 && j.Used.Cost >= limit.Cost:
		return &run.Failure{Family: "harness", Code: "cost-limit", Detail: fmt.Sprintf("it has used $%.2f of its $%.2f", j.Used.Cost, limit.Cost)}
	case j.Used.Rounds >= limit.Rounds && !j.Progress.Free && !j.steered() && !j.Progress.Open:
		return &run.Failure{Family: "verification", Code: "round-limit", Detail: fmt.Sprintf("it was not verified in its %s", phrase.Count(limit.Rounds, "round"))}
	}
	return nil
}

func (c *course) turn(ctx context.Context, k run.Keeper, r *run.Run) (move Move, err error) {
	j := c.j
	outdated := r.State == run.NeedsReplan && r.Verdict != nil && r.Verdict.Action == guard.Repack
	if c.brief == "" && (!j.Progress.Briefed || outdated) {
		if c.brief, err = c.site.Brief(ctx, j, j.caller()); err != nil {
			return move, err
		}
	}
	if j.Progress.Hooks != "" {
		if _, err := k.Join(ctx, run.Caller{Session: j.Progress.Hooks}, j.ID); err != nil {
			return move, err
		}
	}
	if move, err = c.hand(ctx, Move{Do: Turn}); err == nil {
		move.Prompt, move.Told = c.j.prompt(c.brief, r.ReviewPlan)
	}
	return move, err
}

// hand notes that a move is under way. One whose answer the driver never got counts once.
func (c *course) hand(ctx context.Context, move Move) (Move, error) {
	err := c.change(ctx, func(e edit) {
		p := &e.Progress
		if move.Do == Turn && !p.Open {
			if e.Round++; !p.Free && !e.steered() {
				e.Used.Rounds++
			}
		}
		if p.Move, p.Open, p.Verify = p.Move+1, true, move.Do == Verify; move.Do == Turn {
			e.Sent, p.Free, p.Resumed, p.Since = len(e.Said), false, e.Session != "", time.Now().UTC()
		}
		limit := e.Order.Limits.OrUsual()
		move.Left = Limits{Time: limit.Time - e.Used.Time, Cost: max(0, limit.Cost-e.Used.Cost)}
	})
	return move, err
}
