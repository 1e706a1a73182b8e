package inventory_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/inventory"
	"corbel/engine/inventory/container"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
)

// seed adds the fixtures whose names match one of patterns.
func seed(f *testing.F, patterns ...string) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			if slices.ContainsFunc(patterns, func(p string) bool { ok, _ := path.Match(p, path.Base(file.Name)); return ok }) {
				f.Add(string(file.Data))
			}
		}
	}
	f.Add("")
}

// fuzzManifest reads each text under each name. Whatever it finds must lie on a line of the text.
func fuzzManifest(f *testing.F, names ...string) {
	seed(f, names...)
	f.Fuzz(func(t *testing.T, text string) {
		// The index gives a reader valid UTF-8 with plain line ends.
		text = strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", "")
		for _, name := range names {
			m, _ := manifest.Read(strings.ReplaceAll(name, "*", ""), text)
			items := slices.Concat(m.Members, m.Scripts, m.Programs, m.Libraries, m.Tests, m.Tools)
			for _, d := range m.Dependencies {
				items = append(items, manifest.Item{Name: d.Name, Line: d.Line})
			}
			for _, item := range items {
				if item.Line < 0 || int(item.Line) > strings.Count(text, "\n")+1 {
					t.Errorf("%s: %+v is on no line", name, item)
				}
			}
		}
	})
}

func FuzzNPM(f *testing.F)    { fuzzManifest(f, "package.json", "lerna.json") }
func FuzzPNPM(f *testing.F)   { fuzzManifest(f, "pnpm-workspace.yaml") }
func FuzzGoMod(f *testing.F)  { fuzzManifest(f, "go.mod", "go.work") }
func FuzzCargo(f *testing.F)  { fuzzManifest(f, "Cargo.toml") }
func FuzzPython(f *testing.F) { fuzzManifest(f, "pyproject.toml", "Pipfile") }
func FuzzSetup(f *testing.F)  { fuzzManifest(f, "setup.py", "setup.cfg", "requirements*.txt") }
func FuzzMaven(f *testing.F)  { fuzzManifest(f, "pom.xml") }
func FuzzGradle(f *testing.F) {
	fuzzManifest(f, "*build.gradle*", "settings.gradle.kts", "libs.versions.toml")
}
func FuzzPub(f *testing.F)      { fuzzManifest(f, "pubspec.yaml") }
func FuzzGemfile(f *testing.F)  { fuzzManifest(f, "Gemfile") }
func FuzzComposer(f *testing.F) { fuzzManifest(f, "composer.json") }
func FuzzNuGet(f *testing.F)    { fuzzManifest(f, "*.csproj") }
func FuzzMake(f *testing.F)     { fuzzManifest(f, "Makefile") }

func fuzzContainer(f *testing.F, name string, patterns ...string) {
	seed(f, patterns...)
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\r", "")
		services, _ := container.Read(name, text)
		for _, s := range services {
			if s.Line < 1 || int(s.Line) > strings.Count(text, "\n")+1 {
				t.Errorf("%+v is on no line", s)
			}
		}
	})
}

func FuzzCompose(f *testing.F)    { fuzzContainer(f, "compose.yaml", "*compose*") }
func FuzzDockerfile(f *testing.F) { fuzzContainer(f, "Dockerfile", "*Dockerfile") }

// FuzzQuote checks that a word comes back from a shell as it went in.
func FuzzQuote(f *testing.F) {
	for _, word := range []string{"plain", "a b", "$(rm x)", "it's", "--name=a b", "~", "*", ""} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		if len(word) > 1000 || strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' }) {
			return
		}
		if steps, _ := shell.Steps("run " + shell.Quote(word)); len(steps) != 1 || !slices.Equal(steps[0].Argv, []string{"run", word}) {
			t.Errorf("%q comes back as %q", word, steps)
		}
	})
}

// FuzzInventory puts one text in the place of each kind of file that the inventory reads.
func FuzzInventory(f *testing.F) {
	seed(f, "package.json", "Makefile", "index.html", "web.py", "settings.py", "compose.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		repo := gittest.New(t, "")
		for _, name := range []string{"package.json", "Makefile", "pyproject.toml", "Cargo.toml", "index.html", "settings.py", "schema.prisma", "compose.yaml", "Dockerfile"} {
			repo.Write(name, text)
		}
		s := indextest.Snapshot(t, repo.Repo)
		for _, view := range []string{"projects", "entries", "dependencies", "technologies", "services", "problems"} {
			render(t, s, view)
		}
		for _, c := range inventory.Commands(s) {
			if len(c.Argv) == 0 || slices.Contains(c.Argv, "--watch") || s.File(c.Evidence.Path) == nil {
				t.Errorf("bad command %+v", c)
			}
		}
	})
}
