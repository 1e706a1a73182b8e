package run_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"corbel/engine/approval"
	"corbel/engine/evidence"
	"corbel/engine/git/gittest"
	"corbel/engine/guard"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/workspace"
)

// The shop's test fails while a file has the word BUG.
const shopFiles = `
-- go.mod --
module example.com/shop
-- test.sh --
awk '/BUG/ { exit 1 }' */*.go
-- cart/cart.go --
package cart

import "example.com/shop/pay"

func Checkout() { pay.Charge() }
-- pay/pay.go --
package pay

// one
// two
// three
// four
// five

func Charge() {}

func RefundCard() {}
-- mail/mail.go --
package mail
-- README.md --
A shop.
-- .corbel/project.json --
{"commands": {"test": "sh test.sh"}}
-- .corbel/nodes/payments.md --
---
scope: [pay/pay.go]
---
# Payments

Money goes back through RefundCard.
-- .corbel/rules/quiet.md --
---
check: forbidden-dependency
from: [pay/]
to: [mail/]
---
# Payments send no mail
`

const ann, bob = "claude:ann", "codex:bob"

type shop struct {
	gittest.Repo
	run.Keeper
	t *testing.T
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := openShop(t, gittest.New(t, shopFiles))
	s.Commit("Start")
	s.Git("branch", "-M", "main")
	return s
}

func openShop(t *testing.T, repo gittest.Repo) *shop {
	opened := workspace.Open(repo.Repo, workspace.Options{Sole: true})
	t.Cleanup(func() { must(t, opened.Close()) })
	w, err := opened.Checkout(repo.Repo)
	must(t, err)
	kinds := maps.Clone(run.Kinds)
	kinds[proposal.KindName] = proposal.Kind
	return &shop{repo, run.Keeper{Desk: approval.Desk{Repo: repo.Repo, Records: w.Records, Index: w.Index, Kinds: kinds}, History: w.History, Shelf: w.Shelf}, t}
}

func by(session string) run.Caller {
	return run.Caller{Session: session, Key: store.NewID()}
}

func (s *shop) now() *index.Snapshot {
	snapshot, err := s.Desk.Index.Snapshot(s.t.Context())
	must(s.t, err)
	return snapshot
}

func (s *shop) ok(r *run.Run, err error) *run.Run {
	s.t.Helper()
	must(s.t, err)
	return r
}

func (s *shop) start(session string, order run.Order) *run.Run {
	s.t.Helper()
	order.Task = "some work"
	return s.ok(s.Start(s.t.Context(), by(session), order))
}

func (s *shop) reread(r *run.Run) *run.Run { return s.ok(s.Get(s.t.Context(), r.ID)) }

func (s *shop) read(name string) string {
	text, err := os.ReadFile(s.Path(name))
	if os.IsNotExist(err) {
		return "(none)"
	}
	must(s.t, err)
	return string(text)
}

func (s *shop) replace(name, old, with string) {
	s.Write(name, strings.Replace(s.read(name), old, with, 1))
}

// edited reports files as a hook would.
func (s *shop) edited(session string, paths ...string) {
	s.t.Helper()
	must(s.t, s.Edited(s.t.Context(), session, paths))
}

// add appends a comment to a file, as a session or, for "", as a person.
func (s *shop) add(session, name, comment string) {
	s.t.Helper()
	if s.Write(name, strings.Replace(s.read(name), "(none)", "package x\n", 1)+"// "+comment+"\n"); session != "" {
		s.edited(session, name)
	}
}

// blames checks the files that count as a run's changes.
func (s *shop) blames(r *run.Run, want ...string) {
	s.t.Helper()
	c, err := s.Look(s.t.Context(), s.now(), s.reread(r))
	must(s.t, err)
	var got []string
	for _, f := range c.Input.Changes.Files {
		got = append(got, f.Path())
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the run's changes are %q, want %q", got, want)
	}
}

// verify runs the missing checks, and judges.
func (s *shop) verify(session string, want guard.Action) *run.Run {
	s.t.Helper()
	ctx := s.t.Context()
	c, err := s.Open(ctx, s.now(), "", session)
	must(s.t, err)
	for _, check := range c.Lacking() {
		attempt := evidence.Begin(s.now(), check.Command)
		must(s.t, attempt.Run(ctx, os.Environ()))
		after := s.now()
		must(s.t, s.Desk.Exclusive(ctx, func(tx *store.Tx) error {
			_, err := evidence.Record(ctx, tx, after, attempt, evidence.Origin{ID: by("").Key, Actor: timeline.Agent})
			return err
		}))
	}
	c, err = s.Open(ctx, s.now(), "", session)
	must(s.t, err)
	verdict, err := s.Judge(ctx, c)
	must(s.t, err)
	if verdict.Action != want {
		s.t.Fatalf("the verdict is %s, want %s: %v", verdict.Action, want, verdict.Findings)
	}
	return c.Run
}

func (s *shop) request(id string) *approval.Request {
	s.t.Helper()
	request, err := s.Desk.Get(s.t.Context(), id)
	must(s.t, err)
	return request
}

// decide accepts all that can be, or with a comment rejects all.
func (s *shop) decide(id, rejection string) {
	s.t.Helper()
	request := s.request(id)
	answers := slices.Repeat([]approval.Answer{{Accepted: rejection == ""}}, len(request.Items))
	request.Reconcile(answers)
	_, err := s.Desk.Decide(s.t.Context(), id, approval.Decision{Hash: request.Hash(), Answers: answers, Comment: rejection, By: approval.Terminal})
	must(s.t, err)
}

// propose has a change set accepted.
func (s *shop) propose(ops string) {
	s.t.Helper()
	var parsed []plan.Op
	must(s.t, json.Unmarshal([]byte(ops), &parsed))
	request, err := proposal.New(s.now(), "", parsed)
	must(s.t, err)
	request.ID = by("").Key
	_, err = s.Desk.Ask(s.t.Context(), request, "")
	must(s.t, err)
	s.decide(request.ID, "")
}

func (s *shop) is(r *run.Run, state run.State, hold run.Hold) *run.Run {
	s.t.Helper()
	if r = s.reread(r); r.State != state || r.Hold != hold {
		s.t.Fatalf("the run is %s and %q (%s), want %s and %q", r.State, r.Hold, r.Why, state, hold)
	}
	return r
}

func (s *shop) has(name, text string, want bool) {
	s.t.Helper()
	if strings.Contains(s.read(name), text) != want {
		s.t.Errorf("%s should have %q: %t\n%s", name, text, want, s.read(name))
	}
}

func refused(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got the error %v, want one with %q", err, words)
	}
}
