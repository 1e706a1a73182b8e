package shelf

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/plan"
	"corbel/engine/store"
)

// MaxSize is the most bytes in a record.
const MaxSize = 256 << 10

// stamp stands for a file's content without reading it. It is zero while the file is too new for that.
type stamp struct {
	size     int64
	modified time.Time
}

// openFolder returns nil if there is no such folder under a top. It follows no link.
func openFolder(top, dir string) (*os.Root, error) {
	root, err := store.OpenFolder(top, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return root, err
}

func isRecord(file fs.FileInfo) bool {
	return !file.IsDir() && !strings.HasPrefix(file.Name(), ".") && !plan.IsAside(file.Name())
}

// readFolder reads the files of a folder under a top.
func readFolder[R Record](top, dir string, place Place, known map[string]*Entry[R]) (map[string]*Entry[R], error) {
	entries := map[string]*Entry[R]{}
	root, err := openFolder(top, dir)
	if root == nil {
		return entries, err
	}
	defer root.Close()
	files, err := fs.ReadDir(root.FS(), ".")
	for _, file := range files {
		info, statErr := file.Info()
		if statErr != nil || !isRecord(info) {
			continue
		}
		name := path.Join(dir, file.Name())
		if place == Hidden {
			name = filepath.Join(top, name)
		}
		entries[name] = readFile(root, name, info, place, known[name])
	}
	return entries, err
}

// settling is how long a file's time may fail to show a further write.
const settling = 2 * time.Second

func readFile[R Record](root *os.Root, name string, info fs.FileInfo, place Place, known *Entry[R]) *Entry[R] {
	now := stamp{info.Size(), index.ChangeTime(info)}
	if known != nil && known.stamp == now {
		return known
	}
	var raw []byte
	var err error
	switch {
	case !info.Mode().IsRegular():
		err = errors.New("it is " + index.SkippedLink)
	case !strings.EqualFold(path.Ext(name), ".md"):
		err = errors.New("a record is a .md file with YAML front matter")
	case info.Size() > MaxSize:
		err = errors.New("it is larger than 256 KiB")
	default:
		raw, err = root.ReadFile(info.Name())
	}
	e := known
	if known == nil || err != nil || known.Raw == nil || !bytes.Equal(known.Raw, raw) {
		e = parse[R](name, raw, place)
	}
	if err != nil {
		e.Record.Head().Faults = []plan.Problem{{Path: name, Line: 1, Reason: "not read: " + err.Error()}}
	}
	if e.stamp = (stamp{}); time.Since(now.modified) > settling {
		e.stamp = now
	}
	return e
}

// These find a visibility that hides, or is misspelt, in a file that cannot be parsed.
var (
	anyVisibility = lazy.Regexp(`(?im)^\W*visib\w*\W+(.*)$`)
	openToAgents  = lazy.Regexp(`(?i)^ai-(eligible|pinned)\b`)
)

func parse[R Record](name string, raw []byte, place Place) *Entry[R] {
	record := reflect.New(reflect.TypeFor[R]().Elem()).Interface().(R)
	plan.Parse(name, raw, record)
	e := &Entry[R]{Record: record, Place: place, Revision: revisionOf(raw), Raw: raw, hides: place == Hidden || record.Visible().Hides()}
	if h := record.Head(); h.Faults != nil || h.Warnings != nil {
		text, _ := store.Text(raw) // as far as it can be decoded
		for _, match := range anyVisibility().FindAllStringSubmatch(text, -1) {
			e.hides = e.hides || !openToAgents().MatchString(match[1])
		}
	}
	return e
}

func revisionOf(raw []byte) string {
	text, _ := store.Text(raw) // git may give a file other line ends
	return store.Digest(text)[:6]
}
