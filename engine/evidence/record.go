package evidence

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/index"
	"corbel/engine/script"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// Limits on what is kept: the proofs of a checkout, the trees of a proof, and the files that are named as edited.
const maxProofs, maxHolds, maxEdited = 100, 20, 5

// Origin says who had a proof made.
type Origin struct {
	// ID becomes the proof's. Recording the same again changes nothing.
	ID                  string
	Actor, Session, Run string
}

func key(s *index.Snapshot, id string) string { return approval.Key(s.Repo, "proof", id) }

// stored returns a checkout's proofs, the latest first.
func stored(tx *store.Tx, s *index.Snapshot) ([]*Proof, error) {
	proofs, err := store.Scan[*Proof](tx, key(s, ""))
	slices.SortStableFunc(proofs, func(a, b *Proof) int { return b.At.Compare(a.At) })
	return proofs, err
}

// Record keeps the proof of an attempt that has run, and puts it on the timeline. s is taken after its end.
func Record(ctx context.Context, tx *store.Tx, s *index.Snapshot, a *Attempt, from Origin) (*Proof, error) {
	r := a.Result
	p := &Proof{
		ID: from.ID, Command: s.Gate.Redact(a.Command), At: r.Began, Took: r.Took, Exit: r.Exit, TimedOut: r.TimedOut,
		Tests: a.Tests, Stdout: r.Stdout, Stderr: r.Stderr, Before: a.Tree, After: Tree(s),
	}
	reading := read(s, a.Command)
	if p.Tests == "" && reading.selections != nil && !slices.ContainsFunc(reading.selections, func(sel *selection) bool { return !sel.inert }) {
		p.Tests = NoTests
	} else if p.Tests == NoTests && reading.selections == nil && slices.ContainsFunc(reading.Steps, isBuildTool) {
		p.Tests = "" // it was asked only to build
	}
	if r.TimedOut || r.Exit != 0 && !foundNone(p, r.Output) {
		p.Output = excerpt(s.Gate.Redact(r.Output))
		p.Failure = fingerprint(r.Exit, p.Output)
	}
	edited, err := edits(ctx, s, a)
	if err != nil {
		return nil, err
	}
	carried := edited == nil || isFormatter(s, a.Command)
	if carried {
		p.Holds = slices.Compact([]string{p.Before, p.After})
	} else {
		p.Edited = edited[:min(len(edited), maxEdited)]
	}
	kind := timeline.Command
	if p.Tests != "" || reading.selections != nil {
		kind = timeline.Test
	}
	return p, put(tx, s, p, carried, timeline.Event{Kind: kind, Summary: fmt.Sprintf("%s (%s): %s", p.State(), p.Outcome(), p.Command), Paths: filesNamed(s, reading)}, from)
}

func isBuildTool(step script.Step) bool { return step.Runs("mvn", "mvnw", "gradle", "gradlew") >= 0 }

// foundNone reports whether a runner failed only because it found no test: pytest and unittest exit with 5, and others say so.
func foundNone(p *Proof, output string) bool {
	return p.Tests == NoTests && (p.Exit == 5 || strings.Contains(output, "No tests found") || strings.Contains(output, "No test files found") || strings.Contains(output, "No tests executed"))
}

// filesNamed returns the test files that a command singles out.
func filesNamed(s *index.Snapshot, r *reading) (files []string) {
	for _, sel := range r.selections {
		if sel.targets == nil || slices.Contains(sel.targets, under(sel.dir)) {
			continue
		}
		for _, f := range s.Under(sel.dir) {
			if f.Role == index.Test && sel.reaches(f.Path, sel) {
				files = append(files, f.Path)
			}
		}
	}
	return files
}

// put stores a proof. With carried set, what held for its tree before holds for its tree after.
func put(tx *store.Tx, s *index.Snapshot, p *Proof, carried bool, event timeline.Event, from Origin) error {
	proofs, err := stored(tx, s)
	if err != nil {
		return err
	}
	event.Actor, event.Session, event.Run, event.Failed, event.Once = from.Actor, from.Session, from.Run, p.State() == Failed, "proof/"+p.ID
	records, err := timeline.Records(tx, s, event)
	if err != nil {
		return err
	}
	if carried {
		maps.Copy(records, carry(s, proofs, p.Before))
	}
	for _, old := range proofs[min(len(proofs), maxProofs-1):] {
		records[key(s, old.ID)] = nil
	}
	records[key(s, p.ID)] = p
	return tx.Put(records)
}

// carry returns the records by which the proofs of a tree also hold for that of s.
func carry(s *index.Snapshot, proofs []*Proof, tree string) map[string]any {
	records := map[string]any{}
	for _, p := range proofs {
		if slices.Contains(p.Holds, tree) && !p.holdsFor(s) {
			p.Holds = append(p.Holds[max(0, len(p.Holds)-maxHolds+1):], Tree(s))
			records[key(s, p.ID)] = p
		}
	}
	return records
}

// edits returns the files that changed during an attempt, less what a command leaves
// behind: files that git does not track and that are not code, such as a report of coverage.
func edits(ctx context.Context, s *index.Snapshot, a *Attempt) (edited []string, err error) {
	if a.Tree == Tree(s) {
		return nil, nil
	}
	tracked, err := s.Repo.Staged(ctx)
	if err != nil {
		return nil, err
	}
	for _, id := range codeOf(s) {
		f := s.Files[id]
		hash, was := a.Files[f.Path]
		if _, kept := tracked[f.Path]; (!was || hash != f.Hash()) && (kept || f.Role == index.Test || f.Role == index.Source && f.Language != "HTML") {
			edited = append(edited, f.Path)
		}
	}
	for file := range a.Files {
		if s.File(file) == nil {
			edited = append(edited, file)
		}
	}
	slices.Sort(edited)
	return edited, nil
}
