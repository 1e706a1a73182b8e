package index

import (
	"io/fs"
	"time"

	"corbel/engine/index/terms"
	"corbel/engine/lang"
	"corbel/engine/slash"
	"corbel/engine/store"
)

// File is one file of a snapshot. It never changes; an edit gives a new File.
type File struct {
	// Path is relative to the checkout, with "/" between folders.
	Path string
	// Language is Linguist's name for it, such as "TypeScript", or empty.
	Language string
	Role     Role
	// Skipped says why the content was not read, or is empty. A file that was
	// read but not wholly parsed has Facts.Gap instead.
	Skipped string
	Content

	origin origin
}

// Content is what follows from a file's bytes, wherever the file is.
type Content struct {
	Lines int32
	// Facts is never nil. It is empty for a language that is not parsed.
	Facts *lang.Facts
	// Words holds the terms of the text, and Names those of the names that its code declares.
	Words, Names terms.Bag

	// body is the encoded lang.Body. It is most of the facts, and few calls need it.
	body string
}

// Body decodes what the file's code refers to. The caller should keep the result.
func (c *Content) Body() *lang.Body {
	body, _ := decode(c.body, codeBody)
	return &body
}

// The reasons that a file is skipped, apart from errors in reading it.
const (
	SkippedBinary   = "binary"
	SkippedTooLarge = "larger than 2 MiB"
	SkippedWithheld = "withheld as a never-send file"
	SkippedLink     = "a symbolic link or a special file"
	SkippedCheckout = "a submodule or a nested repository"
	SkippedName     = "its name has a control character or is not UTF-8"
)

// Limits on what is indexed.
const (
	MaxFileSize = store.MaxFileSize
	MaxFiles    = 250_000
)

// Parsed reports whether the file is in a language whose symbols and imports are read.
func (f *File) Parsed() bool { return f.origin.ext != "" }

// Parser returns the language that parsed the file, or nil.
func (f *File) Parser() lang.Language { return parserFor(f.origin.ext) }

// Hash identifies the file's content. It may be empty for a skipped file.
func (f *File) Hash() string { return f.origin.hash }

// origin is what was learnt from a file on disk. While the stamp stays the same,
// it leads to the file's Content in the cache without the file being read.
type origin struct {
	stamp stamp
	// settled is false if the file was read so soon after a write that another
	// write could leave the same stamp.
	settled bool
	hash    string
	// ext is the extension that the file is parsed as, or empty.
	ext       string
	language  string
	generated bool
	binary    bool
}

// clockStep is the coarsest step of file times that we allow for, that of FAT. Tests shorten it.
var clockStep = 2 * time.Second

// stamp is the metadata that changes when a file does.
type stamp struct {
	size, modified, changed, inode int64
}

func stampOf(info fs.FileInfo) stamp {
	changed, inode := identity(info)
	return stamp{info.Size(), info.ModTime().UnixNano(), changed, inode}
}

// ChangeTime returns when a file last changed, which unlike its time of modification cannot be set back.
func ChangeTime(info fs.FileInfo) time.Time { return time.Unix(0, stampOf(info).changed) }

func (s stamp) settledAt(now time.Time) bool {
	return now.Sub(time.Unix(0, max(s.modified, s.changed))) > clockStep
}

// Dir is path.Dir of the file's path, without the cleaning that makes that slow in a loop over all files.
func (f *File) Dir() string { return slash.Dir(f.Path) }
