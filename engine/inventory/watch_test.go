package inventory_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
	"corbel/engine/inventory"
)

func TestNoCommandWatches(t *testing.T) {
	const none, run = "", "npx --no-install "
	cases := []struct{ script, makefile, want string }{
		{script: `jest --watch-all`, want: run + "jest"},
		{script: `jest --watchAll false`, want: "npm run test"},
		{script: `tsc --watch true`, want: run + "tsc"},
		{script: `rollup -cw`, want: run + "rollup -c"},
		{script: `node --watch-path src --test`, want: "node --test"},
		{script: `node --run watch`, want: run + "jest"},
		{script: `npx vitest@latest`, want: "npx vitest@latest run"},
		{script: `CI=true react-scripts test`, want: "npm run test"},
		{script: `testem`, want: run + "testem ci"},
		{script: `ember test --server`, want: run + "ember test"},
		{script: `npx tsx watch a.ts`, want: none},
		{script: `webpack serve`, want: none},
		{script: `sh -c 'jest --watch'`, want: none},
		{script: `concurrently "npm run watch" "eslint ."`, want: none},
		{script: `concurrently vitest "eslint ."`, want: none},
		{script: `concurrently "vitest run" "eslint ."`, want: "npm run test"},
		{makefile: "test:\n\tnpm run watch", want: none},
		{makefile: "test:\n\tcd ui && npm test", want: none},
		{makefile: "test:\n\t(cd ui && CI=true npm test)", want: "make test"},
		{makefile: "test:\n\tnpm --prefix ui test -- --run", want: "make test"},
		{makefile: "YARN ?= yarn --cwd=ui\ntest:\n\t@$(YARN) test", want: none},
		{makefile: "test:\n\t$(MAKE) -C ui forever", want: none},
		{makefile: "test:\n\tcd api && go test ./...", want: "make test"},
		{makefile: "test:\n\t./gradlew -t test", want: none},
		{makefile: "test:\n\tdocker build -t a .", want: "make test"},
	}
	repo := gittest.New(t, "")
	for i, c := range cases {
		scripts, _ := json.Marshal(map[string]string{"test": c.script, "watch": "jest --watch"})
		repo.Write(fmt.Sprint(i, "/package.json"), fmt.Sprintf(`{"scripts": %s}`, scripts))
		if c.makefile != "" {
			repo.Write(fmt.Sprint(i, "/Makefile"), c.makefile+"\n")
			repo.Write(fmt.Sprint(i, "/ui/package.json"), `{"scripts": {"test": "vitest"}}`)
			repo.Write(fmt.Sprint(i, "/ui/Makefile"), "forever:\n\tnodemon\n")
		}
	}
	got := map[string][]string{}
	for _, c := range inventory.Commands(indextest.Snapshot(t, repo.Repo)) {
		if c.Purpose == inventory.Test {
			got[c.Dir] = append(got[c.Dir], c.Line)
		}
	}
	for i, c := range cases {
		if lines := strings.Join(got[fmt.Sprint(i)], "; "); lines != c.want {
			t.Errorf("%q gives %q, want %q", c.script+c.makefile, lines, c.want)
		}
	}
}
