package rank

import (
	"maps"
	"slices"
	"testing"
)

func TestFramesNameTheirFunction(t *testing.T) {
	for trace, want := range map[string]string{
		"example.com/shop/api.(*Hub).Notify(0xc0, {0x1, 0x2})\r\n\t/src/api/hub.go:72 +0x9c": "Notify",
		"main.serve.func1.2()\n\t/src/main.go:9":                                             "serve",
		"shop/list.Map[...](...)\n\t/src/list/map.go:9":                                      "Map",
		"   3: shop::cart::total::{{closure}}\n      at ./src/cart.rs:4:5":                   "total",
		"\tat app//com.shop.Store.save(Store.java:2)":                                        "save",
		"\tat com.shop.Store.lambda$save$0(Store.java:2)":                                    "",
		"    at async Cart.add [as put] (/srv/cart.js:2:15)":                                 "add",
		"    at /srv/cart.js:2:15":                                                           "",
		"   at Shop.Cart.Add(Int32 n) in /srv/Cart.cs:line 12":                               "Add",
		"    #1 0x4f5e in cart_add /src/cart.c:12:3":                                         "cart_add",
		"app/cart.rb:3:in 'block (2 levels) in Cart#empty?'":                                 "empty?",
		"#0 /srv/Cart.php(12): Tax->rate()":                                                  "",
		"it fails at cart.go:3":                                                              "",
	} {
		if got := slices.Collect(maps.Values(framesOf(trace))); !slices.Equal(got, []frame{{function: want}}) {
			t.Errorf("%q: got %q, want %q", trace, got, want)
		}
	}
}
