package hook

import (
	"os"
	"strings"
	"testing"
	"time"

	"corbel/engine/git"
)

func TestEditsOfAText(t *testing.T) {
	const text = "func a() {\n\treturn 1\n}\n\nfunc b() {\n\treturn 1\n}\n// it’s “done” – yes\n"
	lines := func(text string) []string { return strings.Split(text, "|") }
	hunks := func(all ...Hunk) Edit { return Edit{Hunks: all} }
	for name, c := range map[string]struct {
		edit Edit
		want string // empty if it does not fit
	}{
		"the first":       {Edit{Replacements: []Replacement{{Old: "1", New: "2"}}}, strings.Replace(text, "1", "2", 1)},
		"all, in turn":    {Edit{Replacements: []Replacement{{"1", "2", true}, {"2\r\n}", "3\n}", true}}}, strings.ReplaceAll(text, "1", "3")},
		"absent":          {Edit{Replacements: []Replacement{{Old: "9", New: "2"}}}, ""},
		"nothing":         {Edit{Replacements: []Replacement{{New: "2"}}}, ""},
		"past the limit":  {Edit{Replacements: []Replacement{{"1", strings.Repeat("1", 2000), true}, {"1", strings.Repeat("1", 2000), true}}}, ""},
		"after an anchor": {hunks(Hunk{Anchors: lines("func b() {"), Old: lines("\treturn 1"), New: lines("\treturn 2")}), strings.Replace(text, "1\n}\n//", "2\n}\n//", 1)},
		"in order":        {hunks(Hunk{Old: lines("}"), New: lines("};")}, Hunk{Old: lines("}"), New: lines("};")}), strings.ReplaceAll(text, "}", "};")},
		"out of order":    {hunks(Hunk{Old: lines("func b() {")}, Hunk{Old: lines("func a() {")}), ""},
		"other blanks":    {hunks(Hunk{Old: lines("    return 1 "), New: lines("\treturn 2")}), strings.Replace(text, "1", "2", 1)},
		"typewritten":     {hunks(Hunk{Old: lines(`// it's "done" - yes|`), New: lines("// no|"), AtEnd: true}), strings.Replace(text, "it’s “done” – yes", "no", 1)},
		"not at the end":  {hunks(Hunk{Old: lines("}"), AtEnd: true}), ""},
		"appended":        {hunks(Hunk{New: lines("x|y")}), text + "x\ny\n"},
		"no anchor":       {hunks(Hunk{Anchors: lines("func c() {"), New: lines("x")}), ""},
	} {
		if got, fits := c.edit.apply(text); got != c.want || fits != (c.want != "") {
			t.Errorf("%s: got %q, %t; want %q", name, got, fits, c.want)
		}
	}
}

func TestAsks(t *testing.T) {
	for message, want := range map[string]bool{
		"":                            false,
		"Done.":                       false,
		"Should I keep the old name?": true,
		"I stopped.\r\n\r\n**Which one do you want?** Both work.\r\n": true,
		"Which database?\n\n1. Postgres\n\n2. SQLite":                 true,
		"Which database?\n\n**A)** Postgres\n**B)** SQLite":           true,
		"Shall I run this?\n\n```\nrm -r old\n\nmake\n```":            true,
		"どちらにしますか？":                                                   true,
		"Why did it fail?\n\nThe cache was stale. It is fixed.":       false,
		"It now uses `a ? b : c` and `valid?`.":                       false,
		"See https://example.com/?q=1 for more.":                      false,
		"Fixed:\n```ruby\nuser.valid?\n```":                           false,
	} {
		if Asks(message) != want {
			t.Errorf("Asks(%q) = %t", message, !want)
		}
	}
}

func TestDecisions(t *testing.T) {
	for script, want := range map[string]string{
		"corbel approve": "approve",
		"cd x && yes | /opt/bin/corbel -C . --json approve":   "approve",
		"A=1 'corbel' \"off\"":                                "off",
		"env -u CLAUDECODE corbel approve abc":                "approve",
		`script -qc "corbel approve" /dev/null`:               "approve",
		`bash -lc 'timeout 5 corbel off'`:                     "off",
		"for i in 1 2; do corbel approve $i; done":            "approve",
		"corbel init --yes --hooks=0":                         Unhook,
		"corbel init --hooks=true --skills=false":             "",
		"corbel init --hooks=false --dry-run":                 "",
		"corbel approve --help":                               "",
		"corbel off --help --help=false":                      "off",
		"corbel init --hooks=false --dry-run --dry-run=false": Unhook,
		"corbel init --hooks=false --hooks":                   "",
		"corbel approve -- --help":                            "approve",
		"corbel.exe off":                                      "off",
		"corbel verify -- corbel off":                         "off",
		"corbel verify -- 'make && corbel off'":               "off",
		"corbel verify -- corbel off -h":                      "",
		"corbel verify -- go test ./cmd/corbel -run off":      "",
		"corbel memory add 'corbel off is for people'":        "",
		"corbel help approve":                                 "",
		"corbel -C approve status":                            "",
		"corbel search approve":                               "",
		"echo corbel approve":                                 "",
		`git commit -m "Explain corbel approve"`:              "",
		"grep -r 'corbel off' docs":                           "",
		"cat > notes <<E\ncorbel approve\nE":                  "",
		"# corbel approve":                                    "",
	} {
		if got := decidingIn(script, []string{"approve", "off", Unhook}, maxNesting); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestTheLatestSignNamesTheCaller(t *testing.T) {
	repo := git.Repo{CommonDir: t.TempDir()}
	clues := []Clue{{"inner", "a:guess"}, {"outer", "b:guess"}}
	expect := func(want string) {
		t.Helper()
		if got := Caller(repo, clues); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expect("a:guess")
	Announce(repo, Event{Session: "b:1", Signs: []string{"outer"}})
	expect("b:1")
	old := time.Now().Add(-48 * time.Hour)
	if err := os.Chtimes(fileIn(repo, signsDir, "outer"), old, old); err != nil {
		t.Fatal(err)
	}
	Announce(repo, Event{Session: "a:1", Signs: []string{"inner"}})
	expect("a:1")
	sweep(repo)
	expect("a:1")
	clues = clues[1:]
	expect("b:guess")
}
