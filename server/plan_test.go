package server_test

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"corbel/engine/approval"
	"corbel/engine/git/gittest"
	"corbel/engine/template"
	"corbel/server/client"
	"corbel/tools"
)

// says is contains for the answer to a call, which it returns.
func (s session) says(tool, arguments string, texts ...string) string {
	s.t.Helper()
	answer := s.call(tool, arguments)
	contains(s.t, answer, texts...)
	return answer
}

// acceptWaiting accepts all of the one request that waits, as a person would.
func (s session) acceptWaiting() {
	s.t.Helper()
	docket, err := s.direct.Decide(s.t.Context(), "", tools.Deciding{}, client.Waiting{})
	if check(s.t, err); len(docket.Requests) != 1 {
		s.t.Fatalf("%d requests wait", len(docket.Requests))
	}
	docket, err = s.direct.Decide(s.t.Context(), "", tools.Deciding{ID: docket.Requests[0].ID}, client.Waiting{})
	check(s.t, err)
	r := docket.Requests[0]
	decision := &approval.Decision{Hash: r.Hash(), By: approval.Terminal, Answers: slices.Repeat([]approval.Answer{{Accepted: true}}, len(r.Items))}
	_, err = s.direct.Decide(s.t.Context(), "", tools.Deciding{ID: r.ID, Decision: decision}, client.Waiting{})
	check(s.t, err)
}

func (s session) completions(kind, typed string) []string {
	result, err := s.Complete(s.t.Context(), &mcp.CompleteParams{
		Ref:      &mcp.CompleteReference{Type: "ref/resource", URI: "corbel://" + kind + "/{id}"},
		Argument: mcp.CompleteParamsArgument{Name: "id", Value: typed},
	})
	check(s.t, err)
	return result.Completion.Values
}

// TestTemplates starts an empty repository from each, writes code that keeps to it, and then an import that does not.
func TestTemplates(t *testing.T) {
	cases := map[string]struct {
		imports      map[string][]string
		breach, rule string
	}{
		"cli":     {map[string][]string{"commands": {"core", "adapters"}, "adapters": {"core"}, "core": nil}, "core adapters", "layers"},
		"service": {map[string][]string{"app": {"api", "domain", "storage"}, "api": {"domain"}, "storage": {"domain"}, "domain": nil}, "api storage", "api-goes-through-domain"},
		"web-app": {map[string][]string{
			"web": {"shared"}, "shared": nil, "server": {"shared", "server.routes", "server.storage"},
			"server.routes": {"server.domain", "shared"}, "server.storage": {"server.domain"}, "server.domain": nil,
		}, "web server.domain", "no-server-code-in-the-browser"},
	}
	for _, name := range template.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := gittest.New(t, "")
			s, c := connect(t, repo.Root), cases[name]
			s.says("propose", `{"from": "template", "names": ["`+name+`", "shop/"]}`, "waits for a person", "create edge", "create rule")
			s.acceptWaiting()
			s.says("status", "", "No drift.", "!Mistakes")
			s.says("check_rules", "", "!error: ")
			s.says("propose", `{"from": "template", "names": ["`+name+`"]}`, "error: nothing was proposed")
			write := func(part, file string, imports ...string) {
				text := "import os\n"
				for _, other := range imports {
					text += "import shop." + other + ".code\n"
				}
				repo.Write("shop/"+strings.ReplaceAll(part, ".", "/")+"/"+file, text)
			}
			for part, imports := range c.imports {
				write(part, "code.py", imports...)
			}
			s.says("map", `{"depth": 3}`, "is confirmed", "!Drift", "!actor, plan-approved")
			result := func() (r struct {
				Counts   struct{ Failing int }
				Problems []any
			}) {
				check(t, json.Unmarshal([]byte(s.callJSON("check_rules", "{}")), &r))
				return r
			}
			if r := result(); r.Counts.Failing+len(r.Problems) > 0 {
				t.Errorf("code that keeps to the plan gives %+v", r)
			}
			from, to, _ := strings.Cut(c.breach, " ")
			write(from, "more.py", to)
			if s.says("check_rules", "", c.rule, "more.py:2"); result().Counts.Failing == 0 {
				t.Error("the breach fails nothing")
			}
		})
	}
}

const mailer = `
-- mail/send.py --
def send(text):
    return print("sending", text)
-- mail/queue.py --
def enqueue(message, later):
    return (message, later)
-- pay/card.py --
from mail.send import send
def charge(): return send("charged")
-- .corbel/nodes/pay.md --
---
locked: true
---
`

func TestNotes(t *testing.T) {
	repo := gittest.New(t, mailer)
	repo.Commit("Start")
	s := connect(t, repo.Root)
	add := func(arguments string) string {
		return regexp.MustCompile(`Added (\w+)|$`).FindStringSubmatch(s.says("note", `{"action": "add", `+arguments+`}`, "Added "))[1]
	}
	act := func(action, id string, texts ...string) {
		t.Helper()
		s.says("note", `{"action": "`+action+`", "id": "`+id+`"}`, texts...)
	}
	question := add(`"node": "mail/send.py", "kind": "question", "priority": "high", "text": "Retry?\n---\nresolved: true"`)
	remark, locked := add(`"node": "mail", "text": "Sends are slow."`), add(`"node": "pay", "text": "A locked node takes notes."`)
	answer := add(`"id": "` + question + `", "text": "Twice."`)
	s.says("status", "", question+": question on mail by agent", "high priority", "> resolved: true", "!Sends are slow")
	s.says("map", "", "mail: 2 files [open-question, needs-attention]")
	s.says("context", `{"task": "enqueue a message for later"}`, "> Retry?", answer+": answer", "> Sends are slow.")
	s.says("search", `{"query": "slow"}`, "note:"+remark)
	if got := s.completions("note", remark); !slices.Equal(got, []string{remark}) || !strings.Contains(s.read("corbel://note/"+answer), "> Retry?") {
		t.Errorf("a note is no resource; it completes to %v", got)
	}

	act("purge", question, "error: refused", "is open")
	act("pin", remark, "is pinned")
	act("unpin", remark, "error: ")
	for _, id := range []string{answer, remark, locked} {
		act("resolve", id, "is resolved")
	}
	act("reopen", locked, "is open")
	s.says("status", "", "!Retry?")
	s.says("context", `{"task": "enqueue a message for later"}`, "!Retry?", "!Sends are slow")
	act("purge", remark, "error: refused", "is pinned")
	s.says("note", `{"action": "purge", "kind": "remark"}`, "Purged 0")
	s.says("note", `{"kind": "Question"}`, "Retry?", "!Sends are slow")
	s.says("note", `{"action": "purge"}`, "Purged 1 resolved thread; kept 2")
	if files, err := os.ReadDir(repo.Path(".corbel/notes")); len(files) != 2 {
		t.Errorf("a purge leaves %v, %v", files, err)
	}

	repo.Write(".env", "A=1\n")
	s.says("note", `{"action": "attach", "node": "mail", "text": "https://example.com/smtp"}`, "Attached")
	s.says("inspect", `{"target": "node:mail"}`, "Attachments: https://example.com/smtp")
	s.says("note", `{"action": "detach", "node": "mail", "text": "https://example.com/smtp"}`, "Took")
	for arguments, reason := range map[string]string{
		`{"action": "attach", "node": "pay", "text": "mail/send.py"}`:                                        "is locked",
		`{"action": "attach", "node": "mail", "text": "../elsewhere.png"}`:                                   "neither an indexed file",
		`{"action": "attach", "node": "mail", "text": ".env"}`:                                               "never-send",
		`{"action": "attach", "node": "mail", "text": "https://u:` + "hunterQ7x2Zp9Lw4Rt@" + `example.com"}`: "holds a secret",
		`{"action": "add", "node": "mail", "text": "postgres://u:` + "hunterQ7x2Zp9Lw4Rt@" + `example.com"}`: "holds a secret",
		`{"kind": "qestion"}`:                                                            "the kinds are",
		`{"action": "add", "node": "mial", "text": "x"}`:                                 "the closest is mail",
		`{"action": "add", "node": "mail", "text": " "}`:                                 "needs text",
		`{"action": "add", "node": "mail", "kind": "answer", "text": "x"}`:               "the id of its question",
		`{"action": "add", "id": "` + question + `", "text": "x"}`:                       "no note",
		`{"action": "add", "node": "mail", "text": "` + strings.Repeat("x", 8001) + `"}`: "at most 8000 bytes",
	} {
		s.says("note", arguments, "error: ", reason)
	}
}

// TestEverySpellingOfAnID gives each record by its URI, and as it is typed with a slip.
func TestEverySpellingOfAnID(t *testing.T) {
	repo := gittest.New(t, mailer+"-- .corbel/flows/features.md --\n# Features\n-- .corbel/rules/quiet.md --\n# Never log an address\n")
	repo.Commit("Start")
	s := connect(t, repo.Root)
	note := strings.Fields(s.says("note", `{"action": "add", "node": "mail", "text": "Sends are slow."}`, "Added"))[1]
	for kind, id := range map[string]string{"flow": "structure", "rule": "quiet", "note": note} {
		want := s.says("inspect", `{"target": "`+kind+":"+id+`"}`, "!error: ")
		s.says("inspect", `{"target": "corbel://`+kind+"/"+id+`"}`, want)
		s.says("inspect", `{"target": "`+strings.ToUpper(kind)+": "+id+`"}`, want)
	}
	s.says("map", `{"flow": "flow:features"}`, "Flow features")
	run := strings.Trim(strings.Fields(s.says("run", `{"action": "start", "nodes": "corbel://node/mail"}`, "Nodes: mail"))[1], ":")
	for act, words := range map[string][]string{"boundary": {"corbel://run/" + run, "corbel://node/mail"}, "lock": {"corbel://node/mail"}} {
		shown, err := s.direct.Decide(t.Context(), "", tools.Deciding{Act: act, Words: words}, client.Waiting{})
		check(t, err)
		contains(t, shown.Requests[0].Title, "mail", "!corbel:")
	}
}

// TestResyncOnce follows a rename through approval. What a person wrote stays to the byte, and nothing is left to propose.
func TestResyncOnce(t *testing.T) {
	const feature = "\uFEFF---\r\n# ours\r\nflow: features\r\nx-owner: Billing\r\nscope:\r\n  - mail/send.py:send\r\n---\r\n# Receipts\r\n\r\nSee mail/send.py.\r\n"
	const pinned = "---\nflow: features\npinned: true\nscope: mail/queue.py\n---\n"
	repo := gittest.New(t, mailer+"-- .corbel/flows/features.md --\n# Features\n-- .corbel/rules/quiet.md --\n# Never log an address\n")
	repo.Write(".corbel/nodes/receipts.md", feature)
	repo.Write(".corbel/nodes/later.md", pinned)
	s := connect(t, repo.Root)
	s.says("note", `{"action": "add", "node": "mail", "text": "Sends are slow."}`, "Added")
	repo.Commit("Start")
	s.says("propose", `{"from": "resync"}`, "nothing to propose", "!Left")
	repo.Git("mv", "mail", "post")
	s.says("propose", `{"from": "resync", "names": ["features"]}`, "1 item", "update node receipts", "it is pinned")
	for kind, typed := range map[string]string{"request": "", "flow": "feat", "rule": "", "node": "rec"} {
		if ids := s.completions(kind, typed); len(ids) != 1 || strings.HasPrefix(s.read("corbel://"+kind+"/"+ids[0]), "error: ") {
			t.Errorf("%q completes to %v, which is not one %s to read", typed, ids, kind)
		}
	}
	s.acceptWaiting()
	s.says("propose", `{"from": "resync"}`, "1 item", "create node mail")
	s.acceptWaiting()
	for name, want := range map[string]string{"receipts": strings.Replace(feature, "mail/", "post/", 1), "later": pinned} {
		if got, err := os.ReadFile(repo.Path(".corbel/nodes/" + name + ".md")); string(got) != want {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
	s.says("map", `{"node": "post"}`, "post/send.py")
	s.says("context", `{"task": "enqueue a message for later"}`, "> Sends are slow.")
	s.says("propose", `{"from": "resync"}`, "nothing to propose", "it is pinned")
	s.says("status", "", "!Pending", "!Mistakes")
}
