package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"corbel/engine/git"
	"corbel/engine/lazy"
)

const (
	// A file past crowded takes no more of the agent's steps, and one past twice that takes only usage.
	crowded = 4 << 20
	// page is about the most bytes that one Read gives.
	page = 256 << 10
)

var validID = lazy.Regexp(`^\w[\w.-]{0,99}$`)

func path(repo git.Repo, id string) (string, error) {
	if !validID().MatchString(id) {
		return "", fmt.Errorf("%q is not the id of a run", id)
	}
	return filepath.Join(repo.StateDir(), "traces", id+".jsonl"), nil
}

// File is a run's trace, open for adding to. It is safe for concurrent use, also by several processes.
type File struct {
	mu      sync.Mutex // guards file
	file    *os.File
	crowded int64
}

// Open opens the trace of a run, or makes it. All the checkouts of a repository share their traces.
func Open(repo git.Repo, id string) (*File, error) {
	name, err := path(repo, id)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	return &File{file: file, crowded: crowded}, nil
}

// Append adds an event, bounded and redacted, and at the present time unless it has one.
func (f *File) Append(e Event) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	size, err := f.file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	switch step := e.Kind == Message || e.Kind == Tool || e.Kind == Result || e.Kind == Refused; {
	case e.Usage == nil && (size >= 2*f.crowded || size >= f.crowded && step):
		return nil
	case e.At.IsZero():
		e.At = time.Now().UTC()
	}
	data, err := encode(e.clean())
	if err != nil {
		return err
	}
	if size < f.crowded && size+int64(len(data)) >= f.crowded {
		note, _ := encode(Event{At: e.At, Round: e.Round, Kind: Note, Text: "the trace is full, so the agent's further steps are left out"}) // its time has just been encoded
		data = append(data, note...)
	}
	_, err = f.file.Write(data)
	return err
}

// encode puts a break on both sides, so that a line which a crash cut off spoils no other.
func encode(e Event) ([]byte, error) {
	data, err := json.Marshal(e)
	return fmt.Appendf(nil, "\n%s\n", data), err
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

// Read returns a page of the events after a position, which is 0 or the next of an earlier Read. It returns
// none only at the end. A run with no trace has no events, and a damaged line is passed over.
func Read(repo git.Repo, id string, from int64) (events []Event, next int64, err error) {
	name, err := path(repo, id)
	if err != nil {
		return nil, from, err
	}
	file, err := os.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, from, nil
	} else if err != nil {
		return nil, from, err
	}
	defer file.Close()
	if _, err := file.Seek(from, io.SeekStart); err != nil {
		return nil, from, fmt.Errorf("%d is not a position in a trace", from)
	}
	lines := bufio.NewReader(file)
	for next = from; next-from < page || len(events) == 0; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) { // what lacks its break is still being written
			break
		} else if err != nil {
			return events, next, err
		}
		next += int64(len(line))
		if e := (Event{}); bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &e) == nil && e.Kind != "" {
			events = append(events, e)
		}
	}
	return events, next, nil
}

// Remove deletes the trace of a run, if it has one.
func Remove(repo git.Repo, id string) error {
	name, err := path(repo, id)
	if err != nil {
		return err
	}
	return os.RemoveAll(name)
}
