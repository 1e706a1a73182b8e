package phrase

import (
	"errors"
	"io"
	"testing"
	"time"
)

func TestDuration(t *testing.T) {
	for _, want := range []string{"0m", "45s", "1m30s", "45m", "2h", "1h30m", "1h0m5s", "168h"} {
		if d, _ := time.ParseDuration(want); Duration(d+time.Millisecond) != want {
			t.Errorf("%v is %q, want %q", d, Duration(d), want)
		}
	}
}

func TestErrorf(t *testing.T) {
	refused := errors.New("refused")
	if err := Errorf(refused, "read: %w", io.EOF); err.Error() != "read: EOF" || !errors.Is(err, refused) || !errors.Is(err, io.EOF) {
		t.Errorf("%#v has not the text or the causes that it was given", err)
	}
}

func TestQuote(t *testing.T) {
	if got := Quote("one\n\ntwo\n"); got != "> one\n>\n> two" {
		t.Errorf("got %q", got)
	}
}
