package phrase

import "fmt"

// Errorf is fmt.Errorf for an error that errors.Is also takes for cause, though its text leaves that out.
func Errorf(cause error, format string, args ...any) error {
	return caused{fmt.Errorf(format, args...), cause}
}

type caused struct {
	error
	cause error
}

func (c caused) Unwrap() []error { return []error{c.error, c.cause} }
