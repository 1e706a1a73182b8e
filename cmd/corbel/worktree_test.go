package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// inWorktree starts a run in a worktree of its own, and returns its id and the project there.
func (p project) inWorktree(flags ...string) (string, project) {
	p.t.Helper()
	var started struct {
		ID       string
		Worktree struct{ Path string }
	}
	p.must(json.Unmarshal([]byte(p.run(append([]string{"run", "start", "--json", "--worktree"}, flags...)...)), &started))
	p.Root, p.dir = started.Worktree.Path, started.Worktree.Path
	return started.ID, p
}

func (p project) textOf(name string) string {
	text, _ := os.ReadFile(p.Path(name))
	return string(text)
}

func (p project) repriceTo(price string) {
	p.Write("core/price.go", strings.Replace(p.textOf("core/price.go"), "1", price, 1))
}

func (p project) atTerminal(exit int, answers []string, args ...string) string {
	p.t.Helper()
	cmd := p.command(args...)
	screen, _ := converse(cmd, typing(answers...))
	if cmd.ProcessState.ExitCode() != exit {
		p.t.Fatalf("%v ended with %v:\n%s", args, cmd.ProcessState, screen)
	}
	return screen
}

func TestAPersonReviewsAndAppliesAWorktreeFromTheMainCheckout(t *testing.T) {
	p := projectOf(t, testedShop)
	before := p.textOf("core/price.go")
	id, w := p.inWorktree("--review", "code", "raise the price")
	contains(t, p.run("status"), "run:"+id, w.Root)
	w.repriceTo("2")
	w.run("verify")
	contains(t, p.run("inspect", "run:"+id), "awaiting code review", "edited core/price.go")
	contains(t, p.atTerminal(exitRefused, nil, "apply"), "has not finished")
	contains(t, p.atTerminal(0, []string{"a", "", "y"}, "approve"), "1 of 1 accepted")
	contains(t, p.run("status"), "`corbel apply` (1)", "run:"+id+": succeeded")
	contains(t, p.run("worktree", "list"), "1 file not applied", "> raise the price")
	contains(t, w.run("worktree", "diff"), "edited core/price.go (+1 -1)", "verified by run")
	contains(t, p.run("worktree", "clean"), "Kept worktree "+id)
	p.atTerminal(exitRefused, []string{"n"}, "apply", id)
	if p.textOf("core/price.go") != before {
		t.Fatal("the main checkout has changed")
	}

	// What is written is what was shown.
	asked := 0
	screen, err := converse(p.command("apply", "run:"+id), func(string) string {
		if asked++; asked == 1 {
			w.Write("late.txt", "x\n")
		}
		return "y\n"
	})
	p.must(err)
	contains(t, screen, "apply 1 file", "== Node ", "here it is again", "apply 2 files", "but changed since")
	if p.textOf("core/price.go") != w.textOf("core/price.go") || p.textOf("late.txt") == "" {
		t.Errorf("the work was not applied:\n%s", screen)
	}
	contains(t, p.atTerminal(0, nil, "apply"), "nothing to change")
	contains(t, p.run("worktree", "clean"), "Removed worktree "+id)
	contains(t, p.run("inspect", "run:"+id), "succeeded", "edited core/price.go")
}

func TestAConflictOffersTheMerger(t *testing.T) {
	p := projectOf(t, testedShop)
	id, w := p.inWorktree("raise the price")
	w.repriceTo("2")
	p.repriceTo("3")
	p.run("run", "cancel", id)
	contains(t, p.atTerminal(exitRefused, nil, "apply"), "nothing was changed", "core/price.go: both have changed the same lines", "merger subagent")
	contains(t, p.with("CLAUDECODE=1").run("worktree", "merge", id), w.Root, "core/price.go: both")
	contains(t, w.textOf("core/price.go"), "<<<<<<< the worktree")

	// A backup knows nothing of a later worktree, which must outlive its restoring.
	backup := filepath.Join(t.TempDir(), "backup.zip")
	p.run("backup", backup)
	contains(t, p.atTerminal(0, []string{"y"}, "discard"), "1 changed file that nobody has applied", "core/price.go")
	later, _ := p.inWorktree("more work")
	p.atTerminal(0, []string{"y"}, "restore", backup)
	if list := p.run("worktree", "list"); strings.Contains(list, id) || !strings.Contains(list, later) {
		t.Errorf("after a restore:\n%s", list)
	}
}

func TestARunThatCannotStartLeavesNoWorktree(t *testing.T) {
	p := projectOf(t, testedShop)
	out, _ := p.command("run", "start", "--worktree", "todo:absent22").CombinedOutput()
	contains(t, string(out), "absent22")
	contains(t, p.run("worktree", "list"), "No run has a worktree.")
}

func TestASessionFollowsItsRunIntoAWorktree(t *testing.T) {
	a := agentIn(t, testedShop, "codex")
	s, err := a.session("")
	a.must(err)
	ask := func(session, tool string, arguments object) string {
		result, err := s.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments, Meta: mcp.Meta{"sessionId": session, "threadId": session}})
		a.must(err)
		return result.Content[0].(*mcp.TextContent).Text
	}
	started := ask(a.id, "run", object{"action": "start", "task": "raise the price", "worktree": true})
	_, root, _ := strings.Cut(started, "\ncheckout: ")
	there := a
	there.Root = strings.TrimSpace(root)
	contains(t, started, "a worktree of its own: "+root)
	there.Write("core/more.go", "package core\n\nfunc OnlyThere() {}\n")

	contains(t, ask(a.id, "search", object{"query": "OnlyThere"}), "core/more.go", "checkout: "+root)
	contains(t, ask(a.id, "status", object{"checkout": a.Root}), "checkout: "+a.Root+"\n")
	contains(t, ask("two", "status", object{}), "checkout: "+a.Root+"\n")
	a.wantOnce(a.stop("Done.", false).refusal, sentBack)
}

func TestTheViewerReachesIntoAWorktree(t *testing.T) {
	p := projectOf(t, testedShop)
	id, w := p.inWorktree("--review", "plan", "--plan", "Raise it.", "raise the price")
	asked := w.parseID(w.run("call", "--json", "note", `{"action": "add", "node": "core", "kind": "question", "text": "By how much?"}`))
	link := p.status().Viewer
	get := func(route string) string {
		response, err := http.Get(viewerBase.FindString(link) + "api/" + route)
		p.must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		p.must(err)
		return string(body)
	}
	contains(t, p.run("status"), "By how much?", "a plan-review")
	contains(t, get("inbox"), "By how much?", "plan-review")
	contains(t, get("runs"), id)
	contains(t, get("run?id="+id), "Raise it.")
	contains(t, get("timeline?run="+id), `"run":"`+id+`"`)
	answer := w.run("call", "--json", "propose", `{"title": "Tax", "ops": [
		{"op": "create", "type": "node", "id": "tax", "title": "Levies", "fields": {"scope": ["tax/"]}}, {"op": "create", "type": "edge", "id": "tax", "to": "core"}]}`)
	var proposed struct{ Request struct{ ID string } }
	p.must(json.Unmarshal([]byte(answer), &proposed))
	for _, route := range []string{"level?", "node?id=tax&", "edge?from=tax&to=core&"} {
		contains(t, get(route+"request="+proposed.Request.ID), `"name":"Levies"`)
	}

	contains(t, p.run("call", "note", `{"action": "add", "id": "`+asked+`", "text": "By one."}`), "checkout: "+w.Root)
	if status := p.Git("status", "--porcelain"); status != "" {
		t.Errorf("the main checkout has changed:\n%s", status)
	}
}

func TestAWorktreesDiffShowsAnAgentNoSecret(t *testing.T) {
	p := projectOf(t, testedShop)
	_, w := p.inWorktree("raise the price")
	w.Write("deploy.pem", canary+"\n")
	w.Commit("Add a key")
	w.Write(".env", canary+"\n")
	w.Write(".corbel/todos/abcd2345.md", "---\nvisibility: private\n---\n# "+canary+"\n")
	w.Write("core/url.go", "package core\n\nconst url = \"postgres://shop:"+canary+"7Hq2LmX9@db.internal/shop\"\n")
	w.Write("core/open.go", "package core // "+control+"\n")
	for _, flag := range []string{"--json", "--json=false"} {
		shown := p.run("worktree", "diff", flag)
		if contains(t, shown, control, "deploy.pem", ".env"); strings.Contains(shown, canary) {
			t.Error(shown)
		}
	}
}
