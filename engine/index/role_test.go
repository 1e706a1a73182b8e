package index

import (
	"testing"

	"corbel/engine/linguist"
)

func TestRoles(t *testing.T) {
	for name, want := range map[string]Role{
		"src/cart.ts":                       Source,
		"src/cart.spec.ts":                  Test,
		"api.test.Dockerfile":               Source,
		"cmd/test/main.go":                  Source,
		"src/main/java/shop/test/Kit.java":  Source,
		"tests/helpers.py":                  Test,
		"tests/cart.json":                   Fixture,
		"vendor/example.com/money/money.go": Vendored,
	} {
		if got := roleOf(name, linguist.Language(name, nil), false); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
