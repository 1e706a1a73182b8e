package inventory

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
	"corbel/engine/slash"
)

// npmRunner is a test runner for JavaScript.
type npmRunner struct {
	// argv starts the runner, and its first two words identify it in a script.
	argv []string
	// module is what its tests import and its projects depend on.
	module string
	// configs are the names of its settings files, without their extensions.
	configs []string
}

func npmRunners() []npmRunner {
	return []npmRunner{
		{[]string{"vitest", "run"}, "vitest", []string{"vitest.config", "vitest.workspace"}},
		{[]string{"react-scripts", "test", "--watchAll=false", "--runTestsByPath"}, "react-scripts", nil},
		{[]string{"jest", "--runTestsByPath"}, "jest", []string{"jest.config"}},
		{[]string{"mocha"}, "mocha", []string{".mocharc"}},
		{[]string{"ava"}, "ava", []string{"ava.config"}},
		{[]string{"jasmine"}, "jasmine", nil},
		{[]string{"tap"}, "tap", nil},
		{[]string{"node", "--test"}, "node:test", nil},
		{[]string{"tsx", "--test"}, "node:test", nil},
		{[]string{"bun", "test"}, "bun:test", nil},
		{[]string{"playwright", "test"}, "@playwright/test", []string{"playwright.config"}},
	}
}

// use returns the step of a package's scripts that starts the runner, and its line.
func (r npmRunner) use(m *manifest.Manifest, file string) (shell.Step, int32) {
	names := []string{"test", "test:unit"}
	if strings.Contains(file, "e2e") {
		names = []string{"test:e2e", "e2e", "test"}
	}
	for _, name := range names {
		steps, _ := scriptSteps(m, name, new(maxSteps))
		for _, step := range steps {
			if step.Find(r.argv[0]) >= 0 && (!strings.HasSuffix(r.module, ":test") || slices.Contains(step.Argv, r.argv[1]) && !slices.Contains(step.Argv, "run")) {
				return step, manifest.Find(m.Scripts, name).Line
			}
		}
	}
	return shell.Step{}, 0
}

func (t tree) configOf(r npmRunner, dir string) (file string) {
	for _, config := range r.configs {
		for _, ext := range []string{".ts", ".mts", ".cts", ".js", ".mjs", ".cjs", ".json", ".yml", ".yaml"} {
			file = cmp.Or(file, t.in(dir, config+ext))
		}
	}
	return file
}

// npmTest takes the runner that the file imports, or else the one that the nearest
// package runs, configures or depends on, in that order.
func (t tree) npmTest(f *index.File) *testRun {
	name := strings.ToLower(path.Base(f.Path))
	if id, _ := t.ID(f.Path); len(t.Importers(id)) > 0 && !strings.Contains(name, ".test.") && !strings.Contains(name, ".spec.") {
		return &testRun{}
	}
	runners := npmRunners()
	imported := slices.DeleteFunc(npmRunners(), func(r npmRunner) bool {
		return !imports(f, r.module) && (r.module != "jest" || !imports(f, "@jest/globals"))
	})
	if len(imported) > 0 {
		runners = imported
	}
	for dir := range slash.Above(f.Path) {
		file, m := path.Join(dir, packageJSON), t.manifest(dir, packageJSON)
		for _, r := range runners {
			if step, line := r.use(m, f.Path); line > 0 {
				return t.npmRun(r, dir, step, Place{file, line}, f)
			}
		}
		for _, r := range runners {
			if config := t.configOf(r, dir); config != "" {
				return t.npmRun(r, dir, shell.Step{}, Place{config, 1}, f)
			}
		}
		// Angular's tests need its compiler, whichever runner they end up in.
		for _, r := range runners {
			if line := m.Uses(r.module); line > 0 && m.Uses("@angular/cli") == 0 {
				return t.npmRun(r, dir, shell.Step{}, Place{file, line}, f)
			}
		}
	}
	if len(imported) > 0 {
		return t.npmRun(imported[0], path.Dir(t.nearest(path.Dir(f.Path), packageJSON)), shell.Step{}, Place{f.Path, 1}, f)
	}
	return nil
}

func (t tree) npmRun(r npmRunner, dir string, script shell.Step, evidence Place, f *index.File) *testRun {
	argv := slices.Concat(r.argv, keptOptions(script.Argv[script.Find(r.argv[0])+1:]))
	// What starts the runner stays, as in "node --experimental-vm-modules node_modules/.bin/jest" and "dotenv -e .env.test -- jest".
	if at := script.Find(r.argv[0]); at > 1 && script.Argv[0] == "node" || at > 0 && slices.Contains([]string{"dotenv", "dotenvx", "env-cmd"}, script.Argv[0]) {
		argv = slices.Concat(script.Argv[:at+1], argv[1:])
	}
	target := relative(dir, f.Path)
	if r.argv[0] == "playwright" { // it takes patterns
		target = strings.ReplaceAll(regexp.QuoteMeta(target), `\.`, ".")
	}
	env := slices.DeleteFunc(slices.Clone(script.Env), func(setting string) bool { return strings.ContainsAny(setting, "$`") })
	return &testRun{dir: dir, env: env, argv: t.launched(dir, argv...), evidence: evidence, targets: []string{target}}
}

// keptOptions returns those of a runner's options that its tests may need, without
// the ones that choose files, report or watch.
func keptOptions(args []string) (kept []string) {
	for i, arg := range args {
		switch name, _, joined := strings.Cut(arg, "="); name {
		case "--config", "-c", "--require", "-r", "--import", "--loader", "--env", "--environment", "--timeout", "--root", "--rootDir", "--env-file", "--preload":
			if joined {
				kept = append(kept, arg)
			} else if i+1 < len(args) {
				kept = append(kept, arg, args[i+1])
			}
		case "--runInBand", "--exit", "--forceExit", "--globals", "--experimental-strip-types", "--experimental-test-module-mocks", "--experimental-vm-modules":
			kept = append(kept, arg)
		}
	}
	return kept
}
