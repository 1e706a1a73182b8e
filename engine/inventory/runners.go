package inventory

import (
	"cmp"
	"go/build/constraint"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lang"
	"corbel/engine/lazy"
	"corbel/engine/slash"
)

// maxPattern is the longest list of Go tests that is spelt out. Past it, whole packages run.
const maxPattern = 240

func (t tree) goTest(f *index.File) *testRun {
	if !strings.HasSuffix(f.Path, "_test.go") {
		return &testRun{}
	}
	module := t.nearest(path.Dir(f.Path), "go.mod")
	run := &testRun{dir: path.Dir(module), argv: []string{"go", "test"}, evidence: Place{cmp.Or(module, f.Path), 1}}
	if tags, _ := buildTags(t.Snapshot, f); tags != "" {
		run.argv = append(run.argv, "-tags", tags)
	}
	run.targets = []string{strings.TrimSuffix("./"+path.Clean(relative(run.dir, path.Dir(f.Path))), "/.")}
	run.names = GoTests(f)
	if run.names == nil { // a suite's methods, or specs: some other file starts them
		run.names = []string{""}
	}
	run.selecting = func(names []string) []string {
		if pattern := strings.Join(names, "|"); len(pattern) <= maxPattern && !slices.Contains(names, "") {
			return []string{"-run", "^(" + pattern + ")$"}
		}
		return nil
	}
	return run
}

// GoTests names the functions of a file that go test runs.
func GoTests(f *index.File) (names []string) {
	for _, s := range f.Facts.Symbols {
		starts := func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) }
		if s.Kind == lang.Function && s.Name != "TestMain" && (starts("Test") || starts("Fuzz") || starts("Example")) {
			names = append(names, s.Name)
		}
	}
	return names
}

// buildTags lists the tags, other than platforms, without which Go would pass over a file.
var buildTags = index.PerContent(func(_, text string) (string, error) {
	const platforms = " aix android darwin dragonfly freebsd illumos ios js linux netbsd openbsd plan9 solaris wasip1 windows zos unix " +
		"386 amd64 arm arm64 loong64 mips mips64 ppc64 ppc64le riscv64 s390x wasm cgo gc gccgo race ignore "
	var tags []string
	var collect func(constraint.Expr)
	collect = func(e constraint.Expr) {
		switch e := e.(type) {
		case *constraint.AndExpr:
			collect(e.X)
			collect(e.Y)
		case *constraint.OrExpr:
			collect(e.X)
		case *constraint.TagExpr:
			if !strings.Contains(platforms, " "+e.Tag+" ") && !strings.Contains(e.Tag, ".") {
				tags = append(tags, e.Tag)
			}
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "package ") {
			break
		}
		if constraint.IsGoBuild(line) {
			e, _ := constraint.Parse(line)
			collect(e)
		}
	}
	return strings.Join(tags, ","), nil
})

func (t tree) cargoTest(f *index.File) *testRun {
	file := t.nearest(path.Dir(f.Path), "Cargo.toml")
	if file == "" {
		return nil
	}
	dir, m := path.Dir(file), t.manifest(path.Split(file))
	run := &testRun{dir: dir, argv: []string{"cargo", "test"}, evidence: Place{file, 1}}
	// A target's root stands for all its tests, which the empty name says. One that only
	// lists modules asks for none of its own, so the files beside it decide.
	run.selecting = func(modules []string) []string {
		if modules == nil || slices.Contains(modules, "") {
			return nil
		}
		return append([]string{"--"}, modules...)
	}
	asRoot := func(target ...string) *testRun {
		run.argv = append(run.argv, target...)
		if only, _ := onlyModules(t.Snapshot, f); !only {
			run.names = []string{""}
		}
		return run
	}
	// within selects the tests of the module that the file is under a target's root folder.
	within := func(root string, target ...string) *testRun {
		module := strings.TrimSuffix(strings.TrimSuffix(relative(path.Join(dir, root), f.Path), ".rs"), "/mod")
		if module == "lib" || module == "main" {
			return asRoot(target...)
		}
		run.argv, run.names = append(run.argv, target...), []string{strings.ReplaceAll(module, "/", "::") + "::"}
		return run
	}
	local := relative(dir, f.Path)
	if i := slices.IndexFunc(m.Tests, func(test manifest.Item) bool { return path.Clean(test.Value) == local }); i >= 0 {
		return asRoot("--test", m.Tests[i].Name)
	}
	parts := strings.Split(local, "/")
	if parts[0] == "tests" && len(parts) == 2 && manifest.Find(m.Tools, "autotests").Value != "false" {
		return asRoot("--test", slash.Stem(local))
	}
	for _, test := range m.Tests {
		if root := path.Dir(test.Value); strings.HasPrefix(local, root+"/") {
			return within(root, "--test", test.Name)
		}
	}
	switch {
	case parts[0] == "tests" && t.in(dir, "tests/"+parts[1]+"/main.rs") != "":
		return within("tests/"+parts[1], "--test", parts[1])
	case parts[0] == "src" && parts[1] != "bin":
		return within("src")
	}
	for _, program := range m.Programs {
		if root := path.Dir(program.Value); path.Clean(program.Value) == local {
			return asRoot("--bin", program.Name)
		} else if slash.Stem(program.Value) == "main" && strings.HasPrefix(local, root+"/") {
			return within(root, "--bin", program.Name)
		}
	}
	run.whole = true
	return run
}

// onlyModules reports whether a Rust file does no more than declare modules and import names.
var onlyModules = index.PerContent(func(_, text string) (bool, error) {
	for line := range strings.Lines(text) {
		line = strings.TrimPrefix(strings.TrimSpace(line), "pub ")
		starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
		if line != "" && !starts("//") && (!starts("#") || !strings.HasSuffix(line, "]")) &&
			(!starts("mod ") && !starts("use ") && !starts("extern crate ") || !strings.HasSuffix(line, ";")) {
			return false, nil
		}
	}
	return true, nil
})

var (
	testClassName = lazy.Regexp(`^Test|(Tests?|TestCase|Spec|Suite|IT)$`)
	testMark      = lazy.Regexp(`@[\w.]*(Test|TestFactory|TestTemplate|RunWith|Suite)\b|(extends|:) +\w*(Test|TestCase|Spec|Specification)\b`)
	// declaresTests reports whether a JVM file has a test's annotation or base class.
	declaresTests = index.PerContent(func(_, text string) (bool, error) { return testMark().MatchString(text), nil })
)

// testClass names the class that a test file holds, with its package if that is known.
func testClass(f *index.File) string {
	name := slash.Stem(f.Path)
	classes := slices.DeleteFunc(slices.Clone(f.Facts.Symbols), func(s lang.Symbol) bool { return s.Kind != lang.Class })
	if len(classes) > 0 && !slices.ContainsFunc(classes, func(s lang.Symbol) bool { return s.Name == name }) {
		name = classes[0].Name
	}
	return strings.TrimPrefix(f.Facts.Package+"."+name, ".")
}

func (t tree) jvmTest(f *index.File) *testRun {
	file := t.nearest(path.Dir(f.Path), "pom.xml", "build.gradle.kts", "build.gradle")
	if file == "" {
		return nil
	}
	// Maven and Gradle fail when they are asked only for a class that has no tests.
	if declares, _ := declaresTests(t.Snapshot, f); !declares && !testClassName().MatchString(slash.Stem(f.Path)) {
		return &testRun{}
	}
	module, root := path.Dir(file), path.Dir(file)
	run := &testRun{evidence: Place{file, 1}, names: []string{testClass(f)}}
	if path.Base(file) == "pom.xml" {
		for dir := range slash.UpFrom(module) {
			if slices.ContainsFunc(t.manifest(dir, "pom.xml").Members, func(m manifest.Item) bool { return path.Join(dir, m.Value) == root }) {
				root = dir
			}
		}
		run.dir, run.argv = root, []string{t.wrapper(root, "mvnw", "mvn"), "-B", "test"}
		if root != module { // the modules that it needs are built too, and have no such test
			run.argv = append(run.argv, "-pl", relative(root, module), "-am", "-Dsurefire.failIfNoSpecifiedTests=false")
		}
		run.selecting = func(names []string) []string { return []string{"-Dtest=" + strings.Join(names, ",")} }
		return run
	}
	if settings := t.nearest(module, "settings.gradle.kts", "settings.gradle"); settings != "" {
		root = path.Dir(settings)
	}
	task := "test"
	switch set, _, _ := strings.Cut(strings.TrimPrefix(relative(module, f.Path), "src/"), "/"); {
	case set == "commonTest":
		task = "jvmTest"
	case set == "androidTest":
		return &testRun{} // these need a device
	case strings.HasSuffix(set, "Test"):
		task = set
	case t.in(module, "src/main/AndroidManifest.xml") != "":
		task = "testDebugUnitTest"
	}
	run.dir, run.argv = root, []string{t.wrapper(root, "gradlew", "gradle"), ":" + task}
	if root != module { // by folder, as settings can give a project any name
		run.argv = []string{run.argv[0], "-p", relative(root, module), task}
	}
	run.selecting = func(names []string) (args []string) {
		for _, name := range names {
			args = append(args, "--tests", name)
		}
		return args
	}
	return run
}

// projectFiles finds the .NET project in each folder that has one.
var projectFiles = index.PerShape(func(s *index.Snapshot) map[string]string {
	found := map[string]string{}
	for _, f := range s.Files {
		if strings.HasSuffix(f.Path, "proj") && manifest.EcosystemOf(f.Path) == manifest.NuGet {
			found[path.Dir(f.Path)] = f.Path
		}
	}
	return found
})

func (t tree) dotnetTest(f *index.File) *testRun {
	for dir := range slash.Above(f.Path) {
		if project := projectFiles(t.Snapshot)[dir]; project != "" {
			class := testClass(f)
			return &testRun{
				dir: dir, argv: []string{"dotnet", "test", relative(dir, project)}, evidence: Place{project, 1},
				names:     []string{"FullyQualifiedName~" + class[strings.LastIndexByte(class, '.')+1:]},
				selecting: func(names []string) []string { return []string{"--filter", strings.Join(names, "|")} },
			}
		}
	}
	return nil
}
