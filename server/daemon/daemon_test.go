package daemon

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"corbel/server/service"
	"corbel/tools"
)

// The daemon's life is tested with real processes, in cmd/corbel.

func TestSocketFolderMustBePrivate(t *testing.T) {
	dir := t.TempDir()
	private, open, link := filepath.Join(dir, "private"), filepath.Join(dir, "open"), filepath.Join(dir, "link")
	if err := errors.Join(os.Mkdir(private, 0o700), os.Mkdir(open, 0o700), os.Chmod(open, 0o777), os.Symlink(private, link)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{private: true, open: false, link: false} {
		if err := checkPrivate(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestLogIsBounded(t *testing.T) {
	file, err := os.OpenFile(filepath.Join(t.TempDir(), logName), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	for _, entry := range [][]byte{bytes.Repeat([]byte("x"), maxLog-3), []byte("latest")} {
		if _, err := (boundedLog{file}).Write(entry); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(file.Name()); string(text) != "latest" {
		t.Errorf("the log has %d bytes", len(text))
	}
}

func TestCausesCrossTheWire(t *testing.T) {
	causes := []error{tools.ErrRefused, service.ErrIndexing}
	for _, sent := range append(causes, os.ErrNotExist) {
		var got message
		line, _ := json.Marshal(message{Failure: failureOf(fmt.Errorf("call: %w", sent))})
		if err := json.Unmarshal(line, &got); err != nil || got.Failure.Error() != "call: "+sent.Error() {
			t.Fatalf("%s: %v", line, err)
		}
		for _, cause := range causes {
			if errors.Is(got.Failure, cause) != errors.Is(sent, cause) {
				t.Errorf("%q arrived as %+v", sent, *got.Failure)
			}
		}
	}
}
