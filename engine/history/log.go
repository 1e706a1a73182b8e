package history

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/store"
)

const (
	// cacheKey is shared by all worktrees, whose histories are mostly the same.
	cacheKey = "history"
	// patience bounds one reading. What it leaves is read when HEAD next moves.
	patience = 5 * time.Second
)

// Log keeps the history of one checkout current. It is safe for concurrent use.
type Log struct {
	repo  git.Repo
	cache *store.Cache

	// turn is held by the one caller that may use the fields below.
	turn    chan struct{}
	saved   saved
	current *History
}

// saved is what the cache holds of a checkout.
type saved struct {
	// Position is the result of position from before the entries were read.
	Position string
	Entries  []entry
	Gap      string
}

// Open returns the log of a checkout, with nothing read yet. cache may be nil.
func Open(repo git.Repo, cache *store.Cache) *Log {
	return &Log{repo: repo, cache: cache, turn: make(chan struct{}, 1)}
}

// Current returns the history of HEAD, and runs git only if HEAD may have moved.
// It fails only when ctx ends. If git cannot read the commits, as in a clone
// without trees, the history lacks them and has a Gap until HEAD moves.
func (l *Log) Current(ctx context.Context) (*History, error) {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	now := position(l.repo)
	if l.current != nil && l.saved.Position == now {
		return l.current, nil
	}
	if l.current == nil {
		if data, ok := l.cache.Get(cacheKey); ok && gob.NewDecoder(strings.NewReader(data)).Decode(&l.saved) != nil {
			l.saved = saved{}
		}
	}
	if l.saved.Position != now {
		limited, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		entries, err := read(limited, l.repo, l.saved.Entries)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		l.saved = saved{Position: now, Entries: entries}
		if err != nil {
			l.saved.Gap = "git cannot read some commits of this clone"
			if errors.Is(limited.Err(), context.DeadlineExceeded) {
				l.saved.Gap = "git took too long over the older commits"
			}
		}
		var data bytes.Buffer
		if gob.NewEncoder(&data).Encode(l.saved) == nil {
			l.cache.Set(cacheKey, data.Bytes())
		}
	}
	l.current = summarize(l.saved.Entries)
	l.current.Gap = l.saved.Gap
	return l.current, nil
}

// position describes the files in which git keeps HEAD and the ends of a shallow
// clone. It differs whenever the history does, and now and then when it does not.
func position(repo git.Repo) string {
	var text strings.Builder
	add := func(dir, name string) string {
		data, _ := os.ReadFile(filepath.Join(dir, name)) // absent is a state like any other
		fmt.Fprintf(&text, "%s\x00", data)
		return strings.TrimSpace(string(data))
	}
	const longestChain = 5 // as in git
	value := add(repo.GitDir, "HEAD")
	for range longestChain {
		if ref, ok := strings.CutPrefix(value, "ref: "); ok && filepath.IsLocal(ref) {
			value = add(repo.CommonDir, ref)
		}
	}
	if info, err := os.Stat(filepath.Join(repo.CommonDir, "packed-refs")); err == nil && value == "" {
		fmt.Fprint(&text, info.Size(), info.ModTime().UnixNano())
	}
	add(repo.CommonDir, "shallow")
	add(repo.CommonDir, "reftable/tables.list")
	add(repo.GitDir, "reftable/tables.list")
	return text.String()
}
