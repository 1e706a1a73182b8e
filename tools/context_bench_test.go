package tools

import (
	"encoding/json"
	"flag"
	"testing"

	"corbel/engine/git"
	"corbel/engine/workspace"
)

var checkout = flag.String("checkout", "", "the absolute path of a checkout for BenchmarkContext")

// BenchmarkContext times calls as a warm daemon answers them.
func BenchmarkContext(b *testing.B) {
	if *checkout == "" {
		b.Skip("give a checkout with -checkout")
	}
	repo, err := git.Discover(b.Context(), *checkout)
	if err != nil {
		b.Fatal(err)
	}
	repository := workspace.Open(repo, workspace.Options{Build: "benchmark", Watch: true})
	defer repository.Close()
	w, err := repository.Checkout(repo)
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct {
		name  string
		tasks []string
	}{
		{"word", []string{"checksum", "deadline"}},
		{"sentence", []string{"stop waiting when the lock is lost", "load the settings of a module", "give a warning for a duplicate key"}},
		{"report", []string{"Crash when the state is empty\n\nAfter an upgrade `NewState()` gives a nil map, and state.Lock fails in `ReadState`. " +
			"We expected an error message that names the workspace, as the old backend gave.\n\n" +
			"panic: runtime error: invalid memory address or nil pointer dereference\nmain.realMain()\n\t/build/main.go:40 +0x1d"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			ask := func(i int) {
				arguments, _ := json.Marshal(contextInput{Task: c.tasks[i%len(c.tasks)]})
				if _, err := contextTool.Call(b.Context(), w, Request{Arguments: arguments, JSON: true}); err != nil {
					b.Fatal(err)
				}
			}
			ask(0)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				ask(i)
			}
		})
	}
}
