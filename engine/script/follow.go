package script

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/inventory/shell"
	"corbel/engine/lazy"
)

// launchers run a program that a later word names.
var launchers = strings.Fields(`env cross-env dotenv dotenvx env-cmd time timeout nice ionice nohup setsid stdbuf command exec xargs find parallel
	sudo doas xvfb-run npx npm pnpm pnpx yarn bun bunx node c8 nyc uv uvx poetry pdm pipenv hatch rye pixi conda mamba micromamba python py coverage
	bundle php docker docker-compose podman nix nix-shell devbox mise asdf direnv rustup`)

// Shells are the programs that read POSIX shell.
var Shells = []string{"sh", "bash", "zsh", "dash", "ksh", "ash"}

// interpreters run the file that they are given.
var interpreters = slices.Concat(Shells, strings.Fields("source . python node tsx ts-node deno bun ruby perl php"))

// Name returns the program that a word stands for: "python" for .venv/bin/python3.12, and "jest" for jest@30.
func Name(word string) string {
	name, _, _ := strings.Cut(path.Base(word), "@")
	for _, ext := range []string{".js", ".mjs", ".cjs", ".phar"} {
		name = strings.TrimSuffix(name, ext)
	}
	if strings.TrimRight(name, "0123456789.") == "python" {
		return "python"
	}
	return name
}

// Runs returns the position of the first of some programs that the step runs, itself or through a launcher, or -1.
func (s Step) Runs(programs ...string) int {
	words := s.Argv
	if !slices.Contains(launchers, Name(words[0])) {
		words = words[:1]
	}
	return slices.IndexFunc(words, func(word string) bool { return slices.Contains(programs, Name(word)) })
}

// follow reads what the step at a position leads to.
func (r *reader) follow(position int, at place) {
	step := r.Steps[position]
	inner := func(dir string) place {
		return place{dir: &dir, env: step.Env, depth: at.depth + 1, decides: at.decides}
	}
	defer func() { r.Steps[position].Leads = len(r.Steps) > position+1 }()
	if i := step.Runs(Shells...); i >= 0 {
		options := step.Argv[i+1:]
		if c := slices.IndexFunc(options, isCommandOption); c >= 0 && c+1 < len(options) {
			r.text(options[c+1], nil, inner(step.Dir).withOptions(options[:c+1]))
			return
		}
	}
	if step.Argv[0] == "eval" {
		r.text(strings.Join(step.Argv[1:], " "), nil, inner(step.Dir))
	}
	if step.Runs("concurrently") >= 0 {
		for _, word := range step.Argv[1:] {
			if strings.Contains(word, " ") {
				r.text(word, nil, inner(step.Dir))
			}
		}
	}
	if i := step.Runs("make", "npm", "pnpm", "yarn", "bun", "node", "turbo", "lerna", "nx", "run-s", "run-p", "npm-run-all", "concurrently"); i >= 0 && step.Dir != "" {
		for _, script := range inventory.Scripts(r.s, step.Dir, shell.Step{Argv: step.Argv[i:]}) {
			r.script(script, inner(path.Dir(script.File)))
		}
	}
	if i := step.Runs("make"); i >= 0 {
		r.makefile(step.Dir, step.Argv[i+1:])
	}
	r.file(step, inner(step.Dir))
}

func isCommandOption(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.HasSuffix(word, "c")
}

// define notes a definition and calls read, unless it is being read already.
func (r *reader) define(d Definition, read func()) {
	if !slices.Contains(r.Definitions, d) {
		r.Definitions = append(r.Definitions, d)
	}
	if !r.open[d] {
		r.open[d] = true
		read()
		delete(r.open, d)
	}
}

// makeReference matches what Make expands before the shell sees a line.
var makeReference = lazy.Regexp(`\$\$|\$[({][\w.-]+[)}]|\$[<^@*?]`)

func (r *reader) script(script inventory.NamedScript, at place) {
	r.define(Definition{script.File, script.Name, script.Text}, func() {
		if !script.Recipe {
			r.text(script.Text, script.Args, at)
			return
		}
		for line := range strings.Lines(script.Text) {
			r.text(makeReference().ReplaceAllStringFunc(line, func(reference string) string {
				return cmp.Or(map[string]string{"$$": "$", "$(RM)": "rm -f"}[reference], "${MAKE_VALUE}")
			}), nil, at.subshell())
		}
	})
}

// makefile notes the files that make reads, as a recipe's variables and rules are anywhere in them.
func (r *reader) makefile(dir string, options []string) {
	for i, option := range options {
		switch name, value, _ := strings.Cut(option, "="); name {
		case "-f", "--file", "--makefile":
			r.fail(errors.New("make is given a file of another name"))
		case "-C", "--directory":
			dir = Resolve(r.s, dir, cmp.Or(value, options[min(i+1, len(options)-1)]))
		}
	}
	for names := []string{"GNUmakefile", "makefile", "Makefile"}; len(names) > 0; names = names[1:] {
		f := r.s.File(Resolve(r.s, dir, names[0]))
		if f == nil || slices.Contains(r.Definitions, Definition{Path: f.Path}) {
			continue
		}
		r.Definitions = append(r.Definitions, Definition{Path: f.Path})
		source, err := r.s.Source(f)
		if err != nil {
			r.fail(err)
		}
		for line := range strings.Lines(source) {
			if words := strings.Fields(line); len(words) > 1 && strings.TrimLeft(words[0], "-s") == "include" {
				names = append(names, words[1:]...)
			}
		}
	}
}

// file notes the file of the repository that a step runs, and reads it if it is shell.
func (r *reader) file(step Step, at place) {
	word := step.Argv[0]
	if i := step.Runs(interpreters...); i >= 0 {
		rest := step.Argv[i+1:]
		j := slices.IndexFunc(rest, func(word string) bool { return r.s.File(Resolve(r.s, step.Dir, word)) != nil })
		if j < 0 || slices.Contains(rest[:j], "-m") || slices.ContainsFunc(rest[:j], func(word string) bool { return strings.Contains(word, "node_modules/") }) {
			return
		}
		word, at = rest[j], at.withOptions(rest[:j])
	} else if slices.Contains(launchers, Name(word)) {
		if j := slices.IndexFunc(step.Argv, func(word string) bool { return strings.HasPrefix(word, "./") }); j > 0 {
			word = step.Argv[j]
		}
	} else if !strings.Contains(word, "/") {
		return
	}
	f := r.s.File(Resolve(r.s, step.Dir, word))
	if f == nil {
		return
	}
	r.define(Definition{Path: f.Path}, func() {
		// The wrappers of build tools download and unpack their tool, which is not what the line is for.
		if f.Language != "Shell" || f.Role == index.Vendored || slices.Contains([]string{"gradlew", "mvnw"}, path.Base(f.Path)) {
			return
		}
		source, err := r.s.Source(f)
		if err != nil {
			r.fail(err)
			return
		}
		if first, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") {
			at = at.withOptions(strings.Fields(first))
		}
		r.text(source, nil, at)
	})
}
