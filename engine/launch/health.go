package launch

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"corbel/engine/process"
)

func (v *supervisor) watch(ctx context.Context, exited <-chan *ending) *ending {
	pulse, began, misses := cmp.Or(v.launcher.Pulse, usualPulse), time.Now(), 0
	for wait := 20 * time.Millisecond; ; {
		select {
		case <-ctx.Done():
			return &ending{}
		case end := <-exited:
			switch {
			case end != nil:
				return end
			case v.detaches():
				v.PID = 0
				v.save()
			case v.State == Starting && v.hasSigns():
				return &ending{true, "it ended before it was ready; a start command that returns needs a stop command"}
			default:
				return &ending{why: "it ended by itself"}
			}
		case <-time.After(wait):
		}
		if _, err := os.Stat(v.root); os.IsNotExist(err) {
			return &ending{why: "its checkout has gone"}
		}
		early := time.Since(began) < v.limit()
		if v.State == Starting {
			lacks := v.unready(ctx, time.Since(began) >= min(pulse, v.limit()))
			switch {
			case ctx.Err() != nil || len(exited) > 0:
				continue
			case lacks != "" && !early:
				return v.unwell(fmt.Sprintf("it was not ready after %v: %s", v.limit(), lacks))
			case lacks != "":
				v.waitFor(lacks)
				wait = min(wait+wait/4, time.Second)
				continue
			}
			v.log.flush() // whoever sees it run finds the line that showed it ready
			v.State, v.Why, wait = Running, "", min(pulse, time.Second)
			v.locate()
			continue
		}
		if wait = pulse; early { // some open their port, or print it, only later
			v.locate()
		}
		if lacks := v.ailing(ctx); lacks == "" || ctx.Err() != nil || len(exited) > 0 {
			misses = 0
		} else if misses++; misses == maxMisses {
			return v.unwell(fmt.Sprintf("%s, %d times in a row", lacks, misses))
		}
	}
}

func (v *supervisor) unwell(why string) *ending {
	for line := range strings.Lines(v.health) {
		v.log.note("health: %s", strings.TrimSuffix(line, "\n"))
	}
	return &ending{true, why}
}

// unready says which sign of being ready is lacking, or is "". A target that names
// none is ready once it listens, or once it has settled by staying up.
func (v *supervisor) unready(ctx context.Context, settled bool) string {
	v.mu.Lock()
	matched, printed := v.matched, len(v.printed) > 0
	v.mu.Unlock()
	if !v.hasSigns() {
		if ports, known := portsOf(v.PID, v.Mark); ports != nil || printed && !known || settled || v.PID == 0 {
			return ""
		}
		return "it listens on no port"
	}
	if v.Ready != "" && !matched {
		return "no line matches its ready pattern"
	}
	if lacks := v.closedPort(); lacks != "" {
		return lacks
	}
	if v.Health != "" && !v.allowed(ctx, v.Health) {
		return "what its health command runs has changed since its grant"
	}
	return v.checkHealth(ctx)
}

// ailing says what is wrong with a service that has been ready, or is "".
func (v *supervisor) ailing(ctx context.Context) string {
	if v.Health != "" && v.allowed(ctx, v.Health) {
		return v.checkHealth(ctx)
	} else if v.PID == 0 { // no exit would tell
		return v.closedPort()
	}
	return ""
}

func (v *supervisor) closedPort() string {
	if i := slices.IndexFunc(v.Ports, func(port int) bool { return !accepts(port) }); i >= 0 {
		return fmt.Sprintf("nothing listens on port %d", v.Ports[i])
	}
	return ""
}

func (v *supervisor) checkHealth(ctx context.Context) string {
	if v.health = ""; v.Health == "" {
		return ""
	}
	spec := v.spec(v.Health, healthLimit)
	spec.Keep = nil
	result, err := process.Run(ctx, spec)
	if trouble := troubleOf(result, err); trouble != "" {
		v.health = result.Output
		return "its health command " + trouble
	}
	return ""
}

// locate notes where the service listens.
func (v *supervisor) locate() {
	v.Listening, _ = portsOf(v.PID, v.Mark)
	v.mu.Lock()
	v.URL = v.log.gate.Redact(chooseURL(v.printed, v.Ports, v.Listening))
	v.mu.Unlock()
	v.save()
}
