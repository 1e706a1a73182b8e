package launch

import (
	"fmt"
	"log"
	"os"
	"strings"
	"sync"
	"time"

	"corbel/engine/disk"
	"corbel/engine/evidence"
	"corbel/engine/index"
	"corbel/engine/privacy"
)

const (
	// maxLog is the most bytes in a log, which then loses its older half.
	maxLog = 1 << 20
	// maxPending is the most bytes that are kept of one burst, which lasts for burst.
	maxPending = 128 << 10
	burst      = 100 * time.Millisecond
	// MaxTail is the most lines that Tail gives.
	MaxTail = 2000
)

// Tail returns the last lines of the log of a service's latest start, redacted. name is as for Get.
func Tail(s *index.Snapshot, name string, lines int) ([]string, error) {
	status, err := Get(s, name)
	if err != nil {
		return nil, err
	}
	text, err := homeOf(s.Repo, status.Name).tail(min(lines, MaxTail))
	if text == "" {
		return []string{}, err
	}
	return strings.Split(s.Gate.Redact(text), "\n"), err
}

func (h home) tail(n int) (string, error) {
	data, err := os.ReadFile(h.log())
	if os.IsNotExist(err) {
		return "", nil
	}
	lines := strings.Split(string(data), "\n")
	lines = lines[:len(lines)-1] // the last is empty, or is still being written
	return strings.Join(lines[max(0, len(lines)-max(n, 0)):], "\n"), err
}

// logFile writes a log. It gathers lines into bursts, since they are redacted before they are stored.
type logFile struct {
	path string
	gate *privacy.Gate
	env  []string

	// writing orders the bursts, and guards size.
	writing sync.Mutex
	size    int

	mu               sync.Mutex // guards the rest
	pending          []string
	bytes, dropped   int
	inKey, scheduled bool
}

func (j *logFile) note(format string, args ...any) { j.add("[corbel] " + fmt.Sprintf(format, args...)) }

func (j *logFile) add(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	// A key that lay across two bursts would match no pattern in either.
	if marker := strings.Contains(line, "PRIVATE KEY"); marker && strings.Contains(line, "-----BEGIN") && !strings.Contains(line, "-----END") {
		j.inKey, line = true, "[REDACTED:private-key]"
	} else if j.inKey {
		words := strings.Fields(line)
		if j.inKey = !marker && (len(words) <= 2 || len(words[len(words)-1]) >= 40); j.inKey || marker {
			return
		}
	}
	j.pending, j.bytes = append(j.pending, line), j.bytes+len(line)+1
	for j.bytes > maxPending {
		j.pending, j.bytes, j.dropped = j.pending[1:], j.bytes-len(j.pending[0])-1, j.dropped+1
	}
	if !j.scheduled {
		j.scheduled = true
		time.AfterFunc(burst, j.flush)
	}
}

// flush returns once all earlier lines are in the file.
func (j *logFile) flush() {
	j.writing.Lock()
	defer j.writing.Unlock()
	j.mu.Lock()
	lines, dropped := j.pending, j.dropped
	j.pending, j.bytes, j.dropped, j.scheduled = nil, 0, 0, false
	j.mu.Unlock()
	if len(lines) == 0 {
		return
	}
	text := j.gate.Redact(evidence.WithoutSecrets(strings.Join(lines, "\n"), j.env)) + "\n"
	if dropped > 0 {
		text = fmt.Sprintf("[%d lines left out]\n%s", dropped, text)
	}
	if err := j.write(text); err != nil { // the service goes on without its log
		log.Printf("write %s: %v", j.path, err)
	}
}

func (j *logFile) write(text string) error {
	if j.size += len(text); j.size > maxLog {
		old, _ := os.ReadFile(j.path) // one that was deleted starts again
		_, kept, _ := strings.Cut(string(old[max(0, len(old)-maxLog/2):]), "\n")
		text = "[earlier lines left out]\n" + kept + text
		j.size = len(text)
		return disk.WriteFile(j.path, []byte(text), 0o600)
	}
	file, err := os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return err
}
