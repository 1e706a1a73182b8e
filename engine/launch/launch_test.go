package launch_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"corbel/engine/approval"
	"corbel/engine/git/gittest"
	"corbel/engine/grant"
	"corbel/engine/index"
	"corbel/engine/launch"
	"corbel/engine/process"
	"corbel/engine/shelf"
	"corbel/engine/store"
	"corbel/engine/todo"
	"corbel/engine/workspace"
)

// TestMain also is the TCP server of the tests, which they find on PATH as "serve".
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) != "serve" {
		os.Exit(gittest.Isolated{M: m}.Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:"+os.Args[1])
	if err == nil {
		fmt.Printf("Listening on http://%s/app?token=t0ps3cret\n", listener.Addr())
	}
	for err == nil {
		var conn net.Conn
		if conn, err = listener.Accept(); err == nil {
			_ = conn.Close()
		}
	}
	fmt.Println(err)
	os.Exit(1)
}

type yard struct {
	gittest.Repo
	launch.Launcher
	t   *testing.T
	w   *workspace.Workspace
	env []string
}

const forever = "while :; do sleep 0.1; done"

func newYard(t *testing.T, files string) *yard {
	t.Parallel()
	y := &yard{Repo: gittest.New(t, files), t: t}
	opened := workspace.Open(y.Repo.Repo, workspace.Options{Sole: true})
	w, err := opened.Checkout(y.Repo.Repo)
	y.must(err)
	desk := approval.Desk{Repo: w.Repo, Records: w.Records, Index: w.Index, Kinds: map[string]approval.Kind{grant.KindName: grant.Kind}}
	y.w, y.Launcher = w, launch.Launcher{Desk: desk, Errands: new(process.Errands), Pulse: 100 * time.Millisecond}
	bin := t.TempDir()
	self, err := os.Executable()
	y.must(errors.Join(err, os.Symlink(self, filepath.Join(bin, "serve"))))
	y.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "SHOP_TOKEN=hunter2hunter2"}
	t.Cleanup(func() {
		y.Errands.Close()
		y.must(opened.Close())
	})
	return y
}

// with declares the target "web".
func with(t *testing.T, target store.Service) *yard {
	y := newYard(t, "-- app/main.py --\ndef main():\n    pass\n")
	y.declare(target)
	return y
}

func (y *yard) declare(target store.Service) {
	data, err := json.Marshal(map[string]any{"services": store.Services{"web": target}})
	y.must(err)
	y.Write(store.SettingsPath, string(data))
}

func (y *yard) must(err error) {
	y.t.Helper()
	if err != nil {
		y.t.Fatal(err)
	}
}

func (y *yard) now() *index.Snapshot {
	s, err := y.w.Index.Snapshot(y.t.Context())
	y.must(err)
	return s
}

func (y *yard) caller() launch.Caller {
	return launch.Caller{Key: store.NewID(), Env: y.env}
}

func (y *yard) accept(r *approval.Request) {
	y.t.Helper()
	r, err := y.Desk.Get(y.t.Context(), r.ID)
	y.must(err)
	_, err = y.Desk.Decide(y.t.Context(), r.ID, approval.Decision{Hash: r.Hash(), By: approval.Terminal, Answers: slices.Repeat([]approval.Answer{{Accepted: true}}, len(r.Items))})
	y.must(err)
}

// start grants whatever is asked for.
func (y *yard) start() error {
	y.t.Helper()
	asked, err := y.Start(y.t.Context(), y.caller(), "web")
	if asked != nil {
		y.accept(asked)
		if asked, err = y.Start(y.t.Context(), y.caller(), "web"); asked != nil {
			y.t.Fatalf("it asks again: %v", asked.Items)
		}
	}
	return err
}

func (y *yard) stop() launch.Status {
	y.t.Helper()
	_, err := y.Stop(y.t.Context(), y.caller(), "web")
	y.must(err)
	if status := y.status(); status.State != launch.Stopped {
		y.t.Fatalf("after a stop it is %s", status.State)
	}
	return y.status()
}

func (y *yard) status() launch.Status {
	status, err := launch.Get(y.now(), "web")
	y.must(err)
	return status
}

func (y *yard) log() string {
	lines, err := launch.Tail(y.now(), "web", launch.MaxTail)
	y.must(err)
	return strings.Join(lines, "\n")
}

func (y *yard) until(what string, holds func() bool) {
	y.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			y.t.Fatalf("gave up waiting for %s: %+v\n%s", what, y.status(), y.log())
		}
	}
}

func (y *yard) becomes(state launch.State, why string) (status launch.Status) {
	y.t.Helper()
	y.until(fmt.Sprintf("%s (%s)", state, why), func() bool {
		status = y.status()
		return status.State == state && strings.Contains(status.Why, why)
	})
	return status
}

func (y *yard) bugs() []*todo.Entry {
	set, err := shelf.Load[*todo.Todo](y.t.Context(), y.w.Shelf, y.now(), shelf.Agent)
	y.must(err)
	return set.Entries
}

func (y *yard) has(name string) bool {
	_, err := os.Stat(y.Path(name))
	return err == nil
}

func (y *yard) pid(file string) (pid int) {
	y.until(file, func() bool {
		text, _ := os.ReadFile(y.Path(file))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	return pid
}

func alive(pid int) bool {
	if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
		return !strings.Contains(string(stat), ") Z ")
	}
	return syscall.Kill(pid, 0) == nil
}

func TestNothingRunsWithoutItsGrant(t *testing.T) {
	y := with(t, store.Service{Dir: "app", Setup: "touch ../.git/set-up", Start: "sh run.sh", Ready: "up"})
	y.Write("app/run.sh", "echo up; "+forever)
	asked, err := y.Start(t.Context(), y.caller(), "")
	if y.must(err); len(asked.Items) != 2 || !strings.Contains(asked.Items[1].Summary, "`cd app && sh run.sh`") || y.has(".git/set-up") || y.status().State != launch.Stopped {
		t.Fatalf("it asked for %+v, and is %s", asked.Items, y.status().State)
	}
	y.must(y.start())
	first := y.becomes(launch.Running, "")
	y.must(y.start())
	if y.status().PID != first.PID || !y.has(".git/set-up") {
		t.Error("a second start was not harmless, or setup did not run")
	}

	y.Write("app/run.sh", "echo up again; "+forever)
	asked, err = y.Restart(t.Context(), y.caller(), "web")
	if y.must(err); asked == nil || !alive(first.PID) || y.status().Outdated != "the code" {
		t.Fatalf("a changed script must be granted again, while the old one runs on: %+v", y.status())
	}
	y.accept(asked)
	_, err = y.Restart(t.Context(), y.caller(), "web")
	if y.must(err); y.becomes(launch.Running, "").PID == first.PID || alive(first.PID) || !strings.Contains(y.log(), "up again") {
		t.Errorf("it was not restarted:\n%s", y.log())
	}
}

func TestLogHasTheReadyLineOnceItRuns(t *testing.T) {
	y := with(t, store.Service{Start: "echo $((6 * 7)) routes; " + forever, Ready: "^42 routes"})
	y.must(y.start())
	status, err := y.Await(t.Context(), "web", time.Now().Add(2*time.Minute))
	y.must(err)
	if log := y.log(); status.State != launch.Running || !strings.Contains(log, "42 routes") {
		t.Errorf("it is %s, with the log:\n%s", status.State, log)
	}
}

func TestRiskyGrantServesOneStart(t *testing.T) {
	y := with(t, store.Service{Setup: "rm -f .git/old", Start: forever})
	y.must(y.start())
	y.stop()
	if asked, err := y.Start(t.Context(), y.caller(), "web"); err != nil || asked == nil || len(asked.Items) != 1 || asked.Items[0].Destructive == "" {
		t.Errorf("got %+v, %v", asked, err)
	}
}

func TestEverySignMustHold(t *testing.T) {
	held, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := held.Addr().(*net.TCPAddr).Port
	gate := func(name string) string { return "until [ -e .git/" + name + " ]; do sleep 0.05; done; " }
	y := with(t, store.Service{
		Start: gate("print") + `printf '\033[32mcompiled\033[0m in 3s\n'; ` + gate("listen") + fmt.Sprint("serve ", port),
		Ready: `^compiled in \d`, Ports: []int{port}, Health: "cat .git/well",
	})
	if err := y.start(); !errors.Is(err, launch.ErrRefused) || !strings.Contains(err.Error(), "in use") || len(y.bugs()) > 0 {
		t.Fatalf("with its port taken: %v", err)
	}
	y.must(held.Close())
	y.must(y.start())
	for _, step := range [][2]string{{"ready pattern", "print"}, {"nothing listens", "listen"}, {"health command", "well"}} {
		y.becomes(launch.Starting, step[0])
		y.Write(".git/"+step[1], "")
	}
	if url := y.becomes(launch.Running, "").URL; !strings.Contains(url, fmt.Sprint(":", port)) {
		t.Errorf("its URL is %s", url)
	}
	y.Remove(".git/well")
	failed := y.becomes(launch.Failed, "3 times in a row")
	if bugs := y.bugs(); len(bugs) != 1 || bugs[0].ID() != failed.Bug || !strings.Contains(bugs[0].Record.Text, "health: cat: ") {
		t.Errorf("the bugs are %v", bugs)
	}
}

func TestFindsItsURL(t *testing.T) {
	if _, err := os.Stat("/proc/net/tcp"); err != nil {
		t.Skip("a process's ports are found through /proc")
	}
	for start, want := range map[string]string{
		"echo calling http://localhost:1/db; serve 0": "http://127.0.0.1:%d/app",
		"serve 0 >/dev/null":                          "http://localhost:%d",
	} {
		t.Run(start, func(t *testing.T) {
			y := with(t, store.Service{Start: start})
			y.Pulse = time.Hour
			y.must(y.start())
			y.becomes(launch.Running, "")
			y.until("its URL", func() bool {
				s := y.status()
				return len(s.Listening) == 1 && s.URL == fmt.Sprintf(want, s.Listening[0])
			})
			address, err := url.Parse(y.status().URL)
			y.must(err)
			conn, err := net.Dial("tcp", address.Host)
			y.must(err)
			y.must(conn.Close())
		})
	}
}

func TestEndings(t *testing.T) {
	for name, c := range map[string]struct {
		target store.Service
		state  launch.State
		why    string
	}{
		"setup fails":    {store.Service{Setup: "exit 3", Start: "touch .git/started"}, launch.Failed, "its setup exited with 3"},
		"setup hangs":    {store.Service{Setup: forever, Start: "touch .git/started", TimeoutSeconds: 1}, launch.Failed, "its setup ran out of time"},
		"no program":     {store.Service{Start: "no-such-program"}, launch.Failed, "not found"},
		"never ready":    {store.Service{Start: forever, Ready: "up", TimeoutSeconds: 1}, launch.Failed, "not ready after 1s"},
		"returns early":  {store.Service{Start: "true", Ready: "up"}, launch.Failed, "ended before it was ready"},
		"is killed":      {store.Service{Start: "kill -9 $$"}, launch.Failed, "137 (killed)"},
		"is told to end": {store.Service{Start: "kill $$"}, launch.Stopped, "from outside"},
		"is done":        {store.Service{Start: "true"}, launch.Stopped, "by itself"},
		"reads input":    {store.Service{Start: "echo up; cat; touch .git/started", Ready: "up"}, launch.Running, ""},
		"gives no sign":  {store.Service{Start: forever}, launch.Running, ""},
	} {
		t.Run(name, func(t *testing.T) {
			y := with(t, c.target)
			for range 2 {
				y.must(y.start())
				y.becomes(c.state, c.why)
			}
			if want := map[bool]int{true: 1}[c.state == launch.Failed]; len(y.bugs()) != want || y.has(".git/started") {
				t.Errorf("there are %d bugs, want %d; or too much ran", len(y.bugs()), want)
			}
			y.stop()
		})
	}
}

func TestLeavesNoSurvivor(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("setsid is missing")
	}
	for name, end := range map[string]func(*yard){
		"stop":   func(y *yard) { y.stop() },
		"crash":  func(y *yard) { y.Write(".git/crash", ""); y.becomes(launch.Failed, "exited with 1") },
		"daemon": func(y *yard) { y.Errands.Close(); y.becomes(launch.Stopped, "") },
	} {
		t.Run(name, func(t *testing.T) {
			y := with(t, store.Service{Start: `sh -c 'trap "" TERM; echo $$ >.git/deaf; ` + forever + `' & (setsid sh -c 'echo $$ >.git/away; ` + forever + `' &); until [ -e .git/crash ]; do sleep 0.05; done; exit 1`})
			y.must(y.start())
			deaf, away := y.pid(".git/deaf"), y.pid(".git/away")
			if end(y); alive(deaf) || alive(away) {
				t.Errorf("alive: %t in its group, %t outside", alive(deaf), alive(away))
			}
		})
	}
}

func TestStartCommandThatReturns(t *testing.T) {
	y := with(t, store.Service{Start: "touch .git/up", Health: "test -e .git/up", Stop: "sh stop.sh"})
	y.Write("stop.sh", "mv .git/up .git/down")
	y.must(y.start())
	y.until("its command to return", func() bool { return y.becomes(launch.Running, "").PID == 0 })
	if y.stop(); y.has(".git/up") {
		t.Error("its stop command did not run")
	}
	y.must(y.start())
	y.becomes(launch.Running, "")
	y.Write("stop.sh", "touch .git/ungranted")
	if why := y.stop().Why; y.has(".git/ungranted") || !strings.Contains(why, "left out") {
		t.Errorf("a stop command that has changed must not run: %s", why)
	}
}

func TestStaleSparesAStranger(t *testing.T) {
	y := with(t, store.Service{Start: forever, Stop: "touch .git/stopped"})
	y.must(y.start())
	y.becomes(launch.Running, "")
	files, _ := filepath.Glob(y.Path(".git/corbel/services/*/web.json"))
	var left map[string]any
	data, err := os.ReadFile(files[0])
	y.must(errors.Join(err, json.Unmarshal(data, &left)))
	y.stop()
	y.Remove(".git/stopped")

	// The record is as a killed daemon leaves it. Another group's leader has its pid, and one of its own processes is left.
	spawn := func(env ...string) int {
		cmd := exec.Command("sleep", "600")
		cmd.Env, cmd.SysProcAttr = env, &syscall.SysProcAttr{Setpgid: true}
		y.must(cmd.Start())
		go func() { _ = cmd.Wait() }()
		t.Cleanup(func() { _ = cmd.Process.Kill() })
		return cmd.Process.Pid
	}
	stranger, own := spawn("A=1"), spawn(left["mark"].(string))
	left["pid"] = stranger
	data, err = json.Marshal(left)
	y.must(errors.Join(err, os.WriteFile(files[0], data, 0o600)))
	y.Remove(store.SettingsPath)
	if status := y.status(); status.State != launch.Stale || status.PID != 0 {
		t.Fatalf("got %+v", status)
	}
	_, err = y.Stop(t.Context(), y.caller(), "web")
	if y.must(err); !alive(stranger) || alive(own) || !y.has(".git/stopped") || launch.All(y.now()) != nil {
		t.Errorf("alive: the stranger %t, its own %t; listed: %v", alive(stranger), alive(own), launch.All(y.now()))
	}
}

func TestLogIsBoundedAndRedacted(t *testing.T) {
	y := with(t, store.Service{Start: "sh noisy.sh", Ready: "^last"})
	y.Write("noisy.sh", `for i in 1 2 3 4 5 6 7 8 9 10 11 12; do yes 'a line of noise that says nothing at all' | head -n 3000; sleep 0.15; done
echo "it is $SHOP_TOKEN"
printf '%s RSA PRIVATE KEY-----\n' -----BEGIN; sleep 0.3; echo MIIEowIBAAKCAQEAzq; printf '%s RSA PRIVATE KEY-----\n' -----END
echo last; `+forever)
	y.must(y.start())
	y.becomes(launch.Running, "")
	y.stop()
	files, _ := filepath.Glob(y.Path(".git/corbel/services/*/web.log"))
	data, err := os.ReadFile(files[0])
	if y.must(err); len(data) > 1<<20 || !strings.HasSuffix(string(data), "it is [REDACTED:SHOP_TOKEN]\n[REDACTED:private-key]\nlast\n[corbel] stopped\n") {
		t.Errorf("the log has %d bytes, and ends:\n%s", len(data), data[len(data)-300:])
	}
}

func TestDirStaysInside(t *testing.T) {
	y := with(t, store.Service{Dir: "out", Start: "true"})
	y.must(os.Symlink(t.TempDir(), y.Path("out")))
	if err := y.start(); !errors.Is(err, launch.ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestTargets(t *testing.T) {
	y := newYard(t, `
-- .corbel/project.json --
{"services": {"Worker": "python3 work.py", "mine": {"dir": "./docs/", "start": "npm run serve"}}}
-- Procfile --
# processes
worker: python3 other.py
release: ./migrate
clock: python3 clock.py --at 12:00
-- compose.yaml --
services: {db: {image: postgres}, cache: {image: redis}}
-- docs/package.json --
{"scripts": {"serve": "docs serve"}}
-- web/package.json --
{"scripts": {"start": "node .", "dev": "vite"}, "dependencies": {"vite": "7"}}
-- web/pnpm-lock.yaml --
-- old/web/package.json --
{"scripts": {"start": "node ."}}
-- lib/package.json --
{"scripts": {"test": "node --test"}}
-- api/pyproject.toml --
[project]
name = "api"
-- api/uv.lock --
-- api/shop/main.py --
from fastapi import FastAPI
app = FastAPI()
-- api/shop/factory.py --
def make():
    app = Flask(__name__)
-- site/manage.py --
import django.core
-- go/go.mod --
module example.com/go
-- go/cmd/gate/main.go --
package main

func main() { http.ListenAndServe(":0", nil) }
-- go/cmd/tool/main.go --
package main

func main() {}
`)
	describe := func() (all []string) {
		for _, t := range launch.Targets(y.now()) {
			all = append(all, strings.Join([]string{t.Name, t.Dir, t.Setup, t.Start, t.Inferred}, "|"))
		}
		slices.Sort(all)
		return all
	}
	want := []string{
		"api|api||uv run python -m uvicorn shop.main:app|api/shop/main.py:2",
		"clock|.||python3 clock.py --at 12:00|Procfile:4",
		"compose|.||docker compose up|compose.yaml:1",
		"gate|go||go run ./cmd/gate|go/cmd/gate/main.go:3",
		"mine|docs||npm run serve|",
		"site|site||python3 manage.py runserver|site/manage.py:1",
		"web-2|old/web||npm run start|old/web/package.json:1",
		"web|web|pnpm install|pnpm run dev|web/package.json:1",
		"worker|.||python3 work.py|",
	}
	if got := describe(); !slices.Equal(got, want) {
		t.Errorf("the targets are:\n%s", strings.Join(got, "\n"))
	}
	for _, name := range []string{"Procfile", store.SettingsPath, "web/package.json"} {
		text, err := os.ReadFile(y.Path(name))
		y.must(err)
		y.Write(name, "\uFEFF"+strings.ReplaceAll(string(text), "\n", "\r\n"))
	}
	y.must(os.Mkdir(y.Path("web/node_modules"), 0o755))
	if want[7] = strings.Replace(want[7], "pnpm install", "", 1); !slices.Equal(describe(), want) {
		t.Errorf("once installed, and saved on Windows:\n%s", strings.Join(describe(), "\n"))
	}
	if _, err := launch.Get(y.now(), "../web"); err == nil || !strings.Contains(err.Error(), "the services are mine, worker, ") {
		t.Errorf("got %v", err)
	}
}

func TestMistakesInTheSettings(t *testing.T) {
	for services, want := range map[string]string{
		`["npm start"]`:                              "must be an object with a key for each",
		`{"../x": "a"}`:                              "a service's name",
		`{"a": "x", "A": "y"}`:                       "given twice",
		`{"a": null}`:                                "services.a: it needs a start command",
		`{"a": 1}`:                                   "services.a: it must be an object",
		`{"a": {"start": ["x"]}}`:                    "start must be text",
		`{"a": {"start": "x", "port": 80}}`:          `unknown field "port"; the keys are`,
		`{"a": {"start": "x", "ports": ["80"]}}`:     "ports must be a list of whole numbers",
		`{"a": {"start": "x", "ports": [70000]}}`:    "from 1 to 65535",
		`{"a": {"start": "x 'y"}}`:                   "not valid shell",
		`{"a": {"start": "x", "ready": "("}}`:        "ready: error parsing regexp",
		`{"a": {"start": "x", "dir": "a/../.."}}`:    "dir must lead",
		`{"a": {"start": "x", "timeoutSeconds":-1}}`: "a time limit",
	} {
		if _, err := store.ParseSettings([]byte(`{"services": ` + services + `}`)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", services, err, want)
		}
	}
}
