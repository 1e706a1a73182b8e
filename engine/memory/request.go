package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// RequestKind is the name of the kind of request that changes memories.
const RequestKind = "memory"

// ask adds a request to the change. Its items have no words of a memory: those are looked up each time that it is shown.
func (w *work) ask(title string, patches []patch) (*approval.Request, error) {
	r := &approval.Request{ID: store.Digest(w.by.Key)[:store.IDLength], Kind: RequestKind, Title: title} // a new memory has the key itself
	for _, p := range patches {
		r.Items = append(r.Items, p.item())
	}
	var err error
	if r.Payload, err = json.Marshal(patches); err != nil {
		return nil, err
	}
	others, err := w.Desk.File(w.tx, r, w.change.Records)
	if err == nil && others >= approval.MaxWaiting {
		err = fmt.Errorf("%w: %d requests already wait; have a person decide some with `corbel approve`", ErrRefused, others)
	}
	return r, err
}

func (p patch) item() approval.Item {
	name := "memory:" + p.ID
	switch {
	case p.Delete:
		return approval.Item{Summary: "delete " + name, Destructive: "it goes to the trash"}
	case p.Origin == Imported && p.Place == shelf.Shared:
		return approval.Item{Summary: "import and share " + p.Source}
	case p.Origin == Imported:
		return approval.Item{Summary: "import " + p.Source}
	case p.Revision == "" && p.Place == shelf.Local:
		return approval.Item{Summary: "add " + name}
	case p.Revision == "":
		return approval.Item{Summary: "add and share " + name}
	}
	var verbs []string
	for _, verb := range []struct {
		does bool
		word string
	}{
		{p.Title+p.Text+p.Kind != "" || p.Tests != nil || p.Workstream != nil || p.Scope != nil && p.Status != Active, "update"},
		{p.Status == Active, "confirm"}, {p.Status == Outdated, "doubt"}, {p.Status == Archived, "archive"},
		{p.Visibility == shelf.Pinned, "pin"}, {p.Visibility == shelf.Eligible, "unpin"},
		{p.Place == shelf.Shared, "share"}, {p.Place == shelf.Local, "stop sharing"},
	} {
		if verb.does {
			verbs = append(verbs, verb.word)
		}
	}
	return approval.Item{Summary: strings.Join(verbs, " and ") + " " + name}
}

// AskedAbout returns the ids of the memories that a waiting request would add or change.
func AskedAbout(r *approval.Request) (ids []string) {
	var patches []patch
	if r.Kind == RequestKind && json.Unmarshal(r.Payload, &patches) == nil {
		for _, p := range patches {
			ids = append(ids, p.ID)
		}
	}
	return ids
}

// Requests shows and carries out the requests about the memories on a shelf.
func Requests(sh *shelf.Shelf) approval.Kind {
	read := func(ctx context.Context, tx *store.Tx, s *index.Snapshot, r *approval.Request) (patches []patch, set *Set, err error) {
		if err = json.Unmarshal(r.Payload, &patches); err == nil {
			set, err = shelf.Read[*Memory](ctx, tx, sh, s, shelf.Agent)
		}
		return patches, set, err
	}
	return approval.Kind{
		Look: func(ctx context.Context, tx *store.Tx, s *index.Snapshot, r *approval.Request) (items []approval.Item, _ error) {
			patches, set, err := read(ctx, tx, s, r)
			if err != nil {
				return nil, err
			}
			for _, p := range patches {
				items = append(items, p.show(ctx, sh, set, r))
			}
			return items, nil
		},
		Carry: func(ctx context.Context, tx *store.Tx, s *index.Snapshot, r *approval.Request) (approval.Effect, error) {
			patches, set, err := read(ctx, tx, s, r)
			change := shelf.Begin(sh.Repo)
			for i, p := range patches {
				if err == nil && r.Decision.Answers[i].Accepted {
					_, err = p.put(ctx, change, set.Get(p.ID), r.Created)
				}
				r.Items[i].Diff = "" // a closed request is kept, and the memory may be hidden later
			}
			r.Payload = nil
			return change.Effect, err
		},
	}
}

// show returns the patch's item as it stands.
func (p patch) show(ctx context.Context, sh *shelf.Shelf, set *Set, r *approval.Request) approval.Item {
	item, old := p.item(), set.Get(p.ID)
	switch {
	case old == nil && p.Revision != "":
		item.Stale = "the memory has gone"
		return item
	case old != nil && old.Revision != p.Revision:
		item.Stale = "the memory has changed since; ask again"
		return item
	}
	now, err := p.put(ctx, shelf.Begin(sh.Repo), old, r.Created)
	if err != nil {
		item.Stale = err.Error()
		return item
	}
	shown := store.Write{Path: cmp.Or(now, old).Record.Path}
	if now != nil {
		shown.After = now.Raw
	}
	if old != nil && (now == nil || now.Place == old.Place) { // one that moves is shown whole
		shown.Before = old.Raw
	}
	if item.Diff = approval.Diff(shown); shown.Before != nil && now != nil {
		item.Diff = fmt.Sprintf("%s says: %s\n%s", path.Base(shown.Path), old.Record.Headline(), item.Diff)
	}
	return item
}
