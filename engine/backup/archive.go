// Package backup saves all of a repository's records in one zip file, and restores them:
// the files of .corbel, the hidden records, the local records, and the trees that runs have pinned.
package backup

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"corbel/engine/git"
	"corbel/engine/store"
)

// Format is the newest version of a backup that this build reads.
const Format = 1

// The names in a backup.
const (
	manifestName = "corbel-backup.json"
	// recordsName has a line for each local record: its key as a Go string literal, a tab, and its JSON.
	recordsName  = "records.txt"
	packName     = "pins.pack"
	sharedFolder = store.Dir + "/"
	hiddenFolder = "hidden/"
)

// The limits, in bytes. The local records are streamed, and have none but that of a line.
const (
	maxFiles  = 512 << 20
	maxRecord = 64 << 20
)

// Manifest says where and when a backup was made.
type Manifest struct {
	Format        int       `json:"format"`
	RecordsFormat int       `json:"recordsFormat"`
	Made          time.Time `json:"made"`
	Checkout      string    `json:"checkout"`
	// Commit is empty in a repository that has none.
	Commit string `json:"commit"`
	// Pins has the id of each pinned tree.
	Pins map[string]string `json:"pins"`
}

// file is one of .corbel or of the hidden records.
type file struct {
	data       []byte
	executable bool
}

// contents is what a backup holds. Files are named from their folder.
type contents struct {
	Manifest
	shared, hidden map[string]file
	pack           []byte
	records        store.Stream
}

// read checks and loads all but the local records, which are checked as they are streamed.
func read(archive *zip.Reader) (*contents, error) {
	c := &contents{shared: map[string]file{}, hidden: map[string]file{}}
	if err := c.readManifest(archive); err != nil {
		return nil, err
	}
	var size uint64
	for _, f := range archive.File { // the reader holds each entry to its stated size
		if f.Name != recordsName {
			size += min(f.UncompressedSize64, maxFiles+1)
		}
	}
	if size > maxFiles {
		return nil, errTooLarge
	}
	for _, f := range archive.File {
		switch {
		case f.Name == recordsName:
			c.records = recordsIn(f)
			continue
		case f.Mode().IsDir():
			continue
		case !f.Mode().IsRegular() || !safe(f.Name):
			return nil, fmt.Errorf("it holds %q, which is no plain file inside it", f.Name)
		}
		data, err := readAll(f)
		if err != nil {
			return nil, damaged(f.Name, err)
		}
		if name, ok := strings.CutPrefix(f.Name, sharedFolder); ok {
			c.shared[name] = file{data, f.Mode()&0o100 != 0}
		} else if name, ok := strings.CutPrefix(f.Name, hiddenFolder); ok {
			c.hidden[name] = file{data: data}
		} else if f.Name == packName {
			c.pack = data
		}
	}
	if c.records == nil {
		return nil, damaged(recordsName, fs.ErrNotExist)
	}
	return c, nil
}

var errTooLarge = fmt.Errorf("the files and the pinned trees take more than %d MiB, which is the limit", maxFiles>>20)

func damaged(name string, err error) error { return fmt.Errorf("it is damaged: %s: %w", name, err) }

func safe(name string) bool {
	return fs.ValidPath(name) && !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
}

func readAll(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func (m *Manifest) readManifest(archive *zip.Reader) error {
	r, err := archive.Open(manifestName)
	if err != nil {
		return errors.New("it is not a backup of corbel's, as it has no " + manifestName)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, maxRecord))
	if err == nil {
		err = json.Unmarshal(data, m)
	}
	if m.Format > Format || m.RecordsFormat > store.RecordsFormat { // this explains any other error
		return fmt.Errorf("a newer corbel made it, in format %d with records of format %d, and this one reads %d and %d; upgrade corbel", m.Format, m.RecordsFormat, Format, store.RecordsFormat)
	} else if err != nil {
		return damaged(manifestName, err)
	}
	if m.Commit != "" && !git.IsObjectID(m.Commit) {
		return damaged(manifestName, fmt.Errorf("%q is no commit", m.Commit))
	}
	for name, tree := range m.Pins {
		if !git.IsObjectID(tree) || !safe(name) {
			return damaged(manifestName, fmt.Errorf("%q is no pin", name))
		}
	}
	return nil
}

func recordsIn(f *zip.File) store.Stream {
	return func(visit func(string, []byte) error) error {
		r, err := f.Open()
		if err != nil {
			return damaged(f.Name, err)
		}
		defer r.Close()
		lines, last := bufio.NewScanner(r), ""
		lines.Buffer(make([]byte, 64<<10), maxRecord)
		for number := 1; lines.Scan(); number++ {
			quoted, value, _ := bytes.Cut(lines.Bytes(), []byte("\t"))
			key, err := strconv.Unquote(string(quoted))
			if err != nil || key <= last || !json.Valid(value) {
				return damaged(f.Name, fmt.Errorf("line %d is no record, or is out of order", number))
			}
			if err := visit(key, value); err != nil {
				return err
			}
			last = key
		}
		if err := lines.Err(); err != nil {
			return damaged(f.Name, err)
		}
		return nil
	}
}

// write makes the zip file, and counts the local records.
func (c *contents) write(ctx context.Context, out io.Writer) (records int, err error) {
	manifest, err := json.MarshalIndent(c.Manifest, "", "  ")
	if err != nil {
		return 0, err
	}
	files := map[string]file{manifestName: {data: manifest}}
	if c.pack != nil {
		files[packName] = file{data: c.pack}
	}
	for folder, in := range map[string]map[string]file{sharedFolder: c.shared, hiddenFolder: c.hidden} {
		for name, f := range in {
			files[folder+name] = f
		}
	}
	archive, size := zip.NewWriter(out), 0
	fast, _ := flate.NewWriter(nil, flate.BestSpeed) // only a bad level fails
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		fast.Reset(w)
		return fast, nil
	})
	create := func(name string, executable bool) (io.Writer, error) {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: c.Made}
		if header.SetMode(0o600); executable {
			header.SetMode(0o700)
		}
		return archive.CreateHeader(header)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if size += len(files[name].data); size > maxFiles {
			return 0, errTooLarge
		}
		w, err := create(name, files[name].executable)
		if err == nil {
			_, err = w.Write(files[name].data)
		}
		if err != nil {
			return 0, err
		}
	}
	w, err := create(recordsName, false)
	if err != nil {
		return 0, err
	}
	lines := bufio.NewWriterSize(w, 64<<10)
	err = c.records(func(key string, value []byte) error {
		line := append(append(append(strconv.AppendQuote(lines.AvailableBuffer(), key), '\t'), value...), '\n')
		if records++; len(line) > maxRecord {
			return fmt.Errorf("the record %q takes more than %d MiB, which is the limit", key, maxRecord>>20)
		} else if _, err := lines.Write(line); err != nil {
			return err
		}
		return ctx.Err()
	})
	if err != nil {
		return 0, err
	}
	return records, errors.Join(lines.Flush(), archive.Close())
}
