package rule

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"corbel/engine/index"
	"corbel/engine/plan"
	"corbel/engine/store"
)

func TestSuggestionsAreKeptAndBite(t *testing.T) {
	var archive strings.Builder
	archive.WriteString("-- package.json --\n{\"dependencies\": {\"pg\": \"8\"}}\n-- tests/util.ts --\nimport '../src/web/f0'\n")
	for i := range 6 {
		fmt.Fprintf(&archive, "-- src/web/f%d.ts --\nimport '../logic/f%[1]d'\n-- src/web/g%[1]d.ts --\nimport './f%[1]d'\n", i)
		fmt.Fprintf(&archive, "-- src/logic/f%d.ts --\nimport '../db/f%[1]d'\n-- src/db/f%[1]d.ts --\nimport 'pg'\n", i)
	}
	s := snapshotOf(t, archive.String())
	var writes []store.Write
	got := map[string]string{}
	for _, op := range Suggest(s) {
		r := &plan.Rule{Header: plan.Header{ID: op.ID}}
		same(t, op.ID, nil, json.Unmarshal(op.Fields, r))
		w, err := plan.Save(s, r)
		same(t, op.ID, nil, err)
		writes, got[op.ID] = append(writes, w), fmt.Sprint(r.From, r.Except, r.To, r.Imports, len(r.Layers))
	}
	same(t, "suggestions", map[string]string{
		"layers-src":                 "[] [] [] [] 3",
		"no-cycles":                  "[src/**] [] [] [] 0",
		"no-imports-of-tests":        "[] [] [**/tests/**] [] 0",
		"outside-packages-of-src-db": "[] [src/db/**] [] [pg] 0",
	}, got)
	states := func(s *index.Snapshot) (all string) {
		for _, o := range Check(s.With(writes)).Outcomes {
			all += o.State + " "
		}
		return all
	}
	same(t, "as the code is", strings.Repeat(Kept+" ", 4), states(s))
	same(t, "once adopted", 0, len(Suggest(s.With(writes))))
	broken := strings.Replace(archive.String(), "import '../db/f0'", "import '../web/f0'\nimport 'pg'\nimport '../../tests/util'", 1)
	same(t, "after a bad edit", strings.Repeat(Violated+" ", 4), states(snapshotOf(t, broken)))
	same(t, "with no code", 0, len(Suggest(snapshotOf(t, "-- README.md --\nHello\n"))))
}
