package proposal_test

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/approval"
	"corbel/engine/git/gittest"
	"corbel/engine/plan"
	"corbel/engine/proposal"
	"corbel/engine/store"
)

func TestAcceptedOperationsWriteOnlyWhatTheyName(t *testing.T) {
	const gone = "(deleted)"
	basket := func(front string) string {
		return "---\n# Ask before you change this.\nscope: [cart/]\n" + front + "---\n# Basket\n\nHolds what is to be bought.\n"
	}
	for ops, changed := range map[string]map[string]string{
		`create edge refunds payments {"label": "reverses"}; CREATE Node node:Refunds {"scope": "refund/", "text": "# Refunds\n\nPays back."}`: {
			"nodes/refunds.md": "---\nstage: plan-approved\nscope:\n  - refund/\nedges:\n  - to: payments\n    label: reverses\n---\n# Refunds\n\nPays back.\n",
		},
		`create node cards {"scope": "pay/card.go", "parent": "payments"}`: {"nodes/cards.md": "---\nparent: payments\nscope:\n  - pay/card.go\n---\n"},
		`update node util {"tags": "old"}`:                                 {"nodes/util.md": "---\nparent: root\nscope:\n  - util/\ntags:\n  - old\n---\n# util\n"},
		`move node basket payments`:                                        {"nodes/basket.md": basket("x-owner: sales\nedges:\n  - to: payments\nparent: payments\n")},
		`move edge basket payments {"to": "post"}`:                         {"nodes/basket.md": basket("group: core\nx-owner: sales\nedges:\n  - to: post\n")},
		`delete edge basket payments`:                                      {"nodes/basket.md": basket("group: core\nx-owner: sales\n")},
		`delete node payments`:                                             {"nodes/payments.md": gone, "nodes/basket.md": basket("group: core\nx-owner: sales\n")},
		`delete group core; update node basket {"group": null}`: {
			"flows/structure.md": "---\n---\n", "nodes/basket.md": basket("x-owner: sales\nedges:\n  - to: payments\n"),
		},
		`update group core {"title": "The core"}`:  {"flows/structure.md": "---\ngroups:\n  - id: core\n    name: The core\n---\n"},
		`delete flow features; delete node buying`: {"flows/features.md": gone, "nodes/buying.md": gone},
		`create flow journeys {"title": "Journeys"}; move node buying {"in": "journeys"}`: {
			"flows/journeys.md": "---\n---\n# Journeys\n", "nodes/buying.md": "---\nflow: journeys\nscope: [cart/, pay/]\n---\n",
		},
		`create rule small {"nodes": "util", "title": "Keep it small"}; delete rule quiet`: {
			"rules/small.md": "---\nnodes:\n  - util\n---\n# Keep it small\n", "rules/quiet.md": gone,
			"nodes/util.md": "---\nparent: root\nscope:\n  - util/\n---\n# util\n",
		},
		`update settings {"index": {"exclude": ["gen/"]}}`:                       {"project.json": "{\n  \"index\": {\n    \"exclude\": [\"gen/\"]\n  }\n}\n"},
		`update flow features {"title": "", "text": "---\ncomplete: true\n---"}`: {"flows/features.md": "---\n---\n---\ncomplete: true\n---\n"},
	} {
		t.Run(ops, func(t *testing.T) {
			s := newShop(t)
			want := s.files()
			maps.Copy(want, changed)
			maps.DeleteFunc(want, func(_, text string) bool { return text == gone })
			s.accept("a", ops)
			if diff := cmp.Diff(want, s.files()); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestSettingsKeepTheirLayout(t *testing.T) {
	s := newShop(t)
	saved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	s.Write(store.SettingsPath, saved("{\n\t// ours\n\t\"Index\": {\n\t\t// old\n\t\t\"include\": [\"**\"],\n\t\t\"exclude\": [\"a/\"],\n\t},\n}\n"))
	s.accept("a", `update settings {"index": {"exclude": ["b/"], "include": null}}`)
	if got, want := s.files()["project.json"], saved("{\n\t// ours\n\t\"Index\": {\n\t\t// old\n\t\t\"exclude\": [\"b/\"],\n\t},\n}\n"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMistakesNameTheOperationAndTheFix(t *testing.T) {
	s := newShop(t)
	s.Write(".corbel/nodes/torn.md", "---\nshape: blob\n---\n")
	snapshot := s.snapshot()
	for ops, want := range map[string]string{
		`approve node post`:                                                          "1 (approve node post): op must be create, update, move or delete",
		`update baseline x`:                                                          "type must be flow, node, edge, group, rule or settings",
		`create node`:                                                                "id is missing",
		`create node ../rules/quiet`:                                                 "cannot be an id",
		`create node post`:                                                           "node post exists; update it",
		`create node a; create node a`:                                               "2 (create node a): node a exists",
		`update node paymnets {"tags": "x"}`:                                         "the closest is payments",
		`update node post {"scoep": "x"}`:                                            "scope",
		`update node post {"shape": "blob"}`:                                         "hexagon",
		`update node post {"scope": "../x"}`:                                         "../x",
		`update node post {"scope": "mail/"}`:                                        "it changes nothing; leave it out",
		`update node post {"entry": "mail/mial.go"}`:                                 "mail/mial.go does not exist (the closest is mail/mail.go",
		`update node post {"entry": "zz/closest-point.rs"}`:                          "zz/closest-point.rs does not exist; correct it",
		`update node post {"group": "edge"}`:                                         `no group "edge"; create it`,
		`update node torn {"shape": "note"}`:                                         "mended by hand",
		`create node twin {"scope": "mail/"}`:                                        "also in the scope of post",
		`create node a {"in": "feature"}`:                                            "the closest is features",
		`create node util {"in": "features"}`:                                        "features-util",
		`move node post buying {"in": "structure"}`:                                  "give both one flow",
		`move node post payments; move node payments post`:                           "lies under this node",
		`move rule quiet post`:                                                       "only nodes and edges move",
		`delete node util`:                                                           "derived from the code",
		`delete node basket`:                                                         "still named by rule quiet; update, move or delete that too",
		`delete flow features`:                                                       "still named by node buying",
		`delete group core`:                                                          "still named by node basket",
		`delete node payments; create edge post payments`:                            "2 (create edge post -> payments): node payments is gone",
		`create edge post`:                                                           "to is missing",
		`create edge post post`:                                                      "cannot lead to the node that it leaves",
		`create edge post nowhere`:                                                   `no node "nowhere"`,
		`create edge basket payments`:                                                "already has a code edge",
		`create edge post basket {"evidence": "pay/pay.go:Refund"}`:                  "the evidence pay/pay.go:Refund does not exist",
		`delete edge post basket`:                                                    "declares no edge",
		`create rule r {"check": "forbidden-dependency"}`:                            "needs to",
		`create rule r {"nodes": "bascet"}`:                                          "the closest is basket",
		`create rule r {"check": "no-cycles", "from": "crat/"}`:                      "could not be judged: from: crat/ matches no file",
		`update node post {"attachments": "../x.png"}`:                               "neither an indexed file",
		`update node post {"x-team": "pay", "tags": "a"}`:                            "x-team is a person's own key",
		`update settings {"indx": {}}`:                                               "indx",
		`update node post {"text": "ghp_` + strings.Repeat("a1B2c3D4e5F6", 3) + `"}`: "holds a secret",
	} {
		_, err := proposal.New(snapshot, "", parse(t, ops))
		if err == nil || !strings.HasPrefix(err.Error(), "nothing was proposed:\noperation ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", ops, err, want)
		}
	}
}

func TestARuleThatTheCodeBreaksSaysSo(t *testing.T) {
	snapshot := newShop(t).snapshot()
	for fields, want := range map[string]string{
		`"to": "pay/"`:                        "create rule r (the code breaks it, as in cart/cart.go)",
		`"to": "pay/", "severity": "warning"`: "create rule r",
		`"to": "mail/"`:                       "create rule r",
	} {
		r, err := proposal.New(snapshot, "", parse(t, `create rule r {"check": "forbidden-dependency", "from": "cart/", `+fields+`}`))
		if must(t, err); r.Items[0].Summary != want {
			t.Errorf("%s: %s", fields, r.Items[0].Summary)
		}
	}
}

func TestWhatIsLeftToAPerson(t *testing.T) {
	s := newShop(t)
	s.Write(store.SettingsPath, `{"privacy": {"neverSend": [".corbel/rules/quiet.md"]}}`)
	snapshot := s.snapshot()
	for _, ops := range []string{
		`update rule quiet {"severity": "info"}`,
		`delete rule quiet`,
		`update node vault {"locked": false}`,
		`update node vault {"text": "Open."}`,
		`move node vault payments`,
		`delete node vault`,
		`create edge vault basket`,
		`delete edge vault post`,
		`delete node post`, // with the edge that leads to it
		`create node thief {"scope": "vault/key.go", "parent": "payments"}`,
		`update node post {"scope": ["mail/", "vault/key.go"]}`,
		`update node post {"Locked": true}`,
		`update node post {"pinned": true}`,
		`create node done {"scope": "done/", "stage": "approved"}`,
	} {
		if _, err := proposal.New(snapshot, "", parse(t, ops)); !errors.Is(err, proposal.ErrReserved) {
			t.Errorf("%s: got %v", ops, err)
		}
	}
}

func TestNeeds(t *testing.T) {
	snapshot := newShop(t).snapshot()
	for ops, want := range map[string]string{
		`create edge a b; create node a; create node b; create node c {"parent": "a"}`:             "[2 3][][][2]",
		`create flow f; create group g {"in": "f"}; create node a {"in": "f", "group": "g"}`:       "[][1][1 2]",
		`delete node basket; delete rule quiet`:                                                    "[2][]",
		`create node a {"scope": "mail/"}; update node post {"scope": "letters/"}`:                 "[2][]",
		`update node post {"tags": "a"}; update node post {"stack": "b"}; create edge post basket`: "[][][]",
		`move node post {"in": "features"}; create node a {"scope": "mail/"}`:                      "[][1]",
		// Each second operation would carry the first in with it, or lose its mark.
		`create edge post basket; update node post {"edges": ["basket", "payments"]}`:                       "[][1]",
		`update node basket {"text": "New."}; update node basket {"text": "New. More."}`:                    "[][1]",
		`update rule quiet {"status": "disabled"}; update rule quiet {"severity": "info"}`:                  "[][1]",
		`update settings {"index": {"exclude": ["a"]}}; update settings {"index": {"exclude": ["a", "b"]}}`: "[][1]",
	} {
		r, err := proposal.New(snapshot, "", parse(t, ops))
		must(t, err)
		got := ""
		for _, item := range r.Items {
			got += fmt.Sprint(item.Needs)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", ops, got, want)
		}
	}
}

func TestDestructiveMarks(t *testing.T) {
	snapshot := newShop(t).snapshot()
	for ops, want := range map[string]string{
		`delete node payments`:                                            "deletes the node, and the edges that lead to it",
		`delete rule quiet`:                                               "deletes the rule",
		`delete edge basket payments`:                                     "deletes the edge",
		`update rule quiet {"enforcement": "advisory"}`:                   "changes a rule in force",
		`update node basket {"text": "Other.", "edges": null}`:            "replaces its text, drops an edge",
		`update node basket {"text": "Holds what is to be bought. More"}`: "",
		`update node payments {"scope": "pay/pay.go", "criteria": "Any"}`: "drops files from its scope, drops or changes a criterion",
		`update node payments {"scope": ["pay/**", "refund/"]}`:           "",
		`update settings {"privacy": {"allow": [".env"]}}`:                "lets the agent read more files",
		`update settings {"privacy": {"neverSend": ["pay/"]}}`:            "may hide files from the index, and so from the rules",
		`update settings {"index": {"exclude": ["pay/"]}}`:                "may hide files from the index, and so from the rules",
		`create node out {"scope": "cart/cart.go", "parent": "payments"}`: "takes files out of basket, which rule quiet names",
		`create node in {"scope": "cart/cart.go", "parent": "basket"}`:    "",
		`update node post {"tags": "Trusted"}`:                            "changes what rule quiet finds by tag:Trusted",
		`create rule r {"title": "Be kind"}`:                              "",
	} {
		if r, err := proposal.New(snapshot, "", parse(t, ops)); err != nil {
			t.Errorf("%s: %v", ops, err)
		} else if got := r.Items[0].Destructive; got != want {
			t.Errorf("%s: got %q, want %q", ops, got, want)
		}
	}
}

func TestNewerWorkMakesOperationsStale(t *testing.T) {
	const ops = `update node post {"tags": "new"}; create node a; create edge payments a; delete rule quiet; create edge buying post`
	for name, c := range map[string]struct{ file, text, stale string }{
		"another key":    {"nodes/post.md", "---\nscope: [mail/]\nstack: smtp\n---\nMine.\n", ""},
		"line ends":      {"nodes/post.md", "\uFEFF---\r\nscope: [mail/]\r\n---\r\n", ""},
		"the same key":   {"nodes/post.md", "---\nscope: [mail/]\ntags: mine\n---\n", "1"},
		"a lock":         {"nodes/post.md", "---\nscope: [mail/]\nlocked: true\n---\n", "1"},
		"a broken file":  {"nodes/payments.md", "---\n<<<<<<< ours\n---\n", "3"},
		"the same id":    {"nodes/a.md", "Mine.\n", "23"},
		"a deleted rule": {"rules/quiet.md", "# Mine\n", "4"},
		"a lost target":  {"nodes/post.md", "", "15"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			early := s.propose("a", ops)
			if s.Write(".corbel/"+c.file, c.text); c.text == "" {
				s.Remove(".corbel/" + c.file)
			}
			r, err := s.desk.Get(t.Context(), "a")
			must(t, err)
			got, stale := "", []int{}
			for i, item := range r.Items {
				if item.Stale != "" {
					got, stale = got+fmt.Sprint(i+1), append(stale, i+1)
				}
			}
			if got != c.stale {
				t.Fatalf("stale: %q, want %q in %+v", got, c.stale, r.Items)
			}
			if got != "" {
				if _, err := s.desk.Decide(t.Context(), "a", accepting(early)); !errors.Is(err, approval.ErrChanged) {
					t.Errorf("the request as it was: %v", err)
				}
				if _, err := s.desk.Decide(t.Context(), "a", accepting(r)); err == nil || !strings.Contains(err.Error(), "it is stale") {
					t.Errorf("all of it: %v", err)
				}
			}
			_, err = s.desk.Decide(t.Context(), "a", accepting(r, stale...))
			must(t, err)
			now := s.files()[c.file]
			if got == "" && strings.Contains(now, "new") {
				now = strings.NewReplacer("tags:\n  - new\n", "", "tags:\r\n  - new\r\n", "").Replace(now)
			}
			if now != c.text {
				t.Errorf("the person's file is now %q", now)
			}
		})
	}
}

func TestChangesArePendingUntilImplementedOrObsolete(t *testing.T) {
	s := newShop(t)
	const ops = `create node refunds {"scope": "refund/"}; create edge refunds payments; delete edge basket payments;
		update node post {"criteria": "It retries."}; update node payments {"text": "Takes money."}; create node cards {"scope": "pay/card.go"}`
	s.propose("a", ops)
	outlook, err := proposal.OutlookOf(t.Context(), s.desk, s.snapshot())
	if must(t, err); len(outlook.Planned) != 2 || outlook.Planned[1].ID != "refunds" || len(outlook.Pending) > 0 {
		t.Errorf("while it waits: %+v", outlook)
	}
	s.accept("a", ops)
	want := func(states string) {
		t.Helper()
		changes, err := proposal.Changes(t.Context(), s.desk, s.snapshot())
		must(t, err)
		var got []string
		for _, c := range changes {
			got = append(got, c.ID+" "+c.State)
		}
		if strings.Join(got, ", ") != states {
			t.Errorf("got %q, want %q", got, states)
		}
	}
	want("a.1 pending, a.2 pending, a.3 pending, a.4 pending")
	if stage := plan.Of(s.snapshot()).Nodes.Get("refunds").Stage; stage != plan.PlanApproved {
		t.Errorf("the stage is %q", stage)
	}

	snapshot, saved := s.snapshot(), s.files()
	must(t, s.desk.Exclusive(t.Context(), func(tx *store.Tx) error {
		changes, err := proposal.ChangesIn(tx, snapshot)
		must(t, err)
		records := map[string]any{}
		changes[3].Implement(snapshot, "run", records)
		return tx.Put(records)
	}))
	s.Remove(".corbel/nodes/refunds.md")
	s.Write(".corbel/nodes/basket.md", "---\nscope: cart/\nedges: payments\n---\n")
	want("a.1 obsolete, a.2 obsolete, a.3 obsolete, a.4 implemented")
	s.Write(".corbel/nodes/refunds.md", saved["nodes/refunds.md"])
	want("a.1 pending, a.2 pending, a.3 obsolete, a.4 implemented")
}

// BenchmarkALargeProposal creates about as many nodes as an import may.
func BenchmarkALargeProposal(b *testing.B) {
	desk, done := deskOf(b, gittest.New(b, shopFiles).Repo)
	defer done()
	s, err := desk.Index.Snapshot(b.Context())
	must(b, err)
	for name, keys := range map[string]string{"lens": `"in": "many"`, "planned": `"scope": ["new/p%[1]d/"]`, "bare": `"tags": ["new"]`} {
		ops := parse(b, "create flow many")
		for i := range 4900 {
			op := `create node n%d {"title": "Step %[1]d", "kind": "step", "edges": [{"to": "n%d"}], ` + keys + "}"
			ops = append(ops, parse(b, fmt.Sprintf(op, i, (i+1)%4900))...)
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := proposal.New(s, "", ops)
				must(b, err)
			}
		})
	}
}
