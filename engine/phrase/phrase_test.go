package phrase

import "testing"

func TestPhrases(t *testing.T) {
	five := []string{"a", "b", "c", "d", "e"}
	for _, c := range [][2]string{
		{Cut("ééééé", 8), "éé…"},
		{Cut("short", 8), "short"},
		{Flat(" one\r\n\ttwo "), "one two"},
		{Line("one\n\n\n\ntwo", 7), "one two"},
		{Line("one\ntwo three", 8), "one t…"},
		{Count(0, "file"), "0 files"},
		{Count(1, "dependency"), "1 dependency"},
		{Count(2, "dependency"), "2 dependencies"},
		{Count(2, "day"), "2 days"},
		{Some(five, 5), "a, b, c, d, e"},
		{Some(five, 2), "a, b and 3 more"},
		{Few(five[:4]), "a, b, c, d"},
		{Few(five), "a, b, c and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
