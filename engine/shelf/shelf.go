// Package shelf keeps the records that outlive a conversation, such as todos and memories. Each is Markdown with
// front matter, in one of three places. It reads them for an agent or for a person, and an agent's reading never has a hidden one.
package shelf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Place is where a record is stored.
type Place string

// The places.
const (
	// Shared is a file in .corbel, which is committed.
	Shared Place = "shared"
	// Local is in the local records, for all worktrees of a clone.
	Local Place = "local"
	// Hidden is a file in the user's state folder. A record is there if its Visibility hides it.
	Hidden Place = "hidden"
)

// Visibility says who may be given a record.
type Visibility string

// The visibilities. The last three hide a record from agents.
const (
	// Eligible is sent when it is relevant. It is the default.
	Eligible Visibility = "ai-eligible"
	// Pinned is always sent.
	Pinned Visibility = "ai-pinned"
	// HumanOnly is sent only when a person attaches it to a run.
	HumanOnly Visibility = "human-only"
	Private   Visibility = "private"
	// NeverSend is also kept out of exports and embeddings.
	NeverSend Visibility = "never-send"
)

// Visibilities lists them all, the most open first.
var Visibilities = []Visibility{Eligible, Pinned, HumanOnly, Private, NeverSend}

// Hides reports whether agents are not to see a record. Whatever is not known hides it.
func (v Visibility) Hides() bool { return v != "" && v != Eligible && v != Pinned }

// UnmarshalText takes a visibility in any letter case.
func (v *Visibility) UnmarshalText(text []byte) error {
	if *v = Visibility(strings.ToLower(strings.TrimSpace(string(text)))); *v != "" && !slices.Contains(Visibilities, *v) {
		return fmt.Errorf("%q is no visibility; choose from %s", text, strings.Trim(fmt.Sprint(Visibilities), "[]"))
	}
	return nil
}

// Reader is who a reading is for.
type Reader bool

// The readers. Only a deciding command and a paired browser read as a Person.
const (
	Agent  Reader = false
	Person Reader = true
)

// Record is a pointer to a struct that embeds plan.Header, and has the key visibility.
type Record interface {
	plan.Record
	Visible() Visibility
}

// Entry is a stored record. Callers must change neither it nor its Record: they change a copy, and Put that.
type Entry[R Record] struct {
	Record R
	Place  Place
	// Revision follows from the content, so an edit by hand or a merge changes it too.
	Revision string
	// Raw is its file.
	Raw []byte

	// hides is set also for a broken file that may have been meant to be hidden.
	hides bool
	// filed is set once it is in its rack's order.
	filed bool
	stamp stamp
	// sum is the store.Cursor.Sum of one that is Local.
	sum uint64
}

// ID is the record's id.
func (e *Entry[R]) ID() string { return e.Record.Head().ID }

// Set is the records of one type, as one reader may see them. It never changes.
type Set[R Record] struct {
	// Entries has the sound records, in order of id.
	Entries []*Entry[R]
	// Problems has the faults and the warnings of the files, and the ids that two share.
	Problems []plan.Problem
	// Gap says which place could not be read, and why.
	Gap string

	derived sync.Map
	// latest has what Renewed last derived from any of this reader's sets. It may be nil.
	latest *sync.Map
}

// Get returns the record with an id, or nil.
func (s *Set[R]) Get(id string) *Entry[R] {
	if i, ok := slices.BinarySearchFunc(s.Entries, id, func(e *Entry[R], id string) int { return cmp.Compare(e.ID(), id) }); ok {
		return s.Entries[i]
	}
	return nil
}

// IDs yields the ids of the sound records, in order.
func (s *Set[R]) IDs(yield func(string) bool) {
	for _, e := range s.Entries {
		if !yield(e.ID()) {
			return
		}
	}
}

// Unread says what is wrong with the file of an id that Get does not know, if it has one.
func (s *Set[R]) Unread(id string) error {
	for _, p := range s.Problems {
		if strings.HasSuffix(strings.ToLower(p.Path), "/"+id+".md") {
			return fmt.Errorf("%v; mend the file by hand first", p)
		}
	}
	return nil
}

// Per returns a function that calls compute once for each set. A set stays the same until one of its records changes.
func Per[R Record, T any](compute func(*Set[R]) T) func(*Set[R]) T {
	return func(s *Set[R]) T {
		once, _ := s.derived.LoadOrStore(&compute, sync.OnceValue(func() T { return compute(s) }))
		return once.(func() T)()
	}
}

// Renewed is Per for what is costly to derive. compute also gets its last result for the same reader, or else the zero value,
// and must not change that. An entry stays the same pointer from set to set until its record changes.
func Renewed[R Record, T any](compute func(set *Set[R], earlier T) T) func(*Set[R]) T {
	return Per(func(s *Set[R]) T {
		latest := cmp.Or(s.latest, new(sync.Map))
		stored, _ := latest.Load(&compute)
		earlier, _ := stored.(T)
		now := compute(s, earlier)
		latest.Store(&compute, now)
		return now
	})
}

// Shelf has the records of one checkout. It reads nothing until it is asked, and is safe for concurrent use.
type Shelf struct {
	Repo    git.Repo
	Index   *index.Index
	Records *store.Records

	mu sync.Mutex
	// racks has a *rack for each type of record, by its folder.
	racks map[string]any
}

// Load returns the records of a type as of a moment after s was taken. Where the local records are out of reach, Gap says so.
func Load[R Record](ctx context.Context, sh *Shelf, s *index.Snapshot, reader Reader) (set *Set[R], err error) {
	err = sh.Records.View(ctx, func(tx *store.Tx) (err error) {
		set, err = Read[R](ctx, tx, sh, s, reader)
		return err
	})
	if !errors.Is(err, store.ErrUnreachable) {
		return set, err
	}
	gap := "local records are left out, as " + err.Error()
	if set, err = Read[R](ctx, nil, sh, s, reader); err != nil {
		return nil, err
	}
	return &Set[R]{Entries: set.Entries, Problems: set.Problems, Gap: gap}, nil
}

// Read is Load for a caller that has the records open.
func Read[R Record](ctx context.Context, tx *store.Tx, sh *Shelf, s *index.Snapshot, reader Reader) (*Set[R], error) {
	var none R
	sh.mu.Lock()
	defer sh.mu.Unlock()
	if sh.racks == nil {
		sh.racks = map[string]any{}
	}
	r, ok := sh.racks[none.Folder()].(*rack[R])
	if !ok {
		r = &rack[R]{folder: none.Folder()}
		sh.racks[r.folder] = r
	}
	return r.read(ctx, tx, sh, s, reader)
}
