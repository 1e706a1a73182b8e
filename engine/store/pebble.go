package store

import (
	"fmt"

	"github.com/cockroachdb/pebble/v2"
)

// quiet keeps Pebble's log off standard error.
type quiet struct{}

func (quiet) Infof(string, ...any) {}

func (quiet) Errorf(string, ...any) {}

func (quiet) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// surviving turns the panic with which quiet answers Pebble's Fatalf into an error.
func surviving(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

// unscheduled runs one compaction at a time. The usual scheduler wakes ten times a second to see if more may run.
func unscheduled() pebble.CompactionScheduler {
	return pebble.NewConcurrencyLimitSchedulerWithNoPeriodicGrantingForTest()
}
