package setup

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/skill"
	"corbel/integrations/settings"
	"corbel/prompts"
)

// pointer is the body of an installed skill of the project. As it holds nothing of the skill's
// own, an edit or a pull needs no new install, and no client runs a command in it unasked.
const pointer = "This project keeps the skill in `%s`, from the top of the repository. Read that file now, and follow it, with any text that I gave as its arguments. " +
	"Files that it names are relative to its folder. If it is gone, or its front matter says `disabled: true`, do not use the skill, and tell me to run `corbel skills install`."

// ownSkill returns the file that leads a client to a skill of the project, as a team entry that is not wanted.
func (s *Site) ownSkill(c Client, own *skill.Skill) Entry {
	d := c.Skill(prompts.Skill{Name: own.ID, Description: own.Description, Manual: own.Manual, Body: fmt.Sprintf(pointer, own.Path)})
	return Entry{What: TheOwnSkills, Path: s.File(d.Name), Scope: Team, Edit: settings.Whole{Text: d.Text}}
}

// ownSkills returns the entries of the skills that are on, and those of the skills that were installed and are now off or gone.
func (s *Site) ownSkills(c Client) (on, gone []Entry) {
	former := map[string]bool{}
	var folders []os.DirEntry
	if ledAstray(s.File(c.Skills)) == nil {
		folders, _ = os.ReadDir(s.File(c.Skills)) // without it, none is installed
	}
	for _, folder := range folders {
		if name := folder.Name(); !strings.HasPrefix(name, prompts.Prefix) && Holds(s.File(filepath.Join(c.Skills, name, skill.File)), settings.Whole{}) {
			former[name] = true
		}
	}
	for path, record := range s.ledger.Files { // someone may have deleted the file
		if slices.ContainsFunc(record.Claims, func(mine claim) bool { return mine.Root == s.Root && strings.HasSuffix(mine.Entry, TheOwnSkills) }) {
			former[filepath.Base(filepath.Dir(path))] = true
		}
	}
	skills, _ := skill.Load(s.Root) // `corbel skills` and the doctor report the problems
	for _, own := range skills {
		if own.On() {
			on = append(on, s.ownSkill(c, own))
			delete(former, own.ID)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(former)) {
		own := &skill.Skill{}
		own.ID = name
		gone = append(gone, s.ownSkill(c, own))
	}
	return on, gone
}

func (w *Wiring) addOwnSkills(ctx context.Context, s *Site, c Client, choice Choice) {
	on, gone := s.ownSkills(c)
	if len(on) > 0 {
		w.addDocuments(ctx, s, on, choice)
	}
	for _, team := range gone {
		own := team
		own.Scope, team.Obsolete = Private, choice.Team
		w.Entries = append(w.Entries, team, own)
	}
}

// InstallSkills is Install for the project's own skills alone, with the choices that are remembered.
func (s *Site) InstallSkills(ctx context.Context, clients []Client) (Report, error) {
	only := *s
	only.skillsOnly = true
	report, err := only.Install(ctx, clients, s.Remembered(), false)
	s.ledger = only.ledger
	return report, err
}

// SkillState is how a client has a skill of the project.
type SkillState string

// The states. A Taken skill's file is someone's own work, which corbel leaves alone.
const (
	Absent   SkillState = "not installed"
	Current  SkillState = "installed"
	Outdated SkillState = "outdated"
	Taken    SkillState = "has its own"
)

// SkillState says how a client has a skill of the project.
func (s *Site) SkillState(c Client, own *skill.Skill) SkillState { return s.ownSkill(c, own).state() }

func (e Entry) state() SkillState {
	switch data, _ := readFile(e.Path); {
	case data == nil:
		return Absent
	case e.edited(data):
		return Taken
	case e.outdated(Read(e.Path)):
		return Outdated
	}
	return Current
}

// ownSkills says nothing in a project that has none.
func (e *Exam) ownSkills() {
	on, gone := e.Site.ownSkills(e.client)
	_, problems := skill.Load(e.Root)
	behind := len(slices.DeleteFunc(gone, func(g Entry) bool { return g.state() == Absent || g.state() == Taken }))
	for _, entry := range on {
		if state := entry.state(); state == Absent || state == Outdated {
			behind++
		}
	}
	switch {
	case e.choice.NoSkills:
	case problems != nil:
		e.Add("skills", Warn, fmt.Sprint(problems[0]), "repair that file; `corbel skills` lists all the problems")
	case behind > 0:
		e.Add("skills", Warn, fmt.Sprintf("%d of the project's own not as in %s", behind, skill.Dir), "run `corbel skills install`")
	case on != nil:
		e.Add("skills", OK, fmt.Sprintf("%d of the project's own", len(on)), "")
	}
}
