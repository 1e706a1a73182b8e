package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"corbel/engine/drive"
	"corbel/engine/phrase"
	"corbel/engine/run"
	"corbel/engine/store"
	"corbel/engine/todo"
	"corbel/engine/worktree"
)

// ErrRefused is the cause of an error that is a refusal, not a failure.
var ErrRefused = errors.New("refused")

// refusedFor marks an error as a refusal if it has one of some causes.
func refusedFor(err error, causes ...error) error {
	if !errors.Is(err, ErrRefused) && slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) }) {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

// runError marks what is a refusal among the errors of runs and todos.
func runError(err error, tool string) error {
	return outOfReach(refusedFor(err, run.ErrHeld, run.ErrNothing, todo.ErrRefused), tool)
}

// jobError is runError for a headless run.
func jobError(err error) error { return runError(refusedFor(err, drive.ErrRefused), "run") }

// worktreeError is runError for a worktree, which no MCP tool could reach instead.
func worktreeError(err error) error {
	if shutOut(err) {
		return refusedFor(err, store.ErrUnreachable)
	}
	return refusedFor(err, worktree.ErrRefused)
}

// shutOut reports whether this process cannot reach the records, though another might, as from outside a sandbox.
func shutOut(err error) bool {
	return errors.Is(err, store.ErrUnreachable) && !errors.Is(err, store.ErrDamaged) && !errors.Is(err, store.ErrUnwritable)
}

// shutOutError is the refusal of a process that is shut out. It names the cause, as a sandbox and a read-only checkout look alike.
type shutOutError struct {
	// undone, if set, says what did not happen. instead names the MCP call that could do it.
	undone, instead string
	cause           error
}

func (e shutOutError) Error() string {
	reason := e.cause.Error()
	if e.undone != "" {
		reason = e.undone + ", as " + reason
	}
	return fmt.Sprintf("%v: %s; in a sandbox, call the MCP tool %s; elsewhere, see that .git can be written", ErrRefused, reason, e.instead)
}

func (e shutOutError) Unwrap() []error { return []error{ErrRefused, e.cause} }

// explainShutOut makes a shutOutError of an error, or rewords one. It returns any other error as it is.
func explainShutOut(err error, undone, instead string) error {
	if inner, ok := errors.AsType[shutOutError](err); ok {
		return shutOutError{cmp.Or(undone, inner.undone), instead, inner.cause}
	} else if shutOut(err) {
		return shutOutError{undone, instead, err}
	}
	return err
}

// outOfReach is explainShutOut for a call that the MCP tool of a name can make as it is.
func outOfReach(err error, tool string) error { return explainShutOut(err, "", tool+" instead") }

// screenedError is an error whose text has passed the gate.
type screenedError struct {
	text  string
	cause error
}

func (e screenedError) Error() string { return e.text }
func (e screenedError) Unwrap() error { return e.cause }

// maxError is the most bytes in the text of an error, which may repeat an argument.
const maxError = 4000

// Presentable gives an error a text that is short and cannot steer a terminal. It
// cuts the middle, since the end says what to do. It returns nil for nil.
func Presentable(err error) error {
	if err == nil {
		return nil
	}
	text := err.Error()
	if len(text) > maxError {
		text = phrase.Cut(text, maxError/4) + strings.ToValidUTF8(text[len(text)-maxError/4:], "")
	}
	return screenedError{withoutControls(text), err}
}

// screenError passes an error's text through the gate.
func (c *call) screenError(err error) error { return screenedError{c.Gate.Redact(err.Error()), err} }

// unknownStep is the error for what only a client of another version would ask.
func (c *call) unknownStep(name string) error {
	return fmt.Errorf("corbel %s cannot do %q; run `corbel daemon stop` and try again", c.request.Host.Version, name)
}
