package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
)

const cleanNode = `---
stage: plan-approved
locked: true
scope:
  - billing/
edges:
  - to: store
criteria:
  - text: Refunds add up
---
# Billing

Takes money.
`

var ignoreLines = cmpopts.IgnoreUnexported(Header{})

func parsed(text string) *Node {
	n := &Node{}
	Parse("billing.md", []byte(text), n)
	return n
}

func TestSpellingsReadTheSame(t *testing.T) {
	want := &Node{
		Header: Header{ID: "billing", Path: "billing.md", Title: "Billing", Text: "Takes money."},
		Stage:  PlanApproved, Locked: true, Scope: []Pattern{"billing/"}, Edges: []Edge{{To: "store"}}, Criteria: []Criterion{{Text: "Refunds add up"}},
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanNode)
	for name, text := range map[string]string{
		"clean":         cleanNode,
		"mark and CRLF": "\uFEFF" + strings.ReplaceAll(cleanNode, "\n", "\r\n"),
		"CR":            strings.ReplaceAll(cleanNode, "\n", "\r"),
		"UTF-16":        wide,
		"loose":         "\n\n" + strings.ReplaceAll(cleanNode, "\n", " \n") + "\n\n",
		"letter case":   strings.NewReplacer("stage: plan-approved", "Stage: Plan Approved", "true", "Yes", "to: store", "TO: Store").Replace(cleanNode),
		"single values": strings.NewReplacer(":\n  - text:", ":", ":\n  - to:", ":", ":\n  -", ":").Replace(cleanNode),
		"own keys":      strings.Replace(cleanNode, "locked", "# ours\nx-team: pay\ntags:\nlocked", 1),
	} {
		if diff := cmp.Diff(want, parsed(text), ignoreLines); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestMistakesAreNamedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"---\nkind: a\nshape: hexgon\n---\n":               `3: shape: no value "hexgon"; the closest is hexagon`,
		"---\nkind: a\nscpoe: x\n---\n":                    `3: no key "scpoe"; the closest is scope`,
		"---\nscope: a\nScope: b\n---\n":                   "3: scope is given twice",
		"---\nscope: a\nscope: b\n---\n":                   "3: invalid YAML",
		"\n---\nkind: a\nscope: *.ts\n---\n":               "4: put quotes around a value that starts with *",
		"---\nscope: [**/a.ts]\n---\n":                     "2: put quotes around a value that starts with *",
		"---\nscope: a/**, b/**\n---\n":                    "2: scope: \"a/**, b/**\" looks like a list",
		"---\nscope: a\\b\n---\n":                          "has a backslash",
		"---\nkind:\u00a0a\n---\n":                         "the line has a no-break space",
		"---\nkind:a\n---\n":                               "2: the front matter needs lines of key: value",
		"---\nkind: a\n":                                   "1: the front matter has no closing line",
		"# Title\n---\nkind: a\n---\n":                     "3: this looks like front matter",
		"```yaml\n---\nkind: a\n---\n```\n":                "3: this looks like front matter",
		"---\nedges:\n  - label: reads\n---\n":             "3: to is missing",
		"---\nedges: {to: a, confidence: 70}\n---\n":       "2: confidence: \"70\" is not a number from 0 to 1",
		"```\nx\n```\n<<<<<<< a\n=======\n>>>>>>> b\n":     "4: a merge conflict",
		"---\n<<<<<<< a\nkind: a\n=======\n>>>>>>> b\n---": "2: a merge conflict",
		"---\n---\ncaf\xe9\n":                              "3: this is not UTF-8",
	} {
		n := parsed(text)
		if problems := slices.Concat(n.Faults, n.Warnings); len(problems) != 1 || !strings.Contains(problems[0].String(), want) {
			t.Errorf("%q gives %v, want %s", text, problems, want)
		}
		if _, err := Render([]byte(text), n); (err == nil) != (n.Faults == nil) {
			t.Errorf("%q is rewritten with the error %v", text, err)
		}
	}
}

func TestEditChangesOnlyItsField(t *testing.T) {
	const before = "---\n# Ours\nKind:   Service  # why\nscope: [a,\n  b]\n\n# About the team\nteam: pay\nedges:\n- {to: store, since: [2024, 2025]}\n---\n\n#  Billing\nText   \n---\nMore"
	const after = "---\n# Ours\nKind:   Service  # why\nscope:\n  - \"*.go\"\n\n# About the team\nteam: pay\nedges:\n- {to: store, since: [2024, 2025]}\n- to: mail\nlocked: true\n---\n\n#  Billing\nText   \n---\nMore"
	for _, save := range []func(string) string{strings.Clone, func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }} {
		n := parsed(save(before))
		if same, err := Render([]byte(save(before)), n); string(same) != save(before) {
			t.Errorf("no change gives %q, %v", same, err)
		}
		if err := Patch(n, []byte(`{"scope": "*.go", "Locked": true}`)); err != nil {
			t.Fatal(err)
		}
		n.Edges = append(n.Edges, Edge{To: "mail"})
		got, err := Render([]byte(save(before)), n)
		if diff := cmp.Diff(save(after), string(got)); diff != "" {
			t.Errorf("error %v (-want +got):\n%s", err, diff)
		}
	}
}

func TestEditKeepsTheMarginOfItsKeys(t *testing.T) {
	const before = "---\n  kind: a\n---\n"
	n := parsed(before)
	n.Kind, n.Tags = "b", []string{"c"}
	if got, err := Render([]byte(before), n); string(got) != "---\n  kind: b\n  tags:\n    - c\n---\n" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestEditKeepsComments(t *testing.T) {
	const scope = "scope: # ours\n    # first\n    - a  # by hand\n\n    - 'b#1'\n    - c # old\n    # - d\n"
	const untouched = "- {to: b, x-on: \"true\", x-none: null}\n"
	const edges = "edges:\n- to: a # near\n  # checked in May\n  since: 2024\n" + untouched
	const criteria = "criteria:\n  - text: a\n    check: |\n      make\n      # twice\n  - b\n"
	for _, c := range []struct{ before, fields, want string }{
		{scope, `{"scope": ["a", "b#1", "c", "e"]}`, scope + "    - e\n"},
		{scope, `{"scope": ["z", "b#1", "c"]}`, strings.Replace(scope, "- a  #", "- z #", 1)},
		{scope, `{"scope": ["c", "a"]}`, "scope: # ours\n    - c # old\n    # - d\n    # first\n    - a  # by hand\n"},
		{scope, `{"scope": null}`, ""},
		{"scope: [a, # one\n  b] # two\n", `{"scope": "c"}`, "# two\nscope: # one\n  - c\n"},
		{"kind: a # why\n", `{"kind": "b # not"}`, "kind: \"b # not\" # why\n"},
		{criteria, `{"criteria": [{"text": "a", "check": "make\n# twice"}, "c"]}`, strings.Replace(criteria, "- b", "- text: c", 1)},
		{criteria, `{"criteria": ["a", "b"]}`, "criteria:\n  - text: a\n  - b\n"},
		{edges, "", "edges:\n# checked in May\n- to: a # near\n  label: reads\n  since: 2024\n" + untouched},
		{"", `{"tags": ["no", "010", "1.10", "v1"], "pinned": true}`, "pinned: true\ntags:\n  - \"no\"\n  - \"010\"\n  - \"1.10\"\n  - v1\n"},
	} {
		const above, below = "---\nstack: 数 # go\n", "---\n# T\n"
		n := parsed(above + c.before + below)
		if c.fields == "" {
			n.Edges[0].Label = "reads"
		} else if err := Patch(n, []byte(c.fields)); err != nil {
			t.Fatal(err)
		}
		got, err := Render([]byte(above+c.before+below), n)
		if diff := cmp.Diff(above+c.want+below, string(got)); diff != "" {
			t.Errorf("%s: error %v (-want +got):\n%s", c.fields, err, diff)
		}
	}
}

func TestAnyTextSurvivesARoundTrip(t *testing.T) {
	pieces := []string{"a", "é", "数", " ", ":", "#", "- ", "---", "\n", "\t", `"`, "'", `\`, "*", "&", "!", "|", ">", "[", "{", ",", "%", "@", "`", "~", "null", "no", "1.10", "0x1", "<<", "?", "\x1b", "\u2028", "😀", ".", "/", "_", "(", "="}
	random := rand.New(rand.NewPCG(1, 0))
	word := func() string {
		var text string
		for strings.TrimSpace(text) == "" || random.IntN(3) > 0 {
			text += pieces[random.IntN(len(pieces))]
		}
		return strings.TrimSpace(text)
	}
	var raw []byte
	for range 1000 {
		want := &Node{Header: Header{ID: "billing", Path: "billing.md", Title: "Title", Text: word()}, Kind: word(), Tags: []string{word(), word()}, Criteria: []Criterion{{Text: word(), Check: word()}}}
		var err error
		if raw, err = Render(raw, want); err != nil {
			t.Fatalf("%+v: %v", want, err)
		}
		if diff := cmp.Diff(want, parsed(string(raw)), ignoreLines); diff != "" {
			t.Fatalf("%s\n(-want +got):\n%s", raw, diff)
		}
	}
}

func FuzzRecord(f *testing.F) {
	f.Add(cleanNode)
	f.Add("---\na: &x {to: b}\nedges: *x\n<<: {tags: c}\n---")
	f.Add("---\nedges: # a\n  # b\n  - c # d\n  - to: e\n    label: |\n      # f\ntags: [g] # h\n---")
	f.Fuzz(func(t *testing.T, text string) {
		n := parsed(text)
		n.Tags, n.Edges = nil, append(n.Edges, Edge{To: "new"})
		if raw, err := Render([]byte(text), n); err == nil && len(parsed(string(raw)).Edges) != len(n.Edges) {
			t.Errorf("%q became %q", text, raw)
		}
	})
}

func TestPatterns(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, "-- a.ts --\n-- api/a.ts --\n-- api/v1/b.ts --\n-- apis/c.go --\n-- app/[id]/p.ts --\n-- app/i/p.ts --\n-- cafe\u0301/d.go --\n").Repo)
	for pattern, want := range map[Pattern]string{
		"api": "api/a.ts api/v1/b.ts", "./api/**": "api/a.ts api/v1/b.ts", "api/*": "api/a.ts", "api/*/": "api/v1/b.ts", "v1": "",
		"a.*": "a.ts api/a.ts", "/*.ts": "a.ts", "{api,apis}/*": "api/a.ts apis/c.go", "api/a.ts:Client": "api/a.ts",
		"app/[id]/*": "app/[id]/p.ts", "caf\u00e9": "cafe\u0301/d.go", "**/v1/**": "api/v1/b.ts",
	} {
		var listed, matched []string
		for _, id := range pattern.Files(s) {
			listed = append(listed, s.Files[id].Path)
		}
		for _, file := range s.Files {
			if pattern.Match(file.Path) {
				matched = append(matched, file.Path)
			}
		}
		if strings.Join(listed, " ") != want || strings.Join(matched, " ") != want {
			t.Errorf("%s lists %q and matches %q, want %q", pattern, listed, matched, want)
		}
	}
}

func TestBrokenRecordHidesNoOther(t *testing.T) {
	p := Of(indextest.Snapshot(t, gittest.New(t, `
-- .gitignore --
.corbel
-- .corbel/rules/README.md --
-- .corbel/rules/a.md.orig --
-- .corbel/rules/A.md --
Be kind.
-- .corbel/rules/b.md --
---
kind: [
---
-- .corbel/rules/c.yaml --
-- .corbel/rules/team/a.md --
-- .corbel/rules/team/d.md --
`).Repo))
	if len(p.Rules.Sound) != 2 || p.Rules.Get("a").Text != "Be kind." || p.Rules.Get("d") == nil || len(p.Rules.Broken) != 3 || len(p.Problems) != 3 {
		t.Errorf("sound %v, problems %v", p.Rules.Sound, p.Problems)
	}
}

func TestMisplacedRecordsAreReported(t *testing.T) {
	const policy = " --\n---\ncheck: no-cycles\n---\n"
	p := Of(indextest.Snapshot(t, gittest.New(t, "-- .corbel/Rules/a.md"+policy+"-- .corbel/b.md"+policy+"-- .corbel/policies/c.md"+policy+"-- .corbel/nodes/d.md"+policy+`
-- .corbel/nodes/own-check.md --
---
check: make test
---
-- .corbel/node/e.md --
-- .corbel/parts/f.md --
---
scope: x
---
-- .corbel/README.md --
-- .corbel/attachments/prose.md --
Just text.
-- .corbel/skills/s.md --
---
name: s
---
`).Repo))
	var broken, unread []string
	for _, r := range p.Rules.Broken {
		broken = append(broken, r.ID)
	}
	for _, problem := range p.Problems {
		if strings.HasPrefix(problem.Reason, "not read") {
			unread = append(unread, strings.TrimPrefix(problem.Path, ".corbel/"))
		}
	}
	if p.Rules.Get("a") == nil || strings.Join(broken, " ") != "b c d" || strings.Join(unread, " ") != "b.md node/e.md nodes/d.md parts/f.md policies/c.md" {
		t.Errorf("sound %v, broken %v, not read %v", p.Rules.Sound, broken, unread)
	}
}

func TestNeverSendRecordHidesItsProseAndKeepsIt(t *testing.T) {
	const node = "---\nscope: pay\nattachments: https://example.com/hush\ncriteria: [{text: hush, check: hush}]\n---\n# Hush\nHush.\n"
	s := indextest.Snapshot(t, gittest.New(t, "-- .corbel/project.json --\n{\"privacy\": {\"neverSend\": [\"*.md\"]}}\n-- .corbel/nodes/a.md --\n"+node+
		"-- .corbel/rules/b.md --\n---\nalternatives: hush\nconsequences: hush\n---\n-- .corbel/notes/c.md --\n---\nnode: a\nauthor: hush\n---\n").Repo)
	p := Of(s)
	n := *p.Nodes.Get("a")
	if all := fmt.Sprint(n, *p.Rules.Get("b"), *p.Notes.Get("c")); strings.Contains(strings.ToLower(all), "hush") || n.Scope == nil || len(n.Criteria) != 1 {
		t.Errorf("read as %s", all)
	}
	n.Locked = true
	if w, err := Save(s, &n); string(w.After) != strings.Replace(node, "---\n#", "locked: true\n---\n#", 1) {
		t.Errorf("saved as %q, %v", w.After, err)
	}
}
