package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"corbel/engine/approval"
	"corbel/engine/launch"
)

var serviceTool = Tool{
	Name:    "service",
	Summary: "List, start, stop and tail the project's servers",
	Description: "Run a server or another run target in the background, once a person grants it. start waits until it is ready and gives its URL. " +
		"A failure opens a bug; run start with the task \"bugs\" repairs those.",
	Example: `{"action": "list"}`,
	Actions: []Action{
		{"list", "List the run targets, and how each stands", "name", nil},
		{"start", "Start a service, and wait until it is ready", "name", nil},
		{"stop", "End a service and all its processes", "name", nil},
		{"restart", "Stop a service, and start it again", "name", nil},
		{"tail", "Show the end of a service's log", "name", []string{"lines"}},
	},
	handler: handle(keepServices),
}

type serviceInput struct {
	Action string `json:"action" jsonschema_description:"A step."`
	Name   string `json:"name,omitempty" jsonschema_description:"Default: the only one."`
	Lines  int    `json:"lines,omitempty" jsonschema_description:"With tail. Default 50."`
	Where
}

// failureLines is how much of its log comes with a service that has not got ready.
const failureLines = 30

func keepServices(ctx context.Context, c *call, in serviceInput) (answer, error) {
	if in.Action == "list" && in.Name == "" {
		return &serviceList{Services: c.describeServices(ctx, launch.All(c.Snapshot))}, nil
	}
	lines, err := bounded("lines", in.Lines, 50, 1, launch.MaxTail)
	if err != nil {
		return nil, err
	}
	status, err := launch.Get(c.Snapshot, in.Name)
	switch {
	case err != nil:
		return nil, err
	case in.Action == "list":
		return &serviceList{Services: c.describeServices(ctx, []launch.Status{status}), named: true}, nil
	case in.Action == "tail":
		return c.showService(ctx, status, lines, nil)
	case c.request.Host.DaemonPID == 0 && (in.Action != "stop" || status.State.Up()):
		return nil, fmt.Errorf("%w: a service lives in the daemon, and this call has none; run `corbel daemon start` outside any sandbox, or call the MCP tool service", ErrRefused)
	}
	l := launch.Launcher{Desk: c.desk(), Errands: c.request.Host.Errands}
	until := c.deadline(callTime)
	step := map[string]func(context.Context, launch.Caller, string) (*approval.Request, error){"start": l.Start, "stop": l.Stop, "restart": l.Restart}[in.Action]
	asked, err := step(ctx, launch.Caller{Key: c.newID(), Env: c.request.Env}, status.Name)
	if err != nil {
		return nil, outOfReach(refusedFor(err, launch.ErrRefused), "service")
	}
	if asked != nil {
		until = time.Time{}
	}
	now, err := l.Await(ctx, status.Name, until)
	if err != nil && in.Action == "stop" && ctx.Err() == nil { // its target had gone
		now = launch.Status{Target: status.Target, State: launch.Stopped}
	} else if err != nil {
		return nil, err
	}
	if lines = 0; asked == nil && in.Action != "stop" && now.State != launch.Running {
		lines = failureLines
	}
	return c.showService(ctx, now, lines, asked)
}

// describeServices drops the ids of the bugs that an agent cannot see.
func (c *call) describeServices(ctx context.Context, all []launch.Status) []launch.Status {
	for i, status := range all {
		if status.Bug == "" {
			continue
		}
		if board, err := c.todos(ctx); err != nil || board.Get(status.Bug) == nil {
			all[i].Bug = ""
		}
	}
	return nonNil(all)
}

type serviceAnswer struct {
	launch.Status
	Log     []string       `json:"log,omitempty"`
	Request *requestAnswer `json:"request,omitempty"`

	tailed bool
}

func (c *call) showService(ctx context.Context, status launch.Status, lines int, asked *approval.Request) (a *serviceAnswer, err error) {
	a = &serviceAnswer{Status: c.describeServices(ctx, []launch.Status{status})[0], tailed: lines > 0}
	if asked != nil {
		a.Request, err = c.describeRequest(ctx, asked, false)
	} else if a.tailed {
		a.Log, err = launch.Tail(c.Snapshot, status.Name, lines)
	}
	return a, err
}

// serviceState says how a service stands.
func serviceState(s launch.Status) string {
	line := string(s.State)
	if s.URL != "" {
		line += " at " + s.URL
	}
	if s.PID != 0 {
		line += fmt.Sprintf(", process %d", s.PID)
	}
	if s.Why != "" {
		line += ": " + s.Why
	}
	if s.Outdated != "" {
		line += "; " + s.Outdated + " has changed since it started"
	}
	if s.Bug != "" && s.State == launch.Failed {
		line += "; its bug is todo:" + s.Bug
	}
	return line + "."
}

func (a *serviceAnswer) write(p *page) {
	p.line("Service %s: %s", a.Name, serviceState(a.Status))
	switch {
	case a.Request != nil:
		p.line("A command lacks its grant. Have a person decide the request, then ask again.\n")
		a.Request.write(p)
	case a.State == launch.Starting:
		p.line("Next: start waits again.")
	case a.State == launch.Stale:
		p.line("Next: stop ends what is left of it, and so does start.")
	case a.State == launch.Failed && a.Bug != "":
		p.line("Next: to repair it, call run start with the task bugs:%s.", a.Bug)
	}
	if !a.tailed {
		return
	} else if len(a.Log) == 0 {
		p.line("Its log is empty.")
		return
	}
	shown, size := len(a.Log), 0 // an answer is cut at its end, which in a log matters most
	for shown > 0 && size+len(a.Log[shown-1]) < maxAnswer-4000 {
		shown, size = shown-1, size+len(a.Log[shown-1])+3
	}
	p.quote(strings.Join(a.Log[shown:], "\n"))
	p.cut(len(a.Log)-shown, len(a.Log), "`corbel service tail --json` has all")
}

type serviceList struct {
	Services []launch.Status `json:"services"`

	named bool
}

func (a *serviceList) write(p *page) {
	if len(a.Services) == 0 {
		p.line("No run target is in the settings, and none could be inferred; %s.", launch.HowToAdd)
		return
	}
	for _, s := range a.Services {
		p.line("%s: %s", s.Name, serviceState(s))
		var terms []string
		for _, term := range [][2]string{
			{"dir", strings.TrimSuffix(s.Dir, ".")}, {"setup", s.Setup}, {"start", s.Start}, {"stop", s.Stop}, {"health", s.Health}, {"ready", s.Ready},
			{"ports", strings.Trim(fmt.Sprint(s.Ports), "[]")}, {"inferred from", s.Inferred},
		} {
			if term[1] != "" {
				terms = append(terms, term[0]+": "+oneLine(term[1]))
			}
		}
		p.quote(strings.Join(terms, "; "))
	}
	if !a.named && !slices.ContainsFunc(a.Services, func(s launch.Status) bool { return s.Inferred == "" }) {
		p.line("For another target, %s.", launch.HowToAdd)
	}
}

// activeServices is what status shows: those that are not stopped.
func (c *call) activeServices(ctx context.Context) []launch.Status {
	started := launch.Started(c.Snapshot)
	if slices.ContainsFunc(started, func(s launch.Status) bool { return s.State == launch.Failed }) {
		started = launch.All(c.Snapshot) // it leaves out one whose target has gone
	}
	return c.describeServices(ctx, slices.DeleteFunc(started, func(s launch.Status) bool { return s.State == launch.Stopped }))
}

func writeServices(p *page, all []launch.Status) {
	writeSection(p, "Services:", all, func(p *page, s launch.Status) { p.line("  %s: %s", s.Name, serviceState(s)) })
}
