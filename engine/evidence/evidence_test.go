package evidence

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"corbel/engine/change"
	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/store"
	"corbel/engine/timeline"
)

// shop has a project of each common kind, each with a test that reaches its code.
var shop = map[string]string{
	"go.mod":                         "module example.com/shop\n",
	"Makefile":                       "test: vet\n\tgo test ./...\nvet:\n\tgo vet ./...\nsome:\n\tgo test ./ship\nnothing:\n\techo ok\n",
	"README.md":                      "# Shop\n",
	"cart/cart.go":                   "package cart\n\nfunc Total() int { return 1 }\n",
	"cart/cart_test.go":              "package cart\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) { Total() }\nfunc TestTwice(t *testing.T) { Total() }\n",
	"cart/testdata/one.txt":          "1\n",
	"ship/ship.go":                   "package ship\n\nfunc Cost() int { return 1 }\n",
	"py/pyproject.toml":              "[project]\nname = \"py\"\ndependencies = [\"pytest\"]\n",
	"py/tax.py":                      "def rate():\n    return 1\n",
	"py/tests/test_tax.py":           "from tax import rate\n\ndef test_rate():\n    assert rate()\n",
	"py/tests/test_more.py":          "from tax import rate\n\ndef test_more(folder='rates'):\n    assert rate()\n",
	"py/other/test_else.py":          "def test_else():\n    pass\n",
	"web/package.json":               `{"name": "web", "scripts": {"test": "vitest", "e2e": "playwright test", "lint": "eslint --fix .", "dev": "nodemon x"}, "devDependencies": {"vitest": "3"}}`,
	"web/src/sum.ts":                 "export function sum() { return 1 }\n",
	"web/src/sum.test.ts":            "import { sum } from './sum'\ntest('sum', () => { sum() })\n",
	"rs/Cargo.toml":                  "[package]\nname = \"app\"\n[workspace]\nmembers = [\"core\"]\n",
	"rs/src/main.rs":                 "fn main() {}\n",
	"rs/core/Cargo.toml":             "[package]\nname = \"shop-core\"\n",
	"rs/core/src/lib.rs":             "pub mod price;\n",
	"rs/core/src/price.rs":           "pub fn one() -> i32 { 1 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() { super::one(); }\n}\n",
	"jv/pom.xml":                     "<project><artifactId>jv</artifactId></project>\n",
	"live/live_test.go":              "//go:build live\n\npackage live\n\nimport \"example.com/shop/cart\"\n\nfunc TestLive() { cart.Total() }\n",
	"py/tests/fixtures/rates/de.csv": "1\n",
	"py/plugin.py":                   "LEVEL = 1\n",
	"py/test_plugin.py":              "def test_loads():\n    pass\n",
	"tool.rb":                        "puts 1\n",

	"jv/src/main/java/a/Pay.java":     "package a;\npublic class Pay { public static int fee() { return 1; } }\n",
	"jv/src/test/java/a/PayTest.java": "package a;\nclass PayTest { @Test void fee() { Pay.fee(); } }\n",
}

type bench struct {
	*testing.T
	gittest.Repo
	index   *index.Index
	records *store.Records
}

func newBench(t *testing.T, settings string) *bench {
	b := &bench{T: t, Repo: gittest.New(t, "")}
	for name, text := range shop {
		b.Write(name, text)
	}
	b.Write(store.SettingsPath, settings)
	b.Commit("Start")
	var err error
	b.index, err = index.Open(b.Repo.Repo, nil, false)
	b.must(err)
	t.Cleanup(func() { b.must(b.index.Close()) })
	b.records = store.OpenRecords(t.TempDir()+"/records", false)
	return b
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b *bench) now() *index.Snapshot {
	s, err := b.index.Snapshot(b.Context())
	b.must(err)
	return s
}

func (b *bench) edit(file string) { b.Write(file, strings.Replace(shop[file], "1", "2", 1)+"\n") }

func (b *bench) needed(criteria ...Criterion) []Check {
	changes, err := change.Open(b.Context(), b.index, b.now(), change.Uncommitted)
	b.must(err)
	checks, err := Needed(b.Context(), changes, criteria)
	b.must(err)
	return checks
}

// states gives the state of each check that is needed.
func (b *bench) states(criteria ...Criterion) string {
	var states []string
	b.must(b.records.View(b.Context(), func(tx *store.Tx) error {
		checks, err := Assess(tx, b.now(), b.needed(criteria...))
		for _, c := range checks {
			states = append(states, string(c.State))
		}
		return err
	}))
	return strings.Join(states, " ")
}

func (b *bench) expect(when, want string, criteria ...Criterion) {
	b.Helper()
	if got := b.states(criteria...); got != want {
		b.Errorf("%s: the checks are %q, want %q", when, got, want)
	}
}

func (b *bench) record(a *Attempt) (p *Proof) {
	b.must(b.records.Exclusive(b.Context(), func(tx *store.Tx) (err error) {
		p, err = Record(b.Context(), tx, b.now(), a, Origin{ID: rand.Text(), Actor: timeline.Agent})
		return err
	}))
	return p
}

// given records a command's result without running it.
func (b *bench) given(line string, exit int, tests Ran) {
	a := Begin(b.now(), line)
	a.Result.Began, a.Result.Exit, a.Tests = time.Now(), exit, tests
	b.record(a)
}

func (b *bench) run(line string, env ...string) *Proof {
	a := Begin(b.now(), line)
	b.must(a.Run(b.Context(), append(os.Environ(), env...)))
	return b.record(a)
}

func describe(checks []Check) string {
	var all []string
	for _, c := range checks {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s: %s %s%s", c.Purpose, c.Command, map[bool]string{true: "(open)"}[c.Open], c.Unfit)))
	}
	return strings.Join(all, "\n")
}

func TestNeeded(t *testing.T) {
	b := newBench(t, "")
	for file, want := range map[string]string{
		"README.md":                      "",
		".github/workflows/ci.yml":       "",
		"cart/cart.go":                   "tests: go test ./cart -run '^(TestTotal|TestTwice)$'",
		"cart/testdata/one.txt":          "tests: go test ./cart -run '^(TestTotal|TestTwice)$'",
		"go.mod":                         "tests: go test ./...",
		"ship/ship.go":                   "tests: go build -o /dev/null ./... (open)",
		"py/plugin.py":                   "tests: cd py && python3 -m pytest test_plugin.py",
		"live/live_test.go":              "tests: go test -tags live ./live -run '^(TestLive)$'",
		"py/tests/fixtures/rates/de.csv": "tests: cd py && python3 -m pytest tests/test_more.py",
		"tool.rb":                        "tests:  (open)",
		"Tool.scala":                     "tests:  (open)",
		"page.astro":                     "tests:  (open)",
		"web/src/sum.ts":                 "tests: cd web && npx --no-install vitest run src/sum.test.ts",
		"rs/core/src/price.rs":           "tests: cd rs/core && cargo test -- price::",
	} {
		b.edit(file)
		if got := describe(b.needed()); got != want {
			t.Errorf("%s needs %q, want %q", file, got, want)
		}
		b.Git("reset", "--hard")
		b.Git("clean", "-fd")
	}
	b.edit("go.mod")
	b.edit("cart/cart.go")
	if got := describe(b.needed()); got != "tests: go test ./..." {
		t.Errorf("with the whole suite, it needs %q", got)
	}
	b.Remove("py/tax.py")
	if got := describe(b.needed()); !strings.Contains(got, "tests/test_tax.py") {
		t.Errorf("a removed file needs %q, and not the tests that used it", got)
	}
}

func TestConfiguredChecks(t *testing.T) {
	b := newBench(t, `{"commands": {"build": "make vet", "lint": ["cd web && npm run lint", "gofmt -l ."], "test": ["./run {files}", "cd web && npm test"]}}`)
	b.edit("cart/cart.go")
	got := describe(b.needed(Criterion{Check: "npm --prefix web run dev"}, Criterion{Text: "no check"}, Criterion{Check: "false", Reason: "excused"}))
	want := `build: make vet
lint: cd web && npm run lint it rewrites files (--fix)
lint: gofmt -l .
tests: ./run cart/cart_test.go
tests: cd web && npm test
acceptance: npm --prefix web run dev it watches for changes and never ends`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if env := Begin(b.now(), "cd web && npm test").Env; len(env) != 1 {
		t.Errorf("a runner that watches by default gets %v", env)
	}
}

func TestWhatCounts(t *testing.T) {
	b := newBench(t, "")
	for _, c := range []struct{ edit, counts, not string }{
		{"cart/cart.go", `go test ./...
			go test -race -count 1 -v ./cart/...
			go test ./cart -run TestT
			cd cart && go test
			go test example.com/shop/cart
			go test example.com/shop/...
			go vet ./... && timeout 60 go test ./... 2>&1 | tail -5
			set -e; go test ./...; echo done
			sh -c 'go test ./...'
			make test
			make`, `true
			echo ok
			echo go test ./...
			go vet ./...
			go test
			go test ./ship
			go test ./... -run TestTotal
			go test ./... -skip Twice
			go test -list . ./...
			go test ./... || true
			go test ./...; echo done
			true || go test ./...
			exit 0; go test ./...
			go test ./... &
			sh -c 'go test ./... | tail'
			cd /elsewhere && go test ./...
			make some
			make nothing`},
		{"py/tax.py", `pytest
			cd py && uv run pytest -q -n 4
			.venv/bin/python3.12 -m pytest --cov py py/tests
			docker compose run app pytest py/tests/test_tax.py py/tests/test_more.py`, `pytest py/other
			pytest py/tests/test_tax.py
			pytest py/tests/test_tax.py::test_rate py/tests/test_more.py
			pytest -k rate
			pytest --collect-only
			pytest --version
			python3 -m unittest
			go test ./...`},
		{"web/src/sum.ts", `cd web && npm test
			npm --prefix web run test -- --coverage
			cd web && npx vitest run sum`, `cd web && npm run e2e
			cd web && npx vitest run other
			cd web && npm test -- -t adds`},
		{"rs/core/src/price.rs", `cd rs && cargo test --workspace
			cd rs && cargo test -p shop-core --lib
			cd rs/core && cargo test price`, `cd rs && cargo test
			cd rs && cargo test -p app
			cd rs/core && cargo test --doc
			cd rs/core && cargo test --no-run
			cd rs/core && cargo test price::tests::is_one`},
		{"jv/src/main/java/a/Pay.java", `cd jv && mvn -q verify
			cd jv && mvn test -Dtest=PayTest`, `cd jv && mvn package -DskipTests
			cd jv && mvn compile
			cd jv && mvn test -Dtest=OtherTest
			cd jv && mvn test -Dtest=PayTest#fee`},
		{"tool.rb", `ruby -c tool.rb
			./tool.rb
			make vet
			ruby -e 'load "tool.rb"'`, `true
			echo ok
			cat tool.rb
			git status
			ruby --version
			ruby -e 1
			make nothing
			ruby tool.rb || true`},
	} {
		b.Git("reset", "--hard")
		b.edit(c.edit)
		s, needed := b.now(), b.needed()
		for want, lines := range map[State]string{Passed: c.counts, Missing: c.not} {
			for line := range strings.Lines(lines) {
				if got, _ := newAssessor(s).judge(needed[0], []*Proof{{Command: strings.TrimSpace(line)}}); got != want {
					t.Errorf("after `%s`, the check `%s` is %s", strings.TrimSpace(line), needed[0], got)
				}
			}
		}
	}
}

func TestProofsCombine(t *testing.T) {
	b := newBench(t, "")
	b.edit("py/tax.py")
	b.given("pytest", 1, SomeTests)
	b.expect("the whole suite failed", "failed")
	b.given("pytest py/tests/test_tax.py", 0, SomeTests)
	b.expect("one of two files passed", "failed")
	b.given("pytest py/tests/test_more.py", 0, SomeTests)
	b.expect("both files passed", "passed")
	b.given("pytest", 1, SomeTests)
	b.expect("some other test fails", "passed")
	b.given(b.needed()[0].Command, 1, SomeTests)
	b.expect("the check itself failed since", "failed")
	b.given("cd py && pytest", 0, SomeTests)
	b.expect("the criteria", "passed passed missing missing", Criterion{Check: "pytest py/other"}, Criterion{Check: "pytest --cov-fail-under=90 py"}, Criterion{Check: "pytest py -k gone"})
}

func TestNoTestIsNoProof(t *testing.T) {
	b := newBench(t, "")
	b.edit("cart/cart.go")
	b.given("go test ./...", 0, NoTests)
	b.expect("a wider command ran no test", "missing")
	b.given(b.needed()[0].Command, 0, NoTests)
	b.expect("the chosen command ran no test", "empty")
	b.given("go vet ./cart", 0, "")
	b.expect("with no test to run, the code was built", "passed")

	b.Write(store.SettingsPath, `{"commands": {"test": "make nothing"}}`)
	b.Write("cart/cart.go", "package cart\n")
	b.given("make nothing", 0, "")
	b.expect("the project's test command only prints", "empty")
}

func TestBuildNeedsNoTest(t *testing.T) {
	b := newBench(t, "")
	b.Write("jv/src/main/java/a/New.java", "package a;\nclass New {}\n")
	if got, want := describe(b.needed()), "tests: cd jv && mvn -B package -DskipTests (open)"; got != want {
		t.Fatalf("it needs %q, want %q", got, want)
	}
	b.given(b.needed()[0].Command, 0, NoTests)
	b.expect("Maven built it, and said that it skipped the tests", "passed")
}

func TestWhatVoids(t *testing.T) {
	b := newBench(t, `{"commands": {"test": "sh check", "format": "sh format {files}"}}`)
	b.Write("check", "#!/bin/sh\nawk 'BEGIN {}'\n")
	b.Write("format", "#!/bin/sh\necho >> \"$1\"\n")
	if p := b.run("sh check"); p.Before != p.After || len(p.Stdout) != 64 {
		t.Errorf("%+v", p)
	}
	b.Write("README.md", "# Another\n")
	b.Write("docs/shot.png", "\x00")
	b.Write(".corbel/notes/a.md", "")
	b.Write("py/__pycache__/tax.pyc", "\x00")
	b.expect("docs and records changed", "passed")
	b.run("date > report.xml")
	b.expect("a command left a report", "passed")
	b.run("sh format cart/cart.go")
	b.expect("the formatter ran", "passed")

	for command, want := range map[string]string{"cd cart && sh ../format cart.go": "passed", "sh format tool.rb && sed -i s/1/2/ tool.rb": "stale"} {
		b.run("sh check")
		before := Tree(b.now())
		b.Write("tool.rb", "puts '"+rand.Text()+"'\n")
		b.must(b.records.Exclusive(t.Context(), func(tx *store.Tx) error { return Reformatted(tx, b.now(), command, before) }))
		b.expect(command, want)
	}
	if p := b.run("sh check && echo >> cart/cart.go"); fmt.Sprint(p.Edited) != "[cart/cart.go]" {
		t.Errorf("it names %v as edited", p.Edited)
	}
	b.expect("code changed during the run", "stale")
	b.run("sh check")
	b.edit("cart/testdata/one.txt")
	b.expect("a fixture changed", "stale")
	b.Write("cart/testdata/one.txt", shop["cart/testdata/one.txt"])
	b.expect("the edit was undone", "passed")
}

func TestFailure(t *testing.T) {
	b := newBench(t, `{"verify": {"timeoutSeconds": 1}}`)
	const fail = `seq 300; echo "--- FAIL: TestTotal ($RANDOM.01s) $API_TOKEN"; seq 300; echo %s; exit 1`
	first := b.run(fmt.Sprintf(fail, "one"), "API_TOKEN=plain-words-only")
	if !strings.Contains(first.Output, "--- FAIL") || !strings.HasSuffix(first.Output, "\none") || strings.Contains(first.Output, "plain-words") || strings.Count(first.Output, "\n") > 52 {
		t.Errorf("the output is\n%s", first.Output)
	}
	again, other := b.run(fmt.Sprintf(fail, "one"), "API_TOKEN=plain-words-only"), b.run(fmt.Sprintf(fail, "two"), "API_TOKEN=plain-words-only")
	if first.Failure != again.Failure || first.Failure == other.Failure {
		t.Errorf("the failures are %s, %s and %s; only the first two are alike", first.Failure, again.Failure, other.Failure)
	}
	if p := b.run("trap 'exit 0' TERM; sleep 300 & wait"); p.State() != Failed || !p.TimedOut {
		t.Errorf("past its limit: %+v", p)
	}
	b.must(b.records.View(t.Context(), func(tx *store.Tx) error {
		events, err := timeline.Read(tx, b.Repo.Repo, timeline.Query{})
		if len(events) != 4 || !events[0].Failed {
			t.Errorf("the timeline has %+v", events)
		}
		return err
	}))
}

func TestJUnit(t *testing.T) {
	b := newBench(t, "")
	cases, err := ReadJUnit(strings.NewReader("\uFEFF" + `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite name="all">
		<testcase classname="example.com/shop/cart" name="TestTotal/empty"/>
		<testcase classname="tests.test_tax.TestRate" name="test_rate"><system-out>` + "\x1b[0m" + `</system-out></testcase>
		<testcase classname="tests.test_more" name="test_more"><skipped/></testcase>
		<testcase classname="src/sum.test.ts" name="sum"/>
		<testsuite name="inner"><testcase classname="a.PayTest$Nested" name="fee"/></testsuite>
		<testcase classname="unknown.Thing" name="x"/></testsuite></testsuites>`))
	b.must(err)
	attach := func(cases []Case) (p *Proof) {
		b.must(b.records.Exclusive(t.Context(), func(tx *store.Tx) (err error) {
			p, err = Attach(tx, b.now(), b.now(), "0123456789abcdef", cases, Origin{ID: rand.Text(), Actor: timeline.Agent})
			return err
		}))
		return p
	}
	b.edit("cart/cart.go")
	attach([]Case{{Class: "example.com/shop/cart", Name: "TestTotal", Failure: "got 2"}})
	b.expect("CI failed", "failed")
	p := attach(cases)
	if got, want := fmt.Sprint(p.Report.Files), "[cart/cart_test.go jv/src/test/java/a/PayTest.java py/tests/test_tax.py web/src/sum.test.ts]"; got != want || !strings.Contains(p.Outcome(), "not run by corbel: 5 passed") {
		t.Errorf("%s, for %s; want %s", p.Outcome(), got, want)
	}
	b.expect("CI passed", "passed")
	for _, bad := range []string{"", "ok", "<html/>", "<testsuite><testcase"} {
		if _, err := ReadJUnit(strings.NewReader(bad)); err == nil {
			t.Errorf("%q was read", bad)
		}
	}
}
