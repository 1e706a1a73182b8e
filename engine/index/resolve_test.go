package index

import (
	"cmp"
	"fmt"
	"slices"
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

func TestANewMentionKeepsTheResolver(t *testing.T) {
	for name, c := range map[string]struct{ other, otherText, text string }{
		"A.java":     {"B.java", "class B {}", "class A extends Base { void f() { %s } }"},
		"A.kt":       {"B.kt", "class B", "class A : Base() { fun f() { %s } }"},
		"A.cs":       {"B.cs", "class B { public static void run() {} }", "class A : Base { void F() { %s } }"},
		"a.rb":       {"b.rb", "class B; end", "class A < Base\n def f\n %s\n end\nend"},
		"a.php":      {"b.php", "<?php class B {}", "<?php class A extends Base { function f() { %s } }"},
		"src/lib.rs": {"src/b.rs", "pub fn run() {}", "mod b; fn f() { %s }"},
	} {
		t.Run(name, func(t *testing.T) {
			repo := gittest.New(t, "")
			repo.Write(c.other, c.otherText)
			repo.Write(name, fmt.Sprintf(c.text, ""))
			x, err := Open(repo.Repo, nil, false)
			if err != nil {
				t.Fatal(err)
			}
			defer x.Close()
			look := func() (resolver lang.Resolver, mentions int) {
				s, err := x.Snapshot(t.Context())
				if err != nil {
					t.Fatal(err)
				}
				id, _ := s.ID(name)
				for _, to := range s.Resolutions(id) {
					if to.Target == c.other {
						mentions++
					}
				}
				i := slices.IndexFunc(x.trackers, func(l *tracker) bool { return l.language == s.Files[id].Parser() })
				return x.trackers[i].resolver, mentions
			}
			resolver, before := look()
			call := cmp.Or(map[string]string{"a.php": "B::run();", "src/lib.rs": "crate::b::run();"}[name], "B.run();")
			repo.Write(name, fmt.Sprintf(c.text, call))
			if now, after := look(); now != resolver || after <= before {
				t.Errorf("kept the resolver: %t; %d imports led to %s, and now %d do", now == resolver, before, c.other, after)
			}
		})
	}
}
