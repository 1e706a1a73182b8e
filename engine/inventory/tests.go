package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lists"
	"corbel/engine/slash"
)

// testRun is how to run some test files. Runs that differ only in their targets and names merge.
// One with no argv stands for a helper, which holds no tests.
type testRun struct {
	dir       string
	env, argv []string
	evidence  Place
	targets   []string
	// names narrow the targets, in the words that selecting gives.
	names     []string
	selecting func(names []string) []string
	files     []string
	whole     bool
}

// TestCommands returns the commands that run just the given test files: one for each
// project and runner, in the order of the files. Where a runner is not known it gives
// the project's whole test command, and where that is not known either, nothing.
func TestCommands(s *index.Snapshot, tests []index.ID) []Command {
	t := tree{s}
	var runs []*testRun
	for _, id := range tests {
		f := s.Files[id]
		next := []*testRun{t.testRun(f)}
		if next[0] == nil {
			next = t.wholeRuns(f)
		}
		for _, run := range next {
			if run.argv == nil {
				continue
			}
			i := slices.IndexFunc(runs, func(r *testRun) bool {
				return r.dir == run.dir && slices.Equal(r.argv, run.argv) && slices.Equal(r.env, run.env) && r.whole == run.whole
			})
			if i < 0 {
				i, runs = len(runs), append(runs, run)
			}
			r := runs[i]
			r.targets, r.names, r.files = lists.AppendNew(r.targets, run.targets...), lists.AppendNew(r.names, run.names...), lists.AppendNew(r.files, f.Path)
		}
	}
	commands := make([]Command, len(runs))
	for i, r := range runs {
		argv := slices.Concat(r.argv, r.targets)
		if r.selecting != nil {
			argv = append(argv, r.selecting(r.names)...)
		}
		commands[i] = Command{Purpose: Test, Dir: r.dir, Env: r.env, Argv: argv, Evidence: r.evidence, Files: r.files, Whole: r.whole}.quoted()
	}
	return commands
}

// testRun returns nil if the file's runner is not known.
func (t tree) testRun(f *index.File) *testRun {
	dir := path.Dir(f.Path)
	// simple is for a runner that takes paths.
	simple := func(file string, argv ...string) *testRun {
		return &testRun{dir: path.Dir(file), argv: argv, evidence: Place{cmp.Or(file, f.Path), 1}, targets: []string{relative(path.Dir(file), f.Path)}}
	}
	switch path.Ext(f.Path) {
	case ".go":
		return t.goTest(f)
	case ".py":
		return t.pythonTest(f)
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		return t.npmTest(f)
	case ".rs":
		return t.cargoTest(f)
	case ".java", ".kt", ".groovy", ".scala":
		return t.jvmTest(f)
	case ".cs", ".fs":
		return t.dotnetTest(f)
	case ".rb":
		gemfile := t.nearest(dir, "Gemfile")
		var bundle []string
		if gemfile != "" {
			bundle = []string{"bundle", "exec"}
		}
		switch name := slash.Stem(f.Path); {
		case strings.HasSuffix(name, "_spec"):
			return simple(gemfile, append(bundle, "rspec")...)
		case strings.HasSuffix(name, "_helper"):
			return &testRun{}
		case t.in(path.Dir(gemfile), "bin/rails") != "":
			return simple(gemfile, "bin/rails", "test")
		}
		return simple(gemfile, append(bundle, "ruby", "-Ilib", "-Itest", "-e", "ARGV.shift(ARGV.size).each { |file| load file }")...)
	case ".php":
		if file := t.nearest(dir, "composer.json"); file != "" {
			run := simple(file, phpRunner(t.manifest(path.Split(file))))
			// Before version 10, PHPUnit takes one path and ignores the rest.
			run.argv, run.targets = append(run.argv, run.targets...), nil
			return run
		}
	case ".dart":
		if file := t.nearest(dir, "pubspec.yaml"); file != "" {
			return simple(file, dartTool(t.manifest(path.Split(file))), "test")
		}
	}
	return nil
}

// wholeRuns returns the test commands of the nearest project that has any.
func (t tree) wholeRuns(f *index.File) (runs []*testRun) {
	heads := []string{"Makefile", "makefile", "GNUmakefile"}
	if p := f.Parser(); p != nil && p.Name() == "typescript" {
		heads = append([]string{packageJSON}, heads...)
	}
	for dir := range slash.Above(f.Path) {
		for _, name := range heads {
			if file := t.in(dir, name); file != "" && runs == nil {
				for _, c := range t.commandsOf(file) {
					if c.Purpose == Test {
						runs = append(runs, &testRun{dir: c.Dir, env: c.Env, argv: c.Argv, evidence: c.Evidence, whole: true})
					}
				}
			}
		}
	}
	return runs
}
