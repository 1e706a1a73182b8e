package executor

import (
	"bytes"
	"fmt"
	"sync"
)

// maxLine is the most bytes of one line of output. A client may put a whole file in one.
const maxLine = 16 << 20

// lines cuts a stream into lines.
type lines struct {
	mu   sync.Mutex // guards the rest
	read func([]byte)
	turn *Turn
	line []byte
}

func (l *lines) log(line string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.turn.Log(line)
	return true
}

func (l *lines) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for part := range bytes.Lines(data) {
		l.line = append(l.line, part[:min(len(part), maxLine-len(l.line))]...)
		if part[len(part)-1] == '\n' {
			l.flush()
		}
	}
	return len(data), nil
}

func (l *lines) flush() {
	if len(l.line) == maxLine {
		l.turn.Note(fmt.Sprintf("a line of output was over %d MB, and was passed over", maxLine>>20))
	} else if line := bytes.TrimRight(bytes.TrimPrefix(l.line, []byte("\uFEFF")), "\r\n"); len(bytes.TrimSpace(line)) > 0 {
		l.read(line)
	}
	l.line = l.line[:0]
}
