package automation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/run"
	"corbel/engine/store"
)

// KindName is the kind of the requests that Request makes.
const KindName = "automation"

// Every is the name that stands for all automations, so none may have it.
const Every = "all"

// Kind shows proposed changes to automations, and carries them out.
var Kind = approval.Kind{Look: look, Carry: carry}

// Change makes, replaces or removes an automation, once a person approves it.
type Change struct {
	Name string `json:"name"`
	// Base is the Approved of the one that it replaces or removes, and is zero for a new one.
	Base   time.Time `json:"base,omitzero"`
	Remove bool      `json:"remove,omitempty"`

	Schedule Schedule    `json:"schedule,omitzero"`
	Order    drive.Order `json:"order,omitzero"`
	// Why is in the words of whoever proposes it.
	Why string `json:"why,omitempty"`
}

// Prepare returns what a person is shown of a change in a checkout, and what makes it. Why it cannot be made is in the item's Stale.
func (c Change) Prepare(tx *store.Tx, repo git.Repo, now time.Time) (item approval.Item, effect approval.Effect, err error) {
	old, err := Get(tx, c.Name)
	if err != nil && !errors.Is(err, errUnknown) {
		return item, effect, err
	}
	a := &Automation{Name: c.Name, Schedule: c.Schedule, Order: c.Order, Checkout: repo, Approved: now.UTC()}
	a.Order.Limits = a.Order.Limits.OrUsual() // a later corbel may have other defaults than were approved
	switch item = a.Item(); {
	case c.Remove:
		item = approval.Item{Summary: "remove automation " + c.Name, Destructive: "it fires no more"}
	case c.Base.IsZero():
		item.Summary = "add automation " + c.Name + ": " + item.Summary
	default:
		item.Summary = "change automation " + c.Name + ": " + item.Summary
	}
	if c.Why != "" {
		item.Why = strings.TrimSpace(item.Why + "\nWhy: " + c.Why)
	}
	if c.Base.IsZero() && old != nil {
		item.Stale = fmt.Sprintf("there is an automation %s already", c.Name)
	} else if !c.Base.IsZero() && (old == nil || !old.Approved.Equal(c.Base)) {
		item.Stale = fmt.Sprintf("automation %s has been changed or removed since", c.Name)
	} else if c.Remove {
		effect, err = Remove(tx, c.Name)
		return item, effect, err
	} else if err := a.takeOver(tx, old, now); err != nil {
		item.Stale = err.Error()
	}
	if old != nil && item.Stale == "" {
		item.Destructive = fmt.Sprintf("replaces: %s, %s", old.Schedule, old.Order.Terms())
	}
	return item, a.stored(), nil
}

// takeOver gives a new automation its first time, and what it keeps of the one that it replaces, which may be nil.
func (a *Automation) takeOver(tx *store.Tx, old *Automation, now time.Time) (err error) {
	if a.Due, err = a.Schedule.After(now); err != nil {
		return err
	}
	if old != nil {
		if old.strayed(a.Checkout) == "" {
			a.Checkout = old.Checkout
		}
		if a.Firings = old.Firings; old.State() == Paused {
			a.Paused = old.Paused
		}
		if reflect.DeepEqual(a.Order, old.Order) {
			a.Run = old.Run
		}
	}
	all, err := All(tx)
	switch {
	case err != nil:
		return err
	case old == nil && len(all) >= Max:
		return fmt.Errorf("there are %d automations already; remove some", len(all))
	case a.Name == Every:
		return fmt.Errorf("%q stands for every automation; choose another name", Every)
	case a.Due.IsZero():
		return errors.New("its time has passed")
	}
	return errors.Join(plan.CheckID(a.Name), a.Order.Check(), a.checkRun(tx))
}

// checkRun fails if it continues a run that does not exist.
func (a *Automation) checkRun(tx *store.Tx) error {
	if a.Order.Continue == "" {
		return nil
	}
	_, err := drive.Get(tx, a.Checkout, a.Order.Continue)
	if errors.Is(err, drive.ErrUnknown) {
		var r *run.Run
		if r, err = run.Stored(tx, a.Checkout, a.Order.Continue); err == nil && r == nil {
			err = fmt.Errorf("no run %.80q to continue", a.Order.Continue)
		}
	}
	return err
}

// Request returns the request for some changes, which has no id yet. It fails if any of them cannot be made.
func Request(tx *store.Tx, repo git.Repo, title string, changes []Change) (r *approval.Request, err error) {
	r = &approval.Request{Kind: KindName, Title: phrase.Line(title, 200)}
	if r.Items, _, err = prepare(tx, repo, changes); err != nil {
		return nil, err
	}
	for i, item := range r.Items {
		if item.Stale != "" {
			return nil, fmt.Errorf("nothing was proposed: operation %d: %s", i+1, item.Stale)
		}
	}
	if r.Title == "" {
		if r.Title, _, _ = strings.Cut(r.Items[0].Summary, ":"); len(changes) > 1 {
			r.Title += fmt.Sprintf(", and %d more", len(changes)-1)
		}
	}
	r.Payload, err = json.Marshal(changes)
	return r, err
}

func prepare(tx *store.Tx, repo git.Repo, changes []Change) (items []approval.Item, effects []approval.Effect, err error) {
	all, err := All(tx)
	if err != nil {
		return nil, nil, err
	}
	total, named := len(all), map[string]bool{}
	for _, c := range changes {
		item, effect, err := c.Prepare(tx, repo, time.Now())
		if err != nil {
			return nil, nil, err
		}
		if named[c.Name] {
			item.Stale = "an earlier operation is about the same automation"
		} else if c.Base.IsZero() && item.Stale == "" {
			if total++; total > Max {
				item.Stale = fmt.Sprintf("a repository may have %d automations", Max)
			}
		}
		items, effects, named[c.Name] = append(items, item), append(effects, effect), true
	}
	return items, effects, nil
}

func reread(tx *store.Tx, repo git.Repo, r *approval.Request) ([]approval.Item, []approval.Effect, error) {
	var changes []Change
	if err := json.Unmarshal(r.Payload, &changes); err != nil {
		return nil, nil, fmt.Errorf("read request %s: %w", r.ID, err)
	}
	return prepare(tx, repo, changes)
}

func look(_ context.Context, tx *store.Tx, s *index.Snapshot, r *approval.Request) ([]approval.Item, error) {
	items, _, err := reread(tx, s.Repo, r)
	return items, err
}

func carry(_ context.Context, tx *store.Tx, s *index.Snapshot, r *approval.Request) (approval.Effect, error) {
	items, effects, err := reread(tx, s.Repo, r)
	all := approval.Effect{Records: map[string]any{}}
	for i, effect := range effects {
		if !r.Decision.Answers[i].Accepted {
			continue
		} else if items[i].Stale != "" { // its time has passed since the decision was checked
			return approval.Effect{}, approval.ErrChanged
		}
		maps.Copy(all.Records, effect.Records)
	}
	return all, err
}
