package guard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"corbel/engine/change"
	"corbel/engine/evidence"
	"corbel/engine/git/gittest"
	"corbel/engine/guard"
	"corbel/engine/history"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/store"
)

func shop(t *testing.T) gittest.Repo { return repoOf(t, must(txtar.ParseFile("testdata/go.txtar"))) }

func uncommitted(t *testing.T, repo gittest.Repo, steps string) guard.Input {
	perform(t, repo, steps)
	x := must(index.Open(repo.Repo, nil, false))
	t.Cleanup(func() { x.Close() })
	return guard.Input{Changes: must(change.Open(t.Context(), x, must(x.Snapshot(t.Context())), change.Uncommitted))}
}

func TestVerdicts(t *testing.T) {
	sound := uncommitted(t, shop(t), "in ledger/ledger.go\n+ // more")
	checks := func(state evidence.State, failure string) []evidence.Check {
		return []evidence.Check{{Command: "go test ./...", State: state, Proof: &evidence.Proof{Exit: 1, Failure: failure}}}
	}
	judge := func(in guard.Input) guard.Verdict {
		in.Changes = sound.Changes
		return must(guard.Judge(t.Context(), in))
	}
	failing := checks(evidence.Failed, "one")
	failed, other := judge(guard.Input{Checks: failing}), judge(guard.Input{Checks: checks(evidence.Failed, "another")}).Failure
	same := failed.Failure
	for name, c := range map[string]struct {
		in   guard.Input
		want string
	}{
		"passed":              {guard.Input{Checks: checks(evidence.Passed, "")}, "finalize"},
		"missing":             {guard.Input{Checks: []evidence.Check{{State: evidence.Missing}}}, "run-tests check-missing"},
		"stale":               {guard.Input{Checks: checks(evidence.Stale, "")}, "run-tests check-stale"},
		"no test ran":         {guard.Input{Checks: checks(evidence.Empty, "")}, "run-tests check-empty"},
		"outdated":            {guard.Input{Outdated: []string{".corbel/rules/a.md"}}, "repack pack-outdated"},
		"the gravest leads":   {guard.Input{Checks: failing, Outdated: []string{".corbel/rules/a.md"}}, "repair check-failed pack-outdated"},
		"twice the same":      {guard.Input{Checks: failing, Past: []string{same, other, other}}, "repair check-failed"},
		"thrice the same":     {guard.Input{Checks: failing, Past: []string{same, other, same}}, "human-review same-failure check-failed"},
		"too many rounds":     {guard.Input{Checks: failing, Past: []string{other, other}, MaxRounds: 3}, "human-review too-many-rounds check-failed"},
		"a pass ends a loop":  {guard.Input{Past: []string{same, same, same}, MaxRounds: 3}, "finalize"},
		"a person lets it go": {guard.Input{Checks: failing, Accepted: map[string]bool{failed.Findings[0].ID: true}}, "finalize check-failed"},
	} {
		v := judge(c.in)
		got := string(v.Action)
		for _, f := range v.Findings {
			got += " " + f.Code
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAFailureOutlastsItsLine(t *testing.T) {
	repo := shop(t)
	first := must(guard.Judge(t.Context(), uncommitted(t, repo, "in cart/cart.go\n- money.Sum(\n+ money.Summ(")))
	second := must(guard.Judge(t.Context(), uncommitted(t, repo, "in cart/cart.go\n- type Cart\n+ \\n\\ntype Cart")))
	if first.Failure == "" || first.Failure != second.Failure || first.Findings[0].Line == second.Findings[0].Line {
		t.Errorf("got %+v, and then %+v", first, second)
	}
}

func TestHistoryAndImpactInform(t *testing.T) {
	repo := shop(t)
	for _, subject := range []string{"Fix rounding", "fix: overflow", "Fix a typo", "Add a prefix", "Avoid a crash"} {
		perform(t, repo, "in money/money.go\n+ // "+subject+"\nin cart/cart_test.go\n+ // "+subject)
		repo.Commit(subject)
	}
	in := uncommitted(t, repo, "in money/money.go\n- (all []Amount)\n+ (all []Amount, _ ...int)\n+ func Half() {}")
	in.History = must(history.Open(repo.Repo, nil).Current(t.Context()))
	v := must(guard.Judge(t.Context(), in))
	got := []string{string(v.Action), fmt.Sprint(v.Risk.Level, ": ", strings.Join(v.Risk.Reasons, "; "))}
	for _, f := range v.Findings {
		got = append(got, f.String())
	}
	want := []string{
		"finalize",
		"medium: 1 changed symbol with no test; 1 exported symbol removed or with a new signature; 1 file with a history of fixes",
		"fixed often before: money/money.go (3); the fixes are guarded by cart/cart_test.go",
		"the changed code is used by cart/cart.go; `impact` lists the uses",
		"no test is seen to reach Half; consider adding one",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// TestQuickReplay is the benchmark on a few commits to the fixtures.
func TestQuickReplay(t *testing.T) {
	for archive, c := range map[string]struct {
		*project
		steps string
	}{
		"go": {&project{dialect: goDialect, own: re(`^example\.com/`), module: "example.com/shop/", from: []string{"cart/"}, to: "ledger/"},
			"in cart/cart.go\n+ func Price#(c *Cart) money.Amount { label(c); return c.Total() }\nin cart/cart_test.go\n+ func TestPrice#(t *testing.T) {\\nassert.Zero(t, Price#(&Cart{}))\\n}"},
		"script": {&project{dialect: scriptDialect, own: re(`^\.`), from: []string{"src/cart.ts"}, to: "src/wrapped.ts"},
			"in src/cart.ts\n+ export const price# = (c: Cart) => sumAll([c.total()]);\nin src/cart.test.ts\n+ it(\"has price #\", () => expect(new Cart()).toBeTruthy());"},
		"python": {&project{dialect: pythonDialect, own: re(`^(?:\.|shop\b)`), from: []string{"shop/"}, to: "tests/"},
			"in shop/cart.py\n+ def price#(cart: Cart):\\n    return money.sum_all([cart.total()])\nin tests/test_cart.py\n+ def test_price#():\\n    assert Cart()"},
	} {
		t.Run(archive, func(t *testing.T) {
			t.Parallel()
			repo := repoOf(t, must(txtar.ParseFile("testdata/"+archive+".txtar")))
			for _, n := range []string{"1", "2", "3"} {
				perform(t, repo, strings.ReplaceAll(c.steps, "#", n))
				repo.Commit("Add price " + n)
			}
			ids := strings.Fields(repo.Git("rev-list", "-n", "3", "HEAD"))
			slices.Reverse(ids)
			judgeTallies(t, replay(t, c.project, repo, ids))
		})
	}
}

func TestWhatIsNotIndexedMayExist(t *testing.T) {
	for name, hide := range map[string]func(gittest.Repo){
		"a sparse checkout": func(repo gittest.Repo) { repo.Git("sparse-checkout", "set", "cart", "money") },
		"the settings": func(repo gittest.Repo) {
			repo.Write(".corbel/project.json", `{"index": {"exclude": ["ledger"]}}`)
			repo.Commit("Exclude the ledger")
		},
		"a nested repository": func(repo gittest.Repo) {
			repo.Git("rm", "-rq", "--cached", "ledger")
			repo.Git("commit", "-qm", "Part with the ledger")
			repo.Git("init", "-q", "ledger")
		},
	} {
		repo := shop(t)
		hide(repo)
		v := must(guard.Judge(t.Context(), uncommitted(t, repo, `in cart/more.go
+ package cart\nimport "example.com/shop/ledger"\nfunc more() { ledger.Post() }`)))
		if v.Action != guard.Finalize {
			t.Errorf("%s: %v", name, v.Findings)
		}
	}
}

func TestATraitIsProtectedOnceARuleSelectsByIt(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, "-- ui/page.ts --\nexport {};\n").Repo)
	with := func(s *index.Snapshot, name, front string) *index.Snapshot {
		return s.With([]store.Write{{Path: ".corbel/" + name + ".md", After: []byte("---\n" + front + "\n---\n")}})
	}
	for front, want := range map[string]int{
		"check: no-cycles\nfrom: [tag:ui]":            1,
		"check: no-cycles\nfrom: [Tag:ui]":            1,
		"check: no-cycles\nfrom: [kind:ui]":           0,
		"kind: decision\nalternatives: ['tag: each']": 0,
	} {
		before := with(with(s, "rules/r", front), "nodes/ui", "tags: [ui]")
		if found := guard.Protected(before, with(before, "nodes/ui", "tags: [other]")); len(found) != want {
			t.Errorf("under %q a change of tags gives %v", front, found)
		}
	}
}
