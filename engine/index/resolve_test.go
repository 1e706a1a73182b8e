package index

import (
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/lang"
	"corbel/engine/lang/golang"
)

// faulty is Go with a resolver that fails while there is a file called fault.
type faulty struct{ golang.Language }

func (f faulty) NewResolver(tree lang.Tree) lang.Resolver {
	if tree.IsFile("fault") {
		panic("a bug")
	}
	return f.Language.NewResolver(tree)
}

func TestFaultInAResolverCostsOneLanguage(t *testing.T) {
	repo := gittest.New(t, "-- fault --\n-- a.go --\npackage a\nimport \"fmt\"\n-- a.py --\nimport os\n")
	x, err := Open(repo.Repo, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	for _, l := range x.trackers {
		if l.language.Name() == (faulty{}).Name() {
			l.language = faulty{}
		}
	}
	gaps := func() *Gaps {
		s, err := x.Snapshot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return s.Gaps()
	}
	if got := gaps(); got.Imports != 2 || len(got.Unresolved) != 1 || !strings.HasSuffix(got.Unresolved[0].Reason, "imports: a bug") {
		t.Errorf("got %+v, want the Go import alone unresolved", got)
	}
	repo.Remove("fault")
	if got := gaps(); len(got.Unresolved) != 0 {
		t.Errorf("the fault outlives its cause: %+v", got)
	}
}
