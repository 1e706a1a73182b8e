package setup

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/integrations/settings"
)

// Hideable reports whether writing path can be kept out of git's sight. Where
// git fails to answer, it cannot.
func (s *Site) Hideable(ctx context.Context, path string) bool {
	return s.hideable(ctx, []string{path})[0]
}

// hideable is Hideable for many paths, with two questions to git for each checkout.
func (s *Site) hideable(ctx context.Context, paths []string) []bool {
	type place struct {
		root, name string
		linkedOut  bool
	}
	places, names := make([]place, len(paths)), map[string][]string{}
	for i, path := range paths {
		checkout, name, inside := s.locate(resolve(path))
		linkedOut := !inside
		if linkedOut { // only the person's own links are followed out of the checkout
			checkout, name, inside = s.locate(path)
		}
		if inside {
			places[i] = place{checkout.Root, name, linkedOut}
			names[checkout.Root] = append(names[checkout.Root], name)
		}
	}
	hideable := slices.Repeat([]bool{true}, len(paths))
	for root, all := range names {
		var followed []string
		for _, at := range places {
			if at.root == root && !at.linkedOut {
				followed = append(followed, at.name)
			}
		}
		isTracked, rules := tracked(ctx, git.Repo{Root: root}, all), ignoreRules(ctx, git.Repo{Root: root}, followed...)
		for i, at := range places {
			if at.root == root { // a negated pattern in .gitignore outranks info/exclude
				hideable[i] = !isTracked(at.name) && !strings.HasPrefix(rules[at.name], "!")
			}
		}
	}
	return hideable
}

// Unshared reports whether a file that is usually committed can hold private
// entries. One that waits to be committed cannot.
func (s *Site) Unshared(ctx context.Context, path string) bool {
	target := resolve(path)
	checkout, name, inside := s.locate(target)
	ours := s.ledger.Files[target] != nil && s.ledger.Files[target].Created
	return s.Hideable(ctx, path) && (!inside || ours || !Exists(target) || ignoreRules(ctx, checkout, name)[name] != "")
}

// Committed reports whether the entry is both in the file and in git's copy of it.
func (s *Site) Committed(ctx context.Context, path string, edit settings.Edit) bool {
	checkout, name, inside := s.locate(resolve(path))
	if !inside || !Holds(path, edit) {
		return false
	}
	staged, err := checkout.Run(ctx, "", "cat-file", "blob", ":0:"+name)
	return err == nil && settings.Holds([]byte(staged), edit)
}

// locate finds the working tree that holds path, and git's name for it there.
func (s *Site) locate(path string) (checkout git.Repo, name string, inside bool) {
	for _, root := range []string{s.Root, s.Main} {
		if name, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(name) && root != s.CommonDir {
			name = filepath.ToSlash(name)
			return git.Repo{Root: root}, name, !strings.HasPrefix(name, ".git/")
		}
	}
	return git.Repo{}, "", false
}

// tracked returns a test for the names. It also counts one below a tracked link or submodule.
func tracked(ctx context.Context, checkout git.Repo, names []string) func(name string) bool {
	args := []string{"ls-files", "-z", "--"}
	for _, name := range names {
		top, _, _ := strings.Cut(name, "/")
		args = append(args, ":(literal)"+top)
	}
	out, err := checkout.Run(ctx, "", slices.Compact(args)...)
	files := strings.Split(out, "\x00")
	return func(name string) bool {
		return err != nil || slices.ContainsFunc(files, func(file string) bool { return strings.HasPrefix(name+"/", file+"/") })
	}
}

// ignoreRules returns the pattern that decides whether git ignores a name, for those that have one.
func ignoreRules(ctx context.Context, checkout git.Repo, names ...string) map[string]string {
	out, _ := checkout.Run(ctx, strings.Join(names, "\x00")+"\x00", "check-ignore", "--verbose", "-z", "--stdin") // fails when none does
	rules := map[string]string{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 4; fields = fields[4:] { // source, line, pattern, name
		rules[fields[3]] = fields[2]
	}
	return rules
}
