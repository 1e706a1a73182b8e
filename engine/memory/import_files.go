package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/shelf"
	"corbel/engine/slash"
	"corbel/engine/store"
)

// notesUnder lists the Markdown files of a path, which is tried from the root and then from dir.
func notesUnder(ctx context.Context, root *os.Root, from, dir string) (names []string, err error) {
	if from == "" {
		return nil, errors.New("text is empty; give the path of a folder of Markdown files")
	}
	top := filepath.Clean(from)
	if _, err := root.Lstat(top); err != nil {
		if !filepath.IsAbs(top) {
			top = filepath.Join(cmp.Or(dir, root.Name()), top)
		}
		if parent, err := filepath.EvalSymlinks(filepath.Dir(top)); err == nil { // the root's own links are resolved
			top = filepath.Join(parent, filepath.Base(top))
		}
		if top, err = filepath.Rel(root.Name(), top); err != nil || !filepath.IsLocal(top) {
			return nil, fmt.Errorf("%s is outside the checkout; copy it in, to a folder that git may ignore, and import that", from)
		}
	}
	top = filepath.ToSlash(top)
	for at := top; at != "."; at = path.Dir(at) {
		if info, err := root.Lstat(at); err != nil {
			return nil, fmt.Errorf("no folder or file %s in the checkout", from)
		} else if info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%s is a link; give the path that it leads to", at)
		} else if base := strings.ToLower(path.Base(at)); base == ".git" || base == store.Dir {
			return nil, fmt.Errorf("nothing is imported from %s", at)
		}
	}
	err = fs.WalkDir(root.FS(), top, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != top && d.IsDir() && (d.Name()[0] == '.' || d.Name() == "node_modules"):
			return fs.SkipDir
		case d.IsDir() || name != top && d.Name()[0] == '.' || !slices.Contains([]string{".md", ".markdown", ".mdx"}, strings.ToLower(path.Ext(name))):
		case len(names) == MaxImported:
			return fmt.Errorf("%s has more than %d Markdown files; import one of its folders at a time", from, MaxImported)
		default:
			names = append(names, name)
		}
		return context.Cause(ctx)
	})
	if err == nil && names == nil {
		err = fmt.Errorf("%s has no Markdown file", from)
	}
	return names, err
}

func noteText(s *index.Snapshot, root *os.Root, name string) (string, error) {
	info, err := root.Lstat(name)
	switch base := strings.ToLower(slash.Stem(name)); {
	case err != nil:
		return "", err
	case s.Gate.Withholds(name):
		return "", errors.New("it is a never-send file")
	case !info.Mode().IsRegular():
		return "", errors.New("it is a link, or no plain file")
	case info.Size() > MaxText:
		return "", fmt.Errorf("it is larger than %d KiB", MaxText>>10)
	case templateName().MatchString(base):
		return "", errors.New("it is a template")
	}
	raw, err := root.ReadFile(name)
	if err != nil {
		return "", err
	}
	text, err := store.Text(raw)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", errors.New("it is not UTF-8; save it as that")
	}
	return strings.ReplaceAll(text, "\r", "\n"), nil
}

var (
	templateName = lazy.Regexp(`^(?:\d+[-_ ]|_)?(?:(?:adr|madr|decision|note)[-_ ])?template$`)
	frontMatter  = lazy.Regexp(`^\s*---[ \t]*\n((?s:.*?)\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)`)
	frontKey     = lazy.Regexp(`(?m)^(\w+)[ \t]*:[ \t]*(.*?)[ \t]*$`)
	leadComments = lazy.Regexp(`^(?:\s*<!--(?s:.*?)-->)+`)
	underlined   = lazy.Regexp(`^(.+)\n=+[ \t]*(?:\n|$)`)
	// A decision record gives its status under a heading or on a line, and its date on a line.
	statusLine = lazy.Regexp(`(?im)^(?:#+[ \t]*status:?[ \t]*\n\s*|[-*+ \t]*status[*_ ]*:)[-*_\[ \t]*(\w+)`)
	dateLine   = lazy.Regexp(`(?im)^[-*+ \t]*date[*_ ]*:[*_ \t]*(\d{4}-\d\d-\d\d)`)
	overtaken  = lazy.Regexp(`(?i)^(?:super[sc]eded|deprecated|rejected|obsolete|withdrawn|archived)\b`)
)

// readNote takes what it can from a note that was written for some other tool, so its front matter need not be sound.
func readNote(name, text string) (m Memory, _ error) {
	keys := map[string]string{}
	if match := frontMatter().FindStringSubmatch(text); match != nil && (match[1] == "" || frontKey().MatchString(match[1])) {
		for _, pair := range frontKey().FindAllStringSubmatch(match[1], -1) {
			keys[strings.ToLower(pair[1])] = strings.Trim(pair[2], `"'`)
		}
		text = text[len(match[0]):]
	}
	if hides(keys["visibility"]) || strings.EqualFold(keys["private"], "true") {
		return m, errors.New("its front matter keeps it private")
	}
	m.Title, m.Text = plan.SplitTitle(leadComments().ReplaceAllString(text, ""))
	if match := underlined().FindStringSubmatch(m.Text); match != nil && m.Title == "" {
		m.Title, m.Text = strings.TrimSpace(match[1]), strings.Trim(m.Text[len(match[0]):], "\n")
	}
	if m.Text == "" {
		return m, errors.New("it has no text")
	}
	stem := slash.Stem(name)
	m.Title = cmp.Or(m.Title, keys["title"], phrase.Flat(strings.NewReplacer("-", " ", "_", " ").Replace(stem)))
	m.Kind, _ = shelf.Keyword("kind", cmp.Or(keys["kind"], keys["type"]), Kinds) // other tools have other kinds
	said := func(key string, line *regexp.Regexp) string {
		if match := line.FindStringSubmatch(codeFence().ReplaceAllString(m.Text, "")); match != nil {
			return cmp.Or(keys[key], match[1])
		}
		return keys[key]
	}
	if overtaken().MatchString(said("status", statusLine())) {
		m.Status = Archived
	}
	date := cmp.Or(said("date", dateLine()), keys["created"])
	if at, err := time.Parse(time.DateOnly, date[:min(len(date), len(time.DateOnly))]); err == nil {
		m.Created = at.Format(time.DateOnly)
	}
	return m, nil
}

// hides reports whether a note's own visibility keeps it from agents.
func hides(visibility string) bool {
	v := shelf.Visibility(strings.ToLower(visibility))
	return v.Hides() && v != "public"
}
