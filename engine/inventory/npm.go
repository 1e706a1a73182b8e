package inventory

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/slash"
)

const packageJSON = "package.json"

var packageManagers = []string{"npm", "pnpm", "yarn", "bun"}

// packageManager names the tool that installs a package, and the file that says so.
func (t tree) packageManager(dir string) (name, evidence string) {
	for dir := range slash.UpFrom(dir) {
		name, _, _ := strings.Cut(manifest.Find(t.manifest(dir, packageJSON).Tools, "packageManager").Value, "@")
		if slices.Contains(packageManagers, name) {
			return name, path.Join(dir, packageJSON)
		}
		if lock := t.in(dir, "pnpm-lock.yaml", "pnpm-workspace.yaml", "yarn.lock", "bun.lock", "bun.lockb"); lock != "" {
			name, _, _ = strings.Cut(slash.Stem(lock), "-")
			return name, lock
		}
		if lock := t.in(dir, "package-lock.json"); lock != "" {
			return "npm", lock
		}
	}
	return "npm", path.Join(dir, packageJSON)
}

// launched returns the words that run an installed program, and that download nothing.
func (t tree) launched(dir string, argv ...string) []string {
	switch argv[0] {
	case "node", "bun", "deno", "npm", "pnpm", "yarn", "npx":
		return argv
	}
	manager, _ := t.packageManager(dir)
	return append(map[string][]string{"npm": {"npx", "--no-install"}, "pnpm": {"pnpm", "exec"}, "yarn": {"yarn", "run"}, "bun": {"bun", "x", "--no-install"}}[manager], argv...)
}

// maxSteps bounds the scripts that one script leads to.
const maxSteps = 200

// scriptSteps is shell.Steps for a package's script, with the scripts that it runs put in their places.
func scriptSteps(m *manifest.Manifest, name string, budget *int) (steps []shell.Step, plain bool) {
	direct, plain := shell.Steps(manifest.Find(m.Scripts, name).Value)
	steps, innerPlain := withScripts(m, direct, budget)
	return steps, plain && innerPlain
}

// withScripts replaces each step that runs scripts of a package by their steps, and reports whether those are plain.
func withScripts(m *manifest.Manifest, direct []shell.Step, budget *int) (steps []shell.Step, plain bool) {
	plain = true
	for _, step := range direct {
		names, extra := scriptsRun(m, step.Argv)
		if *budget -= len(names); names == nil || *budget < 0 {
			steps = append(steps, step)
			continue
		}
		for _, name := range names {
			inner, ok := scriptSteps(m, name, budget)
			for i := range inner {
				inner[i].Env = slices.Concat(step.Env, inner[i].Env)
				if i == len(inner)-1 {
					inner[i].Argv = slices.Concat(inner[i].Argv, extra)
				}
			}
			steps, plain = append(steps, inner...), plain && ok
		}
	}
	return steps, plain
}

// scriptsRun returns the package's scripts that a command runs, and the arguments that it passes on.
func scriptsRun(m *manifest.Manifest, argv []string) (names, extra []string) {
	switch argv[0] {
	case "npm", "pnpm", "yarn", "bun":
		rest := slices.DeleteFunc(slices.Clone(argv[1:]), func(word string) bool {
			return word == "run" || word == "run-script" || word == "--" || word == "-s" || word == "--silent"
		})
		builtIn := argv[0] == "bun" && len(argv) > 1 && (argv[1] == "test" || argv[1] == "build")
		if len(rest) > 0 && !builtIn && !delegates(argv) && manifest.Find(m.Scripts, rest[0]).Line > 0 {
			return rest[:1], rest[1:]
		}
	case "node":
		if len(argv) > 2 && argv[1] == "--run" {
			return argv[2:3], slices.DeleteFunc(slices.Clone(argv[3:]), func(word string) bool { return word == "--" })
		}
	case "run-s", "run-p", "npm-run-all", "concurrently":
		for _, pattern := range argv[1:] {
			for _, script := range m.Scripts {
				if matched, _ := path.Match(strings.TrimPrefix(strings.TrimPrefix(pattern, "pnpm:"), "npm:"), script.Name); matched {
					names = append(names, script.Name)
				}
			}
		}
	}
	return names, nil
}

// delegates reports whether a command runs the scripts of other packages.
func delegates(argv []string) bool {
	if slices.Contains([]string{"turbo", "lerna", "nx", "cd"}, argv[0]) {
		return true
	}
	return slices.Contains(packageManagers, argv[0]) && slices.ContainsFunc(argv[1:], func(word string) bool {
		word, _, _ = strings.Cut(word, "=")
		return slices.Contains([]string{"-r", "--recursive", "-F", "--filter", "-w", "-ws", "--workspace", "--workspaces", "workspace", "workspaces", "--prefix", "--cwd", "-C", "--dir"}, word)
	})
}

func scriptWatches(m *manifest.Manifest, name string) bool {
	steps, _ := scriptSteps(m, name, new(maxSteps))
	return slices.ContainsFunc(steps, Watches)
}

// delegateWatches reports whether a step may run a script that watches in a package under dir.
func (t tree) delegateWatches(dir string, steps []shell.Step) bool {
	if !slices.ContainsFunc(steps, func(step shell.Step) bool { return delegates(step.Argv) }) {
		return false
	}
	for _, f := range t.Under(dir) {
		if path.Base(f.Path) != packageJSON || path.Dir(f.Path) == dir || !own(f) {
			continue
		}
		m := t.manifest(path.Split(f.Path))
		for _, step := range steps {
			if slices.ContainsFunc(step.Argv, func(word string) bool { return scriptWatches(m, word) }) {
				return true
			}
		}
	}
	return false
}

func (t tree) npmCommands(dir string) (found []Command) {
	manager, evidence := t.packageManager(dir)
	if path.Dir(evidence) == dir {
		install := []string{manager, "install"}
		if manager == "npm" && t.in(dir, "package-lock.json") != "" {
			install[1] = "ci"
		}
		found = append(found, command(Install, dir, Place{evidence, 1}, install...))
	}
	lintNames := append([]string{"lint", "lint:check", "check"}, lintScripts(t.manifest(dir, packageJSON))...)
	return slices.Concat(found,
		t.scriptCommands(dir, Build, "build", "compile"),
		t.scriptCommands(dir, Lint, lintNames...),
		t.scriptCommands(dir, Lint, "typecheck", "type-check", "check-types", "test:typecheck", "test:types"),
		t.scriptCommands(dir, Test, "test", "test:unit", "test:ci", "test:run"))
}

// lintScripts names the scripts that run a linter and nothing else, whatever they are called.
func lintScripts(m *manifest.Manifest) (names []string) {
	for _, script := range m.Scripts {
		if steps, plain := scriptSteps(m, script.Name, new(maxSteps)); plain && len(steps) == 1 && onlyLints(steps[0].Argv) {
			names = append(names, script.Name)
		}
	}
	return names
}

// onlyLints reports whether a command starts a linter of JavaScript that reports, and changes no file.
func onlyLints(argv []string) bool {
	for len(argv) > 0 && slices.Contains([]string{"npx", "bunx", "pnpm", "yarn", "exec", "run"}, argv[0]) {
		argv = argv[1:]
	}
	starts := func(line string) bool { return strings.HasPrefix(strings.Join(argv, " ")+" ", line+" ") }
	otherJob := func(word string) bool {
		return slices.ContainsFunc([]string{"--fix", "--write", "--apply", "--suppress", "--prune", "--init", "--inspect", "--print", "--version", "--staged"},
			func(flag string) bool { return strings.HasPrefix(word, flag) })
	}
	linters := []string{"eslint", "oxlint", "tslint", "xo", "standard", "biome lint", "biome check", "biome ci", "next lint", "ng lint", "expo lint"}
	return slices.ContainsFunc(linters, starts) && !slices.ContainsFunc(argv, otherJob)
}

// scriptCommands runs the first of the named scripts that can be made to end: as it
// is if it does not watch, and otherwise by its steps.
func (t tree) scriptCommands(dir string, purpose Purpose, names ...string) []Command {
	m := t.manifest(dir, packageJSON)
	manager, _ := t.packageManager(dir)
	for _, name := range names {
		script := manifest.Find(m.Scripts, name)
		evidence := Place{path.Join(dir, packageJSON), script.Line}
		steps, plain := scriptSteps(m, name, new(maxSteps))
		hookWatches := scriptWatches(m, "pre"+name) || scriptWatches(m, "post"+name)
		if len(steps) == 0 || strings.Contains(script.Value, "no test specified") || hookWatches || t.delegateWatches(dir, steps) {
			continue
		}
		if !slices.ContainsFunc(steps, Watches) {
			return []Command{command(purpose, dir, evidence, manager, "run", name)}
		}
		var found []Command
		for _, step := range steps {
			// A shell would have expanded a pattern.
			if step, _ = settled(step); step.Argv == nil || strings.Contains(strings.Join(step.Argv, " "), "*") && len(steps) > 1 {
				plain = false
				break
			}
			found = append(found, Command{Purpose: purpose, Dir: dir, Env: step.Env, Argv: t.launched(dir, step.Argv...), Evidence: evidence}.quoted())
		}
		if plain {
			return found
		}
	}
	return nil
}
