package setup

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/git"
	"corbel/engine/store"
)

// A Site is the checkout and the machine that clients are set up on.
type Site struct {
	git.Repo
	// Main is the repository's main checkout, or its folder if it is bare.
	// Clients keep their trust and their local settings under this name.
	Main string
	Home string
	// Program is an absolute path of corbel, and OnPath says whether its bare
	// name runs a corbel too.
	Program string
	OnPath  bool
	// ReadOnly names the tools that change nothing.
	ReadOnly []string

	getenv func(string) string
	ledger *ledger
	// skillsOnly keeps a change to the project's own skills.
	skillsOnly bool
}

// Open looks at the machine and at what earlier installs recorded. It writes nothing.
func Open(repo git.Repo, program string, readOnly []string) (*Site, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, fmt.Errorf("find the clients' settings: %w", err)
	}
	s := &Site{Repo: repo, Main: mainOf(repo), Home: home, Program: program, ReadOnly: readOnly, getenv: os.Getenv}
	if found, err := exec.LookPath("corbel"); err == nil {
		s.OnPath = true
		// A package manager's link outlives the versioned file that it points to.
		if SameFile(found, program) {
			s.Program = found
		}
	}
	state, err := store.StateHome()
	if err != nil {
		return nil, err
	}
	s.ledger, err = loadLedger(filepath.Join(state, "setup"))
	return s, err
}

// Remembered returns the choices of earlier installs in this checkout, by client.
func (s *Site) Remembered() map[string]Choice { return s.ledger.Choices[s.Root] }

// Uses reports whether the machine or the checkout shows signs of the client.
func (s *Site) Uses(c Client) bool {
	return slices.ContainsFunc(c.Traces(s), Exists) || slices.ContainsFunc(c.Programs, func(name string) bool {
		_, err := exec.LookPath(name)
		return err == nil
	})
}

// ClientFolder returns the folder that a client's own variable names, or else the one under Home. Unlike an XDG variable, that may be relative.
func (s *Site) ClientFolder(variable, underHome string) string {
	if dir, err := filepath.Abs(s.getenv(variable)); err == nil && s.getenv(variable) != "" {
		return dir
	}
	return filepath.Join(s.Home, underHome)
}

// File returns the path of a file of the checkout.
func (s *Site) File(name string) string { return filepath.Join(s.Root, name) }

// MainFile returns the path of a file of the main checkout, or of this one if the repository is bare.
func (s *Site) MainFile(name string) string {
	if s.Main == s.CommonDir {
		return s.File(name)
	}
	return filepath.Join(s.Main, name)
}

// Short spells a path from the checkout or from the home folder, if it is in one.
func (s *Site) Short(path string) string {
	if name, err := filepath.Rel(s.Root, path); err == nil && filepath.IsLocal(name) {
		return name
	}
	if name, err := filepath.Rel(s.Home, path); err == nil && filepath.IsLocal(name) {
		return filepath.Join("~", name)
	}
	return path
}

func mainOf(repo git.Repo) string {
	if repo.GitDir != repo.CommonDir {
		return strings.TrimSuffix(repo.CommonDir, string(filepath.Separator)+".git")
	}
	return repo.Root
}
