package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// dependencyDirs hold installed packages. Their untracked files are never the
// project's own, even where no ignore rule says so.
var dependencyDirs = []string{"node_modules", "bower_components", "site-packages", "__pycache__", ".venv", "venv", ".tox"}

// Files lists the tracked files and the untracked ones that are not ignored,
// sorted. With paths given, it lists only those among them. A tracked file is
// listed even if it was deleted, a submodule is listed by its folder, and a
// nested repository by its folder and a final "/".
func (r Repo) Files(ctx context.Context, paths ...string) ([]string, error) {
	args := []string{"ls-files", "-z", "--cached", "--others", "--exclude-standard"}
	for _, dir := range dependencyDirs {
		args = append(args, "--exclude="+dir+"/")
	}
	args = append(args, "--")
	for _, p := range paths {
		args = append(args, ":(literal)"+p)
	}
	out, err := r.Run(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	files := SplitNUL(out)
	slices.Sort(files)
	return slices.Compact(files), nil // a conflicted file is listed once for each side
}

// ListingInputs names the files outside the working tree that the result of Files
// depends on. Some may not exist.
func (r Repo) ListingInputs(ctx context.Context) ([]string, error) {
	excludes, err := r.lookUp(ctx, "", "config", "--path", "core.excludesFile")
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	return []string{
		filepath.Join(r.GitDir, "index"),
		filepath.Join(r.CommonDir, "info", "exclude"),
		filepath.Join(r.CommonDir, "config"),
		filepath.Join(home, ".gitconfig"),
		filepath.Join(settings, "config"),
		cmp.Or(excludes, filepath.Join(settings, "ignore")),
	}, err
}
