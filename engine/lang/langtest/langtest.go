// Package langtest tests a language against small repositories in txtar files.
//
// An archive holds the repository's files and any of these sections,
// which `go test -update` rewrites:
//
//	-- want/imports --   every import with its outcome, then packages and problems
//	-- want/symbols --   every file's documentation, gap and symbols
//	-- want/refs --      every call, reference and supertype that leads to a symbol
package langtest

import (
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"corbel/engine/lang"
)

var update = flag.Bool("update", false, "rewrite the want/ sections of the archives")

// sections renders each kind of want/ section.
var sections = map[string]func(*Repo) string{
	"want/imports": (*Repo).imports,
	"want/symbols": (*Repo).symbols,
	"want/refs":    (*Repo).refs,
}

// Run checks every archive in the calling package's testdata folder.
func Run(t *testing.T, language lang.Language) {
	if scoped, ok := language.(lang.Scoped); ok && scoped.Scoping().Prelude != "" {
		if facts, err := language.Extract(language.Extensions()[0], scoped.Scoping().Prelude); err != nil || facts.Gap != "" {
			t.Fatalf("the prelude does not parse: %v %+v", err, facts)
		}
	}
	for _, name := range archives(t) {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, files := load(t, name)
			repo := NewRepo(t, language, files)
			if len(files) == len(archive.Files) {
				t.Fatal("the archive has no want/ section")
			}
			for i, file := range archive.Files {
				render := sections[file.Name]
				if render == nil {
					continue
				}
				got := render(repo)
				archive.Files[i].Data = []byte(got)
				if diff := cmp.Diff(string(file.Data), got); diff != "" && !*update {
					t.Errorf("%s (-want +got):\n%s", file.Name, diff)
				}
			}
			if *update {
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// Fuzz replaces one file of one archive with arbitrary text, sources and
// manifests alike, and requires well-formed facts and resolutions.
func Fuzz(f *testing.F, language lang.Language) {
	type seed struct {
		files map[string]string
		path  string
	}
	var seeds []seed
	for _, name := range archives(f) {
		archive, files := load(f, name)
		for _, file := range archive.Files {
			if text := files[file.Name]; text != "" {
				f.Add(uint(len(seeds)), text[:len(text)*2/3])
				seeds = append(seeds, seed{files, file.Name})
			}
		}
	}
	f.Fuzz(func(t *testing.T, pick uint, text string) {
		if !utf8.ValidString(text) {
			return
		}
		seed := seeds[pick%uint(len(seeds))]
		files := maps.Clone(seed.files)
		files[seed.path] = text
		NewRepo(t, language, files).refs()
	})
}

func archives(t testing.TB) []string {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archive in testdata: %v", err)
	}
	return names
}

func load(t testing.TB, name string) (*txtar.Archive, map[string]string) {
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, file := range archive.Files {
		if sections[file.Name] == nil {
			files[file.Name] = string(file.Data)
		}
	}
	return archive, files
}

// Repo is a repository in memory, extracted and resolved. It is a lang.Tree.
type Repo struct {
	files    map[string]string
	paths    []string
	facts    map[string]*lang.Facts
	resolved map[string][]lang.Resolution
	resolver lang.Resolver
	language lang.Language
}

// NewRepo reads files with language, and fails the test on a malformed result.
func NewRepo(t testing.TB, language lang.Language, files map[string]string) *Repo {
	r := &Repo{language: language, files: files, facts: map[string]*lang.Facts{}, resolved: map[string][]lang.Resolution{}}
	for name, text := range files {
		r.paths = append(r.paths, name)
		if ext := path.Ext(name); slices.Contains(language.Extensions(), ext) {
			facts, err := language.Extract(ext, text)
			if err != nil {
				facts = &lang.Facts{Gap: err.Error()}
			}
			facts.Prune()
			r.facts[name] = facts
		}
	}
	slices.Sort(r.paths)
	r.resolver = language.NewResolver(r)
	for _, name := range r.paths {
		if facts := r.facts[name]; facts != nil {
			r.resolved[name] = r.resolver.Resolve(name, facts)
			r.check(t, name)
		}
	}
	r.resolver.Packages()
	return r
}

func (r *Repo) check(t testing.TB, name string) {
	facts := r.facts[name]
	for i, s := range facts.Symbols {
		if s.Name == "" || s.Line < 1 || s.EndLine < s.Line || int(s.Parent) > i || !utf8.ValidString(s.Signature+s.Doc) {
			t.Fatalf("%s: malformed symbol %+v", name, s)
		}
	}
	if len(r.resolved[name]) != len(facts.Imports) {
		t.Fatalf("%s: %d resolutions for %d imports", name, len(r.resolved[name]), len(facts.Imports))
	}
	for _, to := range r.resolved[name] {
		if to.Status == lang.ToFile && !r.IsFile(to.Target) || to.Status == lang.ToDir && !r.IsDir(to.Target) {
			t.Fatalf("%s: the target %q does not exist", name, to.Target)
		}
	}
}

// Paths implements lang.Tree.
func (r *Repo) Paths() []string { return r.paths }

// IsFile implements lang.Tree.
func (r *Repo) IsFile(name string) bool { _, ok := r.files[name]; return ok }

// IsDir implements lang.Tree.
func (r *Repo) IsDir(dir string) bool {
	return dir == "." || slices.ContainsFunc(r.paths, func(name string) bool { return strings.HasPrefix(name, dir+"/") })
}

// Read implements lang.Tree.
func (r *Repo) Read(name string) (string, error) {
	if !r.IsFile(name) {
		return "", fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	}
	return r.files[name], nil
}

// Facts implements lang.Tree.
func (r *Repo) Facts(name string) *lang.Facts { return r.facts[name] }
