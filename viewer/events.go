package viewer

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/workspace"
)

const (
	// progressEvery is how often a page hears of a first index.
	progressEvery = 200 * time.Millisecond
	// pollEvery is how often an open page's checkout is looked at, for what no watcher reports, such as a commit.
	pollEvery = 2 * time.Second
)

// events streams "changed" at the start and whenever an answer may have changed, and "progress" while that waits for the index.
func (v *Viewer) events(w http.ResponseWriter, r *http.Request, checkout git.Repo) {
	w.Header().Set("Content-Type", "text/event-stream")
	emit := func(format string, args ...any) {
		_, _ = fmt.Fprintf(w, "retry: 1000\ndata: "+format+"\n\n", args...) // a page that has gone ends the context
		_ = http.NewResponseController(w).Flush()
	}
	_ = v.host.With(checkout, func(ws *workspace.Workspace) error { // the page connects again, and its other calls say why
		var seen *index.Snapshot
		for recorded, last := true, ""; ; {
			indexed, records := ws.Index.Changed(), ws.Records.Changed()
			now, err := snapshotReporting(r.Context(), ws.Index, func(done, total int) { emit("progress %d %d", done, total) })
			if r.Context().Err() != nil {
				return err
			}
			state := fmt.Sprint(err, headStamp(checkout))
			if recorded || now != seen || state != last {
				emit("changed")
			}
			seen, recorded, last = now, false, state
			select {
			case <-indexed:
			case <-time.After(pollEvery):
			case <-records:
				recorded = true
			case <-r.Context().Done():
				return nil
			}
		}
	})
}

func snapshotReporting(ctx context.Context, x *index.Index, report func(done, total int)) (*index.Snapshot, error) {
	ready := make(chan struct{})
	var s *index.Snapshot
	var err error
	go func() {
		defer close(ready)
		s, err = x.Snapshot(ctx)
	}()
	for {
		select {
		case <-ready:
			return s, err
		case <-time.After(progressEvery):
			report(x.Progress())
		}
	}
}
