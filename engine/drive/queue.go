package drive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/trace"
)

const (
	// maxUnfinished is how many jobs a repository may have that are not Finished.
	maxUnfinished = 50
	// maxSaid is how many things a person may tell one job.
	maxSaid = 200
	// keepFinished is how long after its end a job is remembered.
	keepFinished = 30 * 24 * time.Hour
)

// Enqueue returns a job, and the effect that queues it. Unless by is Shell, the daemon then starts its driver, so a person
// must have approved the order. An order that continues a run has that run's id in place of id, and is refused while
// that is Active. Any other is queued only once for an id.
func Enqueue(tx *store.Tx, origin git.Repo, id string, order Order, by string) (*Job, approval.Effect, error) {
	if err := order.Check(); err != nil {
		return nil, approval.Effect{}, err
	}
	j, err := Get(tx, origin, cmp.Or(order.Continue, id))
	switch {
	case errors.Is(err, ErrUnknown):
		j, err = newJob(tx, origin, id, order)
	case err == nil && order.Continue == "":
		return j, approval.Effect{}, nil
	case err == nil:
		err = j.renew(order)
	}
	if err != nil {
		return nil, approval.Effect{}, err
	}
	if r, err := run.Stored(tx, j.Dir, j.ID); err != nil {
		return nil, approval.Effect{}, err
	} else if j.Begun && r != nil && r.Attended() {
		return nil, approval.Effect{}, refuse("a session is at work on run %s; end that first", j.ID)
	}
	others, err := Unfinished(tx, origin)
	if others = slices.DeleteFunc(others, func(other *Job) bool { return other.ID == j.ID }); err != nil {
		return nil, approval.Effect{}, err
	} else if len(others) >= maxUnfinished {
		return nil, approval.Effect{}, refuse("%d headless runs are unfinished; cancel some of those that `corbel run queue` lists", len(others))
	} else if i := slices.IndexFunc(others, func(other *Job) bool { return order.Todo != "" && other.Order.Todo == order.Todo }); i >= 0 {
		return nil, approval.Effect{}, refuse("todo %s has run %s, which is %s", order.Todo, others[i].ID, others[i].Standing())
	}
	now := time.Now().UTC()
	j.By, j.State, j.Why, j.Queued, j.Progress.Driver, j.Progress.Summoned = by, Queued, "", now, 0, now
	records := j.records()
	if by != Shell {
		records[ticketPrefix+j.ID] = j.ID
	}
	if j.steered() {
		err = j.withdrawQuestion(tx, records)
	}
	return j, approval.Effect{Records: records}, err
}

func newJob(tx *store.Tx, origin git.Repo, id string, order Order) (*Job, error) {
	j := &Job{ID: id, Order: order, Origin: origin, Created: time.Now().UTC()}
	if order.Continue == "" {
		return j, nil
	}
	// It is a run that an agent began in a conversation.
	r, err := run.Stored(tx, origin, order.Continue)
	if err != nil || r == nil {
		return nil, cmp.Or(err, fmt.Errorf("no run %q in this checkout to continue", order.Continue))
	} else if r.Goal != nil {
		return nil, refuse("run %s is a goal, which has a budget of its own; `corbel goal off` makes it an ordinary run", r.ID)
	}
	j.ID, j.Dir, j.Begun = r.ID, origin, true
	if j.Order.Continue, j.Order.Here, j.Order.Todo, j.Order.Task = "", true, r.Todo, ""; r.Todo == "" {
		j.Order.Task = r.Task
	}
	if r.Finished() {
		j.State, j.Result = Finished, r.State
		return j, j.renew(order)
	}
	return j, j.say(order.Task)
}

// renew lets a job go on, with fresh limits.
func (j *Job) renew(order Order) error {
	switch {
	case j.Active():
		return refuse("run %s is %s", j.ID, j.Standing())
	case j.Result == run.Succeeded && order.Task == "":
		return refuse("run %s has succeeded; to go on with it, say what else it should do", j.ID)
	case j.homeless():
		return refuse("the checkout of run %s, %s, has gone; start another run", j.ID, j.Dir.Root)
	}
	o, l := &j.Order, order.Limits
	o.Limits = Limits{cmp.Or(l.Rounds, o.Limits.Rounds), cmp.Or(l.Time, o.Limits.Time), cmp.Or(l.Cost, o.Limits.Cost)}
	o.Executor, o.Profile = cmp.Or(order.Executor, o.Executor), cmp.Or(order.Profile, o.Profile)
	if j.State == Finished {
		j.Progress.Reopen = j.Begun
	}
	j.Used, j.Ended, j.Result, j.Failure, j.Stop = Limits{}, time.Time{}, "", nil, false
	return j.say(order.Task)
}

// homeless reports whether the checkout that a job has worked in is no longer there.
func (j *Job) homeless() bool {
	_, err := os.Stat(j.Dir.Root)
	return j.Dir.Root != "" && errors.Is(err, fs.ErrNotExist)
}

// forgetOld removes the jobs that ended long ago, with their traces, but none whose worktree is still there.
func (e edit) forgetOld() error {
	closed, err := store.Scan[*Job](e.tx, closedPrefix)
	for _, j := range closed {
		if time.Since(j.Ended) > keepFinished && (j.Tree == "" || j.homeless()) && trace.Remove(e.Origin, j.ID) == nil {
			e.also[closedPrefix+j.ID] = nil
			_ = os.Remove(lockPath(e.Origin, j.ID)) // it is empty
		}
	}
	return err
}

// say keeps a person's words for the next prompt, and ends a wait.
func (j *Job) say(text string) error {
	if len(j.Said) >= maxSaid && text != "" {
		return refuse("run %s has been told %d things; start another", j.ID, maxSaid)
	} else if text != "" {
		if j.Said = append(j.Said, text); j.State == Suspended {
			j.State, j.Why = Queued, ""
		}
	}
	return nil
}

// Summon returns the jobs whose driver the daemon is to start, each only once. Call it as the only writer.
func Summon(tx *store.Tx, repo git.Repo) (jobs []*Job, err error) {
	ids, err := Tickets(tx)
	if err != nil || ids == nil {
		return nil, err
	}
	records := map[string]any{}
	for _, id := range ids {
		j, err := Get(tx, repo, id)
		if records[ticketPrefix+id] = nil; err != nil && !errors.Is(err, ErrUnknown) {
			return nil, err
		} else if err == nil && j.State == Queued {
			j.Progress.Summoned = time.Now().UTC()
			jobs, records[openPrefix+id] = append(jobs, j), j
		}
	}
	return jobs, tx.Put(records)
}

// Tickets lists the ids of the jobs that Summon would look at.
func Tickets(tx *store.Tx) ([]string, error) { return store.Scan[string](tx, ticketPrefix) }

// hindrance says why a queued job cannot run yet, or is "". jobs is in the order of the queue.
func hindrance(j *Job, jobs []*Job, most int) string {
	if other := occupant(j, jobs); other != nil {
		return "run " + other.ID + " has the checkout"
	}
	running, ahead, earlier := 0, 0, true
	for _, other := range jobs {
		if earlier = earlier && other != j; other.State == Running {
			running++
		} else if earlier && other.State == Queued && occupant(other, jobs) == nil {
			ahead++
		}
	}
	switch {
	case running+ahead < most:
		return ""
	case ahead == 0:
		return fmt.Sprintf("the limit of %d side by side is reached", most)
	}
	return fmt.Sprintf("the queue has %d before it", ahead)
}

// occupant returns the job that has the checkout where j is to work, or nil. One that has begun keeps it, also while it is suspended.
func occupant(j *Job, jobs []*Job) *Job {
	earlier := true
	for _, other := range jobs {
		if earlier = earlier && other != j; other == j || !other.Active() || !j.Order.Here || !other.Order.Here || j.Origin != other.Origin {
			continue
		}
		if other.State == Running || !j.Begun && (other.Begun || earlier) {
			return other
		}
	}
	return nil
}
