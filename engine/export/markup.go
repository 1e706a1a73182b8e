package export

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"
)

// Markup builds XML or HTML.
type Markup struct{ strings.Builder }

// Add is like Printf, but escapes every string and rounds every float, for both of which the verb is %v.
func (m *Markup) Add(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		if x, is := arg.(float64); is {
			safe[i] = number(x)
		} else {
			safe[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	fmt.Fprintf(m, format, safe...)
}

// number rounds to two places. Adding 0 turns -0 into 0.
func number(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100+0, 'f', -1, 64) }
