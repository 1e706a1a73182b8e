package inventory

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/slash"
)

// pythonManifests are the files that can head a Python project, the most telling first.
var pythonManifests = []string{"pyproject.toml", "setup.py", "Pipfile", "requirements.txt", "setup.cfg", "tox.ini", "requirements-dev.txt", "requirements-test.txt", "dev-requirements.txt"}

// pythonManager names the tool that keeps a project's environment, if it has one, and the file that says so.
func (t tree) pythonManager(dir string) (name, evidence string) {
	if lock := t.nearest(dir, "uv.lock", "poetry.lock", "pdm.lock", "Pipfile"); lock != "" {
		return strings.Replace(slash.Stem(lock), "Pipfile", "pipenv", 1), lock
	}
	for _, name := range []string{"poetry", "uv"} {
		if t.manifest(dir, "pyproject.toml").Uses(name) > 0 {
			return name, path.Join(dir, "pyproject.toml")
		}
	}
	return "", ""
}

// python returns the words that run the interpreter in a project's environment.
func (t tree) python(dir string, args ...string) []string {
	if manager, _ := t.pythonManager(dir); manager != "" {
		return append([]string{manager, "run", "python"}, args...)
	}
	return append([]string{"python3"}, args...)
}

// pythonTool returns where a folder asks for a tool or configures it. The line is 0 if it does not.
func (t tree) pythonTool(dir, tool string, configs ...string) Place {
	for _, name := range pythonManifests {
		if line := t.manifest(dir, name).Uses(tool); line > 0 {
			return Place{path.Join(dir, name), line}
		}
	}
	if config := t.in(dir, configs...); config != "" {
		return Place{config, 1}
	}
	return Place{}
}

func (t tree) pytest(dir string) Place {
	return cmp.Or(t.pythonTool(dir, "pytest", "pytest.ini", "conftest.py", "tests/conftest.py"), t.pythonTool(dir, "pytest-django"))
}

func (t tree) pythonCommands(file string) (found []Command) {
	dir := path.Dir(file)
	add := func(purpose Purpose, evidence Place, argv ...string) {
		if evidence.Path != "" {
			found = append(found, command(purpose, dir, evidence, argv...))
		}
	}
	manager, evidence := t.pythonManager(dir)
	switch requirements := t.in(dir, "requirements.txt"); {
	case manager == "uv":
		add(Install, Place{evidence, 1}, "uv", "sync")
	case manager == "pipenv":
		add(Install, Place{evidence, 1}, "pipenv", "install", "--dev")
	case manager != "":
		add(Install, Place{evidence, 1}, manager, "install")
	case requirements != "":
		add(Install, Place{requirements, 1}, t.python(dir, "-m", "pip", "install", "-r", "requirements.txt")...)
	case t.manifest(path.Split(file)).Name != "":
		add(Install, Place{file, 1}, t.python(dir, "-m", "pip", "install", "-e", ".")...)
	}
	if manager == "" || manager == "pipenv" {
		add(Build, t.pythonTool(dir, "build-system"), t.python(dir, "-m", "build")...)
	} else {
		add(Build, t.pythonTool(dir, "build-system"), manager, "build")
	}
	add(Lint, t.pythonTool(dir, "ruff", "ruff.toml", ".ruff.toml"), t.python(dir, "-m", "ruff", "check", ".")...)
	add(Lint, t.pythonTool(dir, "flake8", ".flake8"), t.python(dir, "-m", "flake8")...)
	add(Lint, t.pythonTool(dir, "mypy", "mypy.ini", ".mypy.ini"), t.python(dir, "-m", "mypy", ".")...)
	switch pytest, manage := t.pytest(dir), t.in(dir, "manage.py"); {
	case pytest.Line > 0:
		add(Test, pytest, t.python(dir, "-m", "pytest")...)
	case manage != "":
		add(Test, Place{manage, 1}, t.python(dir, "manage.py", "test", "--noinput")...)
	case t.IsDir(path.Join(dir, "tests")):
		add(Test, Place{file, 1}, t.python(dir, "-m", "unittest", "discover", "-s", "tests")...)
	}
	return found
}

// pythonModule spells a path as an import does.
func pythonModule(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
}

// pythonTest takes pytest unless nothing speaks for it and something for Django's runner or unittest.
func (t tree) pythonTest(f *index.File) *testRun {
	if name := slash.Stem(f.Path); name == "conftest" { // its fixtures may be named like tests
		return &testRun{}
	} else if !strings.HasPrefix(name, "test") && !strings.HasSuffix(name, "_test") && !strings.HasSuffix(name, "_tests") {
		if !slices.ContainsFunc(f.Facts.Symbols, isTestSymbol) {
			return &testRun{}
		}
	}
	dir := path.Dir(t.nearest(path.Dir(f.Path), "pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "Pipfile", "manage.py"))
	var pytest Place
	for dir := range slash.UpFrom(dir) {
		pytest = cmp.Or(pytest, t.pytest(dir))
	}
	target := relative(dir, f.Path)
	if pytest.Line == 0 && !imports(f, "pytest") {
		if manage := t.in(dir, "manage.py"); manage != "" {
			return &testRun{dir: dir, argv: t.python(dir, "manage.py", "test", "--noinput"), evidence: Place{manage, 1}, targets: []string{pythonModule(target)}}
		}
		if imports(f, "unittest") && slices.ContainsFunc(f.Facts.Symbols, isTestMethod) {
			return &testRun{dir: dir, argv: t.python(dir, "-m", "unittest"), evidence: Place{f.Path, 1}, targets: []string{target}}
		}
	}
	return &testRun{dir: dir, argv: t.python(dir, "-m", "pytest"), evidence: cmp.Or(pytest, Place{f.Path, 1}), targets: []string{target}}
}

func isTestSymbol(s lang.Symbol) bool {
	return strings.HasPrefix(s.Name, "test") && s.Kind <= lang.Method
}

func isTestMethod(s lang.Symbol) bool { return isTestSymbol(s) && s.Kind == lang.Method }
