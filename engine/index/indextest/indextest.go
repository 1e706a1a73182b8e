// Package indextest gives tests a snapshot of a real repository.
package indextest

import (
	"testing"

	"corbel/engine/git"
	"corbel/engine/index"
)

// Snapshot indexes a checkout afresh, with no cache.
func Snapshot(t testing.TB, repo git.Repo) *index.Snapshot {
	t.Helper()
	x, err := index.Open(repo, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := x.Close(); err != nil {
			t.Error(err)
		}
	})
	snapshot, err := x.Snapshot(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}
