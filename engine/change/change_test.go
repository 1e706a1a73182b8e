package change

import (
	"testing"

	"corbel/engine/git/gittest"
)

func TestABranchMayStartLikeTheWorkingTree(t *testing.T) {
	repo := gittest.New(t, "-- a.txt --\na\n")
	repo.Commit("Start")
	repo.Git("branch", WorkingTree+"-fix")
	base, head, err := commitsOf(t.Context(), repo.Repo, "HEAD.."+WorkingTree+"-fix")
	if err != nil || head != base {
		t.Errorf("its ends are %q and %q, with the error %v", base, head, err)
	}
}
