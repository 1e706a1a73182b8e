package launch

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"corbel/engine/grant"
	"corbel/engine/incident"
	"corbel/engine/process"
	"corbel/engine/store"
)

const (
	usualPulse = 10 * time.Second
	// The time limits of one health check, and of the stop command.
	healthLimit, stopLimit = 10 * time.Second, 15 * time.Second
	// maxMisses is how many looks in a row may find a running service unwell.
	maxMisses    = 3
	maxAddresses = 20
)

// supervisor keeps a service from one start to its end.
type supervisor struct {
	record
	// old is what came of the start before.
	old      record
	launcher Launcher
	root     string
	home     home
	env      []string
	log      *logFile
	// granted has, by command, the id of the grant that it was started under.
	granted map[string]string
	// health is the output of the latest health check that failed.
	health string

	mu      sync.Mutex // guards the rest, which the service's output changes
	matched bool
	printed []address
}

// ending is how a service came to its end. It failed if that was nobody's wish.
type ending struct {
	failed bool
	why    string
}

// keep returns once nothing of the service is left. begun receives as soon as its state is Starting.
func (v *supervisor) keep(ctx context.Context, begun chan<- error) {
	lock := v.home.lock()
	defer lock.Close()
	err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700)
	if err == nil {
		err = lock.Lock() // others hold it only for a look
	}
	if err == nil {
		err = errors.Join(os.WriteFile(v.home.log(), nil, 0o600), v.home.write(v.record))
	}
	if begun <- err; err != nil {
		return
	}
	end, finish := v.setUp(ctx), func() string { return "" }
	if end == nil {
		end, finish = v.serve(ctx)
	}
	v.log.flush()
	output, _ := v.home.tail(MaxTail) // it is taken before the stop adds to it
	trouble := finish()
	process.Sweep(v.Mark)
	if v.down(Stopped, strings.Trim(end.why+"; "+trouble, "; ")); end.failed {
		v.State, v.Bug = Failed, v.report(context.WithoutCancel(ctx), end.why, output)
	}
	v.log.note("%s", strings.TrimSuffix(string(v.State)+": "+v.Why, ": "))
	v.log.flush()
	v.Ended = time.Now().UTC()
	v.save()
}

func (v *supervisor) save() {
	if err := v.home.write(v.record); err != nil {
		log.Printf("note the state of the service %s: %v", v.Name, err)
	}
}

func (v *supervisor) waitFor(why string) {
	if v.Why != why {
		v.Why = why
		v.save()
	}
}

func (v *supervisor) spec(command string, limit time.Duration) process.Spec {
	return process.Spec{Argv: process.Shell(command), Dir: filepath.Join(v.root, v.Dir), Env: v.env, Limit: limit, Keep: func(line string) bool {
		v.log.add(line)
		return false
	}}
}

// troubleOf says how a command did not succeed, or is "".
func troubleOf(result process.Result, err error) string {
	switch {
	case err != nil:
		return "could not be run: " + err.Error()
	case result.TimedOut:
		return "ran out of time"
	case result.Exit == 127:
		return "exited with 127, as a program was not found"
	case result.Exit > 128 && result.Exit < 128+32:
		return fmt.Sprintf("exited with %d (%v)", result.Exit, syscall.Signal(result.Exit-128))
	case result.Exit != 0:
		return fmt.Sprintf("exited with %d", result.Exit)
	}
	return ""
}

// setUp returns nil if the service may start.
func (v *supervisor) setUp(ctx context.Context) *ending {
	if v.Setup == "" {
		return nil
	}
	v.waitFor("its setup is running")
	v.log.note("setup: %s", v.Setup)
	switch trouble := troubleOf(process.Run(ctx, v.spec(v.Setup, v.limit()))); {
	case ctx.Err() != nil:
		return &ending{}
	case trouble != "":
		return &ending{true, "its setup " + trouble}
	case !v.allowed(ctx, v.Start):
		return &ending{why: "what its start command runs changed during its setup; start it again"}
	}
	return nil
}

// allowed reports whether a command still runs what it did when it was granted.
func (v *supervisor) allowed(ctx context.Context, command string) bool {
	s, err := v.launcher.Desk.Index.Snapshot(ctx)
	return err == nil && grant.For(s, v.fromRoot(command)).ID == v.granted[command]
}

// runStop runs the stop command, if there is one, and says what went wrong.
func (v *supervisor) runStop(ctx context.Context) string {
	if v.Stop == "" {
		return ""
	} else if !v.allowed(ctx, v.Stop) {
		return "its stop command was left out, as what that runs has changed since its grant"
	}
	v.log.note("stop: %s", v.Stop)
	if trouble := troubleOf(process.Run(ctx, v.spec(v.Stop, stopLimit))); trouble != "" {
		return "its stop command " + trouble
	}
	return ""
}

// serve starts the service and watches it until it is to end. finish then stops what is left, and says what went wrong.
func (v *supervisor) serve(ctx context.Context) (end *ending, finish func() string) {
	lasting := context.WithoutCancel(ctx) // its stop command comes before any signal
	alive, kill := context.WithCancel(lasting)
	spec, pid, exited, gone := v.spec(v.Start, 0), make(chan int, 1), make(chan *ending, 1), make(chan struct{})
	ready := regexp.MustCompile(v.Ready) // the settings have checked it
	spec.OpenInput, spec.Sweep, spec.Started = true, !v.detaches(), func(started int) { pid <- started }
	spec.Keep = func(line string) bool {
		v.log.add(line)
		v.mu.Lock()
		defer v.mu.Unlock()
		if v.matched = v.matched || ready.MatchString(line); len(v.printed) < maxAddresses {
			v.printed = append(v.printed, addressesIn(line)...)
		}
		return false
	}
	v.log.note("start: %s", v.Start)
	go func() {
		defer close(gone)
		exited <- endingOf(process.Run(alive, spec))
	}()
	select {
	case v.PID = <-pid:
	case <-gone:
	}
	return v.watch(ctx, exited), func() string {
		trouble := v.runStop(lasting)
		kill()
		<-gone
		return trouble
	}
}

// endingOf returns nil for a start command that succeeded.
func endingOf(result process.Result, err error) *ending {
	switch trouble := troubleOf(result, err); {
	case trouble == "":
		return nil
	case slices.Contains([]syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, syscall.Signal(result.Exit-128)):
		return &ending{why: "it was told to end from outside corbel"}
	default:
		return &ending{true, "it " + trouble}
	}
}

// report returns the id of the bug for a failure, or "".
func (v *supervisor) report(ctx context.Context, why, output string) (id string) {
	desk := v.launcher.Desk
	err := desk.Exclusive(ctx, func(tx *store.Tx) error {
		s, err := desk.Index.Snapshot(ctx)
		if err != nil {
			return err
		}
		bug, effect, err := incident.Open(ctx, tx, s, incident.Cause{Source: "service:" + v.Name, Summary: why, Log: output, Dir: v.Dir})
		if err == nil {
			id, err = bug, desk.Apply(ctx, tx, effect)
		}
		return err
	})
	if err != nil {
		v.log.note("no bug could be opened: %v", err)
		return ""
	}
	return id
}
