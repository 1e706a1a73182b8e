// Package guide composes what a newcomer, person or agent, reads first: a section
// of AGENTS.md, an onboarding document and a module map.
//
// The texts follow from the tracked files alone. They hold no count, line number
// or order by size, so that an ordinary edit leaves them as they are.
package guide

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Agents is the file that coding agents read by themselves.
const Agents = "AGENTS.md"

// The names of the sections, as their markers give them.
const (
	agentsSection     = "agents"
	onboardingSection = "onboarding"
	modulesSection    = "modules"
)

// Document is a file with one section of corbel's.
type Document struct {
	// Path is the file's own, which is not Agents if that is a link.
	Path string
	// Before is nil if there is no such file. After equals Before if the section is current.
	Before, After []byte
	// Was and Is are the section as the file has it and as it should be, with LF. Was is empty if there is none.
	Was, Is string

	section string
}

// Current reports whether the file needs no change.
func (d *Document) Current() bool { return d.Was == d.Is }

// Set is the three documents of a checkout.
type Set struct {
	// Documents has that of Agents first.
	Documents []*Document
	// Untracked lists the source files and records that had no say, as git does not track them.
	Untracked []string
}

// Compose works out the documents, and writes nothing.
func Compose(ctx context.Context, s *index.Snapshot) (*Set, error) {
	tracked, err := trackedFiles(ctx, s)
	if err != nil {
		return nil, err
	}
	set := &Set{}
	for _, home := range [][2]string{{agentsSection, Agents}, {onboardingSection, store.Dir + "/onboarding.md"}, {modulesSection, store.Dir + "/modules.md"}} {
		d := &Document{section: home[0], Path: home[1]}
		if d.section != agentsSection {
			d.Path, err = locate(s, tracked, d.section, d.Path)
		}
		if err == nil {
			d.Path, d.Before, err = read(s, tracked, d.Path)
		}
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(set.Documents, func(other *Document) bool { return other.Path == d.Path }) {
			return nil, fmt.Errorf("%s would hold two of corbel's sections; give the section %q a file of its own", d.Path, d.section)
		}
		set.Documents = append(set.Documents, d)
	}
	shared, err := set.sharedView(s, tracked)
	if err != nil {
		return nil, err
	}
	if err := plan.Of(shared).Whole(); err != nil {
		return nil, err
	}
	c := &composer{layoutOf(shared), set.Documents[1].Path, set.Documents[2].Path}
	for i, compose := range []func() string{c.agents, c.onboarding, c.moduleMap} {
		d := set.Documents[i]
		d.Is = s.Gate.Redact(compose())
		if d.After, d.Was, err = splice(d.Before, d.section, d.Is); err != nil {
			return nil, fmt.Errorf("%s: %w", d.Path, err)
		}
	}
	return set, nil
}

// trackedFiles returns the files of git's index, all of which a clone would have.
func trackedFiles(ctx context.Context, s *index.Snapshot) (map[string]git.Entry, error) {
	tracked, err := s.Repo.Staged(ctx)
	if err != nil {
		return nil, err
	} else if len(tracked) == 0 {
		return nil, errors.New("git tracks no file here, and only tracked files are described; run `git add` first")
	}
	tagged, err := s.Repo.Run(ctx, "", "ls-files", "-t", "-z")
	for entry := range strings.SplitSeq(tagged, "\x00") {
		if name, skipped := strings.CutPrefix(entry, "S "); skipped && s.File(name) == nil && s.Settings.Indexes(name) {
			return nil, fmt.Errorf("this checkout is sparse and lacks %q, so the result would not be that of a whole one; run this in a whole checkout", name)
		}
	}
	return tracked, err
}

// locate returns the tracked document that a section has been moved to, or else its usual file.
func locate(s *index.Snapshot, tracked map[string]git.Entry, section, usual string) (string, error) {
	var found []string
	if _, has := s.Declared.Files[usual]; has {
		return usual, nil
	}
	for _, f := range s.Files {
		if _, ok := tracked[f.Path]; !ok || f.Language != "Markdown" || f.Role == index.Fixture || f.Role == index.Vendored || f.Words.Count(terms.Of("corbel")) == 0 {
			continue
		}
		source, err := s.Source(f)
		if err != nil {
			return "", err
		}
		if at, err := find(source, section); strings.Contains(source, beginMarker(section)) && (err != nil || at.found) {
			found = append(found, f.Path)
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("both %s and %s have the section %q; keep one", found[0], found[1], section)
	}
	return append(found, usual)[0], nil
}

// sharedView returns the snapshot without what is local or never sent, and with the
// documents in place but empty, so that what is written has no say in what is written next.
func (set *Set) sharedView(s *index.Snapshot, tracked map[string]git.Entry) (*index.Snapshot, error) {
	var writes []store.Write
	for _, d := range set.Documents {
		emptied, _, err := splice(d.Before, d.section, "")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", d.Path, err)
		}
		writes = append(writes, store.Write{Path: d.Path, After: emptied})
	}
	consider := func(name string, withheld, matters bool) {
		_, isTracked := tracked[name]
		if isTracked && !withheld || slices.ContainsFunc(set.Documents, func(d *Document) bool { return d.Path == name }) {
			return
		}
		if writes = append(writes, store.Write{Path: name}); matters && !withheld {
			set.Untracked = append(set.Untracked, name)
		}
	}
	for name := range s.Declared.Files {
		consider(name, s.Gate.Names(name), !strings.HasPrefix(name, store.Dir+"/notes/") && strings.HasSuffix(name, ".md"))
	}
	slices.Sort(set.Untracked)
	for _, f := range s.Files {
		consider(f.Path, s.Gate.Withholds(f.Path), f.Role == index.Source)
	}
	return s.Edited(writes), nil
}
