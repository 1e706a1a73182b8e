package tools

import (
	"strings"
	"testing"
)

func TestPortionsAddUpToTheText(t *testing.T) {
	text := strings.Repeat("a line of a long log\n\n", 2000) + "the end"
	var read strings.Builder
	for target := "artifact:a:1"; target != ""; {
		shown, rest, err := portion(text, "artifact:a", strings.TrimPrefix(target, "artifact:a:"))
		if err != nil || shown == "" || len(shown) > portionSize {
			t.Fatalf("%s has %d bytes: %v", target, len(shown), err)
		}
		read.WriteString(shown)
		target = rest
	}
	if read.String() != text {
		t.Errorf("%d of %d bytes were read", read.Len(), len(text))
	}
	for _, from := range []string{"0", "4002", "x"} {
		if _, _, err := portion(text, "artifact:a", from); err == nil {
			t.Errorf("the line %s was taken", from)
		}
	}
}
