package drive

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/run"
	"corbel/engine/store"
)

// Finished jobs are kept apart, so that the queue does not slow with the years.
const (
	openPrefix   = "drive/"
	closedPrefix = "closed-drive/"
	// ticketPrefix marks the jobs whose driver the daemon is to start.
	ticketPrefix = "drive-ticket/"
)

// IsTicket reports whether a local record has the daemon start a driver.
func IsTicket(key string) bool { return strings.HasPrefix(key, ticketPrefix) }

// records returns what stores the job.
func (j *Job) records() map[string]any {
	if j.State == Finished {
		return map[string]any{openPrefix + j.ID: nil, closedPrefix + j.ID: j, ticketPrefix + j.ID: nil}
	}
	return map[string]any{openPrefix + j.ID: j, closedPrefix + j.ID: nil}
}

// Get returns a job as it stands. repo is any checkout of the repository.
func Get(tx *store.Tx, repo git.Repo, id string) (*Job, error) {
	for _, prefix := range []string{openPrefix, closedPrefix} {
		var j Job
		if found, err := tx.Get(prefix+id, &j); err != nil {
			return nil, err
		} else if found {
			return &j, j.look(tx, repo)
		}
	}
	return nil, fmt.Errorf("%w %q; `corbel run queue` lists them", ErrUnknown, id)
}

// Unfinished lists the jobs that are not Finished, in the order of the queue.
func Unfinished(tx *store.Tx, repo git.Repo) ([]*Job, error) {
	jobs, err := open(tx, repo)
	return slices.DeleteFunc(jobs, (*Job).finished), err
}

// open is Unfinished with those too that look finds to have ended since they were stored.
func open(tx *store.Tx, repo git.Repo) ([]*Job, error) {
	jobs, err := store.Scan[*Job](tx, openPrefix)
	for _, j := range jobs {
		err = errors.Join(err, j.look(tx, repo))
	}
	slices.SortStableFunc(jobs, func(a, b *Job) int { return a.Queued.Compare(b.Queued) })
	return jobs, err
}

// maxSummons is how long a driver may take to report.
const maxSummons = time.Minute

// look marks a job as Interrupted if its driver has gone, and as Finished if its run has since ended without one.
func (j *Job) look(tx *store.Tx, repo git.Repo) error {
	if err := j.locate(tx, repo); err != nil {
		return err
	}
	if j.State == Finished || j.Active() && (j.Progress.Driver == 0 && time.Since(j.Progress.Summoned).Abs() < maxSummons || driven(repo, j.ID)) {
		return nil
	}
	if ticket, err := tx.Get(ticketPrefix+j.ID, new(string)); ticket || err != nil {
		return err
	} else if j.Active() {
		j.State, j.Why = Interrupted, "its driver has gone"
	}
	if !j.Begun || j.Progress.Reopen {
		return nil
	}
	r, err := run.Stored(tx, j.Dir, j.ID)
	if r != nil && r.Finished() {
		j.State, j.Why, j.Result, j.Failure, j.Ended = Finished, "", r.State, r.Failure, r.Ended
	}
	return err
}
