package tools

import (
	"errors"
	"fmt"
	"testing"

	"corbel/engine/store"
)

func TestAShutOutErrorNamesItsCauseAndAdvisesOnce(t *testing.T) {
	cause := fmt.Errorf("%w: read-only file system", store.ErrUnreachable)
	written := explainShutOut(cause, "nothing was written", "run instead")
	const rest = "the local records are out of reach: read-only file system; in a sandbox, call the MCP tool %s; elsewhere, see that .git can be written"
	for _, c := range []struct {
		err           error
		start, advice string
	}{
		{outOfReach(cause, "todo"), "refused: ", "todo instead"},
		{worktreeError(outOfReach(cause, "run")), "refused: ", "run instead"},
		{jobError(written), "refused: nothing was written, as ", "run instead"},
		{explainShutOut(written, "no proof", "verify with ask"), "refused: no proof, as ", "verify with ask"},
	} {
		if want := c.start + fmt.Sprintf(rest, c.advice); c.err.Error() != want || !errors.Is(c.err, ErrRefused) || !errors.Is(c.err, cause) {
			t.Errorf("got  %v\nwant %s", c.err, want)
		}
	}
}
