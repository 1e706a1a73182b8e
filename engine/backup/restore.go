package backup

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/approval"
	"corbel/engine/automation"
	"corbel/engine/drive"
	"corbel/engine/grant"
	"corbel/engine/memory"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/worktree"
)

// Plan is what a restore would do, or has done. It is for a person.
type Plan struct {
	File     string   `json:"file"`
	Manifest Manifest `json:"manifest"`
	// Foreign is set if the clone lacks the commit at which the backup was made.
	Foreign bool `json:"foreign,omitempty"`
	// Added and Replaced are the files of .corbel that it writes.
	Added    []string `json:"added,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
	// Left are those that it leaves as they are, as commits have changed them or their record has moved to another place.
	Left []string `json:"left,omitempty"`
	// Hidden counts the files of hidden records that it writes.
	Hidden int `json:"hidden"`
	// Records counts the local records by the first part of their keys.
	Records map[string]int `json:"records"`
	// Allows says what the local records let corbel do without asking again.
	Allows []string `json:"allows,omitempty"`
	// Hash stands for the backup and for the files that it changes.
	Hash string `json:"hash"`

	// Before is the backup of what was there, once it is done.
	Before string `json:"before,omitempty"`
	// Unpinned has the pins whose trees the clone cannot complete.
	Unpinned []string `json:"unpinned,omitempty"`
}

// restoration is an open backup.
type restoration struct {
	*contents
	archive *zip.ReadCloser
	plan    Plan
	census  shelf.Census
	writes  []store.Write
	// hide has the hidden files to write.
	hide map[string][]byte
}

func open(name string) (*restoration, error) {
	archive, err := zip.OpenReader(name)
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, errors.New("it is not a backup of corbel's, or is cut short")
	case errors.Is(err, os.ErrNotExist):
		return nil, errors.New("there is no such file or folder")
	case err != nil:
		return nil, err
	}
	c, err := read(&archive.Reader)
	if err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return &restoration{contents: c, archive: archive, plan: Plan{File: name, Manifest: c.Manifest, Records: map[string]int{}}}, nil
}

// Preview checks all of a backup, and says what restoring it would do.
func Preview(ctx context.Context, desk approval.Desk, name string) (Plan, error) {
	return restoring(name, func(r *restoration) error {
		err := desk.Exclusive(ctx, func(tx *store.Tx) error {
			_, err := r.compare(ctx, tx, desk)
			return err
		})
		if err != nil {
			return err
		}
		return r.admitted(ctx)(func(string, []byte) error { return nil })
	})
}

// Restore carries out the plan with a hash, or fails with approval.ErrChanged. It first saves what
// is there. Each store changes wholly or not at all, and one that is cut off can be done again.
func Restore(ctx context.Context, desk approval.Desk, name, hash string) (Plan, error) {
	return restoring(name, func(r *restoration) error {
		scratch, err := newScratch(desk.Repo)
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		return desk.Exclusive(ctx, func(tx *store.Tx) error {
			now, err := r.compare(ctx, tx, desk)
			if err != nil {
				return err
			} else if r.plan.Hash != hash {
				return approval.ErrChanged
			}
			table := filepath.Join(scratch, "restored.sst")
			if err := store.Prepare(table, r.admitted(ctx), append(shelf.Prefixes(), worktree.Prefix)); err != nil {
				return err
			}
			if r.plan.Before, err = newName(ctx, desk.Repo, "before-restore-"); err != nil {
				return err
			} else if err := now.freeze(ctx, tx, scratch); err != nil {
				return err
			} else if _, err := now.save(ctx, r.plan.Before); err != nil {
				return err
			}
			if err := r.carryOut(context.WithoutCancel(ctx), tx, now, table); err != nil {
				return fmt.Errorf("%w; part may be restored, and what was there is in %s", err, r.plan.Before)
			}
			return nil
		})
	})
}

func restoring(name string, work func(*restoration) error) (Plan, error) {
	r, err := open(name)
	if err == nil {
		defer r.archive.Close()
		err = work(r)
	}
	if err != nil {
		return Plan{}, fmt.Errorf("restore %s: %w", name, err)
	}
	return r.plan, nil
}

// admitted streams the local records that come back, and counts them.
func (r *restoration) admitted(ctx context.Context) store.Stream {
	return func(visit func(string, []byte) error) error {
		return r.records(func(key string, value []byte) error {
			kind, _, _ := strings.Cut(key, "/")
			if strings.HasPrefix(key, worktree.Prefix) { // it describes a folder as that is now
				return ctx.Err()
			}
			if value = r.census.Admit(key, automation.Restored(key, value)); value == nil || approval.IsIntent(key) || drive.IsTicket(key) || kind == "request" && r.asksAboutHidden(value) {
				return ctx.Err()
			}
			if allows := allowedBy(key, value); allows != "" {
				r.plan.Allows = append(r.plan.Allows, allows)
			}
			r.plan.Records[kind]++
			return errors.Join(visit(key, value), ctx.Err())
		})
	}
}

// asksAboutHidden reports whether a waiting request, as it is stored, may have the words of a memory that is now hidden.
func (r *restoration) asksAboutHidden(value []byte) bool {
	var request approval.Request
	return json.Unmarshal(value, &request) == nil && slices.ContainsFunc(memory.AskedAbout(&request), func(id string) bool {
		return r.census.Hides(new(memory.Memory).Folder(), id)
	})
}

// compare works out the files to write.
func (r *restoration) compare(ctx context.Context, tx *store.Tx, desk approval.Desk) (*state, error) {
	now, err := readState(ctx, desk.Repo)
	if err != nil {
		return nil, err
	}
	if r.census, err = shelf.TakeCensus(tx, slices.Collect(maps.Keys(now.shared)), slices.Collect(maps.Keys(now.hidden))); err != nil {
		return nil, err
	}
	committed, err := r.committedSince(ctx, now)
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, f := range r.archive.File {
		fmt.Fprintf(sum, "%q %d %d\n", f.Name, f.CRC32, f.UncompressedSize64)
	}
	for _, name := range slices.Sorted(maps.Keys(r.shared)) {
		was, has := now.shared[name]
		w := store.Write{Path: sharedFolder + name, Before: was.data, After: r.shared[name].data}
		switch {
		case w.Due(w.After):
			continue
		case committed[w.Path] || !r.census.Admits(name):
			r.plan.Left = append(r.plan.Left, w.Path)
			continue
		case has:
			r.plan.Replaced = append(r.plan.Replaced, w.Path)
		default:
			r.plan.Added = append(r.plan.Added, w.Path)
		}
		r.writes = append(r.writes, w)
		fmt.Fprintf(sum, "%q %x\n", w.Path, sha256.Sum256(w.Before))
	}
	r.hide = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(r.hidden)) {
		if was, has := now.hidden[name]; !has || !bytes.Equal(was.data, r.hidden[name].data) && !shelf.Loosens(r.hidden[name].data, was.data) {
			r.hide[name] = r.hidden[name].data
			fmt.Fprintf(sum, "%q %x\n", name, sha256.Sum256(was.data))
		}
	}
	r.plan.Hidden, r.plan.Hash = len(r.hide), fmt.Sprintf("%x", sum.Sum(nil))
	return now, nil
}

// committedSince returns the files that differ between the backup's commit and the checkout's. Those are git's to decide.
func (r *restoration) committedSince(ctx context.Context, now *state) (map[string]bool, error) {
	if r.Commit == "" || r.Commit == now.Commit {
		return nil, nil
	}
	known, err := now.repo.Commit(ctx, r.Commit)
	if r.plan.Foreign = known == ""; known == "" || now.Commit == "" {
		return nil, err
	}
	differences, err := now.repo.Differences(ctx, r.Commit, now.Commit)
	changed := map[string]bool{}
	for _, d := range differences {
		changed[d.Path] = true
	}
	return changed, err
}

func (r *restoration) carryOut(ctx context.Context, tx *store.Tx, now *state, table string) error {
	if r.pack != nil {
		if err := now.repo.Unpack(ctx, string(r.pack)); err != nil {
			return err
		}
	}
	if err := store.Apply(now.repo, r.writes); err != nil {
		return err
	}
	for _, w := range r.writes {
		if name := filepath.Join(now.repo.Root, w.Path); r.shared[strings.TrimPrefix(w.Path, sharedFolder)].executable {
			if err := makeExecutable(name); err != nil {
				return err
			}
		}
	}
	for name, data := range r.hide {
		if err := shelf.PutBack(now.repo, now.hiddenDir, name, data); err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Pins)) {
		if tree := r.Pins[name]; now.Pins[name] == tree {
			continue
		} else if !now.repo.Whole(ctx, tree) {
			r.plan.Unpinned = append(r.plan.Unpinned, name)
		} else if err := now.repo.Pin(ctx, name, tree); err != nil {
			return err
		}
	}
	return tx.Replace(ctx, table)
}

// makeExecutable lets whoever may read a file run it.
func makeExecutable(name string) error {
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	return os.Chmod(name, info.Mode()|info.Mode()&0o444>>2)
}

// allowedBy says what a local record permits, or returns "".
func allowedBy(key string, value []byte) string {
	if g, ok := grant.Stored(key, value); ok {
		return "run `" + g.Form + "` outside the client's sandbox"
	} else if approval.TurnsFormOn(key, value) {
		return "take decisions from a form in the chat"
	}
	return ""
}
