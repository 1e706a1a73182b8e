package inventory

import (
	"path"
	"slices"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
)

// Purpose is what a command is for.
type Purpose string

// The purposes, in the order that their commands run.
const (
	Install Purpose = "install"
	Build   Purpose = "build"
	Lint    Purpose = "lint"
	Test    Purpose = "test"
)

var purposes = []Purpose{Install, Build, Lint, Test}

// Command is a program to run, inferred from a manifest. It ends by itself: it never watches.
type Command struct {
	Purpose Purpose `json:"purpose"`
	// Dir is the folder to run it in, from the checkout's root, which is ".".
	Dir string `json:"dir"`
	// Env holds NAME=VALUE settings to add to the environment.
	Env  []string `json:"env,omitempty"`
	Argv []string `json:"argv"`
	// Line is Env and Argv quoted for a shell that is in Dir.
	Line string `json:"line"`
	// Evidence is where the command was inferred from.
	Evidence Place `json:"evidence"`
	// Files are the test files that the command was asked to run.
	Files []string `json:"files,omitempty"`
	// Whole marks a command that runs all of a project's tests in place of Files.
	Whole bool `json:"whole,omitempty"`
}

// String gives the line to type in the checkout's root.
func (c Command) String() string {
	if c.Dir == "." {
		return c.Line
	}
	return "cd " + shell.Quote(relative(".", c.Dir)) + " && " + c.Line
}

func command(purpose Purpose, dir string, evidence Place, argv ...string) Command {
	return Command{Purpose: purpose, Dir: dir, Evidence: evidence, Argv: argv}.quoted()
}

func (c Command) quoted() Command {
	c.Line = shell.Step{Env: c.Env, Argv: c.Argv}.String()
	return c
}

// Commands returns the install, build, lint and test commands of each project. Where a
// workspace's command covers its members, they have none of their own.
func Commands(s *index.Snapshot) (commands []Command) {
	t := tree{s}
	for _, p := range Projects(s) {
		head := p.Manifests[0]
		covered := p.Workspace != "" && slices.Contains([]manifest.Ecosystem{manifest.Cargo, manifest.Maven, manifest.Gradle}, p.Ecosystem)
		if covered || path.Base(head) == "go.work" || path.Base(head) == "libs.versions.toml" {
			continue
		}
		if path.Dir(head) != p.Dir { // a folder of requirements
			commands = append(commands, command(Install, p.Dir, Place{head, 1}, t.python(p.Dir, "-m", "pip", "install", "-r", relative(p.Dir, head))...))
			head = path.Join(p.Dir, pythonManifests[0])
		}
		commands = append(commands, t.commandsOf(head)...)
	}
	return commands
}

// commandsOf returns the commands of the project that a manifest heads.
func (t tree) commandsOf(file string) []Command {
	dir, m := path.Dir(file), t.manifest(path.Split(file))
	var found []Command
	add := func(purpose Purpose, line int32, argv ...string) {
		if line > 0 {
			found = append(found, command(purpose, dir, Place{file, line}, argv...))
		}
	}
	switch manifest.EcosystemOf(file) {
	case manifest.NPM:
		return t.npmCommands(dir)
	case manifest.Python:
		return t.pythonCommands(file)
	case manifest.Go:
		add(Install, 1, "go", "mod", "download")
		add(Build, 1, "go", "build", "./...")
		add(Lint, 1, "go", "vet", "./...")
		if config := t.nearest(dir, ".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"); config != "" {
			found[len(found)-1] = command(Lint, dir, Place{config, 1}, "golangci-lint", "run")
		}
		add(Test, 1, "go", "test", "./...")
	case manifest.Cargo:
		var all []string
		if m.Members != nil {
			all = []string{"--workspace"}
		}
		add(Install, 1, "cargo", "fetch")
		add(Build, 1, append([]string{"cargo", "build"}, all...)...)
		add(Lint, 1, append([]string{"cargo", "clippy"}, all...)...)
		add(Test, 1, append([]string{"cargo", "test"}, all...)...)
	case manifest.Maven:
		mvn := t.wrapper(dir, "mvnw", "mvn")
		add(Install, 1, mvn, "-B", "dependency:go-offline")
		add(Build, 1, mvn, "-B", "package", "-DskipTests")
		add(Lint, m.Uses("spotless-maven-plugin"), mvn, "-B", "spotless:check")
		add(Lint, m.Uses("maven-checkstyle-plugin"), mvn, "-B", "checkstyle:check")
		add(Test, 1, mvn, "-B", "test")
	case manifest.Gradle:
		gradle := t.wrapper(dir, "gradlew", "gradle")
		add(Build, 1, gradle, "assemble")
		add(Lint, 1, gradle, "check", "-x", "test")
		add(Test, 1, gradle, "test")
	case manifest.Pub:
		tool := dartTool(m)
		add(Install, 1, tool, "pub", "get")
		if i := slices.IndexFunc([]string{"web", "android"}, func(target string) bool { return t.IsDir(path.Join(dir, target)) }); i >= 0 {
			add(Build, m.Uses("flutter"), tool, "build", []string{"web", "apk"}[i])
		}
		add(Lint, 1, tool, "analyze")
		add(Test, max(m.Uses("test"), m.Uses("flutter_test")), tool, "test")
	case manifest.Bundler:
		add(Install, 1, "bundle", "install")
		add(Lint, m.Uses("rubocop"), "bundle", "exec", "rubocop")
		if t.IsDir(path.Join(dir, "spec")) {
			add(Test, 1, "bundle", "exec", "rspec")
		} else if t.IsDir(path.Join(dir, "test")) {
			add(Test, 1, "bundle", "exec", "rake", "test")
		}
	case manifest.Composer:
		add(Install, 1, "composer", "install", "--no-interaction")
		add(Test, max(m.Uses("pestphp/pest"), m.Uses("phpunit/phpunit")), phpRunner(m))
	case manifest.NuGet:
		project := relative(dir, file)
		add(Install, 1, "dotnet", "restore", project)
		add(Build, 1, "dotnet", "build", project)
		add(Test, m.Uses("Microsoft.NET.Test.Sdk"), "dotnet", "test", project)
	case manifest.Make:
		// By convention "make install" installs the product, not what it needs.
		for i, names := range [][]string{{"deps", "install-deps", "bootstrap"}, {"build", "all"}, {"lint", "vet"}, {"test", "tests", "check"}} {
			for _, name := range names {
				if target := manifest.Find(m.Scripts, name); target.Line > 0 && !t.makeWatches(file, name, map[[2]string]bool{}) {
					add(purposes[i], target.Line, "make", name)
					break
				}
			}
		}
	}
	return found
}

// wrapper prefers the script with which a project pins its build tool.
func (t tree) wrapper(dir, script, program string) string {
	if t.in(dir, script) != "" {
		return "./" + script
	}
	return program
}

func dartTool(m *manifest.Manifest) string {
	if m.Uses("flutter") > 0 {
		return "flutter"
	}
	return "dart"
}

func phpRunner(m *manifest.Manifest) string {
	if m.Uses("pestphp/pest") > 0 {
		return "vendor/bin/pest"
	}
	return "vendor/bin/phpunit"
}
