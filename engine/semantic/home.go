package semantic

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"corbel/engine/store"
)

// The folders under Home.
const modelsDir, vectorsDir, runtimeDir = "models", "vectors", "runtime"

// Home returns the folder of the models and the vectors of all repositories.
func Home() (string, error) {
	dir, err := store.UserDir("XDG_CACHE_HOME", ".cache")
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, "semantic"), nil
}

// Clear deletes the vectors of all repositories and, if asked, the models that were fetched. It returns their bytes.
func Clear(models bool) (freed int64, err error) {
	home, err := Home()
	if err != nil {
		return 0, err
	}
	folders := []string{vectorsDir}
	if models {
		folders = append(folders, modelsDir)
	}
	for _, folder := range folders {
		_ = filepath.Walk(filepath.Join(home, folder), func(_ string, info fs.FileInfo, _ error) error { // the size is only for show
			if info != nil && info.Mode().IsRegular() {
				freed += info.Size()
			}
			return nil
		})
		err = errors.Join(err, os.RemoveAll(filepath.Join(home, folder)))
	}
	return freed, err
}
