package process

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
	"sync"

	"corbel/engine/lazy"
)

// The most bytes that are kept of a line, of the first lines and of the last.
const (
	maxLine = 4 << 10
	maxHead = 24 << 10
	maxTail = 40 << 10
)

// output gathers the lines of two streams.
type output struct {
	stdout, stderr *stream

	mu         sync.Mutex // guards the rest
	keep       func(string) bool
	head, tail []string
	// headSize goes on counting once the head is full.
	headSize, tailSize, dropped int
}

type stream struct {
	to   *output
	hash hash.Hash
	line []byte
}

func newOutput(keep func(string) bool) *output {
	o := &output{keep: keep}
	o.stdout, o.stderr = &stream{to: o, hash: sha256.New()}, &stream{to: o, hash: sha256.New()}
	return o
}

func (s *stream) Write(data []byte) (int, error) {
	s.hash.Write(data)
	for part := range bytes.Lines(data) {
		s.line = append(s.line, part[:min(len(part), maxLine-len(s.line))]...)
		if part[len(part)-1] == '\n' {
			s.flush()
		}
	}
	return len(data), nil
}

// escapes matches a terminal's control sequences: colours, moves, titles and links.
var escapes = lazy.Regexp(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|\(B)`)

func (s *stream) flush() {
	line := string(s.line)
	if s.line = s.line[:0]; len(line) == maxLine { // its last word may be half of a secret, which no pattern would know
		line = line[:max(0, strings.LastIndexAny(line, " \t,"))] + " …"
	}
	if strings.Contains(line, "\x1b") {
		line = escapes().ReplaceAllString(line, "")
	}
	line = strings.TrimRight(line, "\r\n")
	s.to.add(strings.ToValidUTF8(line[strings.LastIndexByte(line, '\r')+1:], "\uFFFD")) // as a terminal would leave a progress bar
}

// finish takes an unfinished last line, and returns the stream's hash.
func (s *stream) finish() string {
	if len(s.line) > 0 {
		s.flush()
	}
	return hex.EncodeToString(s.hash.Sum(nil))
}

func (o *output) add(line string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.keep != nil && !o.keep(line) {
		return
	}
	if o.headSize += len(line) + 1; o.headSize <= maxHead {
		o.head = append(o.head, line)
		return
	}
	o.tail, o.tailSize = append(o.tail, line), o.tailSize+len(line)+1
	for o.tailSize > maxTail {
		o.tail, o.tailSize, o.dropped = o.tail[1:], o.tailSize-len(o.tail[0])-1, o.dropped+1
	}
}

func (o *output) String() string {
	lines := o.head
	if o.dropped > 0 {
		lines = append(lines, fmt.Sprintf("[%d lines left out]", o.dropped))
	}
	return strings.Join(append(lines, o.tail...), "\n")
}
