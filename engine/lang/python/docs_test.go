package python

import "testing"

func TestAModulesNameIsNotItsDoc(t *testing.T) {
	for doc, want := range map[string]string{
		"shop.cart\n\nKeeps what is bought.": "Keeps what is bought.",
		"cart\nKeeps what is bought.":        "Keeps what is bought.",
		"shop.cart\n\n:copyright: 2020":      "",
		"cart.py":                            "",
		"Utilities":                          "Utilities",
		"helpers.":                           "helpers.",
		"shop.cart keeps what\nis bought.":   "shop.cart keeps what\nis bought.",
	} {
		if got := untitled(doc); got != want {
			t.Errorf("%q gives %q, want %q", doc, got, want)
		}
	}
}
