package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"corbel/engine/disk"
	"corbel/engine/git"
	"corbel/engine/shelf"
	"corbel/engine/store"
)

// state is a repository's records as they are.
type state struct {
	contents
	repo      git.Repo
	hiddenDir string
	// room is how many more bytes of files a backup could take.
	room    int64
	skipped []string
}

// readState reads the files. Call it inside Exclusive.
func readState(ctx context.Context, repo git.Repo) (s *state, err error) {
	if err := store.Recover(repo); err != nil {
		return nil, err
	}
	s = &state{repo: repo, room: maxFiles}
	s.Manifest = Manifest{Format: Format, RecordsFormat: store.RecordsFormat, Made: time.Now().UTC(), Checkout: repo.Root}
	if _, s.Commit, err = repo.Head(ctx); err != nil {
		return nil, err
	}
	if s.hiddenDir, err = shelf.HiddenDir(ctx, repo); err != nil {
		return nil, err
	}
	if s.hidden, _, err = s.readFolder(s.hiddenDir, "."); err != nil {
		return nil, err
	}
	s.shared, s.skipped, err = s.readFolder(repo.Root, store.Dir)
	return s, err
}

// readFolder follows no link.
func (s *state) readFolder(top, dir string) (files map[string]file, skipped []string, err error) {
	files = map[string]file{}
	root, err := store.OpenFolder(top, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil, nil
	} else if err != nil {
		return nil, nil, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && safe(name) {
			return err
		} else if !entry.Type().IsRegular() || !safe(name) {
			if skipped = append(skipped, filepath.Join(dir, name)); entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		} else if s.room -= info.Size(); s.room < 0 {
			return errTooLarge
		}
		data, err := root.ReadFile(name)
		files[name] = file{data, info.Mode()&0o100 != 0}
		return err
	})
	if err != nil {
		err = fmt.Errorf("read %s: %w", filepath.Join(top, dir), err)
	}
	return files, skipped, err
}

// freeze adds the local records and the pins, in the Exclusive of readState.
func (s *state) freeze(ctx context.Context, tx *store.Tx, scratch string) (err error) {
	if s.Pins, err = s.repo.Pins(ctx); err == nil {
		s.records, err = tx.Freeze(filepath.Join(scratch, "records"))
	}
	return err
}

func (s *state) save(ctx context.Context, name string) (Saved, error) {
	saved := Saved{File: name, Files: len(s.shared), Skipped: s.skipped}
	if len(s.Pins) > 0 {
		pack, err := s.repo.Pack(ctx, slices.Sorted(maps.Values(s.Pins)), s.Commit)
		if err != nil {
			return saved, fmt.Errorf("save the trees of the runs: %w", err)
		}
		s.pack = []byte(pack)
	}
	err := disk.WritePrivate(name, func(out io.Writer) (err error) {
		if saved.Records, err = s.write(ctx, out); err != nil {
			return fmt.Errorf("write %s: %w", name, err)
		}
		return nil
	})
	return saved, err
}
