package viewer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"corbel/engine/audit"
)

// preview says what a pack would send. It has passed the gate already.
func (c *call) preview() (any, error) {
	ask := audit.Ask{Task: strings.TrimSpace(c.arg("task")), Reader: c.reader()}
	for name := range strings.SplitSeq(c.arg("targets"), ",") {
		if name = strings.TrimSpace(name); name != "" {
			ask.Targets = append(ask.Targets, name)
		}
	}
	for name, number := range map[string]*int{"limit": &ask.Limit, "budget": &ask.Budget} {
		var err error
		if *number, err = strconv.Atoi(cmp.Or(c.arg(name), "0")); err != nil || *number < 0 {
			return nil, fmt.Errorf("%s takes a whole number, not %q", name, c.arg(name))
		}
	}
	preview, err := c.viewer.host.Preview(c.ctx, c.w, ask)
	return verbatim{preview}, err
}
