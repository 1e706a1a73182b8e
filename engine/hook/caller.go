package hook

import (
	"os"
	"path/filepath"
	"time"

	"corbel/engine/git"
	"corbel/engine/store"
)

// Few clients name the session in a call to corbel, but all do in the hook before it. That
// leaves the session under a sign which the call shows too, such as the id of the tool's use.

// Clue is something about a call that may lead to its session.
type Clue struct {
	Sign string
	// Session is what the clue suggests if no hook has left its Sign. It may be empty.
	Session string
}

// The folders of files that last only as long as they are of use.
const (
	signsDir = "signs"
	memosDir = "sessions"
)

// fileIn returns the file for a key in one of those folders.
func fileIn(repo git.Repo, dir, key string) string {
	return markPath(repo, filepath.Join(dir, store.Digest(key)[:24]))
}

// leave writes a file that can be done without.
func leave(path string, data []byte) {
	if os.WriteFile(path, data, 0o600) != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
}

// Announce leaves the event's session under its signs.
func Announce(repo git.Repo, e Event) {
	for _, sign := range e.Signs {
		leave(fileIn(repo, signsDir, sign), []byte(e.Session))
	}
}

// Caller returns the session that some clues lead to, or "". Where one client runs
// inside another, the clues differ, and the sign that was left last decides.
func Caller(repo git.Repo, clues []Clue) (session string) {
	var latest time.Time
	for _, clue := range clues {
		path := fileIn(repo, signsDir, clue.Sign)
		data, _ := os.ReadFile(path)
		if info, err := os.Stat(path); err == nil && len(data) > 0 && info.ModTime().After(latest) {
			session, latest = string(data), info.ModTime()
		} else if session == "" {
			session = clue.Session
		}
	}
	return session
}

// sweep removes the signs and the memos that have long been out of use.
func sweep(repo git.Repo) {
	for dir, age := range map[string]time.Duration{signsDir: 24 * time.Hour, memosDir: 30 * 24 * time.Hour} {
		entries, _ := os.ReadDir(markPath(repo, dir))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
				_ = os.Remove(markPath(repo, filepath.Join(dir, entry.Name()))) // the next session tries again
			}
		}
	}
}
