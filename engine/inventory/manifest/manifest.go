// Package manifest reads the files in which projects declare their dependencies,
// members, programs and scripts. It runs nothing, and each reading depends on one file alone.
package manifest

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

// Ecosystem is a family of manifests whose dependencies share their names.
type Ecosystem string

// The ecosystems.
const (
	NPM      Ecosystem = "npm"
	Go       Ecosystem = "go"
	Cargo    Ecosystem = "cargo"
	Python   Ecosystem = "python"
	Maven    Ecosystem = "maven"
	Gradle   Ecosystem = "gradle"
	Pub      Ecosystem = "pub"
	Bundler  Ecosystem = "bundler"
	Composer Ecosystem = "composer"
	NuGet    Ecosystem = "nuget"
	Make     Ecosystem = "make"
)

// Manifest is what one file declares.
type Manifest struct {
	Name string
	// Members are the patterns of a workspace's folders, in Value. One that starts with "!" excludes.
	Members      []Item
	Dependencies []Dependency
	// Scripts are named shell scripts or Make's targets.
	Scripts []Item
	// Programs are what can be run, and Libraries what can be loaded: a name and a file or module.
	Programs, Libraries []Item
	// Tests are Cargo's declared test targets.
	Tests []Item
	// Tools are the tools, plugins and settings that the file names.
	Tools []Item
}

// Item is a named value with its line.
type Item struct {
	Name, Value string
	Line        int32
}

// Dependency is a package that a project asks for.
type Dependency struct {
	Name, Version string
	// Dev marks one that only development or tests need.
	Dev bool
	// Local marks one that comes from a folder or the workspace.
	Local bool
	Line  int32
}

// Find returns the last item of a name. Its Line is 0 if there is none.
func Find(items []Item, name string) Item {
	for _, item := range slices.Backward(items) {
		if item.Name == name {
			return item
		}
	}
	return Item{}
}

// Uses returns the line that names a tool or a dependency, or 0.
func (m *Manifest) Uses(name string) int32 {
	if i := slices.IndexFunc(m.Dependencies, func(d Dependency) bool { return d.Name == name }); i >= 0 {
		return m.Dependencies[i].Line
	}
	return Find(m.Tools, name).Line
}

type reader func(m *Manifest, text string) error

func readerOf(file string) (Ecosystem, reader) {
	base := path.Base(file)
	switch base {
	case "package.json":
		return NPM, from(document.JSON, readPackageJSON)
	case "pnpm-workspace.yaml":
		return NPM, from(document.YAML, readMembers)
	case "lerna.json":
		return NPM, from(document.JSON, readMembers)
	case "go.mod":
		return Go, readGoMod
	case "go.work":
		return Go, readGoWork
	case "Cargo.toml":
		return Cargo, from(document.TOML, readCargo)
	case "pyproject.toml":
		return Python, from(document.TOML, readPyproject)
	case "Pipfile":
		return Python, from(document.TOML, readPipfile)
	case "setup.py":
		return Python, readSetupScript
	case "setup.cfg", "tox.ini":
		return Python, readSetupConfig
	case "pom.xml":
		return Maven, from(document.XML, readPOM)
	case "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts":
		return Gradle, readGradle
	case "libs.versions.toml":
		return Gradle, from(document.TOML, readCatalog)
	case "pubspec.yaml":
		return Pub, from(document.YAML, readPubspec)
	case "Gemfile":
		return Bundler, readGemfile
	case "composer.json":
		return Composer, from(document.JSON, readComposer)
	case "Makefile", "makefile", "GNUmakefile":
		return Make, readMakefile
	}
	switch path.Ext(base) {
	case ".csproj", ".fsproj":
		return NuGet, from(document.XML, readProjectFile)
	case ".txt":
		if strings.HasPrefix(base, "requirements") || strings.HasSuffix(base, "requirements.txt") || path.Base(path.Dir(file)) == "requirements" {
			return Python, func(m *Manifest, text string) error { return readRequirements(m, text, isDevGroup(base)) }
		}
	}
	return "", nil
}

func from(parse func(string) (document.Value, error), read func(*Manifest, document.Value)) reader {
	return func(m *Manifest, text string) error {
		root, err := parse(text)
		read(m, root)
		return err
	}
}

// EcosystemOf returns the ecosystem of the manifest at a path, or "" for another file.
func EcosystemOf(file string) Ecosystem {
	ecosystem, _ := readerOf(file)
	return ecosystem
}

// Read reads the manifest at a path. With an error it returns what could be read, never nil.
func Read(file, text string) (*Manifest, error) {
	m := &Manifest{}
	if _, read := readerOf(file); read != nil {
		return m, read(m, text)
	}
	return m, nil
}

func items(v document.Value) (found []Item) {
	for _, item := range v.List() {
		found = append(found, Item{item.Key, item.Text, item.Line})
	}
	return found
}

// isDevGroup reports whether the name of a group or a file of dependencies says that the product runs without them.
func isDevGroup(name string) bool { return devWord().MatchString(name) }

var devWord = lazy.Regexp(`(?i)(^|[^a-z])(dev(el(op(er|ment)?)?)?|(py|unit|doc|es)?(test|lint)(s|ing|ers?)?|doc(s|umentation)?|typ(es?|ing|echeck(ing)?))($|[^a-z])`)
