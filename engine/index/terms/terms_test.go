package terms

import (
	"fmt"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	for text, want := range map[string]string{
		"parseHTTPHeader(x)": "parse HTTP Header. x.",
		"__MAX_size2, URLs":  "MAX size 2. URLs.",
		"Größe.ändern 注文":    "Größe. ändern. 注 文.",
		"a-b UseTLSServer":   "a. b. Use TLS Server.",
	} {
		var parts []string
		for token := range Tokens(text) {
			part := text[token.Start:token.End]
			if token.Part != Of(part) {
				t.Errorf("%q: the term of %q differs from Of", text, part)
			}
			if token.Last {
				part += "."
			}
			parts = append(parts, part)
		}
		if got := strings.Join(parts, " "); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestBag(t *testing.T) {
	bag := NewBag("parseHTTPHeader parse_http", strings.Repeat("x ", 300))
	for word, want := range map[string]int{"parse": 2, "ParseHttp": 2, "http_header": 1, "parsehttpheader": 1, "parseheader": 0, "x": 255} {
		if got := bag.Count(Of(word)); got != want {
			t.Errorf("%s: got %d, want %d", word, got, want)
		}
	}
	if bag.Len() != 305 || NewBag("").Count(Of("x")) != 0 {
		t.Errorf("length %d, want 305", bag.Len())
	}
}

func TestLargeBag(t *testing.T) {
	var text strings.Builder
	for i := range 20000 {
		fmt.Fprintln(&text, 2*i)
	}
	bag := NewBag(text.String())
	for i := range 40000 {
		if got := bag.Count(Of(fmt.Sprint(i))); got != 1-i%2 {
			t.Fatalf("%d occurs %d times", i, got)
		}
	}
}
