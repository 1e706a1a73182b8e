// Package drive keeps the runs for which corbel calls the agent: their queue and limits, what each
// does next, and what its executor is told. The process that carries that out is called the driver.
package drive

import (
	"errors"
	"fmt"
	"time"

	"corbel/engine/git"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/trace"
)

// State is how a job stands.
type State string

// The states.
const (
	Queued  State = "queued"
	Running State = "running"
	// Suspended waits for a person.
	Suspended State = "suspended"
	// Interrupted has no driver, and goes on only if it is retried.
	Interrupted State = "interrupted"
	Finished    State = "finished"
)

// Shell is the By of a job whose driver a command starts, with its own permissions.
const Shell = "shell"

// ErrUnknown is the cause of an error for an id that no job has, and ErrRefused of one for what a job's state does not allow.
var (
	ErrUnknown = errors.New("no headless run")
	ErrRefused = errors.New("the headless run does not allow it")
)

func refuse(format string, args ...any) error { return phrase.Errorf(ErrRefused, format, args...) }

// Job is how one run is driven. Jobs are shared by a repository's checkouts. Their texts must pass the privacy gate.
type Job struct {
	// ID is the run's. The run itself exists once the job has Begun.
	ID    string `json:"id"`
	Order Order  `json:"order"`
	// By is Shell, or names the approval under which the daemon starts the driver, such as request:ID.
	By string `json:"by"`
	// Origin is where it was ordered. Dir is where it works, and is zero until its turn first comes.
	Origin git.Repo `json:"origin"`
	Dir    git.Repo `json:"dir,omitzero"`
	// Tree is the id of its worktree, if it has one.
	Tree  string `json:"tree,omitempty"`
	Begun bool   `json:"begun,omitempty"`

	State State `json:"state"`
	// Why says what holds it up.
	Why     string    `json:"why,omitempty"`
	Created time.Time `json:"created"`
	// Queued is when it last joined the queue.
	Queued time.Time `json:"queued"`
	Ended  time.Time `json:"ended,omitzero"`
	// Result is the final state of a Finished job's run, and Failure says why that is no success.
	Result  run.State    `json:"result,omitempty"`
	Failure *run.Failure `json:"failure,omitempty"`

	// Round counts all of the executor's turns, and Used what has gone of the limits since it was last queued by a person.
	Round int         `json:"round"`
	Used  Limits      `json:"used,omitzero"`
	Usage trace.Usage `json:"usage,omitzero"`
	// Executor and Model are what the order came to. Session is the executor's own id of the conversation.
	Executor string `json:"executor,omitempty"`
	Model    string `json:"model,omitempty"`
	Session  string `json:"session,omitempty"`
	// SessionUsage is the part of Usage that belongs to Session.
	SessionUsage trace.Usage `json:"sessionUsage,omitzero"`
	HookFired    bool        `json:"hookFired,omitempty"`
	// Answer is the executor's last word, and Refused has the tools that its client has refused it.
	Answer  string   `json:"answer,omitempty"`
	Refused []string `json:"refused,omitempty"`

	// Question is the id of its question, a request in Origin, while that waits. Requests has the ids of those in Dir that it waits for.
	Question string   `json:"question,omitempty"`
	Requests []string `json:"requests,omitempty"`
	// Said has all that a person has told it. Sent counts those that were in a prompt, and Heard those whose turn came to its end.
	Said  []string `json:"said,omitempty"`
	Sent  int      `json:"sent,omitempty"`
	Heard int      `json:"heard,omitempty"`
	// News is what corbel has to tell it in the next prompt.
	News []string `json:"news,omitempty"`
	// Stop asks its driver to cancel it.
	Stop bool `json:"stop,omitempty"`

	Progress Progress `json:"progress"`
}

// Progress is where a job's driver stands.
type Progress struct {
	// Driver is the driver's process. It is 0 from Summoned until one reports.
	Driver   int       `json:"driver,omitempty"`
	Summoned time.Time `json:"summoned,omitzero"`
	// Move counts the moves that were handed out, and Open is set until the latest is reported.
	Move int  `json:"move,omitempty"`
	Open bool `json:"open,omitempty"`
	// Verify says that the checks come next, and not a turn. Free says that the next turn follows a person's decision.
	Verify bool `json:"verify,omitempty"`
	Free   bool `json:"free,omitempty"`
	// Reopen says that the run has ended, and is to go on.
	Reopen bool `json:"reopen,omitempty"`
	// Failed is why the latest turn ends the job.
	Failed *run.Failure `json:"failed,omitempty"`
	// Hooks is the session as its client's hooks name it. Briefed is set once it has had the task through a whole turn.
	Hooks   string `json:"hooks,omitempty"`
	Briefed bool   `json:"briefed,omitempty"`
	// Resumed says that the latest turn went on in a session, and Asks that it ended in a question.
	Resumed bool `json:"resumed,omitempty"`
	Asks    bool `json:"asks,omitempty"`
	// Since is when the latest turn began.
	Since time.Time `json:"since,omitzero"`
	// Notes has the ids of the open questions on nodes that are not new.
	Notes []string `json:"notes,omitempty"`
}

// Active reports whether a job is under way or will be, with no retry.
func (j *Job) Active() bool { return j.State != Finished && j.State != Interrupted }

func (j *Job) finished() bool { return j.State == Finished }

// steered reports whether a person has said something that has been in no prompt.
func (j *Job) steered() bool { return len(j.Said) > j.Sent }

// Standing gives the state in a few words.
func (j *Job) Standing() string {
	switch {
	case j.State == Finished && j.Failure != nil:
		return fmt.Sprintf("%s (%s/%s)", j.Result, j.Failure.Family, j.Failure.Code)
	case j.State == Finished:
		return string(j.Result)
	case j.State == Running && j.Why != "":
		return "waiting, as " + j.Why
	case j.State == Running && j.Progress.Verify:
		return fmt.Sprintf("running the checks after round %d", j.Round)
	case j.State == Running && j.Round > 0:
		return fmt.Sprintf("running round %d", j.Round)
	case j.Why != "":
		return fmt.Sprintf("%s, as %s", j.State, j.Why)
	}
	return string(j.State)
}

// Next says what a person can do about the job, in a line.
func (j *Job) Next() string {
	switch {
	case j.State == Interrupted:
		return fmt.Sprintf("`corbel run retry %s` goes on with it, and `corbel run cancel %[1]s` ends it", j.ID)
	case j.State == Suspended && j.Question != "":
		return fmt.Sprintf("a person answers with `corbel run steer %s TEXT`", j.ID)
	case j.State == Suspended:
		return "a person decides with `corbel approve`"
	case j.State != Finished:
		return "`corbel run watch " + j.ID + "` follows it"
	case j.Result != run.Succeeded:
		return "`corbel run retry " + j.ID + "` goes on from where it ended"
	case j.Tree != "":
		return "a person reviews its changes and applies them, with `corbel apply " + j.ID + "`"
	}
	return "none; the work is done"
}
