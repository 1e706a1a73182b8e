package semantic

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"corbel/engine/git"
)

// Encoder holds the model that a repository's checkouts share, and follows the person's choice. It is safe for concurrent use.
type Encoder struct {
	choicePath string
	// turn is held by the one build that may run, and done and total count its texts.
	turn        chan struct{}
	done, total atomic.Int64

	mu     sync.Mutex // guards the rest
	loaded *space
	closed bool
}

// NewEncoder reads and loads nothing yet.
func NewEncoder(repo git.Repo) *Encoder {
	return &Encoder{choicePath: choicePath(repo), turn: make(chan struct{}, 1)}
}

// space returns nil where semantic search is off.
func (e *Encoder) space() (*space, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	choice, err := readChoice(e.choicePath)
	if e.loaded != nil && e.loaded.choice != choice {
		e.loaded.model.Close()
		e.loaded = nil
	}
	if e.closed {
		return nil, errors.New("the repository is closed")
	} else if e.loaded == nil && choice != (Choice{}) {
		e.loaded, err = openSpace(choice)
	}
	if err != nil {
		return nil, fmt.Errorf("%w; a person mends that with `corbel semantic on` or `off`", err)
	}
	return e.loaded, nil
}

// Close frees the model.
func (e *Encoder) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed = true; e.loaded != nil {
		e.loaded.model.Close()
		e.loaded = nil
	}
}
