package graph

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"corbel/engine/git"
	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
)

var (
	history = flag.String("history", "", "the absolute path of a repository for BenchmarkHistory, which leaves it unchanged")
	commits = flag.Int("commits", 200, "how many of its latest commits to go through")
)

func BenchmarkBuild(b *testing.B) {
	for _, size := range []int{5_500, 55_000} {
		b.Run(fmt.Sprint(size, " files"), func(b *testing.B) {
			s := indextest.Snapshot(b, newProject(1, size).save(b).Repo)
			b.ReportAllocs()
			for b.Loop() {
				build(s)
			}
		})
	}
}

// BenchmarkHistory counts the commits of a real repository that rename, remove or add a node.
func BenchmarkHistory(b *testing.B) {
	if *history == "" {
		b.Skip("give a repository with -history")
	}
	repo := gittest.New(b, "")
	source, err := git.Discover(b.Context(), *history)
	check(b, err)
	repo.Write(".git/objects/info/alternates", filepath.Join(source.CommonDir, "objects"))
	listed, err := source.Run(b.Context(), "", "rev-list", "--first-parent", "--reverse", "-n", fmt.Sprint(*commits+1), "HEAD")
	check(b, err)
	revisions := strings.Fields(listed)
	snapshot := follow(b, repo)
	var before outline
	counts := map[string]float64{"renaming": 0, "removing": 0, "adding": 0}
	for _, revision := range revisions {
		repo.Git("read-tree", "--reset", "-u", revision)
		after := outlineOf(snapshot())
		if before != nil {
			for unit, ids := range map[string][]string{"renaming": before.renames(after), "removing": before.without(after), "adding": after.without(before)} {
				if len(ids) > 0 {
					counts[unit]++
					b.Logf("%.10s %s %v", revision, unit, ids)
				}
			}
		}
		before = after
	}
	counts["commits"], counts["nodes"], counts["ns/op"] = float64(len(revisions)-1), float64(len(before)), 0
	for unit, count := range counts {
		b.ReportMetric(count, unit)
	}
}

func (o outline) without(other outline) (ids []string) {
	for id := range o {
		if other[id].Node == nil {
			ids = append(ids, id)
		}
	}
	return ids
}
