package typescript

import (
	"fmt"
	"strings"
	"testing"

	"corbel/engine/lang"
	"corbel/engine/lang/langtest"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func TestConfigLimits(t *testing.T) {
	chain := map[string]string{"tsconfig.json": `{"extends": "./0.json"}`}
	for i := range 60 {
		// Each file doubles the number of ways to the last.
		chain[fmt.Sprintf("%d.json", i)] = fmt.Sprintf(`{"extends": ["./%d.json", "./%[1]d.json"]}`, i+1)
	}
	chain["60.json"] = "{}"
	for want, files := range map[string]map[string]string{
		"extends more than 100 files":       chain,
		"nested more than 1000 levels deep": {"tsconfig.json": strings.Repeat("[", 1001)},
	} {
		files["a.ts"], files["b.ts"] = `import "./b"`, ""
		repo := langtest.NewRepo(t, Language{}, files)
		r := Language{}.NewResolver(repo)
		if to := r.Resolve("a.ts", repo.Facts("a.ts")); to[0].Target != "b.ts" {
			t.Errorf("%s: ./b leads to %+v", want, to[0])
		}
		if got := r.Problems(); len(got) != 1 || got[0] != (lang.Problem{Path: "tsconfig.json", Reason: want}) {
			t.Errorf("problems %v, want %q", got, want)
		}
	}
}

// BenchmarkResolve resolves 6,000 imports in a workspace of 50 packages with a new resolver.
func BenchmarkResolve(b *testing.B) {
	files := map[string]string{"package.json": `{"workspaces": ["p/*"]}`}
	for p := range 50 {
		dir := fmt.Sprintf("p/%d/", p)
		files[dir+"package.json"] = fmt.Sprintf(`{"name": "p%d", "exports": "./dist/0.js"}`, p)
		files[dir+"tsconfig.json"] = `{"compilerOptions": {"outDir": "dist"}, "include": ["src/**/*"]}`
		for f := range 40 {
			files[fmt.Sprintf("%ssrc/%d.ts", dir, f)] = fmt.Sprintf(`import "./%d.js"; import "p%[1]d"; import "react"`, f/2)
		}
	}
	repo := langtest.NewRepo(b, Language{}, files)
	for b.Loop() {
		r := Language{}.NewResolver(repo)
		for _, file := range repo.Paths() {
			if facts := repo.Facts(file); facts != nil {
				r.Resolve(file, facts)
			}
		}
	}
}

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, Language{}) }
