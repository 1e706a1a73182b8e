package semantic

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"corbel/engine/disk"
	"corbel/engine/embedding"
	"corbel/engine/git"
	"corbel/engine/store"
)

// Choice is what a person has turned on for one repository. It names code to load, so it
// is kept in the user's state folder, where nothing that comes with a repository can reach.
type Choice struct {
	// Model is a name on the hub, or else the same as Folder.
	Model   string `json:"model"`
	Folder  string `json:"folder"`
	Runtime string `json:"runtime"`
}

// choicePath is "" for a user with no home.
func choicePath(repo git.Repo) string {
	home, err := store.StateHome()
	if err != nil || !filepath.IsAbs(home) {
		return ""
	}
	return filepath.Join(home, "semantic", store.Digest(repo.CommonDir)[:24]+".json")
}

// readChoice returns the zero Choice where semantic search is off.
func readChoice(path string) (c Choice, err error) {
	if !isThere(path) {
		return c, nil
	}
	raw, err := os.ReadFile(path)
	if err == nil {
		err = store.Decode(raw, &c)
	}
	if err == nil && (!filepath.IsAbs(c.Folder) || !filepath.IsAbs(c.Runtime)) {
		err = errors.New("folder and runtime must be absolute paths")
	}
	if err != nil {
		return Choice{}, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func isThere(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Hub returns the folder of a named model, which it may download to a folder under models.
type Hub interface {
	Fetch(ctx context.Context, name, models string) (folder string, err error)
}

// TurnOn finds the runtime, fetches the model, tries both, and only then saves the choice. model is a name on the hub or
// an absolute folder, and runtime is an absolute path. Where either is empty the earlier choice holds, or else the default.
func TurnOn(ctx context.Context, repo git.Repo, hub Hub, model, runtime string) (c Choice, err error) {
	home, err := Home()
	path := choicePath(repo)
	if err != nil || path == "" {
		return c, errors.New("semantic search needs a home folder")
	}
	earlier, _ := readChoice(path) // a damaged one is replaced
	places, where := append([]string{filepath.Join(home, runtimeDir)}, embedding.SystemFolders()...), "on this machine"
	if runtime != "" {
		places, where = []string{runtime}, "in "+runtime
	} else if earlier.Runtime != "" {
		places = slices.Insert(places, 0, earlier.Runtime)
	}
	if c.Runtime = embedding.FindRuntime(places...); c.Runtime == "" {
		return c, fmt.Errorf("ONNX Runtime %s or later is needed, and is not found %s. Install it with\n"+
			"    python3 -m pip install --no-deps --target '%s' onnxruntime\nor give its library or its folder with --runtime",
			embedding.OldestRuntime, where, filepath.Join(home, runtimeDir))
	}
	c.Model = cmp.Or(model, earlier.Model, embedding.DefaultModel)
	if c.Folder = c.Model; !filepath.IsAbs(c.Model) {
		if c.Folder, err = hub.Fetch(ctx, c.Model, filepath.Join(home, modelsDir)); err != nil {
			return c, err
		}
	}
	tried, err := openSpace(c)
	if err != nil {
		return c, err
	}
	tried.model.Close()
	raw, _ := json.MarshalIndent(c, "", "  ") // it has only strings
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return c, err
	}
	return c, disk.WriteFile(path, append(raw, '\n'), 0o600)
}

// TurnOff forgets a repository's choice. The model and the vectors stay.
func TurnOff(repo git.Repo) error {
	if path := choicePath(repo); isThere(path) {
		return os.Remove(path)
	}
	return nil
}
