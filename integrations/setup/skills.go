package setup

import (
	"context"
	"path"

	"corbel/engine/lazy"
	"corbel/integrations/settings"
	"corbel/prompts"
)

// A Document is a whole file, by its path from the checkout's root.
type Document struct{ Name, Text string }

// Skill returns the file from which the client loads a skill.
func (c Client) Skill(skill prompts.Skill) Document {
	return Document{path.Join(c.Skills, skill.Name, "SKILL.md"), skill.Markdown()}
}

var documentName = lazy.Regexp(`(/(?:skills|agents)/` + prompts.Prefix + `)[^/]+(/SKILL\.md)?$`)

// Family returns the pattern for a skill or subagent and those beside it, and any other path as it is.
func Family(path string) string { return documentName().ReplaceAllString(path, "${1}*") }

// documents returns the client's skills and subagents, as team entries that are not wanted.
func (s *Site) documents(c Client) []Entry {
	var entries []Entry
	add := func(what string, d Document) {
		entries = append(entries, Entry{What: what, Path: s.File(d.Name), Scope: Team, Edit: settings.Whole{Text: d.Text}})
	}
	for _, prompt := range prompts.All {
		add(TheSkills, c.Skill(prompt.Skill(prompts.Prefix)))
	}
	for _, role := range prompts.Roles {
		add(TheSubagents, c.Subagent(role))
	}
	return entries
}

// addDocuments leaves alone a file of the same name that corbel did not write, or that the team has committed.
func (w *Wiring) addDocuments(ctx context.Context, s *Site, entries []Entry, choice Choice) {
	var paths []string
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	exposed := false
	for i, hideable := range s.hideable(ctx, paths) {
		team, own := entries[i], entries[i]
		missing := !Exists(team.Path)
		wanted := !choice.NoSkills && (missing || Holds(team.Path, team.Edit))
		team.Wanted = wanted && choice.Team
		own.Scope, own.Wanted = Private, wanted && !choice.Team && hideable
		exposed = exposed || wanted && missing && !team.Wanted && !own.Wanted
		w.Entries = append(w.Entries, team, own)
	}
	if exposed {
		w.Next = append(w.Next, "lacks skills or subagents, as git would show their files; --team adds them for everyone.")
	}
}

// whole reports whether the entry is all of its file.
func (e Entry) whole() bool {
	_, ok := e.Edit.(settings.Whole)
	return ok
}

// outdated reports whether text is a whole file that another build wrote, and nobody has edited.
func (e Entry) outdated(text string) bool {
	renewed, _ := e.Edit.Add(text)
	return e.whole() && renewed != text
}

// edited reports whether data is a whole file that corbel will no longer touch.
func (e Entry) edited(data []byte) bool {
	text, _, _ := settings.Decode(data)
	rest, _ := e.Edit.Remove(text)
	return e.whole() && rest != ""
}
