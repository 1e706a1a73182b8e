package watch

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// The watcher's ordinary work is tested through the index.

func start(t *testing.T) (w *Watcher, root, scratch string) {
	root, scratch = t.TempDir(), filepath.Join(t.TempDir(), "scratch")
	w, err := New(root, scratch)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w, root, scratch
}

// expectRecovery checks that a flush owns up to a loss, and that a later one is exact again.
func expectRecovery(t *testing.T, w *Watcher, root string) {
	if !w.Flush().Unknown {
		t.Error("the loss is not reported")
	}
	if added, err := w.Watch(map[string]bool{".": true}); !added || err != nil {
		t.Errorf("watching again gives %v, %v", added, err)
	}
	if err := os.WriteFile(filepath.Join(root, "a"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if got := w.Flush(); got.Unknown || len(got.Paths) != 1 || !got.Paths["a"] {
		t.Errorf("the next flush gives %+v", got)
	}
}

func TestTooManyChanges(t *testing.T) {
	w, root, _ := start(t)
	for i := range maxPending + 1 {
		w.record(fmt.Sprint(i), true)
	}
	expectRecovery(t, w, root)
}

func TestScratchFolderRemoved(t *testing.T) {
	w, root, scratch := start(t)
	if err := os.Remove(scratch); err != nil {
		t.Fatal(err)
	}
	expectRecovery(t, w, root)
}
