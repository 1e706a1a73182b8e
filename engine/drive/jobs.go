package drive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Jobs is a repository's jobs, as reached from one checkout. The caller answers for it that only a person steers, retries or dequeues.
type Jobs struct {
	Desk approval.Desk
	// Keeper returns the runs of any of the repository's checkouts.
	Keeper func(git.Repo) (run.Keeper, error)
}

// Get returns a job as it stands.
func (b Jobs) Get(ctx context.Context, id string) (j *Job, err error) {
	err = b.Desk.View(ctx, func(tx *store.Tx) (err error) {
		j, err = Get(tx, b.Desk.Repo, id)
		return err
	})
	return j, err
}

// All lists the unfinished jobs, and then up to limit others, the latest first.
func (b Jobs) All(ctx context.Context, limit int) (jobs []*Job, err error) {
	err = b.Desk.View(ctx, func(tx *store.Tx) (err error) {
		if jobs, err = open(tx, b.Desk.Repo); err != nil {
			return err
		}
		closed, err := store.Scan[*Job](tx, closedPrefix)
		closed = append(closed, lists.Keep(jobs, (*Job).finished)...)
		slices.SortFunc(closed, func(a, b *Job) int { return b.Ended.Compare(a.Ended) })
		jobs = append(slices.DeleteFunc(jobs, (*Job).finished), lists.First(closed, limit)...)
		return err
	})
	return jobs, err
}

// edit is a change to one job, with any other records that go with it.
type edit struct {
	*Job
	tx   *store.Tx
	also map[string]any
}

func (b Jobs) update(ctx context.Context, id string, change func(edit) error) (j *Job, err error) {
	err = b.Desk.Exclusive(ctx, func(tx *store.Tx) (err error) {
		if j, err = Get(tx, b.Desk.Repo, id); err != nil {
			return err
		}
		e := edit{j, tx, map[string]any{}}
		if err := change(e); err != nil {
			return err
		}
		maps.Copy(e.also, j.records())
		return tx.Put(e.also)
	})
	return j, err
}

// Await returns a job once it meets a condition, or as it stands at a deadline.
func (b Jobs) Await(ctx context.Context, id string, until time.Time, met func(*Job) bool) (*Job, error) {
	for {
		changed := b.Desk.Records.Changed()
		j, err := b.Get(ctx, id)
		if err != nil || met(j) || !time.Now().Before(until) {
			return j, err
		}
		if err := pause(ctx, changed, min(mostPause, time.Until(until))); err != nil {
			return nil, err
		}
	}
}

// A waiting job is looked at no more often than leastPause. A driver dies without a word, so one that depends on another is looked at after mostPause.
const leastPause, mostPause = 250 * time.Millisecond, 2 * time.Second

// pause waits for a change to the records, for at most some time.
func pause(ctx context.Context, changed <-chan struct{}, most time.Duration) error {
	least := time.After(min(leastPause, most))
	select {
	case <-changed:
	case <-time.After(most):
	case <-ctx.Done():
	}
	select {
	case <-least:
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// Steer tells a job's agent something. That answers its question, ends its wait, and cuts a turn short that can be resumed.
func (b Jobs) Steer(ctx context.Context, id, text string) (*Job, error) {
	if text = strings.TrimSpace(text); text == "" || len(text) > MaxText {
		return nil, fmt.Errorf("say what the agent should know, in at most %d bytes", MaxText)
	}
	s, err := b.Desk.Index.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	text = s.Gate.Redact(text)
	return b.update(ctx, id, func(e edit) error {
		if e.State == Finished {
			return refuse("run %s has ended; `corbel run retry %[1]s TEXT` goes on with it", e.ID)
		} else if e.steered() && e.Said[len(e.Said)-1] == text { // the same call, sent again
			return nil
		}
		return errors.Join(e.say(text), e.withdrawQuestion(e.tx, e.also))
	})
}

// Retry queues a job that is Interrupted or Finished again, with fresh limits. It keeps its run, its edits and its session.
// Of more, the Task is told to the agent, and what else is set replaces the job's own. by is as for Enqueue.
func (b Jobs) Retry(ctx context.Context, id string, more Order, by string) (j *Job, err error) {
	more.Continue = id
	err = b.Desk.Exclusive(ctx, func(tx *store.Tx) (err error) {
		var effect approval.Effect
		if j, effect, err = Enqueue(tx, b.Desk.Repo, id, more, by); err != nil {
			return err
		}
		return b.Desk.Apply(ctx, tx, effect)
	})
	return j, err
}

// Dequeue takes a job off the queue. One that has done no work is cancelled, and any other is left Interrupted.
func (b Jobs) Dequeue(ctx context.Context, id string) (*Job, error) {
	return b.update(ctx, id, func(e edit) error {
		switch e.also[ticketPrefix+id] = nil; {
		case e.State != Queued:
			return refuse("run %s is %s, so it is not in the queue; next: %s", e.ID, e.Standing(), e.Next())
		case e.Begun:
			e.State, e.Why = Interrupted, "it was taken off the queue"
			return nil
		}
		return e.finish(run.Cancelled, &run.Failure{Family: "user-action", Code: "dequeued"})
	})
}

// cancelPatience is how long Cancel waits for a driver to end its executor.
const cancelPatience = 15 * time.Second

var cancelled = run.Failure{Family: "user-action", Code: "cancelled"}

// Cancel ends a job and its run, and keeps its edits. If its driver is slow to stop, the job is returned unfinished.
func (b Jobs) Cancel(ctx context.Context, id string) (*Job, error) {
	j, err := b.update(ctx, id, func(e edit) error {
		if e.State == Finished && e.Result != run.Cancelled {
			return refuse("run %s has already %s", e.ID, e.Standing())
		}
		e.Stop, e.also[ticketPrefix+id] = true, nil
		return nil
	})
	if err == nil {
		j, err = b.Await(ctx, id, time.Now().Add(cancelPatience), func(j *Job) bool { return !j.Active() || j.Progress.Driver == 0 })
	}
	if err != nil || j.State == Finished || j.Active() && j.Progress.Driver != 0 {
		return j, err
	}
	return b.end(ctx, j, run.Cancelled, cancelled)
}

// end gives up a job and its run. A run that has ended by itself keeps its own ending.
func (b Jobs) end(ctx context.Context, j *Job, state run.State, why run.Failure) (*Job, error) {
	failure := &why
	if j.Begun {
		k, err := b.Keeper(j.Dir)
		var r *run.Run
		if err == nil {
			r, err = k.Get(ctx, j.ID)
		}
		if err == nil && !r.Finished() {
			r, err = k.End(ctx, j.caller(), j.ID, state, why)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // its worktree may have been removed
			return nil, err
		} else if err == nil && !j.Progress.Reopen {
			state, failure = r.State, r.Failure
		}
	}
	return b.update(ctx, j.ID, func(e edit) error { return e.finish(state, failure) })
}

func (e edit) finish(result run.State, why *run.Failure) error {
	e.State, e.Why, e.Result, e.Failure, e.Ended = Finished, "", result, why, time.Now().UTC()
	e.Requests, e.Progress.Open, e.Progress.Failed = nil, false, nil
	return e.withdrawQuestion(e.tx, e.also)
}

// Interrupt notes why a job's driver gives up, or could not start. driver is its process, or 0 if it never reported.
func (b Jobs) Interrupt(ctx context.Context, id string, driver int, why string) (*Job, error) {
	return b.update(ctx, id, func(e edit) error {
		if e.State != Finished && e.Progress.Driver == driver {
			e.State, e.Why = Interrupted, why
		}
		return nil
	})
}

// caller is the driver, as its run knows it.
func (j *Job) caller() run.Caller {
	return run.Caller{Session: run.DriverSession(j.ID), Process: j.Progress.Driver, Key: j.ID}
}
