package rule

import (
	"strings"
	"testing"

	"corbel/engine/index"
	"corbel/engine/store"
)

const (
	uiOffDB     = "check: forbidden-dependency; from: ui; to: db"
	pageEntry   = `{"rule":"r","from":"ui/page.ts","to":"db/query.ts"}` + "\n"
	secondBreak = "-- ui/list.ts --\nimport '../db/query'\n"
)

func withFile(s *index.Snapshot, path, text string) *index.Snapshot {
	return s.With([]store.Write{{Path: path, After: []byte(text)}})
}

func failing(report *Report) (paths []string) {
	for _, v := range report.Violations {
		if v.Fails() {
			paths = append(paths, v.Path)
		}
	}
	return paths
}

func TestOnlyEnforcedErrorsFail(t *testing.T) {
	s := snapshotOf(t, shop)
	for extra, want := range map[string][]string{"": {"ui/page.ts"}, "severity: warning": nil, "severity: info": nil, "enforcement: advisory": nil} {
		report := Check(declaring(s, "rules/r", uiOffDB+"; "+extra))
		same(t, extra, want, failing(report))
		same(t, extra, 1, len(report.Violations))
	}
}

func TestBaseline(t *testing.T) {
	s := declaring(snapshotOf(t, shop+secondBreak), "rules/r", uiOffDB, "rules/off", uiOffDB+"; status: disabled")
	const gone, dormant = `{"rule":"r","from":"ui/gone.ts","to":"db/query.ts"}` + "\n", `{"rule":"off","from":"ui/x.ts"}` + "\n"
	for name, text := range map[string]string{
		"clean":    dormant + gone + pageEntry,
		"Windows":  "\xef\xbb\xbf" + strings.ReplaceAll(pageEntry+"\n"+gone+gone+dormant, "\n", "\r\n"),
		"conflict": dormant + "<<<<<<< HEAD\n" + pageEntry + "=======\n" + gone + ">>>>>>> other\n",
	} {
		s := withFile(s, BaselinePath, text)
		same(t, name, []string{"ui/list.ts"}, failing(Check(s)))
		same(t, name, []Key{{"r", "ui/gone.ts", "db/query.ts"}}, Check(s).Stale)
		same(t, name, name == "conflict", Check(s).Problems != nil)
		for accept, want := range map[bool]string{false: dormant + pageEntry, true: dormant + strings.Replace(pageEntry, "page", "list", 1) + pageEntry} {
			w, _, err := Rebaseline(s, func(Violation) bool { return accept })
			same(t, name, nil, err)
			same(t, name, want, string(w.After))
		}
	}
	damaged := withFile(s, BaselinePath, pageEntry+"{oops\n")
	if _, _, err := Rebaseline(damaged, func(Violation) bool { return true }); err == nil || !strings.Contains(err.Error(), "baseline.jsonl:2") {
		t.Errorf("a damaged baseline would be overwritten: %v", err)
	}
	same(t, "the sound lines", []string{"ui/list.ts"}, failing(Check(damaged)))
}

func TestBase(t *testing.T) {
	before, after := snapshotOf(t, shop), snapshotOf(t, shop+secondBreak)
	base, head := declaring(before, "rules/r", uiOffDB), declaring(after, "rules/r", uiOffDB)
	for name, head := range map[string]*index.Snapshot{
		"the same rule":       head,
		"the rule is deleted": after,
		"it is advisory":      declaring(after, "rules/r", uiOffDB+"; enforcement: advisory"),
		"it has an exception": declaring(after, "rules/r", uiOffDB+"; except: ui/list.ts"),
		"the baseline grew":   withFile(head, BaselinePath, strings.Replace(pageEntry, "page", "list", 1)),
	} {
		report := Compare(base, head, nil)
		same(t, name, []string{"ui/list.ts"}, failing(report))
		same(t, name+": weakened", name != "the same rule", report.Weakened != nil)
	}
	same(t, "a new rule on old code", []string{"ui/list.ts"}, failing(Compare(before, head, nil)))
	renamed := declaring(snapshotOf(t, strings.Replace(shop, "-- ui/page.ts", "-- ui/home.ts", 1)), "rules/r", uiOffDB)
	same(t, "a renamed file", nil, failing(Compare(base, renamed, map[string]string{"ui/page.ts": "ui/home.ts"})))
	same(t, "the plain check afterwards", []string{"ui/list.ts", "ui/page.ts"}, failing(Check(head)))
}

func TestBaseRulesFollowARenamedFolder(t *testing.T) {
	const files = "-- ui/page.ts --\nimport '../core/cart'\n-- core/cart.ts --\nexport {}\n-- db/query.ts --\nexport {}\n"
	const more = "-- ui/new.ts --\nimport '../db/query'\nimport '../core/tax'\n-- core/tax.ts --\nexport {}\n"
	rename := strings.NewReplacer("ui/", "web/", "core/", "kernel/").Replace
	before, moved := snapshotOf(t, files), map[string]string{"ui/page.ts": "web/page.ts", "core/cart.ts": "kernel/cart.ts"}
	renamed, grown := snapshotOf(t, rename(files)), snapshotOf(t, rename(files+more))
	for _, records := range [][]string{
		{"rules/r", "check: forbidden-dependency; from: ui/**; to: db"},
		{"rules/r", "check: allowed-dependency; from: ui/; to: core/"},
		{"rules/r", "check: layers; layers: [db, ui/, core/]"},
		{"rules/r", "check: only-declared-edges", "nodes/a", "scope: ui/; edges: b", "nodes/b", "scope: core/", "nodes/c", "scope: db"},
	} {
		base := declaring(before, records...)
		same(t, records[1]+", dropped and broken", []string{"web/new.ts"}, failing(Compare(base, grown, moved)))
		for i := range records {
			records[i] = rename(records[i])
		}
		report := Compare(base, declaring(renamed, records...), moved)
		same(t, records[1]+", followed", 0, len(report.Violations)+len(report.Weakened))
	}
}

func TestWeakened(t *testing.T) {
	s := declaring(snapshotOf(t, shop), "nodes/front", "scope: ui")
	reasons := func(base, head *index.Snapshot) string {
		var all []string
		for _, problem := range Compare(base, head, nil).Weakened {
			all = append(all, problem.Reason)
		}
		return strings.Join(all, "; ")
	}
	for _, c := range [][3]string{
		{uiOffDB, uiOffDB + "; status: disabled", "r is now disabled"},
		{uiOffDB, uiOffDB + "; severity: info", "r is lowered from error to info"},
		{uiOffDB, uiOffDB + "; exempt: dynamic", "r now exempts dynamic"},
		{uiOffDB, uiOffDB + "; allow: db/query.ts", "r no longer forbids db/query.ts"},
		{uiOffDB, "check: no-cycles", "r no longer checks forbidden-dependency"},
		{uiOffDB + "; transitive: true", uiOffDB, "r is no longer transitive"},
		{uiOffDB, uiOffDB + "; transitive: true", ""},
		{"check: forbidden-dependency; form: ui; to: db", uiOffDB, ""},
		{uiOffDB, "check: forbidden-dependency; from: node:front; to: [db/**, core]", ""},
		{"check: allowed-dependency; from: ui; to: core", "check: allowed-dependency; from: ui; to: [core, db]", "r now also takes db/query.ts"},
		{"check: forbidden-import; imports: [pg, fs]", "check: forbidden-import; imports: pg", "r no longer forbids fs"},
		{"check: layers; layers: [core, db]", "check: layers; layers: [db, core]", "r now lets db/query.ts import core/cart.test.ts"},
		{"check: layers; layers: [core, db]", "check: layers; layers: [ui, core, db]", ""},
	} {
		same(t, c[1], c[2], reasons(declaring(s, "rules/r", c[0]), declaring(s, "rules/r", c[1])))
	}
	base := declaring(s, "rules/r", "check: forbidden-dependency; from: node:front; to: db")
	same(t, "another id", "", reasons(base, declaring(s, "rules/other", uiOffDB)))
	same(t, "another id, and advisory", "r is removed or broken", reasons(base, declaring(s, "rules/other", uiOffDB+"; enforcement: advisory")))
	same(t, "a narrower scope", "r no longer judges ui/BigButton.ts and 1 more", reasons(base, declaring(base, "nodes/front", "scope: ui/theme.ts")))
	same(t, "settings", "index.exclude now has ui/x/**, and no rule sees files that are not read",
		reasons(base, withFile(base, store.SettingsPath, `{"index": {"exclude": ["ui/x/**"]}}`)))
}
