package viewer

import (
	"fmt"
	"slices"
	"strings"
)

// acts has the deciding commands that a page offers, each without its last word, which names what it is about.
var acts = []string{"apply", "discard", "automation pause", "automation resume", "automation remove"}

type actAnswer struct {
	Title string `json:"title"`
	Shown string `json:"shown,omitempty"`
	// Hash carries out exactly what is shown. It is empty if there is nothing to do.
	Hash string `json:"hash,omitempty"`
}

// act shows what a deciding command would do or, given the hash of that, does it. It is verbatim, as a person must see all of what they approve.
func (c *call) act() (any, error) {
	var in struct{ Hash string }
	if err := c.body(&in); err != nil {
		return nil, err
	} else if !slices.Contains(acts, c.arg("command")) || c.arg("id") == "" {
		return nil, fmt.Errorf("the viewer takes an id with one of these commands: %s", strings.Join(acts, ", "))
	}
	words := append(strings.Fields(c.arg("command")), c.arg("id"))
	r, err := c.viewer.host.Act(c.ctx, c.w, words[0], words[1:], in.Hash)
	if err != nil {
		return nil, err
	}
	a := actAnswer{Title: r.Title}
	if in.Hash == "" && len(r.Items) > 0 {
		a.Shown, a.Hash = r.Items[0].Diff, r.Hash()
	}
	return verbatim{a}, nil
}
