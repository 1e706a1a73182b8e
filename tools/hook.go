package tools

import (
	"context"
	"strings"

	"corbel/engine/hook"
	"corbel/engine/index"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/workspace"
)

// maxHookText is the most bytes that a hook says. Claude Code puts a long text in a file.
const maxHookText = 8000

// Hook handles a client's event. What it gives to say has passed the privacy gate.
func Hook(ctx context.Context, w *workspace.Workspace, underWay *hook.UnderWay, e hook.Event, say func(hook.Answer) error) (hook.Recording, error) {
	describe := func(s *index.Snapshot, r *plan.Rule) string {
		var p page
		writeRuleBriefs(&p, (&call{Snapshot: s, workspace: w}).ruleBriefs([]*plan.Rule{r}, 1))
		_, text, _ := strings.Cut(p.String(), "\n") // after the heading
		return strings.TrimSpace(text)
	}
	h := hook.Handler{Desk: Desk(w), Keeper: Runs(w), Shelf: w.Shelf, UnderWay: underWay, Describe: describe}
	return h.Handle(ctx, e, func(s *index.Snapshot, a hook.Answer) error {
		gated := func(text string) string { return phrase.Cut(withoutControls(s.Gate.Redact(text)), maxHookText) }
		return say(hook.Answer{Refusal: gated(a.Refusal), Context: gated(a.Context)})
	})
}
