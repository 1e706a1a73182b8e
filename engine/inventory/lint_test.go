package inventory_test

import (
	"fmt"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/inventory"
)

func TestALintScriptIsKnownByWhatItRuns(t *testing.T) {
	cases := []struct{ scripts, want string }{
		{`"test:all": "yarn test:code && vitest run", "fix": "yarn test:code --fix", "test:code": "eslint --max-warnings=0 ."`, "npm run test:code"},
		{`"style": "cross-env CI=1 npx biome ci src"`, "npm run style"},
		{`"eslint": "eslint .", "lint": "make lint"`, "npm run lint"},
		{`"format": "biome check --write .", "tidy": "biome format ."`, ""},
		{`"upgrade": "yarn add eslint", "rules": "eslint --print-config a.js", "report": "eslint . > report.txt"`, ""},
	}
	repo := gittest.New(t, "")
	for i, c := range cases {
		repo.Write(fmt.Sprint(i, "/package.json"), `{"scripts": {`+c.scripts+`}}`)
	}
	got := map[string]string{}
	for _, c := range inventory.Commands(indextest.Snapshot(t, repo.Repo)) {
		if c.Purpose == inventory.Lint {
			got[c.Dir] += c.Line
		}
	}
	for i, c := range cases {
		if line := got[fmt.Sprint(i)]; line != c.want {
			t.Errorf("%s gives %q, want %q", c.scripts, line, c.want)
		}
	}
}
