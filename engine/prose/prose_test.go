package prose_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/git/gittest"
	"corbel/engine/index"
	"corbel/engine/index/indextest"
	"corbel/engine/lang"
	"corbel/engine/prose"
)

const shop = `
-- go.mod --
module example.com/shop
-- store/cart.go --
package store

type Cart struct{ Total, lineItems int }

func (c *Cart) Add()   {}
func (c *Cart) Close() {}
func NewCart() *Cart   { return nil }
func save()            {}

const GET = 1
-- store/cart_test.go --
package store

func NewCart()    {}
func helperOnly() {}
-- store/util.go --
package store
-- store/testdata/cart.go --
-- web/util.go --
package web

type Session struct{}

func (s Session) Close() {}
-- billing/tax.py --
def rate_for(country): ...
-- docs/setup v2.md --
-- docs/build --
-- Makefile --
`

func describe(s *index.Snapshot, p prose.Place) string {
	if file := s.Files[p.File]; p.Symbol != 0 {
		return file.Path + " " + file.Facts.QualifiedName(p.Symbol)
	}
	return s.Files[p.File].Path
}

// place is the inverse of describe.
func place(t *testing.T, s *index.Snapshot, name string) prose.Place {
	t.Helper()
	for id, file := range s.Files {
		for symbol := range len(file.Facts.Symbols) + 1 {
			if p := (prose.Place{File: index.ID(id), Symbol: lang.SymbolID(symbol)}); describe(s, p) == name {
				return p
			}
		}
	}
	t.Fatalf("no %q", name)
	return prose.Place{}
}

func TestWhatAMentionNames(t *testing.T) {
	cases := [][2]string{
		{"[a](../store/cart.go#L3)", "store/cart.go"},
		{"[a](/web/util.go?plain=1)", "web/util.go"},
		{"[a](setup%20v2.md)", "docs/setup v2.md"},
		{"[a](store/cart.go)", ""}, // a broken link stays broken
		{"[a](../../store/cart.go)", ""},
		{"[a](../store)", ""},
		{"[a](guide.md)", ""},
		{"`store/util.go:12`", "store/util.go"},
		{"`./web/util.go`", "web/util.go"},
		{"`cart.go`", "store/cart.go"},
		{"`util.go`", ""},
		{"`art.go`", ""},
		{"`Makefile`", "Makefile"},
		{"`build`", ""},
		{"`Cart`", "store/cart.go Cart"},
		{"`*store.Cart`", "store/cart.go Cart"},
		{"`bytes.Cart`", ""},
		{"`NewCart`", "store/cart.go NewCart"},
		{"`cart.Add(item, 2)`", "store/cart.go Cart.Add"},
		{"`Close()`", ""},
		{"`Session#Close`", "web/util.go Session.Close"},
		{"`store::Cart::Close`", "store/cart.go Cart.Close"},
		{"`billing.tax.rate_for`", "billing/tax.py rate_for"},
		{"`tax.billing.rate_for`", ""},
		{"`lineItems`", "store/cart.go Cart.lineItems"},
		{"`save()`", "store/cart.go save"},
		{"`save`", ""},
		{"`Total`", ""},
		{"`GET`", ""},
		{"`helperOnly`", ""},
		{"`use NewCart here`", ""},
		{"NewCart", ""},
	}
	var guide strings.Builder
	for i, c := range cases {
		fmt.Fprintf(&guide, "# %d\n%s\n", i, c[0])
	}
	s := indextest.Snapshot(t, gittest.New(t, shop+"-- docs/guide.md --\n"+guide.String()).Repo)
	for i, c := range cases {
		section := place(t, s, fmt.Sprint("docs/guide.md ", i))
		var got []string
		for _, link := range prose.Names(s, section) {
			if got = append(got, describe(s, link.To)); !slices.Contains(prose.Naming(s, link.To), link) {
				t.Errorf("%s: the link is not found from its other end", c[0])
			}
		}
		if strings.Join(got, ", ") != c[1] {
			t.Errorf("%s names %q, want %q", c[0], got, c[1])
		}
	}
}

func TestLinksFollowEdits(t *testing.T) {
	repo := gittest.New(t, shop+"-- CHANGELOG.md --\n# 1.0\n`NewCart`\n-- store/testdata/x.md --\n`NewCart`\n")
	repo.Write("README.md", "`NewCart`\n# Shop\n## Carts\n`NewCart` and\n`NewCart`\n### Items\n`Cart`\n")
	x, err := index.Open(repo.Repo, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	defer x.Close()
	expect := func(want ...string) *index.Snapshot {
		t.Helper()
		s, err := x.Snapshot(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, link := range prose.Naming(s, place(t, s, "store/cart.go NewCart")) {
			got = append(got, fmt.Sprint(describe(s, link.From), ":", link.Line))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		return s
	}
	s := expect("README.md:1", "README.md Shop.Carts:4", "CHANGELOG.md 1.0:2")
	if links := prose.Names(s, place(t, s, "README.md Shop.Carts")); len(links) != 2 {
		t.Errorf("a section and the one under it name %v, want two things", links)
	}
	repo.Write("README.md", "\ufeff# Shop\r\n\r\n`NewCart`\r\n")
	expect("README.md Shop:3", "CHANGELOG.md 1.0:2")
	repo.Write("web/util.go", "package web\n\nfunc NewCart() {}\n")
	expect()
}

func TestDocumentsAreNotCode(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, shop+"-- guide.md --\n[a](store/cart.go) [b](gone.go)\n-- site/page.mdx --\nimport A from './gone'\n").Repo)
	for _, name := range []string{"guide.md", "site/page.mdx"} {
		if id, _ := s.ID(name); s.Files[id].Role != index.Doc || !prose.IsDocument(s.Files[id]) || len(s.Edges(id)) > 0 {
			t.Errorf("%s has the role %s and the edges %v", name, s.Files[id].Role, s.Edges(id))
		}
	}
	if gaps := s.Gaps(); gaps.Imports > 0 {
		t.Errorf("the docs count as imports: %+v", gaps)
	}
}
