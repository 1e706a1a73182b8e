package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"corbel/engine/importer"
	"corbel/engine/store"
)

// Import is what `corbel import` calls. The command reads the files itself, so that it may name one outside the
// checkout and the daemon never opens that. Its arguments are therefore not held to the size of an agent's.
var Import = Tool{Name: "import PATH", handler: handler{run: importRead}}

// Importing is the argument of Import.
type Importing struct {
	importer.Source
	// Paths are absolute, and name the files that were read.
	Paths []string `json:"paths"`
}

func importRead(ctx context.Context, c *call, arguments json.RawMessage) (answer, error) {
	var in Importing
	if err := json.Unmarshal(arguments, &in); err != nil {
		return nil, err
	}
	for _, path := range in.Paths {
		if err := c.mayImport(path); err != nil {
			return nil, err
		}
	}
	set, err := c.imported(in.Source)
	if err != nil {
		return nil, err
	}
	return c.ask(ctx, set.request, "", set.notes)
}

// draftImport takes a path in the checkout and, optionally, a name for its flow.
func draftImport(_ context.Context, c *call, names []string) (drafted, error) {
	if len(names) == 0 || len(names) > 2 {
		return drafted{}, errors.New("name one draw.io file, Mermaid flowchart, bundle or ArchiCode folder and, if you wish, a title for its flow")
	}
	name := filepath.Clean(names[0])
	if inside, err := filepath.Rel(c.Repo.Root, name); err == nil {
		name = inside
	}
	if name = filepath.ToSlash(name); !fs.ValidPath(name) {
		return drafted{}, fmt.Errorf("%w: %s is outside the checkout; `corbel import` takes such a path", ErrRefused, names[0])
	}
	root, err := os.OpenRoot(c.Repo.Root)
	if err != nil {
		return drafted{}, err
	}
	defer func() { _ = root.Close() }()
	source, err := importer.Load(root.FS(), name, func(name string) error { return c.mayImport(filepath.Join(c.Repo.Root, name)) })
	if err != nil {
		return drafted{}, CannotRead(names[0], err)
	}
	source.As = strings.Join(names[1:], "")
	return c.imported(source)
}

// CannotRead words an error of importer.Load.
func CannotRead(path string, err error) error {
	if cause, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped names a file of a folder
		err = cause.Err
	}
	return fmt.Errorf("cannot import %s: %w", path, err)
}

// mayImport refuses a file that the gate withholds or that is corbel's own, by its path and by where its links lead.
func (c *call) mayImport(path string) error {
	target, _ := filepath.EvalSymlinks(path) // what cannot be followed is not read
	for _, path := range []string{path, target} {
		name, err := filepath.Rel(c.Repo.Root, path)
		if err != nil || !filepath.IsLocal(name) {
			name = filepath.Base(path)
		}
		top, _, _ := strings.Cut(strings.ToLower(filepath.ToSlash(name)), "/")
		if c.Gate.Withholds(filepath.ToSlash(name)) {
			return fmt.Errorf("%w: %s is a never-send file", ErrRefused, name)
		} else if top == ".git" || top == store.Dir {
			return fmt.Errorf("%w: nothing is imported from %s", ErrRefused, top)
		}
	}
	return nil
}

func (c *call) imported(source importer.Source) (drafted, error) {
	result, err := importer.Propose(c.Snapshot, source)
	return drafted{request: result.Request, notes: result.Notes}, err
}
