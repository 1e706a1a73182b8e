package markdown_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"corbel/engine/lang/langtest"
	"corbel/engine/lang/markdown"
)

func TestArchives(t *testing.T) { langtest.Run(t, markdown.Language{}) }

func FuzzArchives(f *testing.F) { langtest.Fuzz(f, markdown.Language{}) }

const guide = "---\nlayout: `front`\n---\n" +
	"# The `Cart`\n" +
	"See [the store](../store/cart%20v2.go#L3), [`Total`][total] and\n" +
	"``a ` b``. ![`logo`](logo.png) [here](#top) [`Promise`](https://example.com/promise)\n" +
	"[`tax.go`](https://example.com/shop/blob/main/tax.go) [](empty.go)\n" +
	"\n" +
	"| Name | Use |\n" +
	"| --- | --- |\n" +
	"| `Add()` | [mail](mailto:a@example.com) |\n" +
	"\n" +
	"```\n`fenced` [x](fenced.go)\n```\n" +
	"<!-- `hidden` -->\n\n" +
	"[total]: /store/total.go\n"

func TestMentions(t *testing.T) {
	want := []markdown.Mention{
		{"Cart", 4, false},
		{"../store/cart v2.go", 5, true},
		{"/store/total.go", 5, true},
		{"Total", 5, false},
		{"a ` b", 6, false},
		{"tax.go", 7, false},
		{"empty.go", 5, true}, // with no label, it has the line of its paragraph
		{"Add()", 11, false},
	}
	if diff := cmp.Diff(want, markdown.Mentions(guide)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func FuzzMentions(f *testing.F) {
	f.Add(guide)
	f.Fuzz(func(t *testing.T, src string) {
		if !utf8.ValidString(src) {
			return
		}
		for _, m := range markdown.Mentions(src) {
			if m.Line < 1 || int(m.Line) > strings.Count(src, "\n")+1 {
				t.Fatalf("%+v is outside the document", m)
			}
		}
	})
}

func TestLimits(t *testing.T) {
	for _, marker := range []string{">", "- ", "1. ", "> *\t"} {
		_, err := markdown.Language{}.Extract(".md", "# Title\n"+strings.Repeat(marker, 300)+"deep\n")
		if err == nil || !strings.Contains(err.Error(), "nested too deeply at line 2") {
			t.Errorf("%q 300 times: %v", marker, err)
		}
	}
	src := "`first`\n" + strings.Repeat("words\n", 6000) + "`late`\n\n`long`" + strings.Repeat("[", 40_000) + "\n" + strings.Repeat("-", 300) + "\n# `last`\n"
	want := []markdown.Mention{{"first", 1, false}, {"last", 6006, false}}
	if diff := cmp.Diff(want, markdown.Mentions(src)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func BenchmarkExtract(b *testing.B) {
	paragraph := strings.Repeat("A cart holds the `Item` values of *one* buyer until [checkout](checkout.md) turns them into an order.\n", 4)
	src := strings.Repeat("## Carts\n\n"+paragraph+"\n- one\n- two\n\n```go\ncart.Add(item)\n```\n\n### The `Add` method\n\n"+paragraph+"\n", 20)
	b.SetBytes(int64(len(src)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := (markdown.Language{}).Extract(".md", src); err != nil {
			b.Fatal(err)
		}
	}
}
