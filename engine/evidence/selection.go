package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"corbel/engine/index"
	"corbel/engine/inventory"
	"corbel/engine/script"
	"corbel/engine/slash"
	"corbel/engine/wildcard"
)

// selection is the tests that one step asks a runner for.
type selection struct {
	*runner
	s   *index.Snapshot
	dir string
	// targets are patterns of paths from the root. With none, all under dir runs.
	targets []string
	// patterns narrow by the names of tests. For JavaScript's runners, fragments narrow by parts of paths.
	patterns, fragments []string
	// tags are Go's, and binaries the targets of a Cargo package.
	tags, binaries []string
	// partial leaves out tests that cannot be known, and inert runs none.
	partial, inert bool
	// skipped says that a build tool is told to build and not to test.
	skipped bool
	// everywhere is Cargo's --workspace.
	everywhere bool
	// choosing has the positions of the words that only choose tests.
	choosing []int
}

// selectionOf returns nil for a step that starts no known runner.
func selectionOf(s *index.Snapshot, step script.Step) *selection {
	for _, r := range runners {
		at := step.Runs(strings.Fields(r.programs)...)
		if at < 0 || !r.asksForTests(step.Argv[at+1:]) {
			continue
		}
		sel := &selection{runner: r, s: s, dir: step.Dir, inert: step.Idle()}
		if sel.read(step.Argv, at+1); sel.skipped {
			return nil
		}
		return sel
	}
	return nil
}

func (r *runner) asksForTests(words []string) bool {
	if r.verbs == "" || r.verbs[0] == '-' || has("mvn gradle rails", r.name()) { // these take several goals, in any order
		return r.verbs == "" || slices.ContainsFunc(words, r.isVerb)
	}
	for i, word := range words {
		if !strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "+") && (i == 0 || !has(r.valued, words[i-1])) {
			return r.isVerb(word)
		}
	}
	return false
}

func (r *runner) isVerb(word string) bool {
	if r.name() == "gradle" { // :app:test, jvmTest
		word = word[strings.LastIndexByte(word, ':')+1:]
		return has(r.verbs, word) || strings.HasSuffix(word, "Test") && !strings.Contains(word, ".")
	}
	return has(r.verbs, word)
}

// switches take no value, so a path after one is a target.
const switches = "-- -v -vv -q -x -s -race --runTestsByPath --runInBand --run --noinput --test --recursive --exit"

func (sel *selection) read(words []string, from int) {
	for i := from; i < len(words); i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		if sel.name() == "go" && strings.HasPrefix(flag, "--") {
			flag = flag[1:]
		}
		take := func() string {
			if !joined && i+1 < len(words) {
				i++
				return words[i]
			}
			return value
		}
		switch at := i; {
		case has("-DskipTests -Dmaven.test.skip", flag):
			sel.skipped = value != "false"
		case sel.name() == "gradle" && has("-x --exclude-task", flag):
			task := take()
			sel.skipped, sel.partial = sel.skipped || task == "test", sel.partial || sel.isVerb(task)
		case has(sel.dry, flag) && value != "false":
			sel.inert = true
		case has(sel.names, flag):
			sel.addPatterns(take())
			sel.choosing = append(sel.choosing, at, i)
		case has(sel.parts, flag):
			sel.partial = true
		case has(sel.scopes, flag):
			if sel.addScope(flag, take()); flag == "--test" || flag == "--bin" {
				sel.choosing = append(sel.choosing, at, i)
			}
		case flag == "-tags":
			sel.tags = strings.FieldsFunc(take(), func(r rune) bool { return r == ',' || r == ' ' })
		case flag == "-C" && sel.name() == "go":
			sel.dir = script.Resolve(sel.s, sel.dir, take())
		case has(sel.valued, flag):
			take()
		case sel.name() == "cargo" && has("--workspace --all --lib --bins", flag):
			if sel.everywhere = sel.everywhere || has("--workspace --all", flag); has("--lib --bins", flag) {
				sel.binaries = append(sel.binaries, flag)
			}
		case sel.name() == "gradle" && sel.isVerb(flag):
			if project := strings.Trim(flag[:strings.LastIndexByte(flag, ':')+1], ":"); project != "" {
				sel.addScope("", strings.ReplaceAll(project, ":", "/"))
			}
		case strings.HasPrefix(flag, "-") || strings.HasPrefix(flag, "+") || sel.isVerb(flag) || has("run discover", flag) || has("mvn gradle", sel.name()):
		default:
			maybeValue := strings.HasPrefix(words[i-1], "-") && !strings.Contains(words[i-1], "=") && !has(switches, words[i-1])
			if sel.addWord(words[i], maybeValue) && !maybeValue {
				sel.choosing = append(sel.choosing, i)
			}
		}
	}
}

func (sel *selection) addPatterns(value string) {
	if sel.name() == "go" || sel.name() == "gotestsum" {
		sel.patterns = []string{value}
		return
	}
	for _, pattern := range strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == '|' }) {
		sel.partial = sel.partial || strings.ContainsAny(pattern, "!&#")
		sel.patterns = append(sel.patterns, strings.Trim(pattern[strings.LastIndexAny(pattern, "~=")+1:], "*"))
	}
}

// addScope takes a module, a package or a folder, by its name or its path.
func (sel *selection) addScope(flag, value string) {
	if flag == "--test" || flag == "--bin" {
		sel.binaries = append(sel.binaries, flag+" "+value)
		return
	}
	for name := range strings.SplitSeq(value, ",") {
		dir := script.Resolve(sel.s, sel.dir, name)
		if sel.s.File(dir) != nil {
			dir = path.Dir(dir)
		}
		for _, p := range inventory.Projects(sel.s) {
			if p.Name != "" && (sel.name() == "cargo" && p.Name == name || !sel.s.IsDir(dir) && strings.HasSuffix(":"+p.Name, ":"+strings.TrimPrefix(name, ":"))) {
				dir = p.Dir
			}
		}
		sel.targets = append(sel.targets, under(dir))
	}
}

var escapeGlob = strings.NewReplacer(`[`, `\[`, `{`, `\{`, `*`, `\*`, `?`, `\?`).Replace

func under(dir string) string {
	if dir == "" {
		return ""
	}
	return path.Join(escapeGlob(dir), "**")
}

// addWord takes a word that is no option, and reports whether it only chooses tests of this checkout.
// maybeValue says that it may belong to an option that is not known.
func (sel *selection) addWord(word string, maybeValue bool) bool {
	s := sel.s
	if sel.name() == "cargo" {
		if !maybeValue {
			sel.patterns = append(sel.patterns, word)
		}
		return true
	}
	file, _, single := strings.Cut(word, ":") // test_a.py::test_b, a_spec.rb:12
	name := script.Resolve(s, sel.dir, file)
	if has("unittest manage.py", sel.name()) && s.File(name) == nil && !s.IsDir(name) { // a module
		if name = script.Resolve(s, sel.dir, strings.ReplaceAll(word, ".", "/")); !s.IsDir(name) {
			name += ".py"
		}
	}
	switch tree, all := strings.CutSuffix(name, "..."); {
	case name == "" || maybeValue && !holdsTests(s, path.Clean(tree)):
		if !maybeValue {
			sel.targets = append(sel.targets, "")
		}
		return false
	case single && s.File(name) != nil:
		sel.targets = append(sel.targets, "")
	case all && s.IsDir(path.Clean(tree)):
		sel.targets = append(sel.targets, under(path.Clean(tree)))
	case s.IsDir(name) && has("go gotestsum", sel.name()):
		sel.targets = append(sel.targets, path.Join(escapeGlob(name), "*"))
	case s.IsDir(name):
		sel.targets = append(sel.targets, under(name))
	case s.File(name) != nil && sel.name() == "dotnet":
		sel.targets = append(sel.targets, under(path.Dir(name)))
	case s.File(name) != nil:
		sel.targets = append(sel.targets, escapeGlob(name))
	case strings.Contains(word, "*"):
		sel.targets = append(sel.targets, name)
	case has("jest react-scripts vitest playwright bun", sel.name()):
		sel.fragments = append(sel.fragments, word)
	default:
		sel.targets = append(sel.targets, sel.importPath(word))
		return false
	}
	return true
}

// importPath returns the target that a Go package's full name stands for, or "".
func (sel *selection) importPath(word string) string {
	for _, p := range inventory.Projects(sel.s) {
		if rest, ok := strings.CutPrefix(word+"/", p.Name+"/"); ok && p.Name != "" && sel.name() == "go" {
			return path.Join(escapeGlob(p.Dir), strings.Replace(path.Join(rest, "*"), ".../*", "**", 1))
		}
	}
	return ""
}

func holdsTests(s *index.Snapshot, name string) bool {
	if f := s.File(name); f != nil {
		return f.Role == index.Test
	}
	return s.IsDir(name) && hasTests(s, name)
}

// runsTestsOf reports whether the runner runs the tests of another.
func (r *runner) runsTestsOf(other *runner) bool { return r == other || has(r.runs, other.name()) }

// covers reports whether the selection runs all the tests of a file. need is the least that does.
func (sel *selection) covers(file string, need *selection) bool {
	if sel.inert || sel.partial || sel.dir == "" || !sel.runsTestsOf(need.runner) || !sel.reaches(file, need) {
		return false
	}
	if slices.ContainsFunc(need.tags, func(tag string) bool { return !slices.Contains(sel.tags, tag) }) {
		return false
	}
	if sel.binaries != nil && !slices.ContainsFunc(sel.binaries, func(b string) bool {
		return slices.Contains(need.binaries, b) || need.binaries == nil && has("--lib --bins", b)
	}) {
		return false
	}
	return sel.patterns == nil || sel.matches(file, need)
}

func (sel *selection) reaches(file string, need *selection) bool {
	if sel.targets == nil && sel.fragments == nil {
		switch need.name() {
		case "go":
			return path.Dir(file) == sel.dir || sel.name() == "gotestsum" && sel.dir == need.dir
		case "cargo": // a workspace's root that is a package runs only its own tests
			return slash.Within(sel.dir, need.dir) && !sel.inOtherCrate(need) || slash.Within(need.dir, sel.dir) && (sel.everywhere || !isCrate(sel.s, sel.dir))
		}
		return slash.Within(file, sel.dir)
	}
	return slices.ContainsFunc(sel.targets, func(target string) bool {
		// Go's patterns stop at the edge of a module, and Cargo's packages do not nest.
		base, _ := doublestar.SplitPattern(target)
		return wildcard.Match(target, file) && (!has("go cargo", need.name()) || slash.Within(base, need.dir))
	}) || slash.Within(file, sel.dir) && slices.ContainsFunc(sel.fragments, func(fragment string) bool {
		matched, _ := regexp.MatchString(fragment, file) // if it is no pattern, it may still be a part
		return matched || strings.Contains(file, fragment)
	})
}

func (sel *selection) inOtherCrate(need *selection) bool {
	return slices.ContainsFunc(inventory.Projects(sel.s), func(p inventory.Project) bool {
		return p.Dir != need.dir && slash.Within(p.Dir, need.dir) && slash.Within(sel.dir, p.Dir) && isCrate(sel.s, p.Dir)
	})
}

func isCrate(s *index.Snapshot, dir string) bool {
	return slices.ContainsFunc(inventory.Projects(s), func(p inventory.Project) bool {
		return p.Dir == dir && p.Name != "" && path.Base(p.Manifests[0]) == "Cargo.toml"
	})
}

// matches reports whether the patterns take in every test of a file.
func (sel *selection) matches(file string, need *selection) bool {
	if need.name() != "go" {
		return need.patterns != nil && !slices.ContainsFunc(need.patterns, func(name string) bool {
			return !slices.ContainsFunc(sel.patterns, func(pattern string) bool { return strings.Contains(name, pattern) })
		})
	}
	pattern, err := regexp.Compile(sel.patterns[0])
	if err != nil || strings.Contains(sel.patterns[0], "/") { // a slash chooses among subtests
		return false
	}
	tests := inventory.GoTests(sel.s.File(file))
	return tests != nil && !slices.ContainsFunc(tests, func(name string) bool { return !pattern.MatchString(name) })
}

// Form returns a step without the words that only choose which tests run.
func Form(s *index.Snapshot, step script.Step) script.Step {
	sel, words := selectionOf(s, step), step.Argv
	step.Argv = words[:1:1]
	for i := 1; i < len(words); i++ {
		f := s.File(script.Resolve(s, step.Dir, words[i]))
		chooses := sel != nil && slices.Contains(sel.choosing, i) ||
			sel == nil && f != nil && f.Role == index.Test && !strings.HasPrefix(words[i], "-") && (!strings.HasPrefix(words[i-1], "-") || words[i-1] == "--")
		if !chooses {
			step.Argv = append(step.Argv, words[i])
		}
	}
	if last := len(step.Argv) - 1; last > 0 && step.Argv[last] == "--" {
		step.Argv = step.Argv[:last]
	}
	return step
}
