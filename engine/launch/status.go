package launch

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"corbel/engine/approval"
	"corbel/engine/disk"
	"corbel/engine/evidence"
	"corbel/engine/git"
	"corbel/engine/index"
)

// State is how a service stands.
type State string

// The states.
const (
	Stopped  State = "stopped"
	Starting State = "starting"
	Running  State = "running"
	Failed   State = "failed"
	// Stale was up when the daemon that kept it was killed.
	Stale State = "stale"
)

// Up reports whether a daemon keeps the service now.
func (s State) Up() bool { return s == Starting || s == Running }

// over reports whether nothing of the service can be left.
func (s State) over() bool { return s != Stale && !s.Up() }

// Status is a target with what came of its latest start in a checkout.
type Status struct {
	// Target is as it was started, while it is up or stale.
	Target
	State State `json:"state"`
	// Why says what it waits for, or how it ended.
	Why string `json:"why,omitempty"`
	// URL, Listening and PID are set only while it is up. The PID is only shown, and never signalled.
	URL       string    `json:"url,omitempty"`
	Listening []int     `json:"listening,omitempty"`
	PID       int       `json:"pid,omitempty"`
	Started   time.Time `json:"started,omitzero"`
	Ended     time.Time `json:"ended,omitzero"`
	// Bug is the id of the todo for its failure. That may have been hidden or deleted since.
	Bug string `json:"bug,omitempty"`
	// Outdated says what has changed since it started: "the code" or "its target".
	Outdated string `json:"outdated,omitempty"`
}

// record is a file, and is not among the local records, so that no backup brings one back.
type record struct {
	Status
	// Tree is the code that it was started on, and Mark the setting in the environment of its processes.
	Tree string `json:"tree"`
	Mark string `json:"mark"`
}

// home is the path of a service's files, less their extension.
type home string

func folder(repo git.Repo) string {
	return filepath.Join(repo.StateDir(), approval.Key(repo, "services", ""))
}

func homeOf(repo git.Repo, name string) home { return home(filepath.Join(folder(repo), name)) }

func (h home) log() string { return string(h) + ".log" }

// lock is held for as long as the service is kept.
func (h home) lock() *flock.Flock { return flock.New(string(h) + ".lock") }

func (h home) write(r record) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return disk.WriteFile(string(h)+".json", data, 0o600)
}

// load takes a file that is missing or damaged for a service that was never started.
func (h home) load() (r record, found bool) {
	err := disk.ReadJSON(string(h)+".json", &r)
	return r, err == nil && r.Name == filepath.Base(string(h))
}

// read is load, and tells a service that is up from one whose daemon has died.
func (h home) read() (record, bool) {
	r, found := h.load()
	if !found || !r.State.Up() {
		return r, found
	}
	lock := h.lock()
	if free, _ := lock.TryRLock(); !free { // a lock that cannot be tried shows no death
		return r, true
	}
	defer lock.Close()
	if r, found = h.load(); r.State.Up() { // it may have ended in between
		r.down(Stale, "the daemon that kept it was killed")
	}
	return r, found
}

func (r *record) down(state State, why string) {
	r.State, r.Why, r.URL, r.Listening, r.PID = state, why, "", nil, 0
}

// All returns the status of each target, and of any service that is still up or stale though its target has gone.
func All(s *index.Snapshot) (all []Status) {
	started := Started(s)
	for _, t := range Targets(s) {
		status := Status{Target: t, State: Stopped}
		if i := slices.IndexFunc(started, func(other Status) bool { return other.Name == t.Name }); i >= 0 {
			status = started[i]
			started = slices.Delete(started, i, i+1)
			if status.State.over() {
				status.Target = t
			} else if status.State.Up() && !sameStart(status.Target, t) {
				status.Outdated = "its target"
			}
		}
		all = append(all, status)
	}
	return append(all, slices.DeleteFunc(started, func(status Status) bool { return status.State.over() })...)
}

// sameStart leaves out the setup of an inferred target, which goes once it has been done.
func sameStart(a, b Target) bool {
	if len(a.Ports)+len(b.Ports) == 0 {
		a.Ports = b.Ports
	}
	if a.Inferred != "" {
		a.Setup = b.Setup
	}
	return reflect.DeepEqual(a.Service, b.Service)
}

// Started returns the services that were ever started in a checkout. Unlike All it infers nothing, so it costs little.
func Started(s *index.Snapshot) (all []Status) {
	files, _ := os.ReadDir(folder(s.Repo)) // there is no folder before the first start
	for _, file := range files {
		name, isRecord := strings.CutSuffix(file.Name(), ".json")
		if !isRecord {
			continue
		}
		if r, found := homeOf(s.Repo, name).read(); found {
			if r.State.Up() && r.Tree != evidence.Tree(s) {
				r.Outdated = "the code"
			}
			all = append(all, r.Status)
		}
	}
	return all
}

// Get returns the status of a name or, for "", of the only service or the only one that was started and is not stopped.
func Get(s *index.Snapshot, name string) (Status, error) {
	all, name := All(s), strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "service:")
	if len(all) == 0 {
		return Status{}, errors.New("there is no run target; " + HowToAdd)
	}
	var names []string
	var active []Status
	for _, status := range all {
		if status.Name == name || name == "" && len(all) == 1 {
			return status, nil
		} else if names = append(names, status.Name); status.State != Stopped {
			active = append(active, status)
		}
	}
	switch {
	case name != "":
		return Status{}, fmt.Errorf("no service %q; the services are %s", name, strings.Join(names, ", "))
	case len(active) == 1:
		return active[0], nil
	}
	return Status{}, fmt.Errorf("name one of the services: %s", strings.Join(names, ", "))
}

// HowToAdd tells an agent how a target is declared.
const HowToAdd = `propose one as {"op": "update", "type": "settings", "fields": {"services": {"web": {"start": "COMMAND", "ports": [3000]}}}}, ` +
	"which also takes dir, setup, stop, health, ready and timeoutSeconds"
