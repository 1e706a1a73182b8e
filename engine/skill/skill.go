// Package skill reads a project's own skills from .corbel/skills, and switches them on and off.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"corbel/engine/disk"
	"corbel/engine/lazy"
	"corbel/engine/names"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// Dir is the folder of a checkout that has the skills, and File is that of a skill with a folder of its own.
const (
	Dir  = store.Dir + "/skills"
	File = "SKILL.md"
)

// The limits of a skill. Those on its name and description are the clients'.
const (
	maxSkills      = 200
	maxSize        = 256 << 10
	maxName        = 64
	maxDescription = 1024
	// reserved starts the names of corbel's own skills.
	reserved = "corbel-"
)

// Skill is instructions that an agent loads by name. Its ID is that name, which is its folder's or its file's.
type Skill struct {
	plan.Header `json:"-"`
	// Description tells an agent when to load it.
	Description string `json:"description,omitempty"`
	Disabled    bool   `json:"disabled,omitempty"`
	// Enabled is a likely slip, and is read only to be refused. Other unknown keys are the clients'.
	Enabled string `json:"enabled,omitempty"`
	// Manual is set if only a person should start it.
	Manual bool `json:"disable-model-invocation,omitempty"`

	raw []byte `json:"-"`
}

// Folder is that of skills in .corbel.
func (*Skill) Folder() string { return path.Base(Dir) }

// On reports whether the skill is to be installed.
func (s *Skill) On() bool { return !s.Disabled }

// Load returns a checkout's sound skills in order of name, and what is wrong with the others. It follows no link.
func Load(checkout string) (skills []*Skill, problems []plan.Problem) {
	fault := func(name, reason string) {
		problems = append(problems, plan.Problem{Path: name, Line: 1, Reason: reason})
	}
	root, err := store.OpenFolder(checkout, Dir)
	var entries []fs.DirEntry
	if err == nil {
		defer root.Close()
		entries, err = fs.ReadDir(root.FS(), ".")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		fault(Dir, "not read: "+err.Error())
	}
	for _, entry := range entries {
		name, file := entry.Name(), path.Join(Dir, entry.Name())
		switch {
		case strings.HasPrefix(name, ".") || plan.IsAside(name):
			continue
		case len(skills) == maxSkills:
			fault(file, fmt.Sprintf("a project has up to %d skills, so this and the later ones are not read", maxSkills))
			return skills, problems
		case entry.IsDir():
			file = path.Join(file, File)
		case entry.Type().IsRegular() && !strings.EqualFold(path.Ext(name), ".md"):
			fault(file, "a skill is NAME.md, or a folder with "+File)
			continue
		default:
			name = strings.TrimSuffix(name, path.Ext(name))
		}
		s, err := read(root, name, file)
		switch i := slices.IndexFunc(skills, func(other *Skill) bool { return other.ID == name }); {
		case err != nil:
			fault(file, err.Error())
		case s.Faults != nil:
			problems = append(problems, s.Faults...)
		case i >= 0:
			fault(file, skills[i].Path+" has the same name; rename one")
		default:
			skills = append(skills, s)
		}
	}
	slices.SortFunc(skills, func(a, b *Skill) int { return cmp.Compare(a.ID, b.ID) })
	return skills, problems
}

var validName = lazy.Regexp(`^[a-z0-9]+(-[a-z0-9]+)*$`)

var unquotedColon = lazy.Regexp(`(?m)^description: +[^\s"'>|].*: `)

func read(root *os.Root, name, file string) (s *Skill, err error) {
	inner := strings.TrimPrefix(file, Dir+"/")
	switch info, err := root.Lstat(inner); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("it is missing; a skill's folder needs a file of exactly this name")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a link or no regular file")
	case info.Size() > maxSize:
		return nil, errors.New("it is larger than 256 KiB; move the details to other files beside it")
	case !validName().MatchString(name) || len(name) > maxName:
		return nil, fmt.Errorf("%q is no name for a skill; use up to %d lower-case letters, digits and single hyphens", name, maxName)
	case strings.HasPrefix(name, reserved):
		return nil, errors.New("names that start with " + reserved + " are those of corbel's own skills")
	}
	s = &Skill{}
	if s.raw, err = root.ReadFile(inner); err != nil {
		return nil, err
	}
	plan.Parse(file, s.raw, s)
	switch s.ID = name; {
	case s.Faults != nil && unquotedColon().Match(s.raw) && strings.HasPrefix(s.Faults[0].Reason, "invalid YAML"):
		s.Faults[0].Reason += `; put quotes around a description that has ": " in it`
	case s.Faults != nil:
	case s.Enabled != "":
		return nil, errors.New("there is no key enabled; a skill is on unless it has `disabled: true`")
	case strings.TrimSpace(s.Description) == "":
		return nil, errors.New("its front matter needs a description, which tells an agent when to use it")
	case utf8.RuneCountInString(s.Description) > maxDescription:
		return nil, fmt.Errorf("its description has more than %d characters", maxDescription)
	}
	return s, nil
}

// Switch turns skills on or off in their files, of which it changes nothing else. It writes none unless it knows all.
func Switch(checkout string, on bool, chosen ...string) error {
	skills, problems := Load(checkout)
	texts := map[string][]byte{}
	for _, name := range chosen {
		i := slices.IndexFunc(skills, func(s *Skill) bool { return s.ID == strings.ToLower(strings.TrimPrefix(name, "/")) })
		if i < 0 {
			return unknown(name, skills, problems)
		}
		s := *skills[i]
		if s.On() == on {
			continue
		}
		s.Disabled = !on
		text, err := plan.Render(s.raw, &s)
		if err != nil {
			return err
		}
		texts[filepath.Join(checkout, s.Path)] = text
	}
	for file, text := range texts {
		if err := disk.WriteFile(file, text, 0o666); err != nil {
			return err
		}
	}
	return nil
}

func unknown(name string, skills []*Skill, problems []plan.Problem) error {
	for _, p := range problems {
		if p.Path == path.Join(Dir, name, File) || p.Path == path.Join(Dir, name+".md") {
			return fmt.Errorf("%v", p)
		}
	}
	var known []string
	for _, s := range skills {
		known = append(known, s.ID)
	}
	if near := names.Nearest(name, slices.Values(known), 1); len(near) > 0 {
		return fmt.Errorf("no skill %q in %s; %s", name, Dir, names.Closest(near))
	}
	return fmt.Errorf("no skill %q in %s; `corbel skills` lists them", name, Dir)
}
