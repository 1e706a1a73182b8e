package service

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"corbel/engine/index"
	"corbel/engine/pack"
	"corbel/engine/workspace"
	"corbel/integrations"
	"corbel/resources"
	"corbel/tools"
)

// perform carries out a request in its checkout.
func (s *Service) perform(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer) error {
	s.awaitRecordings()
	switch request.Op {
	case Call:
		return s.call(ctx, w, request, out)
	case Hook:
		return s.hook(ctx, w, request.Event, out)
	case Drive:
		return s.drive(ctx, w, request, out)
	case Export:
		return request.Exporting.Do(ctx, w, s.toolRequest(request), out)
	}
	value, err := s.valueOf(ctx, w, request)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(value)
}

// valueOf carries out a request whose result is JSON.
func (s *Service) valueOf(ctx context.Context, w *workspace.Workspace, request Request) (any, error) {
	if request.Op == Keep { // not every chore needs the index
		if err := refuseAgent(request); err != nil {
			return nil, err
		}
		return request.Keeping.Do(ctx, w, s.toolRequest(request))
	}
	var reading sync.WaitGroup
	if request.Op == Index { // git reads the commits while the files are parsed
		reading.Go(func() { _, _ = w.History.Current(ctx) }) // it fails only when ctx ends
	}
	snapshot, err := w.Index.Snapshot(ctx)
	reading.Wait()
	if err != nil {
		return nil, err
	}
	switch request.Op {
	case Index:
		if s.inDaemon() { // this is not cached, so only a daemon gains by having it ready
			pack.Prepare(snapshot)
		}
		if request.Embed {
			if err := w.Semantic.Build(ctx); err != nil {
				return nil, fmt.Errorf("semantic search: %w", err)
			}
		}
		return Indexed{w.Repo.Root, len(snapshot.Files)}, nil
	case TopNodes:
		return resources.TopNodes(snapshot), nil
	case Decide:
		if err := refuseAgent(request); err != nil && !request.Deciding.ByForm() {
			return nil, err
		}
		return request.Deciding.Do(ctx, w, s.toolRequest(request))
	case Prove:
		return request.Proving.Do(ctx, w, s.toolRequest(request))
	case IDs:
		return resources.Completing(s.ids(ctx, w, snapshot, request), request.Typed), nil
	}
	return nil, fmt.Errorf("corbel %s cannot do %q; restart this session", s.host.Version, request.Op)
}

// refuseAgent fails if the caller's environment is that of an agent.
func refuseAgent(request Request) error {
	if marker := integrations.AgentMarker(request.Env); marker != "" {
		return fmt.Errorf("%w: this is for a person, and %s shows that an agent asks", tools.ErrRefused, marker)
	}
	return nil
}

// ids lists those of a kind of resource. Records that are out of reach have none.
func (s *Service) ids(ctx context.Context, w *workspace.Workspace, snapshot *index.Snapshot, request Request) []string {
	ids := resources.IDs(snapshot, request.Kind)
	switch request.Kind {
	case resources.MemoryKind:
		return tools.MemoryIDs(ctx, w, snapshot)
	case resources.TodoKind:
		return tools.TodoIDs(ctx, w, snapshot)
	case resources.RequestKind:
		docket, _ := tools.Deciding{}.Do(ctx, w, s.toolRequest(request))
		for _, waiting := range docket.Requests {
			ids = append(ids, waiting.ID)
		}
	case resources.RunKind:
		runs, _ := tools.Runs(w).All(ctx, 100)
		for _, r := range runs {
			ids = append(ids, r.ID)
		}
	}
	return ids
}

func (s *Service) call(ctx context.Context, w *workspace.Workspace, request Request, out io.Writer) error {
	tool, err := tools.Find(request.Tool)
	if err != nil {
		return err
	}
	text, err := tool.Call(ctx, w, s.toolRequest(request))
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, text)
	return err
}

func (s *Service) toolRequest(request Request) tools.Request {
	r := tools.Request{Arguments: json.RawMessage(request.Arguments), JSON: request.JSON, Dir: request.Dir, Env: request.Env, Key: request.Key, Session: request.Session, Process: request.Process, Host: s.host}
	if r.Linked = request.Linked; request.Foreign {
		r.Host.Viewer = nil // its link would open more than what crosses
	}
	if request.Patience > 0 {
		r.Until = time.Now().Add(request.Patience)
	}
	return r
}
