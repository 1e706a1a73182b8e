package daemon

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"corbel/engine/git"
	"corbel/engine/store"
)

// The daemon's files in the state folder.
const (
	// lockName is locked by the daemon for as long as it lives.
	lockName = "daemon.lock"
	// startName is locked by whoever is starting a daemon, and written as one is spawned.
	startName = "start.lock"
	logName   = "daemon.log"
)

// LogPath returns where the repository's daemon logs.
func LogPath(repo git.Repo) string { return filepath.Join(repo.StateDir(), logName) }

// socketPath names the socket after the identity of git's common folder, which
// is the same for every worktree and every spelling of its path.
func socketPath(repo git.Repo) (string, error) {
	id, err := folderID(repo.CommonDir)
	if err != nil {
		return "", err
	}
	return filepath.Join(socketDir(), store.Digest(id)[:20]+".sock"), nil
}

// makeFolders makes the socket's folder and the state folder, but never a repository that has gone.
func makeFolders(repo git.Repo) error {
	if err := os.Mkdir(repo.StateDir(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := makePrivate(socketDir()); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return checkPrivate(socketDir())
}

// heldFile is a file that the daemon has open, and expects to find at its path.
type heldFile struct {
	path string
	info fs.FileInfo
}

func hold(path string) (heldFile, error) {
	info, err := os.Stat(path)
	return heldFile{path, info}, err
}

func (f heldFile) gone() bool {
	now, err := os.Stat(f.path)
	return err != nil || !os.SameFile(now, f.info)
}
