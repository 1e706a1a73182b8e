package service

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"corbel/engine/approval"
	"corbel/engine/drive"
	"corbel/engine/git"
	"corbel/engine/process"
	"corbel/engine/store"
	"corbel/engine/trace"
)

// retryRecords is how long StartDrivers waits after the records could not be read.
const retryRecords = 5 * time.Second

// StartDrivers starts a driver for each job that a person has approved, until ctx ends. The drivers end with the service, or with this process.
func (s *Service) StartDrivers(ctx context.Context, repo git.Repo) {
	records := s.repository.Records()
	for ctx.Err() == nil {
		var again <-chan time.Time
		var jobs []*drive.Job
		var tickets []string
		changed := records.Changed()
		err := records.View(ctx, func(tx *store.Tx) (err error) {
			tickets, err = drive.Tickets(tx)
			return err
		})
		if tickets != nil {
			err = records.Exclusive(ctx, func(tx *store.Tx) (err error) {
				jobs, err = drive.Summon(tx, repo)
				return err
			})
		}
		if err != nil { // calls report it
			jobs, changed, again = nil, nil, time.After(retryRecords)
		}
		for _, j := range jobs {
			s.startDriver(j, records)
		}
		select {
		case <-changed:
		case <-again:
		case <-ctx.Done():
		}
	}
}

func (s *Service) startDriver(j *drive.Job, records *store.Records) {
	name := fmt.Sprint("driver ", j.ID, " ", j.Progress.Summoned.UnixNano())
	s.host.Errands.Start(name, name, func(ctx context.Context, _ *process.Errand) (any, error) {
		var result process.Result
		program, err := os.Executable()
		if err == nil {
			// It is to die with this daemon, and so starts no other.
			result, err = process.Run(ctx, process.Spec{Argv: []string{program, "-C", j.Origin.Root, "drive", "--no-daemon", j.ID}, Dir: "/"})
		}
		if err == nil && result.Exit != 0 {
			err = fmt.Errorf("exit code %d: %s", result.Exit, result.Output)
		}
		if err != nil && ctx.Err() == nil {
			why := "its driver failed: " + trace.Clean(err.Error(), 1000)
			log.Printf("run %s: %s", j.ID, why)
			_, err = drive.Jobs{Desk: approval.Desk{Repo: j.Origin, Records: records}}.Interrupt(ctx, j.ID, 0, why)
		}
		return nil, err
	})
}
