package memory_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"corbel/engine/memory"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

func TestAnAgentAsksForAllButItsOwnNotes(t *testing.T) {
	s := newShop(t, file("theirs", "x-team: pay # kept", "Deploy on Mondays."))
	r := s.do(shelf.Agent, memory.Edit{Text: "Cents only.", Place: shelf.Shared, Visibility: shelf.Pinned})
	id := r.Entry.ID()
	s.want([]any{s.get(id).Place, s.get(id).Record.Visibility, s.get(id).Record.Source}, "[local  session:test:1]")
	closed := s.decide(r.Request.ID)
	s.want([]any{s.get(id).Place, s.get(id).Record.Visibility}, "[shared ai-pinned]")
	if kept, _ := json.Marshal(closed); strings.Contains(string(kept), "Cents") {
		t.Errorf("the closed request has the memory's words: %s", kept)
	}

	for _, e := range []memory.Edit{{ID: id, Text: "Euros."}, {ID: id, Place: shelf.Local}, {ID: "theirs", Delete: true}, {ID: "theirs", Status: memory.Archived}} {
		was := s.get(e.ID).Revision
		if r = s.do(shelf.Agent, e); r.Changed || r.Request == nil {
			t.Fatalf("%+v needed no request", e)
		}
		s.decide(r.Request.ID, 1)
		s.want(s.get(e.ID).Revision, was)
	}

	s.decide(s.do(shelf.Agent, memory.Edit{ID: "theirs", Text: "Deploy on Tuesdays."}).Request.ID)
	if raw, _ := os.ReadFile(s.Path(".corbel/memory/theirs.md")); !strings.Contains(string(raw), "x-team: pay # kept\n") || !strings.HasSuffix(string(raw), "Tuesdays.\n") {
		t.Errorf("the file is now:\n%s", raw)
	}
}

func TestALongTextIsNoNote(t *testing.T) {
	s, long := newShop(t, ""), strings.Repeat("word ", memory.MaxOwnText)
	s.refuses(s.try(shelf.Agent, memory.Edit{Text: long}), "a note has at most 2000")
	s.refuses(s.try(shelf.Person, memory.Edit{Text: strings.Repeat("x", memory.MaxText+1)}), "the limit is 65536")
	r := s.do(shelf.Agent, memory.Edit{Text: long, Place: shelf.Shared})
	s.want(len(s.set(shelf.Agent).Entries), "0")
	s.decide(r.Request.ID)
	s.want(s.set(shelf.Agent).Entries[0].Place, "shared")
}

func TestARequestGoesStaleWithItsMemory(t *testing.T) {
	s := newShop(t, "")
	r := s.do(shelf.Agent, memory.Edit{Text: "Cents only.", Place: shelf.Shared})
	shown := func() string {
		now, err := s.Desk.Get(t.Context(), r.Request.ID)
		s.must(err)
		return now.Items[0].Stale + now.Items[0].Diff
	}
	s.do(shelf.Agent, memory.Edit{ID: r.Entry.ID(), Text: "Something else."})
	s.want(shown(), "the memory has changed since; ask again")
	s.do(shelf.Person, memory.Edit{ID: r.Entry.ID(), Visibility: shelf.Private})
	s.want(shown(), "the memory has gone")
}

func TestAHiddenMemoryIsNoneToAnAgent(t *testing.T) {
	s := newShop(t, "")
	const text = "The gateway retries failed charges by itself."
	s.refuses(s.try(shelf.Agent, memory.Edit{Text: text, Visibility: shelf.Private}), "only a person hides")
	id := s.do(shelf.Person, memory.Edit{Text: text, Visibility: shelf.HumanOnly}).Entry.ID()
	s.refuses(s.try(shelf.Agent, memory.Edit{ID: id, Delete: true}), "no memory")
	s.want(memory.Choose(s.snapshot(), s.set(shelf.Person), memory.Need{Task: text})[0].Reason, "it is human-only")
	if r := s.do(shelf.Agent, memory.Edit{Text: text}); r.Similar != nil || r.Entry.ID() == id {
		t.Errorf("an agent learns of it: %+v", r)
	}
}

func TestConcurrentUpdatesLoseNothing(t *testing.T) {
	s := newShop(t, "")
	id := s.do(shelf.Agent, memory.Edit{Text: "start"}).Entry.ID()
	const writers = 8
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			for range writers { // each loses to each other at most once
				e := s.get(id)
				if err := s.try(shelf.Agent, memory.Edit{ID: id, Revision: e.Revision, Text: fmt.Sprint(e.Record.Text, " ", i)}); !errors.Is(err, memory.ErrRevised) {
					return
				}
			}
		})
	}
	all.Wait()
	s.want(len(strings.Fields(s.get(id).Record.Text)), fmt.Sprint(writers+1))
}

func TestACallMadeAgainSavesOnce(t *testing.T) {
	s, by := newShop(t, ""), caller(shelf.Agent)
	for range 2 {
		_, err := s.Change(t.Context(), by, memory.Edit{Text: "Cents only.", Place: shelf.Shared})
		s.must(err)
	}
	waiting, err := s.Desk.Waiting(t.Context())
	s.want([]any{len(s.set(shelf.Agent).Entries), len(waiting), err}, "[1 1 <nil>]")
}

func TestNearDuplicates(t *testing.T) {
	s := newShop(t, file("retry", "", "The payment gateway retries failed charges by itself.")+file("old", "status: archived", "Mail is sent at night."))
	for text, want := range map[string]string{
		"Failed charges are retried by the payment gateway.": "[retry]",
		"The payment gateway is down on Sundays.":            "[]",
		"Mail is sent at night!":                             "[]",
	} {
		s.want(ids(memory.Similar(s.set(shelf.Agent), &memory.Memory{Header: header(text)})), want)
	}
}

func TestArtifacts(t *testing.T) {
	s, by := newShop(t, ""), caller(shelf.Agent)
	by.Run = "r1"
	for range 2 {
		_, err := s.Keep(t.Context(), by, "# Deploy log\r\nurl postgres://shop:s3cr3tPassw0rd9@db.internal/shop\r\n")
		s.must(err)
	}
	_, err := s.Keep(t.Context(), caller(shelf.Agent), strings.Repeat("x", memory.MaxArtifact+1))
	s.refuses(err, "at most 200000")
	s.must(s.Desk.Exclusive(t.Context(), func(tx *store.Tx) error {
		a, text, err := memory.ReadArtifact(tx, by.Key)
		if s.want([]any{a.Title, a.Owner, a.Lines, err}, "[Deploy log run:r1 2 <nil>]"); strings.Contains(text, "s3cr3t") {
			t.Errorf("it was stored as %q", text)
		}
		for _, c := range []struct {
			before time.Time
			left   string
		}{{a.At, "1"}, {a.At.Add(time.Second), "0"}} {
			s.must(memory.PruneArtifacts(tx, c.before))
			all, err := memory.Artifacts(tx, "run:r1")
			s.must(err)
			s.want(len(all), c.left)
		}
		return nil
	}))
}
