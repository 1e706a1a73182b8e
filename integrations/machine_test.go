package integrations

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/integrations/setup"
)

var (
	personal = setup.Choice{Allow: true, Instruct: true}
	team     = setup.Choice{Team: true, Allow: true, Instruct: true}
)

// A machine has an empty home, and only git and corbel on its PATH.
type machine struct {
	*testing.T
	home, program string
}

func newMachine(t *testing.T) machine {
	top, err := filepath.EvalSymlinks(t.TempDir())
	m := machine{t, filepath.Join(top, "home"), filepath.Join(top, "my bin", "corbel")}
	m.must(err)
	gitProgram, err := exec.LookPath("git")
	m.must(err)
	m.must(os.Mkdir(m.home, 0o700))
	m.write(m.program, "")
	m.must(os.Chmod(m.program, 0o755))
	m.write(filepath.Join(top, "bin", "keep"), "")
	m.must(os.Symlink(gitProgram, filepath.Join(top, "bin", "git")))
	for name, value := range map[string]string{
		"HOME": m.home, "PATH": filepath.Dir(m.program) + ":" + filepath.Join(top, "bin"), "XDG_STATE_HOME": filepath.Join(top, "state"),
		"CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "XDG_CONFIG_HOME": "",
	} {
		t.Setenv(name, value)
	}
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(path, text string) {
	m.Helper()
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(text), 0o644))
}

func (m machine) repo(archive string) gittest.Repo {
	r := gittest.New(m.T, archive)
	r.Commit("Start")
	return r
}

func (m machine) site(root string) *setup.Site {
	m.Helper()
	repo, err := git.Discover(m.Context(), root)
	m.must(err)
	site, err := setup.Open(repo, m.program, []string{"context", "impact"})
	m.must(err)
	return site
}

func (m machine) try(root string, choice setup.Choice, dryRun bool) (setup.Report, error) {
	choices := map[string]setup.Choice{}
	for _, name := range Names() {
		choices[name] = choice
	}
	return m.site(root).Install(m.Context(), Clients(), choices, dryRun)
}

func (m machine) install(root string, choice setup.Choice) setup.Report {
	m.Helper()
	report, err := m.try(root, choice, false)
	m.must(err)
	return report
}

func (m machine) uninstall(root string) setup.Report {
	m.Helper()
	report, err := m.site(root).Uninstall(m.Context(), Clients(), false)
	m.must(err)
	return report
}

// snapshot describes all that is in the home and the checkout, and git's info/exclude.
func (m machine) snapshot(root string) map[string]string {
	m.Helper()
	all := map[string]string{}
	for _, top := range []string{m.home, root, filepath.Join(root, ".git", "info")} {
		m.must(filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if entry.Name() == ".git" {
				return fs.SkipDir
			}
			info, err := entry.Info()
			if err == nil {
				data, _ := os.ReadFile(path) // nothing, for a folder
				all[path] = fmt.Sprint(info.Mode(), " ", string(data))
			}
			return err
		}))
	}
	return all
}

func (m machine) same(what string, want, got any) {
	m.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		m.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// count checks how often a file has some text.
func (m machine) count(path, text string, want int) {
	m.Helper()
	if content := setup.Read(path); strings.Count(content, text) != want {
		m.Errorf("want %q %d times in %s:\n%s", text, want, path, content)
	}
}
