package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"
)

// Install makes the clients' settings match the choices, which are by client
// name. After an error, and on a dry run, the settings are as they were.
func (s *Site) Install(ctx context.Context, clients []Client, choices map[string]Choice, dryRun bool) (Report, error) {
	all := map[string]Choice{}
	for _, c := range clients {
		all[c.Name] = choices[c.Name]
	}
	return s.change(ctx, clients, all, dryRun)
}

// Uninstall takes out the clients' entries, but for those that another checkout
// relies on and those that corbel did not write.
func (s *Site) Uninstall(ctx context.Context, clients []Client, dryRun bool) (Report, error) {
	return s.change(ctx, clients, nil, dryRun)
}

func (s *Site) change(ctx context.Context, clients []Client, choices map[string]Choice, dryRun bool) (Report, error) {
	// The first plan needs no lock, so that a refusal leaves no trace.
	p, err := newPlan(ctx, s, clients, choices)
	if err != nil {
		return Report{}, err
	}
	if dryRun || p.leaving && !Exists(s.ledger.dir) && !slices.ContainsFunc(p.files, (*file).changed) {
		return p.report(), nil
	}
	if err := os.MkdirAll(s.ledger.dir, 0o700); err != nil {
		return Report{}, fmt.Errorf("make a folder for backups: %w", err)
	}
	lock := folderLock(s.ledger.dir)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return Report{}, fmt.Errorf("lock %s: %w", s.ledger.dir, err)
	}
	defer lock.Close()
	if p, err = newPlan(ctx, s, clients, choices); err != nil {
		return Report{}, err
	}
	if err := p.apply(); err != nil {
		return Report{}, err
	}
	s.ledger = p.ledger
	report := p.report()
	if Exists(s.ledger.backups()) {
		report.Backups = s.ledger.backups()
	}
	return report, nil
}

// apply writes the plan, or else puts back what it has written.
func (p *plan) apply() error {
	if err := p.backUp(); err != nil {
		return fmt.Errorf("back up the settings: %w", err)
	}
	ledgerFile := &file{path: p.ledger.path()}
	var err error
	if ledgerFile.before, err = readFile(ledgerFile.path); err != nil {
		return err
	}
	if ledgerFile.after, err = p.ledger.encode(); err != nil {
		return err
	}
	// After a crash, a claim without its entry does no harm, unlike the reverse.
	files := append([]*file{ledgerFile}, p.files...)
	if p.leaving {
		files = append(files[1:], ledgerFile)
	}
	files = slices.DeleteFunc(files, func(f *file) bool { return !f.changed() })
	for i, f := range files {
		if err := p.replace(f.path, f.before, f.after); err != nil {
			for _, done := range slices.Backward(files[:i]) {
				err = errors.Join(err, p.replace(done.path, done.after, done.before))
			}
			return err
		}
	}
	p.tidy()
	return nil
}

func (p *plan) backUp() error {
	for _, f := range p.files {
		if f.before == nil || !f.changed() {
			continue
		}
		which := lastBackup
		if f.fresh {
			which = firstBackup
		}
		if err := writeFile(p.ledger.backup(f.path, which), f.before, true); err != nil {
			return err
		}
	}
	return nil
}

// replace looks once more before it writes, as a running client saves its
// settings whenever it likes.
func (p *plan) replace(path string, from, to []byte) error {
	if now, err := readFile(path); err != nil || !bytes.Equal(now, from) {
		return fmt.Errorf("another program has just changed %s; try again", path)
	}
	_, _, inside := p.locate(path)
	return writeFile(path, to, !inside)
}

// tidy removes needless backups, and folders of ours that are now empty. A
// folder that is not empty refuses, as it should.
func (p *plan) tidy() {
	folders := []string{p.ledger.backups()}
	for _, f := range p.files {
		if f.restored {
			_ = os.Remove(p.ledger.backup(f.path, firstBackup))
			_ = os.Remove(p.ledger.backup(f.path, lastBackup))
		}
		if f.changed() && f.after == nil {
			folders = append(folders, f.Folders...)
		}
	}
	slices.Sort(folders)
	for _, dir := range slices.Backward(folders) {
		_ = os.Remove(dir)
	}
}
