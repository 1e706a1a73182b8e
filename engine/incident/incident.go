// Package incident turns a failure into a local bug, once for each cause, and maps stack traces to nodes.
package incident

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/timeline"
	"corbel/engine/todo"
)

const (
	// reach is how near to the end of a log a trace must be, to count as the cause and not as an error that was handled.
	reach = 40
	// A bug keeps this many lines of its log, of this many bytes each.
	keptLines, lineWidth = 70, 220
)

// Cause is a failure.
type Cause struct {
	// Source is service:NAME or run:ID.
	Source string
	// Summary says in a line of corbel's words how it failed.
	Summary string
	// Log ends with the failure. Dir, from the checkout's root, is where the program ran.
	Log, Dir string
	// Outside marks a failure that no change to the code can repair, such as an exhausted quota. Its Summary is its cause.
	Outside bool
}

// Record ties a cause to its bug. It has none of the bug's words, as that may be hidden later.
type Record struct {
	Todo    string `json:"todo"`
	Count   int    `json:"count"`
	Dir     string `json:"dir,omitempty"`
	Outside bool   `json:"outside,omitempty"`
	// Text is a hash of the text that corbel gave the bug, which it renews only while nobody has changed it.
	Text string `json:"text"`
}

func causeKey(cause string) string { return "incident/cause/" + cause }
func bugKey(id string) string      { return "incident/bug/" + id }

// Of returns the record of a bug. It is zero for one that corbel did not open.
func Of(tx *store.Tx, id string) (r Record, err error) {
	_, err = tx.Get(bugKey(id), &r)
	return r, err
}

func digest(parts ...string) string {
	return store.Digest(strings.Join(parts, "\x00"))[:24]
}

// varying matches what differs between two failures of one cause: numbers, addresses, ids and temporary names.
var varying = lazy.Regexp(`(/tmp|/var/folders)/\S+|\b[\w-]*\d[\w-]*`)

var quoted = lazy.Regexp("'[^']*'|\"[^\"]*\"|`[^`]*`")

// identity is the same for the same error in the same function, on whichever line and from whichever source.
func (c Cause) identity(t Trace) string {
	message, source := varying().ReplaceAllString(t.Error, ""), c.Source
	if origin := t.Origin(); origin.Path != "" {
		return digest(origin.Path, origin.Symbol, quoted().ReplaceAllString(message, ""))
	}
	if strings.HasPrefix(source, "run:") { // each has a new id
		source = "run"
	}
	return digest(source, c.Summary, message)
}

// Open returns what opens the bug of a cause, or notes that the cause has come again, and the bug's id. That is "" if it is hidden.
// A bug that was done is opened again; one that was rejected or archived stays so. Carry the effect out in the Exclusive of tx.
func Open(ctx context.Context, tx *store.Tx, s *index.Snapshot, c Cause) (string, approval.Effect, error) {
	change := shelf.Begin(s.Repo)
	lines := strings.Split(strings.TrimRight(s.Gate.Redact(strings.ReplaceAll(c.Log, "\r\n", "\n")), "\n"), "\n")
	t := Trace{first: len(lines)}
	if c.Summary = s.Gate.Redact(c.Summary); !c.Outside {
		t = read(s, c.Dir, lines, failureStart(lines))
	}
	// The repair may be made in another worktree.
	relative := strings.NewReplacer("file://"+s.Repo.Root+"/", "", s.Repo.Root+"/", "")
	for i, line := range lines {
		lines[i] = relative.Replace(line)
	}
	t.Error = relative.Replace(t.Error)
	key := causeKey(c.identity(t))
	r, old, hidden, err := known(ctx, tx, s, key)
	if err != nil {
		return "", change.Effect, err
	}
	r.Count, r.Dir, r.Outside = r.Count+1, c.Dir, c.Outside
	if change.Records[key] = r.Todo; hidden {
		change.Records[bugKey(r.Todo)] = r
		return "", change.Effect, nil
	}
	bug, place := todo.Todo{Header: plan.Header{ID: r.Todo, Title: c.title(t)}, Kind: todo.Bug, Status: todo.Ready, Created: time.Now().UTC().Format(time.RFC3339)}, shelf.Local
	did := "opened a bug, as %s failed"
	if old != nil {
		bug, place, did = *old.Record, old.Place, "%s failed again for this cause"
	} else if node := t.Origin().Node; node != "" {
		bug.Nodes = []plan.Ref{plan.Ref(node)}
	}
	if bug.State() == todo.Done {
		bug.Status, did = todo.Ready, "opened again, as %s failed for this cause"
	}
	if old == nil || digest(bug.Text) == r.Text && place == shelf.Local {
		bug.Text = c.text(t, lines, r.Count)
	}
	e, err := shelf.Put(ctx, change, old, &bug, place)
	if err != nil {
		return "", change.Effect, err
	}
	if old == nil || bug.Text != old.Record.Text {
		r.Text = digest(e.Record.Text)
	}
	change.Records[bugKey(r.Todo)] = r
	event := timeline.Event{Kind: timeline.Todo, Actor: timeline.Corbel, Target: "todo:" + r.Todo, Nodes: bug.NodeIDs(s), Summary: fmt.Sprintf(did, c.Source), Failed: true}
	events, err := timeline.Records(tx, s, event)
	maps.Copy(change.Records, events)
	return r.Todo, change.Effect, err
}

// known returns the record and the bug of a cause. For one that is new, or whose bug was deleted, the record has a new id.
func known(ctx context.Context, tx *store.Tx, s *index.Snapshot, key string) (r Record, bug *todo.Entry, hidden bool, err error) {
	var id string
	fresh := Record{Todo: store.NewID()}
	if found, err := tx.Get(key, &id); !found || err != nil {
		return fresh, nil, false, err
	}
	if r, err = Of(tx, id); err != nil {
		return r, nil, false, err
	}
	if bug, err = todo.One(tx, s, id); bug != nil || err != nil {
		return r, bug, false, err
	}
	dir, err := shelf.HiddenDir(ctx, s.Repo)
	if _, missing := os.Stat(filepath.Join(dir, new(todo.Todo).Folder(), id+".md")); missing == nil {
		return r, nil, true, err
	}
	return fresh, nil, false, err
}

func (c Cause) title(t Trace) string {
	kind, name, _ := strings.Cut(c.Source, ":")
	subject := "Service " + name
	if kind == "run" {
		subject = "A run"
	}
	title := subject + " failed: " + cmp.Or(t.Error, c.Summary)
	return strings.TrimRight(phrase.Line(title, 200), "# ")
}

// text indents the log, so that none of its lines can be a heading or end a fence.
func (c Cause) text(t Trace, lines []string, count int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s failed at %s: %s.", c.Source, time.Now().UTC().Format(timeline.TimeLayout), phrase.Flat(c.Summary))
	if count > 1 {
		fmt.Fprintf(&b, " This cause has come %d times.", count)
	}
	if len(t.Frames) > 0 {
		b.WriteString("\n\nIn this repository, from the failure outwards:\n")
	}
	for _, f := range t.Frames {
		b.WriteString("\n- " + phrase.Cut(f.String(), 2*lineWidth))
	}
	lines = lines[max(0, min(t.first-2*maxGap, len(lines)-reach/2, chainStart(lines, t.first))):]
	if len(lines) > keptLines {
		gap := fmt.Sprintf("[%d lines left out]", len(lines)-keptLines)
		lines = slices.Concat(lines[:keptLines/2], []string{gap}, lines[len(lines)-keptLines/2:])
	}
	if strings.Join(lines, "") != "" {
		b.WriteString("\n\nThe log:\n")
		for _, line := range lines {
			b.WriteString(strings.TrimRight("\n    "+phrase.Cut(line, lineWidth), " \t"))
		}
	}
	return b.String()
}
