package rule

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// shop has the layers ui, core and db, and breaks them in each way that can be exempted.
const shop = `
-- package.json --
{"dependencies": {"pg": "8", "pg-format": "1"}}
-- ui/page.ts --
import { total } from "../core/cart";
import { query } from "../db/query";
-- ui/BigButton.ts --
import { join } from "node:path";
-- ui/theme.ts --
export type Theme = string;
-- core/cart.ts --
import { query } from "../db/query";
import type { Theme } from "../ui/theme";
import { tax } from "./tax";
export const total = 1;
-- core/cart.test.ts --
import "../ui/page";
import "./cart";
-- core/tax.ts --
export const tax = () => import("../ui/BigButton");
-- core/shim.d.ts --
import "../ui/theme";
-- db/query.ts --
import pool from "pg/lib/pool";
import format from "pg-format";
export const query = 1;
`

func snapshotOf(t *testing.T, archive string) *index.Snapshot {
	t.Helper()
	return indextest.Snapshot(t, gittest.New(t, archive).Repo)
}

// declaring adds records, given as a name in .corbel without .md, and then front matter with "; " between its lines.
func declaring(s *index.Snapshot, records ...string) *index.Snapshot {
	var writes []store.Write
	for pair := range slices.Chunk(records, 2) {
		writes = append(writes, store.Write{Path: ".corbel/" + pair[0] + ".md", After: []byte("---\n" + strings.ReplaceAll(pair[1], "; ", "\n") + "\n---\n")})
	}
	return s.With(writes)
}

func lines(violations []Violation) (all []string) {
	for _, v := range violations {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%s:%d %s", v.Path, v.Line, v.To)))
	}
	return all
}

func same[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// judges wants each rule to have no problem, and exactly some violations.
func judges(t *testing.T, s *index.Snapshot, cases map[string][]string) {
	t.Helper()
	for front, want := range cases {
		report := Check(declaring(s, "rules/r", front))
		same(t, front, want, lines(report.Violations))
		same(t, front, nil, report.Problems)
	}
}

func TestDependencies(t *testing.T) {
	const (
		upward                            = "check: forbidden-dependency; from: core; to: ui"
		test, typed, declaration, dynamic = "core/cart.test.ts:1 ui/page.ts", "core/cart.ts:2 ui/theme.ts", "core/shim.d.ts:1 ui/theme.ts", "core/tax.ts:1 ui/BigButton.ts"
	)
	judges(t, snapshotOf(t, shop), map[string][]string{
		upward:                         {test, typed, declaration, dynamic},
		upward + "; exempt: tests":     {typed, declaration, dynamic},
		upward + "; exempt: type-only": {test, dynamic},
		upward + "; exempt: dynamic":   {test, typed, declaration},
		upward + "; allow: ui/theme.ts; except: core/tax.ts": {test},
		upward + "; status: disabled":                        nil,

		"check: forbidden-dependency; to: core":                           {"ui/page.ts:1 core/cart.ts"},
		"check: forbidden-dependency; from: [core, db]; to: [core, db]":   {"core/cart.ts:1 db/query.ts"},
		"check: forbidden-dependency; from: core; to: core":               {"core/cart.test.ts:2 core/cart.ts", "core/cart.ts:3 core/tax.ts"},
		"check: forbidden-dependency; from: [core/cart.ts, ui]; to: core": {"core/cart.ts:3 core/tax.ts", "ui/page.ts:1 core/cart.ts"},
		"check: forbidden-dependency; from: ui; to: db":                   {"ui/page.ts:2 db/query.ts"},
		"check: forbidden-dependency; from: ui; to: db; transitive: yes":  {"ui/page.ts:1 core/cart.ts", "ui/page.ts:2 db/query.ts"},

		"check: allowed-dependency; from: ui; to: core":        {"ui/page.ts:2 db/query.ts"},
		"check: allowed-dependency; from: core; exempt: tests": {"core/cart.ts:1 db/query.ts", typed, declaration, dynamic},

		"check: required-dependency; from: ui; to: core":                    {"ui/BigButton.ts:1", "ui/theme.ts:1"},
		"check: required-dependency; from: [ui, db]; to: core; per: folder": {"db/query.ts:1"},

		"check: layers; layers: [ui, core, db]":                                      {test, typed, declaration, dynamic},
		"check: layers; layers: [ui, core, db]; exempt: [tests, type-only, dynamic]": nil,
		"check: layers; layers: [ui, core, ui/theme.ts, db]":                         {test, dynamic},
		"check: layers; layers: [db, [ui, core]]":                                    {"core/cart.ts:1 db/query.ts", "ui/page.ts:2 db/query.ts"},

		"check: no-cycles": nil,
		"check: no-cycles; per: folder; exempt: [tests, type-only]":                           {dynamic, "ui/page.ts:1 core/cart.ts"},
		"check: no-cycles; per: entry; from: [ui, core]; exempt: [tests, type-only, dynamic]": nil,

		"check: forbidden-import; imports: pg":             {"db/query.ts:1 pg/lib/pool"},
		`check: forbidden-import; imports: "pg*"`:          {"db/query.ts:1 pg/lib/pool", "db/query.ts:2 pg-format"},
		"check: forbidden-import; imports: path":           {"ui/BigButton.ts:1 node:path"},
		"check: forbidden-import; imports: pg; except: db": nil,
	})
}

func TestFiles(t *testing.T) {
	judges(t, snapshotOf(t, shop), map[string][]string{
		`check: file-naming; from: "*.ts"; names: kebab-case`:                                          {"ui/BigButton.ts:1"},
		`check: file-naming; from: ui; names: [PascalCase, "p*.ts"]`:                                   {"ui/theme.ts:1"},
		`check: file-location; from: "*.test.ts"; to: ui`:                                              {"core/cart.test.ts:1"},
		`check: file-location; from: "*.test.ts"; to: core`:                                            nil,
		`check: required-companion; from: core; companions: "{name}.test.{ext}"`:                       {"core/shim.d.ts:1", "core/tax.ts:1"},
		`check: required-companion; from: [ui/page.ts, core/cart.ts]; companions: "/**/{name}.test.*"`: {"ui/page.ts:1"},
	})
}

func TestNodes(t *testing.T) {
	s := declaring(snapshotOf(t, shop),
		"nodes/ui", "kind: view; scope: ui; edges: [core]",
		"nodes/core", "kind: service; scope: core; tags: money; edges: [{to: db, label: reads}, {to: mail, confidence: 0.5}]",
		"nodes/db", "kind: data-store; scope: db",
		"nodes/mail", "kind: service",
		"nodes/fax", "kind: actor")
	judges(t, s, map[string][]string{
		"check: required-metadata; from: kind:service; fields: [scope, kind]":           {".corbel/nodes/mail.md:1 scope"},
		"check: required-relation; from: kind:service; to: kind:data-store":             {".corbel/nodes/mail.md:1"},
		"check: required-relation; from: tag:money; to: kind:data-store; label: writes": {".corbel/nodes/core.md:5"},
		"check: forbidden-relation; from: kind:view; to: node:core":                     {".corbel/nodes/ui.md:4 node:core"},
		"check: forbidden-relation; to: node:mail":                                      nil, // that edge is inferred
		"check: no-orphans": {".corbel/nodes/fax.md:1"},
		"check: only-declared-edges; exempt: [tests, type-only]":      {"core/tax.ts:1 ui/BigButton.ts", "ui/page.ts:2 db/query.ts"},
		"check: forbidden-dependency; nodes: ui; to: kind:data-store": {"ui/page.ts:2 db/query.ts"},
	})
}

func TestLanguages(t *testing.T) {
	judges(t, snapshotOf(t, `
-- go.mod --
module example.com/m
-- go/a/a.go --
package a
import "example.com/m/go/b"
import "os/exec"
-- go/b/b.go --
package b
import "osmosis"
-- go/b/b_test.go --
package b_test
import "example.com/m/go/a"
-- py/one.py --
from typing import TYPE_CHECKING
from os import system
if TYPE_CHECKING:
    import two
-- py/two.py --
import one
-- rs/Cargo.toml --
[package]
name = "rs"
[dependencies]
serde-json = "1"
-- rs/src/lib.rs --
mod disk;
mod net;
pub struct Error;
-- rs/src/disk.rs --
use crate::Error;
#[cfg(test)]
mod tests {
    use crate::net::Socket;
}
-- rs/src/net.rs --
pub struct Socket;
fn f() { std::process::exit(1) }
use serde_json::Value;
`), map[string][]string{
		"check: no-cycles":                                                      {"py/one.py:4 py/two.py", "py/two.py:1 py/one.py"},
		"check: no-cycles; exempt: type-only":                                   nil,
		"check: forbidden-dependency; to: [go/a, rs/src/net.rs]":                {"go/b/b_test.go:2 go/a", "rs/src/disk.rs:4 rs/src/net.rs"},
		"check: forbidden-dependency; to: [go/a, rs/src/net.rs]; exempt: tests": nil,
		"check: forbidden-import; imports: serde-json":                          {"rs/src/net.rs:3 serde-json"},
		"check: forbidden-import; from: go; imports: os":                        {"go/a/a.go:3 os/exec"},
		`check: forbidden-import; imports: [os.system, "std::process"]`:         {"py/one.py:2 os.system", "rs/src/net.rs:2 std::process"},
	})
}

func TestAGuessFailsNoRule(t *testing.T) {
	s := snapshotOf(t, `
-- app/main.c --
#include <stdio.h>
#include "config.h"
-- linux/config.h --
-- windows/config.h --
-- app/job.py --
import os
def run(store):
    store.wipe_everything()
-- linux/store.py --
class Store:
    def wipe_everything(self): pass
`)
	report := Check(declaring(s, "rules/r", "check: forbidden-dependency; from: app; to: [linux, windows]"))
	same(t, "violations", nil, lines(report.Violations))
	if len(report.Unresolved) != 1 || report.Unresolved[0].Path != "app/main.c" {
		t.Errorf("the ambiguous include is not reported: %v", report.Unresolved)
	}
}

func TestChains(t *testing.T) {
	s := snapshotOf(t, "-- a.js --\nimport './b.js'\n-- b.js --\nimport './c.js'\n-- c.js --\nimport './d.js'\nimport './a.js'\n-- d.js --\nimport './a.js'\n")
	for front, want := range map[string][]Step{
		"check: no-cycles": {{"a.js", 1, "b.js"}, {"b.js", 1, "c.js"}, {"c.js", 2, "a.js"}},
		"check: forbidden-dependency; from: a.js; to: d.js; transitive: true": {{"a.js", 1, "b.js"}, {"b.js", 1, "c.js"}, {"c.js", 1, "d.js"}},
	} {
		same(t, front, want, Check(declaring(s, "rules/r", front)).Violations[0].Traced().Chain)
	}
}

func TestIDsSurviveEdits(t *testing.T) {
	const front = "check: forbidden-dependency; from: ui; to: db"
	before := Check(declaring(snapshotOf(t, shop), "rules/r", front)).Violations[0]
	edited := strings.Replace(shop, `import { query } from "../db/query";`, "\n\nimport * as db from '../db/query.js'\nimport '../db/query'", 1)
	after := Check(declaring(snapshotOf(t, edited), "rules/r", front+"; severity: warning")).Violations
	if len(after) != 1 || after[0].ID != before.ID || after[0].Line != 4 || before.ID != "392ebefb654f" {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestProblems(t *testing.T) {
	s := declaring(snapshotOf(t, shop+"-- ios/App.swift --\nimport UIKit\n-- lost/a.ts --\nimport './gone'\n"), "nodes/refunds", "stage: plan-approved; scope: refunds/")
	const forbid = "check: forbidden-dependency; "
	for _, c := range []struct {
		front, state string
		fatal        bool
		line         int32
		says         string
	}{
		{forbid + "form: ui; to: db", Broken, true, 3, "the closest is from"},
		{forbid + "form: ui; to: db; enforcement: advisory", Broken, false, 3, "the closest is from"},
		{"chek: no-cycles", Broken, true, 2, "the closest is check"},
		{"kind: guidance; author: me", Broken, false, 3, `no key "author"`},
		{"check: no-cycle", Broken, true, 2, "no-cycles"},
		{"check: no-cycles; status: disable", Broken, true, 3, "disabled"},
		{"check: no-cycles; enforcement: enforce", Broken, true, 3, "enforced"},
		{"check: [no-cycles", Broken, true, 2, ""},
		{"kind: policy", Broken, true, 2, "a policy needs a check"},
		{"kind: guidance; check: no-cycles", Broken, true, 3, "only a policy has a check"},
		{"from: ui; to: db", Broken, true, 2, "this rule has no check"},
		{forbid + "from: ui", Broken, true, 2, "needs to"},
		{"check: no-cycles; to: db", Broken, true, 3, "does not take to"},
		{"check: layers; layers: [ui]", Broken, true, 3, "one layer"},
		{"check: file-naming; names: kebap-case", Broken, true, 3, "no style"},
		{`check: required-companion; companions: "{stem}.md"`, Broken, true, 3, "no placeholder {stem}"},
		{forbid + "from: cor/**; to: db", Broken, true, 3, "matches no file; the closest is core"},
		{forbid + "from: ui; to: DB", Broken, true, 4, "matches no file"},
		{forbid + "from: node:cart; to: db", Broken, true, 3, `no node "cart"`},
		{forbid + "from: nod:ui; to: db", Broken, true, 3, "is not a glob"},
		{forbid + "from: ios; to: db", Broken, true, 3, "language"},
		{forbid + "from: lost; to: db", Broken, true, 3, "every import of its files is unresolved"},
		{forbid + "from: db; except: db; to: ui", Broken, true, 3, "no file to judge"},
		{"check: required-metadata; from: tag:none; fields: doc", Broken, true, 3, "matches no node"},
		{forbid + "from: db; to: [ui, viewer]", Kept, false, 4, "viewer matches no file"},
		{forbid + "from: ui/theme.ts; to: db", Kept, false, 3, "import nothing"},
		{forbid + "from: node:refunds; to: ui", Waiting, false, 3, "is planned"},
		{forbid + "from: ui; to: refunds/**", Waiting, false, 4, "is planned"},
	} {
		report := Check(declaring(s, "rules/r", c.front, "rules/sound", forbid+"from: ui; to: db"))
		if len(report.Problems) == 0 || len(report.Outcomes) != 2 {
			t.Errorf("%s: passes in silence", c.front)
			continue
		}
		if p := report.Problems[0]; report.Outcomes[0].State != c.state || p.Fatal != c.fatal || p.Line != c.line || !strings.Contains(p.Reason, c.says) {
			t.Errorf("%s: %s, fatal %v, %v", c.front, report.Outcomes[0].State, p.Fatal, p.Problem)
		}
		same(t, c.front+": the other rule", []string{"ui/page.ts:2 db/query.ts"}, lines(report.Violations))
	}
}

func TestRulesThatMissTheirAimAreReported(t *testing.T) {
	s := snapshotOf(t, shop)
	for front, want := range map[string]string{
		"check: forbidden-import; imports: PG": "PG does not match pg, which db/query.ts imports; letter case matters",
		uiOffDB + "; allow: db/**":             "allow has every file of to, so nothing is forbidden",
	} {
		if problems := Check(declaring(s, "rules/r", front)).Problems; len(problems) != 1 || problems[0].Reason != want {
			t.Errorf("%s: %v", front, problems)
		}
	}
}

func TestDerivedLensesTakeRules(t *testing.T) {
	s := snapshotOf(t, `
-- go.mod --
module example.com/shop
-- cmd/front/main.go --
package main

import _ "os/exec"

func main() {}
-- tool/run.go --
package tool

import _ "os/exec"
`)
	const noExec = "check: forbidden-import; imports: os/exec; "
	for _, about := range []string{"from: node:runtime--front", "nodes: runtime--front", "flow: runtime"} {
		for _, s := range []*index.Snapshot{s, declaring(s, "nodes/runtime--front", "flow: runtime")} {
			s = declaring(s, "rules/r", noExec+about)
			same(t, about, []string{"cmd/front/main.go"}, failing(Check(s)))
			same(t, about, nil, Check(s).Problems)
			same(t, about, 1, len(For(s, nil, []string{"runtime--front"})))
		}
	}
}

func TestAnEmptyRuleIsReported(t *testing.T) {
	if problems := Check(snapshotOf(t, shop+"-- .corbel/rules/r.md --\n")).Problems; len(problems) != 1 || problems[0].Fatal {
		t.Errorf("got %v", problems)
	}
}

func TestEveryCheckOfTheFormatRuns(t *testing.T) {
	for _, c := range checks {
		r := &plan.Rule{}
		if plan.Parse("r.md", []byte("---\ncheck: "+c.name+"\n---\n"), r); r.Faults != nil {
			t.Errorf("the format lacks %s: %v", c.name, r.Faults)
		}
	}
	field, _ := reflect.TypeFor[plan.Rule]().FieldByName("Check")
	same(t, "checks", strings.Count(field.Tag.Get("jsonschema"), "enum="), len(checks))
}

func TestFor(t *testing.T) {
	s := declaring(snapshotOf(t, shop),
		"nodes/db", "scope: db", "nodes/refunds", "stage: plan-approved; scope: core/refunds/",
		"rules/a-tone", "kind: guidance",
		"rules/b-postgres", "kind: decision; nodes: db",
		"rules/c-pure", "check: forbidden-dependency; from: core; to: ui",
		"rules/d-acyclic", "check: no-cycles",
		"rules/e-old", "status: superseded; supersededBy: b-postgres; nodes: db")
	ids := func(rules []*plan.Rule) (all []string) {
		for _, r := range rules {
			all = append(all, r.ID)
		}
		return all
	}
	query, _ := s.ID("db/query.ts")
	same(t, "a file", []string{"b-postgres", "d-acyclic", "a-tone"}, ids(For(s, []index.ID{query}, nil)))
	same(t, "a node with no code yet", []string{"c-pure", "d-acyclic", "a-tone"}, ids(For(s, nil, []string{"refunds"})))
}
