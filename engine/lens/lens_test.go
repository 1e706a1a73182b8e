package lens

import (
	"fmt"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/index/indextest"
)

const twoPrograms = `
-- go.mod --
module example.com/shop
-- cmd/front/main.go --
package main

import "os"

func main() { println(os.Getenv("CART_ADDR"), os.Getenv("CART_HOST")) }
-- cmd/cart/main.go --
package main

import "os"

func main() { println(os.Getenv("LISTEN")) }
`

func TestAddresses(t *testing.T) {
	const call = "runtime--front runtime--cart inferred [cmd/front/main.go:5 reads %s deploy.yaml:1 sets %[1]s to cart]"
	for settings, variable := range map[string]string{
		`CART_ADDR: "cart:8080"`:                      "CART_ADDR",
		"CART_ADDR: cart.shop.svc:80\r\n":             "CART_ADDR",
		"- CART_ADDR=https://cart/v1?key=hidden":      "CART_ADDR",
		"- name: CART_ADDR\n  value: \"cart:7070\"\n": "CART_ADDR",
		"CART_HOST: cart":                             "CART_HOST",
		"CART_ADDR: cart":                             "",
		"CART_ADDR: carts:8080":                       "",
		"CART_IMAGE: cart:1":                          "",
		"LISTEN: cart:8080":                           "",
	} {
		var got []string
		for _, e := range Get(indextest.Snapshot(t, gittest.New(t, twoPrograms+"-- deploy.yaml --\n"+settings+"\n").Repo), "runtime").Edges() {
			got = append(got, fmt.Sprint(e.From, " ", e.To, " ", e.State, " ", e.Evidence))
		}
		want := ""
		if variable != "" {
			want = fmt.Sprintf(call, variable)
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%q gives %q, want %q", settings, got, want)
		}
	}
}

func TestLoneDockerfileCopiesItsOwnFolder(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, twoPrograms+"-- cmd/cart/Dockerfile --\nFROM golang\nCOPY . .\nCMD [\"/app\"]\n").Repo)
	if edges := Get(s, "infrastructure").Edges(); len(edges) != 1 || edges[0].To != "infrastructure--cart" || edges[0].Label != runs {
		t.Errorf("%d edges: %+v", len(edges), edges)
	}
}

func TestServerThatNoManifestNames(t *testing.T) {
	for file, want := range map[string]bool{"src/main.ts": true, "server.js": true, "src/middleware.ts": false, "test/app.ts": false} {
		s := indextest.Snapshot(t, gittest.New(t, "-- package.json --\n{\"name\": \"api\", \"dependencies\": {\"express\": \"4\"}}\n-- "+file+" --\nimport express from 'express'\n").Repo)
		if got := Find(s, "runtime--api") != nil; got != want {
			t.Errorf("%s is a program: %v", file, got)
		}
	}
}

func TestNoLensWithoutEvidence(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, "-- go.mod --\nmodule example.com/text\n-- text.go --\npackage text\n-- testdata/Dockerfile --\nFROM postgres\n").Repo)
	if ids := IDs(s); ids != nil {
		t.Errorf("a library with no dependencies has the lenses %v", ids)
	}
}

func TestFindingsAreOfOutsidePackagesAndRealRanges(t *testing.T) {
	s := indextest.Snapshot(t, gittest.New(t, `
-- core/pyproject.toml --
[project]
name = "Shop_Core"
-- redis/pyproject.toml --
[project]
name = "redis"
dependencies = ["shop-core", "flask==3.0.0", "click!=8.0.0"]
-- web/package.json --
{"dependencies": {"redis": "^4.0.0", "early": "1.0.0-next.3", "any": "1.x", "between": "1.0.0 - 2.0.0"}}
`).Repo)
	for id, want := range map[string]string{"dependencies--redis.unlocked": "click", "dependencies--web.unlocked": "redis, any, between"} {
		if n := Find(s, id); n == nil || n.About != want {
			t.Errorf("%s is %+v, want it to name %s", id, n, want)
		}
	}
}
