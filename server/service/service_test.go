package service_test

import (
	"log"
	"os"
	"strings"
	"testing"

	"corbel/engine/git/gittest"
	"corbel/engine/workspace"
	"corbel/server/service"
	"corbel/tools"
)

type panicking struct{}

func (panicking) Write([]byte) (int, error) { panic("a bug") }

func TestPanicCostsOneRequest(t *testing.T) {
	var logged strings.Builder
	log.SetOutput(&logged)
	defer log.SetOutput(os.Stderr)
	repo := gittest.New(t, "-- a.go --\npackage a\n")
	s := service.New(repo.Repo, workspace.Options{Build: "test"}, tools.Host{})
	defer s.Close()
	request, ignore := service.Request{Op: service.Call, Repo: repo.Repo, Tool: "status"}, func(service.Progress) {}

	if err := s.Do(t.Context(), request, panicking{}, ignore); err == nil || !strings.Contains(logged.String(), "panic in call status: a bug") {
		t.Errorf("got %v, and the log has %q", err, &logged)
	}
	var answer strings.Builder
	if err := s.Do(t.Context(), request, &answer, ignore); err != nil || !strings.Contains(answer.String(), "1 file") {
		t.Errorf("the next request gives %v, %q", err, &answer)
	}
}
