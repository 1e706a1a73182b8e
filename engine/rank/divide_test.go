package rank

import (
	"slices"
	"strings"
	"testing"

	"corbel/engine/lang"
)

func TestNarrowKeepsTheNameUnderDecorators(t *testing.T) {
	lines := strings.Split("@route(\n  'ping',\n)\n@limit(ping=1)\ndef ping(request):\n"+strings.Repeat("  work()\n", 60), "\n")
	p := divide(&lang.Facts{Symbols: []lang.Symbol{{Name: "ping", Line: 1, EndLine: 65}}}, lines)[0]
	p.heat = make([]float64, p.Len())
	p.heat[39] = 1
	if got, want := p.Narrow(7), []Lines{{1, 1}, {5, 5}, {38, 42}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAFrameFromAnotherVersionFindsItsLine(t *testing.T) {
	const source = "def other():\n  send()\ndef connect():\n  dial()\n  send()\n  wait()\n  wait()\n  send()\n"
	facts := &lang.Facts{Symbols: []lang.Symbol{{Name: "other", Line: 1, EndLine: 2}, {Name: "connect", Line: 3, EndLine: 8}}}
	for _, c := range []struct {
		line int
		code string
		want int
	}{{2, "send()", 5}, {7, "send()", 8}, {4, "gone()", 4}, {90, "gone()", 3}, {90, "", 3}} {
		code := framesOf("  File \"/srv/db.py\", line 1, in connect\r\n    " + c.code + "\r\n")[`/srv/db.py", line 1, in connect`].code
		if got := (mention{line: c.line, symbol: "connect", code: code}).lineIn(facts, source); got != c.want {
			t.Errorf("line %d with %q: got %d, want %d", c.line, c.code, got, c.want)
		}
	}
}
