package inventory

import (
	"slices"
	"strings"

	"corbel/engine/inventory/shell"
)

// watchers never end, and have no form that does.
var watchers = []string{"nodemon", "watchexec", "entr", "air", "ptw", "pytest-watch", "onchange", "chokidar", "tsc-watch", "ts-node-dev", "webpack-dev-server", "phpunit-watcher"}

// shortWatch lists the programs whose -w means --watch.
var shortWatch = []string{"tsc", "vue-tsc", "mocha", "vitest", "rollup", "webpack", "babel", "ava", "vite", "sass", "postcss", "tailwindcss", "swc", "nest"}

// settled reports whether a step would wait for changes or for a person, and returns
// a form of it that ends by itself. That form has no Argv if there is none.
func settled(step shell.Step) (_ shell.Step, watches bool) {
	has := func(word string) bool { return step.Find(word) >= 0 }
	if slices.ContainsFunc(watchers, has) {
		return shell.Step{}, true
	}
	short, interactive := slices.ContainsFunc(shortWatch, has), has("vitest") || has("playwright")
	argv := slices.DeleteFunc(slices.Clone(step.Argv), func(word string) bool {
		flag, value, _ := strings.Cut(word, "=")
		return value != "false" && (flag == "--watch" || flag == "--watchAll" || flag == "--continuous" || flag == "--looponfail" ||
			flag == "-w" && short || flag == "--ui" && interactive)
	})
	watches, step.Argv = len(argv) < len(step.Argv), argv
	after := func(program string) (int, string) {
		if i := step.Find(program); i >= 0 {
			return i + 1, append(argv[i+1:len(argv):len(argv)], "")[0]
		}
		return 0, ""
	}
	off := has("--run") || has("--watch=false") || has("--watchAll=false") || has("--no-watch") || has("--single-run")
	with := func(argv []string) (shell.Step, bool) { return shell.Step{Env: step.Env, Argv: argv}, true }
	if i, verb := after("vitest"); i > 0 && (verb == "watch" || verb == "dev") {
		return with(slices.Replace(argv, i, i+1, "run"))
	} else if i > 0 && !has("run") && !off && (verb == "bench" || verb == "related") {
		return with(append(argv, "--run"))
	} else if i > 0 && !has("run") && !off {
		return with(slices.Insert(argv, i, "run"))
	}
	for program, flag := range map[string]string{"react-scripts": "--watchAll=false", "craco": "--watchAll=false", "react-app-rewired": "--watchAll=false", "ng": "--watch=false"} {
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
	if len(argv) > 1 && argv[1] == "watch" { // cargo watch, dotnet watch, tsx watch
		return shell.Step{}, true
	}
	return step, watches
}
