package rust

import (
	"slices"
	"testing"

	"corbel/engine/lang"
	"corbel/engine/lang/langtest"
	"corbel/engine/lists"
)

func TestArchives(t *testing.T) { langtest.Run(t, Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, Language{}) }

func BenchmarkExtract(b *testing.B) { langtest.Benchmark(b, Language{}) }

func TestAMissingModuleIsSoughtWhereItsFileWouldBe(t *testing.T) {
	repo := langtest.NewRepo(t, Language{}, map[string]string{
		"src/lib.rs": "mod net;",
		"src/net.rs": `mod tcp; #[path = "sys"] mod os { mod unix; }`,
	})
	resolved := Language{}.NewResolver(repo).Resolve("src/net.rs", repo.Facts("src/net.rs"))
	got := lists.Map(resolved, func(to lang.Resolution) string { return to.Sought })
	if want := []string{"src/net/tcp", "src/sys/unix"}; !slices.Equal(got, want) {
		t.Errorf("sought %q, want %q", got, want)
	}
}
