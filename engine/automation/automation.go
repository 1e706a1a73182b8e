// Package automation keeps the headless runs that a person has approved for later: their
// schedules, and the clock that queues each when its time comes.
package automation

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/lists"
	"corbel/engine/store"
)

// Max is how many automations a repository may have.
const Max = 50

// Prefix is followed by a name: as the target of inspect, and as the By of the jobs that an automation queues.
const Prefix = "automation:"

// keyPrefix is shared by a repository's checkouts, as they have one daemon.
const keyPrefix = "automation/"

// errUnknown is the cause of an error for a name that no automation has.
var errUnknown = errors.New("no automation")

// State is how an automation stands.
type State string

// The states.
const (
	Active State = "active"
	Paused State = "paused"
	// Ended has no time left to fire at.
	Ended State = "ended"
)

// Automation is an order and its schedule. It is a local record, so a clone brings none. Its texts must pass the privacy gate.
type Automation struct {
	Name     string      `json:"name"`
	Schedule Schedule    `json:"schedule"`
	Order    drive.Order `json:"order"`
	// Checkout is where its runs are ordered.
	Checkout git.Repo `json:"checkout"`
	// Approved is when a person last made, changed or resumed it.
	Approved time.Time `json:"approved"`
	// Paused, unless it is empty, says why it does not fire.
	Paused string `json:"paused,omitempty"`
	// Due is the earliest of its times that has not been dealt with, or is zero if there is none.
	Due time.Time `json:"due,omitzero"`
	// Run is the id of the latest that it has queued for its present Order.
	Run string `json:"run,omitempty"`
	// Failures counts the latest firings that each followed a failed run, since Approved.
	Failures int `json:"failures,omitempty"`
	// Firings has the latest few, the latest first.
	Firings []Firing `json:"firings,omitempty"`
}

// State says how it stands.
func (a *Automation) State() State {
	switch {
	case a.Due.IsZero():
		return Ended
	case a.Paused != "":
		return Paused
	}
	return Active
}

// Next returns up to n of its coming times. It has none unless it is Active, and the first may be overdue.
func (a *Automation) Next(n int) (times []time.Time) {
	for at := a.Due; a.State() == Active && !at.IsZero() && len(times) < n; {
		times = append(times, at)
		at, _ = a.Schedule.After(at) // the clock pauses one whose schedule cannot be read, and says why
	}
	return times
}

// Item says what a person allows by approving it.
func (a *Automation) Item() approval.Item {
	item := a.Order.Item()
	item.Summary = fmt.Sprintf("%s, unattended, %s", a.Schedule, item.Summary)
	return item
}

func (a *Automation) stored() approval.Effect {
	return approval.Effect{Records: map[string]any{keyPrefix + a.Name: a}}
}

// strayed says why its checkout is not one of a repository's, or is "".
func (a *Automation) strayed(repo git.Repo) string {
	if a.Checkout.CommonDir != repo.CommonDir {
		return "the repository has been moved or copied"
	}
	for _, dir := range []string{a.Checkout.Root, a.Checkout.GitDir} {
		if _, err := os.Stat(dir); err != nil {
			return "its checkout is gone"
		}
	}
	return ""
}

// Name takes a name in any form that an answer prints.
func Name(text string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), Prefix)
}

// All lists a repository's automations by name.
func All(tx *store.Tx) ([]*Automation, error) { return store.Scan[*Automation](tx, keyPrefix) }

// Get returns the automation of a name.
func Get(tx *store.Tx, name string) (*Automation, error) {
	var a Automation
	name = Name(name)
	if found, err := tx.Get(keyPrefix+name, &a); found || err != nil {
		return &a, err
	}
	all, err := All(tx)
	if err != nil {
		return nil, err
	} else if len(all) == 0 {
		return nil, fmt.Errorf("%w %.80q; this repository has none", errUnknown, name)
	}
	known := lists.Map(all, func(a *Automation) string { return a.Name })
	return nil, fmt.Errorf("%w %.80q; choose from %s", errUnknown, name, strings.Join(known, ", "))
}

// Pause returns what keeps an automation from firing. A run that it has started goes on. Only a person may have it applied, as with Resume and Remove.
func Pause(tx *store.Tx, name string) (approval.Effect, error) {
	a, err := Get(tx, name)
	if err != nil || a.State() != Active {
		return approval.Effect{}, err
	}
	a.Paused = "a person paused it"
	return a.stored(), nil
}

// Resume returns an automation as it will be, and what lets it fire again. A cron schedule leaves out the times
// that have passed, and a single time that has passed fires at once. If its checkout is gone, it takes that of repo.
func Resume(tx *store.Tx, repo git.Repo, name string, now time.Time) (*Automation, approval.Effect, error) {
	a, err := Get(tx, name)
	switch {
	case err != nil || a.State() == Active:
		return a, approval.Effect{}, err
	case a.State() == Ended:
		return nil, approval.Effect{}, fmt.Errorf("automation %s has ended; `corbel automation set %[1]s when=TIME` gives it a new time", a.Name)
	case a.strayed(repo) != "":
		a.Checkout, a.Run = repo, ""
	}
	if a.Paused, a.Approved = "", now.UTC(); a.Schedule.Cron != "" {
		a.Due, err = a.Schedule.After(now)
	}
	return a, a.stored(), err
}

// Remove returns what deletes an automation. Its runs stay.
func Remove(tx *store.Tx, name string) (approval.Effect, error) {
	a, err := Get(tx, name)
	if err != nil {
		return approval.Effect{}, err
	}
	return approval.Effect{Records: map[string]any{keyPrefix + a.Name: nil}}, nil
}

// Restored returns a local record as it is to come back from a backup.
func Restored(key string, value []byte) []byte {
	return Held(key, value, "it was restored from a backup")
}

// Held returns any local record as it is, and an automation paused for a reason. It is nil for one that cannot be read.
func Held(key string, value []byte, reason string) []byte {
	var a Automation
	if !strings.HasPrefix(key, keyPrefix) {
		return value
	} else if json.Unmarshal(value, &a) != nil {
		return nil
	}
	a.Paused = reason
	value, _ = json.Marshal(a) // it has just been read from JSON
	return value
}
