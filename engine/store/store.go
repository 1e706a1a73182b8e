// Package store reads and writes what corbel keeps on disk: the project's
// declared files, the local records and the disposable cache.
package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Dir is the folder of a checkout that holds what its project has declared.
const Dir = ".corbel"

// InDir reports whether a path from the root of a checkout lies under Dir.
func InDir(name string) bool { return strings.HasPrefix(name, Dir+"/") }

// UserDir returns corbel's folder in the one that an XDG variable names or, unless that is absolute, in underHome.
func UserDir(variable, underHome string) (string, error) {
	dir := os.Getenv(variable)
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		} else if dir = filepath.Join(home, underHome); !filepath.IsAbs(dir) {
			return "", errors.New("the home folder is not an absolute path")
		}
	}
	return filepath.Join(dir, "corbel"), nil
}

// StateHome returns corbel's folder for what belongs to the user and to no checkout.
func StateHome() (string, error) { return UserDir("XDG_STATE_HOME", ".local/state") }
