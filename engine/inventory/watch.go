package inventory

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/inventory/manifest"
	"corbel/engine/inventory/shell"
)

// watchers never end, and have no form that does.
var watchers = []string{"nodemon", "watchexec", "entr", "air", "ptw", "pytest-watch", "onchange", "chokidar", "tsc-watch", "ts-node-dev", "webpack-dev-server", "phpunit-watcher", "npm-watch", "cargo-watch", "bacon", "reflex", "gow", "esw"}

// watchVerbs are the commands of programs that never end, besides "watch" as a step's second word.
var watchVerbs = map[string][]string{
	"tsx": {"watch"}, "turbo": {"watch"}, "nx": {"watch"}, "gulp": {"watch"}, "grunt": {"watch"}, "parcel": {"watch", "serve"},
	"webpack": {"watch", "serve"}, "vite": {"dev", "serve"}, "next": {"dev"}, "ng": {"serve"}, "tap": {"repl"}, "build_runner": {"watch"},
}

// ownFlags make one program watch, and mean something else to others.
var ownFlags = map[string][]string{
	"vitest": {"--ui"}, "playwright": {"--ui"}, "pytest": {"-f"}, "gradle": {"-t"}, "./gradlew": {"-t"}, "bun": {"--hot"}, "ember": {"--server", "-s"},
}

// shortWatch lists the programs whose -w means --watch.
var shortWatch = []string{"tsc", "vue-tsc", "mocha", "vitest", "rollup", "webpack", "babel", "ava", "vite", "sass", "postcss", "tailwindcss", "swc", "nest"}

// Watches reports whether a step would wait for changes or for a person.
func Watches(step shell.Step) bool {
	_, watches := settled(step)
	return watches
}

// settled reports whether a step would wait for changes or for a person, and returns
// a form of it that ends by itself. That form has no Argv if there is none.
func settled(step shell.Step) (_ shell.Step, watches bool) {
	has := func(word string) bool { return step.Find(word) >= 0 }
	if slices.ContainsFunc(watchers, has) {
		return shell.Step{}, true
	}
	argv := withoutWatchFlags(step)
	watches, step.Argv = !slices.Equal(argv, step.Argv), argv
	after := func(program string) (int, string) {
		if i := step.Find(program); i >= 0 {
			return i + 1, append(argv[i+1:len(argv):len(argv)], "")[0]
		}
		return 0, ""
	}
	off := has("--run") || has("--watch=false") || has("--watchAll=false") || has("--no-watch") || has("--single-run")
	if !has("ng") && !has("karma") && (slices.Contains(step.Env, "CI=true") || slices.Contains(step.Env, "CI=1")) {
		off = true
	}
	for program, verbs := range watchVerbs {
		if _, verb := after(program); slices.Contains(verbs, verb) {
			return shell.Step{}, true
		}
	}
	with := func(argv []string) (shell.Step, bool) { return shell.Step{Env: step.Env, Argv: argv}, true }
	if i, verb := after("vitest"); i > 0 && (verb == "watch" || verb == "dev") {
		return with(slices.Replace(argv, i, i+1, "run"))
	} else if i > 0 && !has("run") && !off && (verb == "bench" || verb == "related") {
		return with(append(argv, "--run"))
	} else if i > 0 && !has("run") && !off {
		return with(slices.Insert(argv, i, "run"))
	}
	for program, flag := range map[string]string{"react-scripts": "--watchAll=false", "craco": "--watchAll=false", "rescripts": "--watchAll=false", "react-app-rewired": "--watchAll=false", "ng": "--watch=false"} {
		if _, verb := after(program); verb == "test" && !off {
			return with(append(argv, flag))
		}
	}
	if _, verb := after("karma"); verb == "start" && !off {
		return with(append(argv, "--single-run"))
	}
	if i, verb := after("cypress"); verb == "open" {
		return with(slices.Replace(argv, i, i+1, "run"))
	}
	if i, _ := after("testem"); i > 0 && !has("ci") {
		return with(slices.Insert(argv, i, "ci"))
	}
	if len(argv) > 1 && argv[1] == "watch" { // cargo watch, dotnet watch
		return shell.Step{}, true
	}
	return step, watches
}

// withoutWatchFlags returns a step's words without the flags that make it watch.
func withoutWatchFlags(step shell.Step) (argv []string) {
	flags := []string{"--watch", "--watchAll", "--watch-all", "--watch-path", "--continuous", "--looponfail"}
	for program, own := range ownFlags {
		if step.Find(program) >= 0 {
			flags = append(flags, own...)
		}
	}
	if slices.ContainsFunc(shortWatch, func(program string) bool { return step.Find(program) >= 0 }) {
		flags = append(flags, "-w")
	}
	for i := 0; i < len(step.Argv); i++ {
		word, next := step.Argv[i], ""
		if i+1 < len(step.Argv) {
			next = step.Argv[i+1]
		}
		switch flag, value, joined := strings.Cut(word, "="); {
		case (word == "-cw" || word == "-wc") && step.Find("rollup") >= 0:
			argv = append(argv, "-c")
		case !slices.Contains(flags, flag) || value == "false" || !joined && next == "false":
			argv = append(argv, word)
		case !joined && (next == "true" || flag == "--watch-path"):
			i++
		}
	}
	return argv
}

// makeWatches reports whether a target of a Makefile, or a target or a package's script that it runs, would not end by itself.
func (t tree) makeWatches(file, target string, seen map[[2]string]bool) bool {
	if file == "" || seen[[2]string{file, target}] {
		return false
	}
	seen[[2]string{file, target}] = true
	for line := range strings.Lines(manifest.Find(t.manifest(path.Split(file)).Scripts, target).Value) {
		steps, _ := shell.Steps(line)
		dir := path.Dir(file)
		for _, step := range steps {
			if step.Argv[0] == "cd" && len(step.Argv) > 1 {
				dir = path.Join(dir, step.Argv[1])
			}
			in, step := elsewhere(dir, step)
			run, _ := withScripts(t.manifest(in, packageJSON), []shell.Step{step}, new(maxSteps))
			if slices.ContainsFunc(run, Watches) || step.Argv[0] != "cd" && t.delegateWatches(in, run) {
				return true
			}
			if step.Argv[0] == "make" && slices.ContainsFunc(step.Argv[1:], func(next string) bool {
				return t.makeWatches(t.in(in, makefiles...), next, seen)
			}) {
				return true
			}
		}
	}
	return false
}

// elsewhere takes out the option that sends make or a package manager to another folder, and returns that folder.
func elsewhere(dir string, step shell.Step) (string, shell.Step) {
	if !slices.Contains([]string{"make", "npm", "pnpm", "yarn", "bun"}, step.Argv[0]) {
		return dir, step
	}
	for i, word := range step.Argv {
		flag, value, joined := strings.Cut(word, "=")
		if !slices.Contains([]string{"-C", "--prefix", "--cwd", "--dir", "--directory"}, flag) {
			continue
		}
		rest := step.Argv[i+1:]
		if !joined && len(rest) > 0 {
			value, rest = rest[0], rest[1:]
		}
		return path.Join(dir, value), shell.Step{Env: step.Env, Argv: slices.Concat(step.Argv[:i], rest)}
	}
	return dir, step
}
