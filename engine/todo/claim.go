package todo

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"corbel/engine/process"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

const (
	// maxSilence is how long a claim stands without being renewed.
	maxSilence = 24 * time.Hour
	// keepFinished is how long other worktrees are told that a todo was finished in one.
	keepFinished = 30 * 24 * time.Hour
	maxName      = 100
)

// Claim says who works on a todo. It holds in all worktrees of a clone, and has none of the todo's words.
type Claim struct {
	Todo string `json:"todo"`
	// Holder is the name that was given, or else the session.
	Holder  string `json:"holder"`
	Session string `json:"session,omitempty"`
	// Process, if it is known, lives as long as the holder.
	Process int `json:"process,omitempty"`
	// Checkout is the root of the worktree.
	Checkout string    `json:"checkout"`
	Run      string    `json:"run,omitempty"`
	Seen     time.Time `json:"seen"`
	// Left is set while its run has no session.
	Left bool `json:"left,omitempty"`
	// Finished is set once the todo is closed in Checkout. The claim then only keeps other worktrees, whose file is older, from doing it again.
	Finished bool `json:"finished,omitempty"`
}

// ClaimKey is the key of a todo's claim in the local records.
func ClaimKey(id string) string { return "claim/" + id }

// Claims returns all claims, by the todo's id.
func Claims(tx *store.Tx) (map[string]Claim, error) {
	all, err := store.Scan[Claim](tx, ClaimKey(""))
	claims := make(map[string]Claim, len(all))
	for _, c := range all {
		claims[c.Todo] = c
	}
	return claims, err
}

// Abandoned says why anyone may release the claim, or is "".
func (c Claim) Abandoned() string {
	switch _, err := os.Stat(c.Checkout); {
	case c.Finished:
		return "it was closed in " + c.Checkout + ", which may not be merged yet"
	case errors.Is(err, fs.ErrNotExist):
		return "its worktree has gone"
	case c.Left, c.Process != 0 && process.Gone(c.Process):
		return "its session has ended or turned to other work"
	case time.Since(c.Seen) > maxSilence:
		return fmt.Sprintf("it has not been renewed for %d hours", int(maxSilence.Hours()))
	}
	return ""
}

// Actor is who makes a change. The zero value is an agent that is not known.
type Actor struct {
	// Name tells claimants apart. It is needed where they have no session, or share one.
	Name    string
	Session string
	// Process is 0 unless it lives as long as the session.
	Process int
	// Person is set for one whom the caller has made sure of. A person sees hidden todos, and no claim stops them.
	Person bool
}

func (a Actor) holder() string {
	switch name := cmp.Or(a.Name, a.Session); {
	case name == "" && a.Person:
		return "a person"
	case name == "" && a.Process != 0:
		return fmt.Sprint("process ", a.Process)
	default:
		return name
	}
}

func (a Actor) holds(c Claim) bool {
	return !c.Finished && (a.holder() == c.Holder || a.Name == "" && a.Session != "" && a.Session == c.Session)
}

// heldBy refuses what another's claim stands in the way of.
func heldBy(c Claim) error {
	holder := c.Holder
	if c.Run != "" {
		holder += ", for run " + c.Run + " in " + c.Checkout
	}
	switch why := c.Abandoned(); {
	case c.Finished:
		return refuse("todo %s needs no more work: %s; to do it again all the same, release it", c.Todo, why)
	case why != "":
		return refuse("todo %s is claimed by %s, but %s; release it to take it over", c.Todo, holder, why)
	}
	return refuse("todo %s is claimed by %s; todo next offers others", c.Todo, holder)
}

// checkName refuses an actor's name that cannot be stored and shown as it is.
func (d *Draft) checkName() error {
	if name := d.by.Name; len(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) || d.s.Gate.Redact(name) != name {
		return fmt.Errorf("as takes a plain name of up to %d bytes", maxName)
	}
	return nil
}

// Claim gives an open todo to the actor, or renews their claim. It is refused while another has it.
func (d *Draft) Claim(e *Entry) error {
	was, claimed, err := d.claimOf(e.ID())
	switch {
	case err != nil:
		return err
	case d.by.holder() == "":
		return errors.New("corbel cannot tell who claims it; give a name in as")
	case !e.Record.State().Open():
		return refuse("todo %s is %s; move it to ready first", e.ID(), e.Record.State())
	case claimed && !d.by.holds(was):
		return heldBy(was)
	case claimed && was.Run != "": // the run renews it
		return nil
	case !claimed:
		d.tell(e, "claimed as %s", d.by.holder())
	}
	d.putClaim(Claim{Todo: e.ID(), Holder: cmp.Or(was.Holder, d.by.holder()), Session: d.by.Session, Process: d.by.Process})
	return nil
}

// Release drops the actor's own claim or one that is abandoned, and with force any. A todo in progress is ready again.
func (d *Draft) Release(e *Entry, force bool) (*Entry, error) {
	was, claimed, err := d.claimOf(e.ID())
	switch {
	case err != nil || !claimed:
		return e, err
	case !force && !d.by.Person && !d.by.holds(was) && was.Abandoned() == "" && was.Holder != "run "+was.Run:
		return nil, refuse("todo %s is claimed by %s, who seems to be at work; if you know that they are not, release it with force", e.ID(), was.Holder)
	case !force && !d.by.Person && was.Run != "" && was.Abandoned() == "":
		return nil, refuse("run %s works on todo %s; run cancel ends that, and releases the todo", was.Run, e.ID())
	}
	d.dropClaim(e.ID())
	if d.tell(e, "released from %s", was.Holder); e.Record.State() != InProgress {
		return e, nil
	}
	return d.setStatus(e, Ready)
}

func (d *Draft) claimOf(id string) (c Claim, found bool, err error) {
	if value, changed := d.change.Records[ClaimKey(id)]; changed {
		c, found = value.(Claim)
		return c, found, nil
	}
	found, err = d.tx.Get(ClaimKey(id), &c)
	return c, found, err
}

func (d *Draft) putClaim(c Claim) {
	c.Checkout, c.Seen = d.s.Repo.Root, time.Now().UTC()
	d.change.Records[ClaimKey(c.Todo)] = c
}

func (d *Draft) dropClaim(id string) { d.change.Records[ClaimKey(id)] = nil }

// finishClaim ends the claim of a todo that was closed. Where there are other worktrees, it leaves word for them.
func (d *Draft) finishClaim(e *Entry) error {
	if others, _ := os.ReadDir(filepath.Join(d.s.Repo.CommonDir, "worktrees")); len(others) == 0 || e.Place != shelf.Shared {
		d.dropClaim(e.ID())
		return nil
	}
	claims, err := Claims(d.tx)
	for id, c := range claims {
		if c.Finished && time.Since(c.Seen) > keepFinished {
			d.dropClaim(id)
		}
	}
	d.putClaim(Claim{Todo: e.ID(), Holder: cmp.Or(d.by.holder(), "someone"), Finished: true})
	return err
}
