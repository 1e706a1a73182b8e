package main

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"corbel/server/client"
	"corbel/server/service"
)

// barDelay keeps the bar from flickering on work that is soon done.
const barDelay = 400 * time.Millisecond

// progressBar shows indexing on standard error, if that is a terminal.
type progressBar struct {
	mu sync.Mutex
	// due is when the bar may appear. It is zero while there is no wait to show.
	due time.Time
	bar *progressbar.ProgressBar
}

// waiting waits for the index for as long as it takes. Call clear before printing.
func (b *progressBar) waiting() client.Waiting {
	if !isTerminal(os.Stderr) {
		return client.Waiting{}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.due = time.Now().Add(barDelay)
	return client.Waiting{Report: b.show}
}

func (b *progressBar) show(p service.Progress) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.due.IsZero() || time.Now().Before(b.due) || p.Total == 0 || b.bar == nil && p.Done == p.Total {
		return
	}
	if b.bar == nil {
		b.bar = progressbar.NewOptions(p.Total,
			progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionSetDescription("Indexing"),
			progressbar.OptionSetWidth(30),
			progressbar.OptionSetPredictTime(false),
			progressbar.OptionShowCount())
	}
	if p.Embedding {
		b.bar.Describe("Embedding")
	}
	b.bar.ChangeMax(p.Total)
	_ = b.bar.Set(min(p.Done, p.Total-1)) // a full bar would finish, while imports are still being resolved
}

func (b *progressBar) clear() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bar != nil {
		_ = b.bar.Clear() // a terminal that has gone needs no clearing
	}
	b.due, b.bar = time.Time{}, nil
}

// afterBar clears the bar before anything is written.
type afterBar struct {
	bar *progressBar
	io.Writer
}

func (w afterBar) Write(p []byte) (int, error) {
	w.bar.clear()
	return w.Writer.Write(p)
}
