package hook

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/store"
)

// Edit is a change to one file.
type Edit struct {
	// Path and MoveTo are absolute, or start from the event's Dir.
	Path   string `json:"path"`
	MoveTo string `json:"moveTo,omitempty"`
	Delete bool   `json:"delete,omitempty"`
	// At most one of these says what becomes of the text. With none, it is taken to stay.
	Content      *string       `json:"content,omitempty"`
	Replacements []Replacement `json:"replacements,omitempty"`
	Hunks        []Hunk        `json:"hunks,omitempty"`
}

// Replacement puts New in the place of the first Old, or of all. An empty Old fills an empty file.
type Replacement struct {
	Old string `json:"old"`
	New string `json:"new"`
	All bool   `json:"all,omitempty"`
}

// apply returns what the edit makes of a text, unless it does not fit.
func (e Edit) apply(text string) (_ string, fits bool) {
	switch {
	case e.Content != nil:
		return *e.Content, true
	case e.Hunks != nil:
		return patched(text, e.Hunks)
	}
	for _, r := range e.Replacements {
		old := strings.ReplaceAll(r.Old, "\r\n", "\n")
		switch {
		case old == "" && strings.TrimSpace(text) == "":
			text = r.New
		case old == "" || !strings.Contains(text, old):
			return "", false
		case r.All && strings.Count(text, old)*(len(r.New)-len(old)) > index.MaxFileSize:
			return "", false
		case r.All:
			text = strings.ReplaceAll(text, old, r.New)
		default:
			text = strings.Replace(text, old, r.New, 1)
		}
	}
	return text, true
}

// Locate returns the absolute path, with links resolved, of a file that need not exist.
func (e Event) Locate(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(e.Dir, name)
	}
	for dir, rest := filepath.Clean(name), ""; ; dir, rest = filepath.Dir(dir), filepath.Join(filepath.Base(dir), rest) {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(resolved, rest)
		} else if dir == filepath.Dir(dir) {
			return name
		}
	}
}

// below returns a path as it is from a folder, or "" if it lies elsewhere.
func below(dir, name string) string {
	rel, err := filepath.Rel(dir, name)
	if err != nil || rel == "." || !filepath.IsLocal(rel) {
		return ""
	}
	return filepath.ToSlash(rel)
}

// ownEdits returns the event's edits with paths of the checkout. A path is "" if it
// is no part of the project, and an edit that has no other is left out.
func ownEdits(ctx context.Context, s *index.Snapshot, e Event) ([]Edit, error) {
	edits := slices.Clone(e.Edits)
	var paths []*string
	var unknown []string
	for i := range edits {
		edit := &edits[i]
		edit.Path = below(s.Repo.Root, e.Locate(edit.Path))
		if paths = append(paths, &edit.Path); edit.MoveTo != "" {
			edit.MoveTo = below(s.Repo.Root, e.Locate(edit.MoveTo))
			edit.Delete, paths = edit.MoveTo == "", append(paths, &edit.MoveTo)
		}
	}
	for _, name := range paths {
		switch {
		case *name == "" || s.File(*name) != nil || store.InDir(*name):
		case !s.Settings.Indexes(*name) || strings.Contains("/"+*name, "/.git/"):
			*name = ""
		default:
			unknown = append(unknown, *name)
		}
	}
	visible, err := s.Repo.Unignored(ctx, unknown)
	for _, name := range paths {
		if slices.Contains(unknown, *name) && !slices.Contains(visible, *name) {
			*name = ""
		}
	}
	return slices.DeleteFunc(edits, func(edit Edit) bool { return edit.Path == "" && edit.MoveTo == "" }), err
}

func pathsOf(edits []Edit) (paths []string) {
	for _, edit := range edits {
		paths = append(paths, edit.Path, edit.MoveTo)
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool { return name == "" })
}

// foresee returns the snapshot after some edits, and where they move files. An edit that does not fit is left out.
func foresee(s *index.Snapshot, edits []Edit) (after *index.Snapshot, moved map[string]string) {
	texts := map[string][]byte{} // nil for a file that goes
	read := func(name string) string {
		raw, known := texts[name]
		if file := s.File(name); !known && file != nil {
			source, _ := s.Source(file) // no edit fits what cannot be read
			return source
		} else if !known {
			raw = s.Declared.Files[name]
		}
		text, _ := store.Text(raw)
		return text
	}
	moved = map[string]string{}
	for _, edit := range edits {
		if edit.Delete {
			texts[edit.Path] = nil
		} else if text, fits := edit.apply(read(edit.Path)); fits && edit.MoveTo != "" {
			texts[edit.Path] = nil
			texts[edit.MoveTo], moved[edit.Path] = append([]byte{}, text...), edit.MoveTo
		} else if fits {
			texts[edit.Path] = append([]byte{}, text...)
		}
	}
	var writes []store.Write
	for _, name := range pathsOf(edits) {
		if text, known := texts[name]; known {
			writes = append(writes, store.Write{Path: name, After: text})
		}
	}
	return s.Edited(writes), moved
}
