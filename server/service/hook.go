package service

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"runtime/debug"

	"corbel/engine/hook"
	"corbel/engine/workspace"
	"corbel/tools"
)

// hook answers an event. A daemon records it afterwards, so that the agent does not wait for that.
func (s *Service) hook(ctx context.Context, w *workspace.Workspace, e hook.Event, out io.Writer) error {
	record, err := tools.Hook(ctx, w, &s.underWay, e, func(a hook.Answer) error { return json.NewEncoder(out).Encode(a) })
	if !s.inDaemon() {
		if record != nil {
			err = errors.Join(err, record(ctx))
		}
		return err
	}
	if err != nil && ctx.Err() == nil { // the hook shows it to nobody
		log.Printf("answer %s: %v", e.Name, err)
	}
	if record != nil {
		s.recording.RLock()
		go func() {
			defer s.recording.RUnlock()
			defer func() {
				if cause := recover(); cause != nil {
					log.Printf("panic in recording %s: %v\n%s", e.Name, cause, debug.Stack())
				}
			}()
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), hook.MaxWork)
			defer cancel()
			if err := record(ctx); err != nil {
				log.Printf("record %s: %v", e.Name, err)
			}
		}()
	}
	return err
}

// awaitRecordings returns once the events that have been answered are stored.
func (s *Service) awaitRecordings() {
	s.recording.Lock()
	defer s.recording.Unlock()
}
